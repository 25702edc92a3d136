"""Telling a broken machine from a broken source, so that no solution is blamed for its tools."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from harness.model.limits import Limits
from harness.process import inherited
from harness.process.job import Job, Run
from harness.programs import toolchain
from harness.programs.languages import Language
from harness.programs.recipe import COMPILE_MIB, COMPILE_SECONDS, BuildRecipe

_SYMPTOMS = re.compile(
    r"(?im)^.*: (?:No space left on device|Disk quota exceeded|Read-only file system"
    r"|Resource temporarily unavailable|Too many open files|fatal error: cannot execute "
    r"|fatal error: Killed signal terminated|signal: killed).*"
)
_OUT_OF_MEMORY = re.compile(
    r"(?i)out of memory|memory exhausted|insufficient memory|not (?:reserve|allocate)"
)


class Diagnosis:
    """Finds failures of the toolchain itself.

    A tool may work in the user's shell, and yet fail without that shell's variables. To find out,
    a suspect is asked for its version under the conditions of its real work.
    """

    def __init__(
        self, run: Callable[[Job], Awaitable[Run]], empty_folder: Callable[[], Path]
    ) -> None:
        self._run = run
        self._empty_folder = empty_folder
        self._replies: dict[tuple[str, str], Run] = {}

    async def compiler_failure(self, recipe: BuildRecipe, job: Job, failure: Run) -> str | None:
        """Return why the compiler itself failed, or None if the source is at fault."""
        symptom = _SYMPTOMS.search(failure.said)
        if symptom:
            return symptom[0]
        # A compiler that only waits, or that another process kills, has not judged the source.
        killed = failure.killer == "SIGKILL" and not failure.stopped
        if failure.error or failure.stopped in ("wall", "starved") or killed:
            return f"the compiler {failure.ending}"
        if failure.stopped:
            return None
        if recipe.lost_its_cache:
            return "the compiler's cache was deleted while it worked: judge it again"
        shortfalls = inherited.shortfalls(0)
        if shortfalls and (failure.exit_code < 0 or _OUT_OF_MEMORY.search(failure.said)):
            return f"the compiler {failure.ending}, and {'; '.join(shortfalls)}"
        # Nor has one that fails in just the same way without the source.
        reply = await self._ask_version("compile", recipe, job)
        if reply.exit_code == failure.exit_code and reply.said == failure.said:
            return _advice(recipe.language, job.argv[0], reply)
        return None

    async def runtime_failure(self, recipe: BuildRecipe, build: Path) -> str | None:
        """Return why the language's runtime cannot start, or None if it can."""
        language = recipe.language
        if "{" in language.run[0]:
            return None
        runtime = toolchain.find(language, language.run[0]).path
        if not toolchain.is_working_wrapper(language, runtime):
            return None
        job = recipe.program(build).job(Limits(COMPILE_SECONDS, COMPILE_MIB))
        reply = await self._ask_version("run", recipe, job)
        return None if reply.succeeded else _advice(language, runtime, reply)

    async def _ask_version(self, step: str, recipe: BuildRecipe, like: Job) -> Run:
        key = step, recipe.toolchain_key
        if key not in self._replies:
            argv = [like.argv[0], *recipe.language.version]
            folder = str(self._empty_folder()) if like.folder else ""
            self._replies[key] = await self._run(replace(like, argv=argv, folder=folder))
        return self._replies[key]


def _advice(language: Language, tool: str, reply: Run) -> str:
    complaint = reply.said.strip().partition("\n")[0] or f"it {reply.ending}"
    return (
        f"{tool} does not work under the judge ({complaint}): repair it, or set `tools`, "
        f"`environment` or `reads` in [{language.name}] (see `harness doctor`)"
    )

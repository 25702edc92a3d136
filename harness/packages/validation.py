"""Running a package's input validators."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness.core.errors import Exit, UsageError
from harness.core.model import Case, read
from harness.core.problem import TOOL_LIMITS
from harness.core.results import Finding
from harness.core.text import cut
from harness.judging.checkers import ICPC_ACCEPTS, one_line
from harness.judging.judge import Judge
from harness.packages.package import Package
from harness.programs.program import Program
from harness.programs.toolchain import UnsupportedError

_LIMITS = replace(TOOL_LIMITS, seconds=60)


def findings(judge: Judge, package: Package, cases: Sequence[Case]) -> Iterator[Finding]:
    validators: dict[Path, Program] = {}
    for path in package.validators():
        try:
            validators[path] = judge.builder.build_tool(path, "validator")
        except UnsupportedError as error:
            yield Finding("validator", f"{path.name} was not run: {error.cause}", Exit.PASSED)
    if not validators:
        yield Finding("validator", "no input validator could be run", Exit.UNUSABLE)
        return

    def complaint(data: Path, files: Mapping[str, str]) -> str | None:
        for path, program in validators.items():
            job = program.job(_LIMITS, package.validator_arguments(data, path))
            contents = {name: read(each) for name, each in files.items()}
            run = judge.pool.alone(replace(job, stdin=data.read_bytes(), files=contents))
            said = run.stdout + run.stderr
            if run.stopped == "starved":
                raise UsageError(f"{path.name} {run.ending}")
            if run.exit_code != (0 if path.suffix == ".ctd" else ICPC_ACCEPTS):
                return (
                    f"{path.name} {run.ending}. {one_line(cut(said, len(said) - 300, len(said)))}"
                )
        return None

    for case in cases:
        if said := complaint(Path(str(case.input)), case.files):
            yield Finding("inputs", f"{case.name} is invalid: {said}")
    for data in package.malformed():
        if complaint(data, {}) is None:
            yield Finding("validator", f"the validators accept the malformed input {data.name}")

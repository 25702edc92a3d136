"""What goes between a client and a worker. Large data goes apart, and is named by its digest."""

import hashlib
import io
import os
import pickle
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import harness
from harness.cluster.bundle import Bundle, Packer, mirrored, unpack
from harness.data.blob import Blob, File, sha256
from harness.errors import HarnessError
from harness.judging.engine import Choices, Engine
from harness.model.case import Case, CaseSet
from harness.model.limits import Limits
from harness.model.problem import Project
from harness.model.results import SolutionResult
from harness.model.tools import Program, programs_of
from harness.programs.languages import Language

# All of a project that judging needs, besides the cases and the limits.
_NEEDED = (
    *("name", "root", "case_folder", "checker", "passes", "testlib_whole"),
    *("files", "included", "plan", "tool_limits"),
)


class Order(NamedTuple):
    """One submission. Without a `row` it is an executable."""

    name: str
    row: Language | None
    files: tuple[str, ...]
    bundle: Bundle
    # Those of the bundle's files that are solutions in their own right.
    rivals: tuple[str, ...]
    apart: bool


class Reply(NamedTuple):
    """A `result`; or the problem's `fault`; or neither, if the worker has lost the problem."""

    worker: str
    result: bytes = b""
    fault: HarnessError | None = None
    cautions: Sequence[str] = ()


@cache
def version() -> str:
    """Two checkouts may have one number, so this covers the code itself."""
    root, digest = Path(harness.__file__).parent, hashlib.sha256()
    for path in sorted(root.rglob("*")):
        ours = path.relative_to(root).parts[0] not in ("_bundled", "templates")
        if ours and path.suffix in (".py", ".toml", ".h"):
            digest.update(path.read_bytes())
    return f"{metadata.version('harness')} ({digest.hexdigest()[:8]})"


def pack_problem(engine: Engine, limits: Limits, packer: Packer) -> tuple[str, dict[str, Blob]]:
    """Its digest, and it and all its data by their digests."""
    project, blobs = engine.project, dict[str, Blob]()

    def named(data: Blob, tidy: bool = True) -> File:
        data = engine.store.tidied(data) if tidy else data
        blobs[digest := sha256(data)] = data
        return File(digest, len(data))

    cases = tuple(
        replace(
            case,
            input=named(case.input),
            answer=None if case.answer is None else named(case.answer),
            files={name: named(data, tidy=False) for name, data in case.files.items()},
            validators=None,
        )
        for case in project.cases.cases
    )
    light = Project(
        **{name: getattr(project, name) for name in _NEEDED},
        cases=CaseSet(project.cases.folder, cases, "", scoring=project.cases.scoring),
        limits=limits,
    )
    arbiters = {project.checker, *(case.checker for case in cases)}
    tools = {Path(tool.path) for each in arbiters for tool in programs_of(each)}
    bundle: Bundle = {}
    for path in sorted((*tools, *project.included.values())):
        bundle |= packer.pack([path], project.includes)
    # Where a worker can see the client's files after all, its programs still must not.
    hidden = (*engine.sandbox.hidden, str(engine.executor.workspace.root))
    choices = engine.choices._replace(hidden=hidden, spared=engine.sandbox.spared)

    def stand_in(thing: object) -> object:
        if isinstance(thing, Program) and isinstance(thing.path, str):
            return "as it is", replace(thing, path=Path(thing.path))
        if isinstance(thing, Path):
            return "path", os.path.abspath(thing)
        return ("blob", thing.path) if isinstance(thing, File) else None

    return named(_dumps((light, choices, bundle), stand_in)).path, blobs


def unpack_problem(
    digest: str, recall: Callable[[str], Blob], mirror: Path
) -> tuple[Project, Choices]:
    revive = {"blob": cache(recall), "path": lambda name: mirrored(mirror, name)}
    project, choices, bundle = _loads(bytes(recall(digest)), revive)
    unpack(bundle, mirror)
    return project, choices


def pack_result(result: SolutionResult, mirrors: Sequence[Path]) -> bytes:
    """The client has the cases, and knows every file by its own path."""
    prefixes = tuple(map(str, mirrors))

    def stand_in(thing: object) -> object:
        if isinstance(thing, Case):
            return "case", thing.name
        if isinstance(thing, File):
            return "as it is", bytes(thing)
        if type(thing) is str and any(prefix in thing for prefix in prefixes):
            for prefix in prefixes:
                thing = thing.replace(prefix, "")
            return "as it is", thing
        return None

    return _dumps(result, stand_in)


def unpack_result(data: bytes, cases: dict[str, Case]) -> SolutionResult:
    result: SolutionResult = _loads(data, {"case": cases.__getitem__})
    return result


def _dumps(thing: object, stand_in: Callable[[object], object]) -> bytes:
    class Pickler(pickle.Pickler):
        persistent_id = staticmethod(stand_in)

    Pickler(buffer := io.BytesIO(), protocol=5).dump(thing)
    return buffer.getvalue()


def _loads(data: bytes, revive: dict[str, Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, stand_in: Any) -> Any:
            kind, value = stand_in
            return value if kind == "as it is" else revive[kind](value)

    return Unpickler(io.BytesIO(data)).load()

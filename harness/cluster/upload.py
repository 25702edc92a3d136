"""What goes between a client and a worker. Large data goes apart, and is named by its digest."""

import hashlib
import io
import os
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import harness
from harness.cluster.bundle import Bundle, Packer, mirrored, unpack
from harness.data.blob import Blob, File, sha256
from harness.errors import HarnessError
from harness.model.case import Case, CaseSet
from harness.model.problem import ResolvedProblem
from harness.model.results import SolutionResult
from harness.model.tools import Program
from harness.programs.languages import Language
from harness.tools.runner import RunOptions
from harness.tools.toolset import Toolset

# All of a problem that judging needs, besides the cases.
_NEEDED = (
    *("name", "root", "case_folder", "limits", "exact", "protocol"),
    *("marking", "code", "plan", "tool_limits"),
)
# Stands for a value that replaces the one being pickled.
_REPLACED = "replaced"


class UploadedProblem(NamedTuple):
    problem: ResolvedProblem
    options: RunOptions
    # Where a worker can see the client's files after all, its programs still must not.
    hidden: tuple[str, ...]
    spared: tuple[str, ...]
    bundle: Bundle


class TaskRequest(NamedTuple):
    """One submission. Without a `row` it is an executable."""

    name: str
    row: Language | None
    files: tuple[str, ...]
    bundle: Bundle
    # Those of the bundle's files that are solutions in their own right.
    rivals: tuple[str, ...]
    private: bool
    data: Mapping[str, bytes]


class TaskReply(NamedTuple):
    """A `result`; or the problem's `fault`; or neither, if the worker has lost the problem."""

    worker: str
    result: bytes = b""
    fault: HarnessError | None = None
    warnings: Sequence[str] = ()


@cache
def version() -> str:
    """Return the version with a digest of the code, since two checkouts may have one number."""
    root = Path(harness.__file__).parent
    digest = hashlib.sha256()
    for path in sorted(root.rglob("*")):
        ours = path.relative_to(root).parts[0] not in ("_bundled", "templates")
        if ours and path.suffix in (".py", ".toml", ".h", ".template"):
            digest.update(path.read_bytes())
    return f"{metadata.version('harness')} ({digest.hexdigest()[:8]})"


def pack_problem(toolset: Toolset, packer: Packer) -> tuple[str, dict[str, Blob]]:
    """Return the problem's digest, and it and all its data by their digests."""
    problem = toolset.problem
    runner = toolset.runner
    blobs: dict[str, Blob] = {}

    def named(data: Blob) -> File:
        digest = sha256(data)
        blobs[digest] = data
        return File(digest, len(data))

    cases = tuple(
        replace(
            case,
            input=named(runner.store.tidied(case.input)),
            answer=None if case.answer is None else named(runner.store.tidied(case.answer)),
            files={name: named(data) for name, data in case.files.items()},
            validators=None,
        )
        for case in problem.cases.cases
    )
    light = ResolvedProblem(
        **{name: getattr(problem, name) for name in _NEEDED},
        cases=CaseSet(problem.cases.folder, cases, "", scoring=problem.cases.scoring),
    )
    protocols = {problem.protocol, *map(problem.protocol_of, cases)}
    tools = {Path(tool.path) for protocol in protocols for tool in protocol.programs}
    bundle: Bundle = {}
    for path in sorted((*tools, *problem.code.paths)):
        bundle |= packer.pack([path], problem.include_folders)
    sandbox = toolset.isolation.sandbox
    hidden = (*sandbox.hidden, str(runner.workspace.root))
    uploaded = UploadedProblem(light, runner.options, hidden, sandbox.spared, bundle)

    def stand_in(thing: object) -> object:
        if isinstance(thing, Program) and isinstance(thing.path, str):
            return _REPLACED, replace(thing, path=Path(thing.path))
        if isinstance(thing, Path):
            return "path", os.path.abspath(thing)
        return ("blob", thing.path) if isinstance(thing, File) else None

    return named(_dumps(uploaded, stand_in)).path, blobs


def unpack_problem(digest: str, recall: Callable[[str], Blob], mirror: Path) -> UploadedProblem:
    revive = {"blob": cache(recall), "path": lambda name: mirrored(mirror, name)}
    uploaded: UploadedProblem = _loads(bytes(recall(digest)), revive)
    unpack(uploaded.bundle, mirror)
    return uploaded


def pack_result(result: SolutionResult, mirrors: Sequence[Path]) -> bytes:
    """Pickle a result for the client, which has the cases, and knows files by its own paths."""
    prefixes = tuple(map(str, mirrors))

    def stand_in(thing: object) -> object:
        if isinstance(thing, Case):
            return "case", thing.name
        if isinstance(thing, File):
            return _REPLACED, bytes(thing)
        if type(thing) is str and any(prefix in thing for prefix in prefixes):
            for prefix in prefixes:
                thing = thing.replace(prefix, "")
            return _REPLACED, thing
        return None

    return _dumps(result, stand_in)


def unpack_result(data: bytes, cases: dict[str, Case]) -> SolutionResult:
    result: SolutionResult = _loads(data, {"case": cases.__getitem__})
    return result


def _dumps(thing: object, stand_in: Callable[[object], object]) -> bytes:
    class Pickler(pickle.Pickler):
        persistent_id = staticmethod(stand_in)

    buffer = io.BytesIO()
    Pickler(buffer, protocol=5).dump(thing)
    return buffer.getvalue()


def _loads(data: bytes, revive: dict[str, Any]) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, stand_in: Any) -> Any:
            kind, value = stand_in
            return value if kind == _REPLACED else revive[kind](value)

    return Unpickler(io.BytesIO(data)).load()

"""Closing the holes that an audit has found, with the fewest new cases."""

from collections.abc import Sequence
from pathlib import Path

from harness.data.blob import Blob, sha256
from harness.data.files import shown
from harness.errors import UsageError
from harness.formats.bapc.adding import add_case
from harness.formats.cases.save import Destination, save_case
from harness.formats.polygon_tests import add_test
from harness.model.case import Case
from harness.model.problem import ResolvedProblem
from harness.model.verdict import FAILURES
from harness.tools.toolset import Toolset
from harness.tools.validation import validate
from harness.workflows.audit.state import Audit, Hole

_PREFIX = "audit"
# A larger case is not tried on the other holes.
_SMALL_BYTES = 1 << 14


def require_a_home(problem: ResolvedProblem) -> None:
    """Refuse `--save` with no folder, where the cases lie in none that could be added to."""
    places = (*problem.provenance.paths, *problem.cases.paths)
    if any(path.is_file() for path in places) or problem.provenance.output_folder:
        raise UsageError(f"no case can be added to {problem.cases.origin}: give --save a folder")


async def save_holes(toolset: Toolset, audit: Audit, folder: Path | None) -> list[Path]:
    """What is not proved is only saved to a folder that the user has named."""
    holes = [hole for hole in audit.holes if hole.finding.is_error or folder]
    holes = [hole for hole in holes if await _is_agreed(toolset, audit, hole)]
    tidied = toolset.runner.store.tidied
    paths = []
    for case in await _fewest(toolset, holes):
        data, answer = tidied(case.input), tidied(case.answer or b"")
        if folder:
            paths.append(save_case(Destination(folder), _PREFIX, data, answer))
        else:
            assert audit.model is not None
            model = await _of_its_group(toolset, audit.model, data)
            paths.append(_add(toolset.problem, model, data, answer))
    return list(map(_where_it_is_now, paths))


def _where_it_is_now(path: Path) -> Path:
    """With a generators.yaml, each new case may give the earlier ones other numbers."""
    if path.exists():
        return path
    return next(path.parent.glob(f"*{path.name[path.name.index(_PREFIX) :]}"), path)


async def _is_agreed(toolset: Toolset, audit: Audit, hole: Hole) -> bool:
    is_heard = hole.finding.check == "solution"
    failure = None if is_heard else await audit.failure_of_another(hole.case)
    if failure:
        about, _, _ = hole.finding.message.partition("\n")
        toolset.runner.warn(f"not saved, since {failure}: {about}")
    return failure is None


async def _fewest(toolset: Toolset, holes: Sequence[Hole]) -> list[Case]:
    async def closes(case: Case, hole: Hole) -> bool:
        if sha256(case.input) == sha256(hole.case.input):
            return True
        if hole.trial is None or len(case.input) > _SMALL_BYTES:
            return False
        return (await hole.trial.judge(case)).verdict in FAILURES

    closed: list[set[int]] = []
    for own in holes:
        results = await toolset.runner.executor.gather(closes(own.case, hole) for hole in holes)
        closed.append({place for place, is_closed in enumerate(results) if is_closed})
    left = set(range(len(holes)))
    cases = []
    while left:
        best = max(range(len(holes)), key=lambda place: len(closed[place] & left))
        cases.append(holes[best].case)
        left -= closed[best]
    return cases


async def _of_its_group(toolset: Toolset, widest: Case, data: Blob) -> Case:
    """Return a case of the group in which an input is valid."""
    secret = (case for case in toolset.problem.cases.cases if not case.is_sample)
    by_group = {case.validators: case for case in secret}
    for case in (widest, *by_group.values()) if len(by_group) > 1 else ():
        if (await validate(toolset, "a new case", data, case.validators)).complaint is None:
            return case
    return widest


def _add(problem: ResolvedProblem, model: Case, data: Blob, answer: Blob) -> Path:
    """Add a case beside `model`, in the problem's own form."""
    root = problem.root
    is_its_own = problem.cases.folder.resolve() == problem.case_folder.resolve()
    if is_its_own and problem.plan:
        return save_case(Destination(Path(shown(problem.kept_folder))), _PREFIX, data, None)
    if is_its_own and (root / "problem.yaml").is_file():
        group = "secret" if model.is_sample else model.name.rpartition("/")[0]
        name = f"{_PREFIX}-{sha256(data)[:8]}"
        return Path(shown(add_case(root, group, name, data, answer)))
    if is_its_own and (root / "problem.xml").is_file():
        return add_test(root, model.group, data, answer)
    return save_case(Destination(problem.cases.folder), _PREFIX, data, answer)

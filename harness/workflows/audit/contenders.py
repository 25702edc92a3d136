"""The solutions that are taken to have passed, and what they do on the stored cases here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.data.archive import archive_suffix
from harness.data.text import counted
from harness.errors import UsageError
from harness.judging.trial import Trial
from harness.model.case import Case, input_size
from harness.model.events import Note, Stage, Steps
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.programs.failure import FailedBuild
from harness.programs.runnable import Runnable
from harness.tools.toolset import Toolset
from harness.workflows.prepare import build_known
from harness.workflows.search.sources.hints import code_of
from harness.workflows.submit.grade import find_class, grade_class
from harness.workflows.submit.submission import Submission, build_all, with_checks


@dataclass(eq=False)
class Contender:
    name: str
    trial: Trial
    code: str
    # Whether the user has asked about it, and whether its answers count in a vote.
    is_named: bool = False
    votes: bool = True
    # The same program, built with sanitizers.
    checked: Trial | None = None
    # Its time on a small case, and whether it is too slow here for the large ones.
    start_up: float = 0
    is_slow_here: bool = False
    # The verdicts that say nothing more about it, since one such has been reported in doubt.
    excused: set[Verdict] = field(default_factory=set)


class Entrants(NamedTuple):
    contenders: list[Contender]
    # Why each of the others is left out.
    excuses: list[str]


def is_a_class(name: str) -> bool:
    return Path(name).is_dir() or (Path(name).is_file() and bool(archive_suffix(name)))


async def entrants(toolset: Toolset, names: Sequence[str]) -> Entrants:
    """Build those that are named, the students with full marks, and the accepted solutions."""
    found = Entrants([], [])
    files = [name for name in names if not is_a_class(name)]
    for name, built in zip(files, await build_all(toolset, [*map(Submission, files)]), strict=True):
        if isinstance(built, FailedBuild):
            raise built.error or UsageError(f"{name} does not compile: `harness judge` shows why")
        contender = _contender(toolset, name, built, name, is_named=True, votes=False)
        contender.checked = await with_checks(toolset, Submission(name), built)
        found.contenders.append(contender)
    for name in filter(is_a_class, names):
        found.contenders.extend(await _best_students(toolset, Path(name)))
    named = {Path(name).resolve() for name in files}
    accepted = [known for known in toolset.problem.known_solutions() if known.accepted]
    accepted = [known for known in accepted if known.path.resolve() not in named]
    toolset.runner.emit(Stage("solutions built", len(accepted)))
    builds = await toolset.runner.executor.gather(build_known(toolset, one) for one in accepted)
    for known, built in zip(accepted, builds, strict=True):
        if isinstance(built, FailedBuild):
            found.excuses.append(
                f"{known.name} is left out: {built.error or 'it does not compile'}"
            )
        else:
            found.contenders.append(_contender(toolset, known.name, built, str(known.path)))
    return found


def _contender(
    toolset: Toolset,
    name: str,
    built: Runnable,
    path: str,
    *,
    is_named: bool = False,
    votes: bool = True,
) -> Contender:
    trial = Trial(toolset, built, toolset.limits_for(built), transcribed=True)
    return Contender(name, trial, code_of(Submission(path)), is_named, votes)


async def _best_students(toolset: Toolset, folder: Path) -> list[Contender]:
    found = await find_class(toolset, folder, ())
    mains = dict.fromkeys(student.name for student in found.students)
    rows = await grade_class(toolset, found, mains, None, ())
    best = [row for row in rows if row.result and row.result.verdict is Verdict.AC]
    students = counted(len(rows), "student")
    toolset.runner.emit(Note(f"Every case is passed by {len(best)} of the {students}"))
    contenders = []
    for row in best:
        assert row.entrant is not None
        for submission in map(row.entrant.submission, row.entrant.candidate.builds):
            [built] = await build_all(toolset, [submission])
            if isinstance(built, Runnable):
                path = str(submission.files[0])
                contenders.append(_contender(toolset, row.name, built, path, is_named=True))
                break
    return contenders


async def failure_on(contender: Contender, cases: Sequence[Case]) -> CaseResult | None:
    """Return its first failure on some small cases, and note how long it takes to start."""
    result = await contender.trial.judge_solution(cases)
    if result.error:
        raise UsageError(result.error)
    contender.start_up = min((one.cpu_seconds for one in result.cases), default=0)
    contender.trial.toolset.runner.emit(Steps())
    return result.first_failure


def without_twins(cases: Sequence[Case]) -> list[Case]:
    """Return the different cases, from the smallest up."""
    return sorted((case for case in cases if not case.twin_of), key=input_size)

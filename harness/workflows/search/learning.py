"""Learning the spec of a problem that has none, from its cases and its validators."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from harness.data.blob import MIB, sha256, write_whole
from harness.model.case import Case, input_size
from harness.model.events import Note, Stage, Steps
from harness.model.problem import ResolvedProblem
from harness.model.spec import SPEC_NAME, Learnt, NoSpec
from harness.tools.toolset import Toolset
from harness.tools.validation import ValidatorFailed, complaint_about
from harness.workflows.prepare import with_all_cases
from harness.workflows.search.budget import Budget
from harness.workflows.search.vetting import vetted
from harness.workflows.spec import SpecRequest, hosts_for_a_spec, with_spec

# All the small cases are read, up to a number, and of the others some of every size.
_SMALL_BYTES, _MOST_SMALL = 1 << 14, 300
_LARGE_BYTES = 6 * MIB
# The other cases are held against the spec until this part of the time for learning is gone.
_SHARE_OF_THE_OTHERS = 0.5
# The part of a search's budget that learning may take.
SHARE = 0.35
CUT_SHORT = "the time ran out for learning, so the spec may be too narrow: raise --budget"


class Lesson(NamedTuple):
    learnt: Learnt
    # How many cases it was learnt from, and how many inputs the validators were asked about.
    cases: int
    questions: int
    is_cut_short: bool = False
    # How the validators have failed to answer.
    stalls: Sequence[ValidatorFailed] = ()


async def learn_spec(toolset: Toolset, budget: Budget) -> Lesson:
    """Raises NoSpec. The problem's validators must have been vetted."""
    # All of the spec's code is slow to import, and most searches only use it in a host.
    from harness.spec.draft.draft import draft, learn

    chosen, others = _cases_to_read(toolset)
    inputs = _different_inputs(toolset, chosen)
    runner = toolset.runner

    def time_left() -> float:
        return budget.left and budget.left / budget.seconds

    in_spare_time = takewhile(lambda _: time_left() > 1 - _SHARE_OF_THE_OTHERS, others)
    other_inputs = (bytes(runner.store.tidied(case.input)) for case in in_spare_time)
    if not toolset.problem.validators:
        return Lesson(Learnt(draft(inputs, other_inputs)), len(inputs), 0)
    answers: dict[str, bool] = {}
    stalls: list[ValidatorFailed] = []

    async def is_valid(data: bytes) -> bool:
        key = sha256(data)
        if key not in answers:
            try:
                answers[key] = await complaint_about(toolset, "a probe", data) is None
            except ValidatorFailed as stall:
                stalls.append(stall)
                answers[key] = False
            runner.emit(Steps())
        return answers[key]

    async def first_valid(probes: Sequence[bytes]) -> bytes | None:
        verdicts = runner.executor.gather(map(is_valid, probes))
        in_time = await budget.within(runner.executor, verdicts)
        return probes[in_time.index(True)] if in_time and True in in_time else None

    runner.emit(Stage("questions to the validator"))
    learnt = await learn(inputs, first_valid, time_left, other_inputs)
    return Lesson(learnt, len(inputs), len(answers), not budget.left, stalls)


def _cases_to_read(toolset: Toolset) -> tuple[list[Case], list[Case]]:
    """Return those to learn from, and the others from the largest down."""
    found = toolset.problem.cases
    cases = [case for case in (*found.cases, *found.unanswered) if not case.twin_of]
    cases.sort(key=input_size)
    small = [case for case in cases if len(case.input) <= _SMALL_BYTES]
    chosen = small[:: len(small) // _MOST_SMALL + 1] + _of_every_size(cases[len(small) :])
    names = {case.name for case in chosen}
    return chosen, [case for case in reversed(cases) if case.name not in names]


def _different_inputs(toolset: Toolset, cases: Sequence[Case]) -> list[bytes]:
    inputs = (bytes(toolset.runner.store.tidied(case.input)) for case in cases)
    different = [data for data in dict.fromkeys(inputs) if data.strip()]
    if not different:
        raise NoSpec(f"{toolset.problem.cases.origin} has no input to go by")
    return different


def _of_every_size(by_size: Sequence[Case]) -> list[Case]:
    """Take the largest, and then from the smallest up those that differ most in size."""
    chosen = list(by_size[-1:])
    room = _LARGE_BYTES - sum(map(input_size, chosen))
    for growth in (2, 1.1, 1):
        last = 0
        for case in by_size:
            size = input_size(case)
            if last * growth < size <= room and all(case is not other for other in chosen):
                chosen.append(case)
                last = size
                room -= size
    return chosen


def with_learnt(toolset: Toolset, learnt: Learnt) -> Toolset:
    path = toolset.runner.workspace.readable_folder() / SPEC_NAME
    write_whole(path, learnt.text.encode())
    problem = with_spec(toolset.problem, SpecRequest(), path)
    assert problem.spec is not None
    problem = replace(problem, spec=problem.spec._replace(is_learnt=True))
    hosts = toolset.hosts or hosts_for_a_spec(toolset.runner, problem)
    return replace(toolset, problem=problem, hosts=hosts)


def _has_only_cases(problem: ResolvedProblem) -> bool:
    """Whether it is a package, or has a validator, but nothing that makes new inputs."""
    is_known = problem.provenance.paths or problem.validators
    return bool(is_known and problem.cases.cases and not (problem.plan or problem.spec))


async def with_a_source(toolset: Toolset, seconds: float) -> tuple[Toolset, float]:
    """Give a spec to a problem that has only cases. Returns the time that is left too."""
    if not _has_only_cases(toolset.problem):
        return toolset, seconds
    toolset = await with_usable_validators(toolset, seconds)
    budget = Budget(seconds)
    lesson = await learn_spec(toolset, budget.share(SHARE))
    toolset.runner.emit(Note("Learnt a spec from the cases, which `harness draft` shows"))
    if lesson.is_cut_short:
        toolset.runner.warn(CUT_SHORT)
    return with_learnt(toolset, lesson.learnt), budget.for_the_search().seconds


async def with_usable_validators(toolset: Toolset, budget_seconds: float) -> Toolset:
    toolset, _, findings, _ = await vetted(await with_all_cases(toolset), budget_seconds)
    for finding in findings:
        toolset.runner.warn(finding.message)
    return toolset

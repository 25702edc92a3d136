"""Timing a problem's solutions past its limit."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from harness.data.text import counted
from harness.errors import UsageError
from harness.judging.trial import Trial
from harness.model.case import Case, CaseSet, input_size
from harness.model.events import Note, Stage, Steps
from harness.model.results import CaseResult, Finding, Severity
from harness.model.solutions import PARTIAL, KnownSolution
from harness.model.timings import Duty, GroupTime, Timings
from harness.model.verdict import EXHAUSTED, Verdict
from harness.programs.failure import FailedBuild
from harness.tools.toolset import Toolset
from harness.workflows.prepare import build_known, with_all_cases, with_time_limit
from harness.workflows.submit.judge import heading
from harness.workflows.testset.findings import findings_on
from harness.workflows.testset.plan import load_plan
from harness.workflows.testset.solutions import with_promises_of

# How far past its limit a solution may go: one that is to pass, and any other past its margin.
_ACCEPTED_TIMES, _ACCEPTED_SECONDS, _PAST_THE_MARGIN = 5, 10, 4 / 3
_MAX_RETIMED = 3


async def time_solutions(toolset: Toolset) -> Timings:
    toolset = await with_time_limit(await with_all_cases(toolset))
    problem = toolset.problem
    runner = toolset.runner
    known = problem.known_solutions()
    if problem.plan:
        known = with_promises_of(await load_plan(toolset), known)
    if not any(solution.accepted for solution in known):
        raise UsageError(f"{problem.name} has no accepted solution to set a limit by: add one")
    runner.emit(Note(f"Timing {counted(len(known), 'solution')} on {heading(problem)}"))
    runner.emit(Stage("solutions", len(known)))
    timer = _SolutionTimer(toolset)
    seconds = problem.exact.seconds or problem.limits.seconds
    # The accepted ones say how far the others must be followed.
    times = await timer.time_all([one for one in known if one.accepted], seconds)
    least = max((time.bound for time in times if not time.is_cut_short), default=0)
    step = problem.time_margins.resolution or 1
    needed = math.ceil(least / step) * step
    if least <= seconds and (needed <= seconds or problem.time_margins.resolution is None):
        needed = seconds
    times += await timer.time_all([one for one in known if not one.accepted], needed)
    return Timings(problem.name, seconds, times, timer.findings)


class _SolutionTimer:
    def __init__(self, toolset: Toolset) -> None:
        self._toolset = toolset
        self._cases = toolset.problem.cases
        self._groups = _groups(self._cases)
        self.findings: list[Finding] = []

    async def time_all(self, known: Sequence[KnownSolution], seconds: float) -> list[GroupTime]:
        work = (self._time(solution, seconds) for solution in known)
        by_solution = await self._toolset.runner.executor.gather(work, nested=True)
        return [time for times in by_solution for time in times]

    async def _time(self, known: KnownSolution, seconds: float) -> list[GroupTime]:
        toolset = self._toolset
        built = await build_known(toolset, known)
        if isinstance(built, FailedBuild):
            self.findings += findings_on(known, replace(built.result, path=known.name))
            return []
        limits = toolset.limits_for(built)
        has_allowance = limits.allowance and not toolset.problem.exact.seconds
        factor, extra = built.language.time if built.language and has_allowance else (1, 0)
        margins = toolset.problem.time_margins
        overrun = _ACCEPTED_TIMES if known.accepted else margins.too_slow * _PAST_THE_MARGIN
        allowed = (seconds * factor + extra) * overrun
        allowed = max(allowed, _ACCEPTED_SECONDS) if known.accepted else allowed
        trial = Trial(toolset, built, replace(limits, seconds=allowed), self._cases.scoring)
        runs = _Runs(trial)
        times = []
        for group, cases in self._groups.items():
            slowest = await runs.slowest(cases)
            is_cut_short = slowest.verdict is Verdict.TLE
            times.append(
                GroupTime(
                    known.name, group, Duty.NONE, slowest, is_cut_short, (factor, extra), margins
                )
            )
        toolset.runner.emit(Steps())
        wrong = {group: runs.other_failure(cases) for group, cases in self._groups.items()}
        failure = next(filter(None, wrong.values()), None)
        if failure and failure.failure and (known.accepted or failure.verdict is Verdict.JE):
            got = f"got {failure.verdict} on {failure.name} ({failure.failure.reason})"
            severity = Severity.BROKEN if failure.verdict is Verdict.JE else Severity.FAILED
            self.findings.append(Finding("solutions", f"{known.name} {got}", severity, known.name))
        slowest_time = max(times, key=lambda time: time.seconds)
        return [
            time._replace(duty=_duty(known, time, time is slowest_time, limits.seconds))
            if known.accepted or not wrong[time.group]
            else time
            for time in times
        ]


def _groups(found: CaseSet) -> dict[str, list[Case]]:
    """Return the cases of each group, the largest first, as those reach a limit soonest."""
    cases = sorted(found.cases, key=input_size, reverse=True)
    if found.scoring is None:
        return {"": cases}
    members = {group.name: set(group.cases) for group in found.scoring.tree()}
    return {
        name: [case for case in cases if case.name in names]
        for name, names in members.items()
        if names
    }


class _Runs:
    """The results of one solution. A case that several groups share is run once."""

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._results: dict[str, CaseResult] = {}
        self._timed_alone: set[str] = set()

    def _of(self, cases: Sequence[Case]) -> list[CaseResult]:
        return [self._results[_key(case)] for case in cases if _key(case) in self._results]

    def other_failure(self, cases: Sequence[Case]) -> CaseResult | None:
        """Return a failure that no time limit would change."""
        failures = (result for result in self._of(cases) if result.failure)
        return next((result for result in failures if result.verdict is not Verdict.TLE), None)

    async def slowest(self, cases: Sequence[Case]) -> CaseResult:
        def keep(result: CaseResult) -> bool:
            self._results[_key(result.case)] = result
            return result.verdict not in EXHAUSTED

        if not any(result.verdict in EXHAUSTED for result in self._of(cases)):
            new = {_key(case): case for case in cases if _key(case) not in self._results}
            await self._trial.judge_in_order(new.values(), keep, retime=False)
        for _ in range(_MAX_RETIMED):
            slowest = max(self._of(cases), key=lambda result: result.cpu_seconds)
            if slowest.failure or _key(slowest.case) in self._timed_alone:
                break
            self._timed_alone.add(_key(slowest.case))
            keep(await self._trial.judge(slowest.case, alone=True))
        return max(self._of(cases), key=lambda result: result.cpu_seconds)


def _key(case: Case) -> str:
    return case.twin_of or case.name


def _duty(known: KnownSolution, time: GroupTime, is_slowest: bool, limit: float) -> Duty:
    if known.accepted:
        return Duty.PASS
    for promise in known.grades if time.group else ():
        if promise.groups and re.fullmatch(promise.groups, time.group):
            if promise.verdicts == {Verdict.AC}:
                return Duty.PASS
            if Verdict.TLE in promise.verdicts and promise.verdicts <= set(EXHAUSTED):
                return Duty.EXCEED
    if known.is_meant_to_be_slow:
        return Duty.EXCEED if is_slowest else Duty.NONE
    if time.group and known.path.parent.name == PARTIAL:
        # It is to keep the score that it has now.
        return Duty.EXCEED if time.seconds > limit else Duty.PASS
    return Duty.NONE

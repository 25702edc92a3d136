"""Attacking the solutions that have passed, with each other as the jury."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.data.text import first_few
from harness.model.case import Case
from harness.model.events import Progress, Stage
from harness.model.results import CaseResult, Finding, Severity
from harness.model.verdict import EXHAUSTED, Verdict
from harness.tools.toolset import Toolset
from harness.workflows.audit.contenders import Contender, without_twins
from harness.workflows.audit.dissent import Dissent
from harness.workflows.audit.jury import Judgment, Jury
from harness.workflows.audit.state import Audit
from harness.workflows.search.budget import Budget
from harness.workflows.search.engine import Engine
from harness.workflows.search.source import Draw, Input, Source

# What shrinking a failure gets, and looking whether the stored cases show it too.
_SHRINKING_SECONDS, _CONFIRMING_SECONDS = 3, 4
# An input is only to blame for a time that is this many times the worst on the stored cases.
_SLOWER = 2
_LARGEST_CASES = 3


class Attack:
    def __init__(self, toolset: Toolset, audit: Audit, jury: Jury, has_a_time_limit: bool) -> None:
        self._toolset = toolset
        self._audit = audit
        self._jury = jury
        self._has_a_time_limit = has_a_time_limit
        self._engine = Engine(toolset, audit.coverage, goes_on=True)
        self._cases = without_twins(toolset.problem.cases.cases)

    async def with_small(
        self, targets: Sequence[Contender], source: Source, budget: Budget
    ) -> None:
        self._toolset.runner.emit(Stage("inputs"))
        dissent = Dissent(self._jury, targets)
        draws = source.draw()
        while dissent.targets:
            found = await self._engine.explore(draws, source, dissent, budget)
            if found is None:
                return
            await self._settle(found, dissent)

    async def with_large(
        self, targets: Sequence[Contender], draws: Iterator[Draw], budget: Budget
    ) -> None:
        self._toolset.runner.emit(Stage("largest inputs"))
        dissent = Dissent(self._jury, targets)
        while any(not target.is_slow_here for target in dissent.targets):
            found = await self._engine.search_large(draws, dissent, budget)
            if found is None:
                return
            await self._settle(found, dissent)

    async def _settle(self, found: Input, dissent: Dissent) -> None:
        assert dissent.failure is not None
        accused, result = dissent.failure
        if result.verdict in EXHAUSTED:
            await self._settle_a_limit(accused, result)
            return
        judgment = await self._jury.judgment(accused, result)
        if judgment is None:
            self._blame_the_checker(accused, result)
            dissent.verdicts.discard(Verdict.JE)
            return
        judgment = await self._shrunk(found, accused, result.verdict, judgment)
        culprit = judgment.culprit
        self._jury.standing.remove(culprit)
        rejected = culprit.trial.find(self._cases, _is_wrong, retime=False)
        stored = await self._engine.within(Budget(_CONFIRMING_SECONDS), rejected)
        if stored:
            self._audit.notes.append(excuse(culprit, stored))
        else:
            self._report(judgment)

    async def _shrunk(
        self, found: Input, accused: Contender, verdict: Verdict, first: Judgment
    ) -> Judgment:
        smaller = Dissent(self._jury, [accused], [verdict])
        await self._engine.shrink(found, smaller, Budget(_SHRINKING_SECONDS))
        last = await self._jury.judgment(*smaller.failure) if smaller.failure else None
        is_the_same = (
            last and last.culprit is first.culprit and last.is_disputed == first.is_disputed
        )
        return last if last and is_the_same else first

    def _blame_the_checker(self, accused: Contender, result: CaseResult) -> None:
        assert result.failure is not None
        message = f"on a new input, the checker fails on {accused.name}: {result.failure.reason}"
        case = replace(result.case, answer=None)
        self._audit.add(Finding("checker", message, Severity.WARNING, accused.name, case, result))

    async def _settle_a_limit(self, accused: Contender, result: CaseResult) -> None:
        """A solution that is as slow on the stored cases is only slow on this machine."""
        seen: list[CaseResult] = []

        def note(stored: CaseResult) -> bool:
            seen.append(stored)
            return stored.failure is None

        largest_first = self._cases[::-1]
        await accused.trial.judge_in_order(largest_first[:_LARGEST_CASES], note)
        if not seen[-1].failure:
            rest = accused.trial.judge_in_order(largest_first[_LARGEST_CASES:], note)
            await self._engine.within(Budget(_CONFIRMING_SECONDS), rest)
        slowest = max(seen, key=lambda stored: stored.cpu_seconds)
        is_near = _SLOWER * slowest.cpu_seconds > accused.trial.limits.seconds
        if seen[-1].failure or (result.verdict is Verdict.TLE and is_near):
            accused.is_slow_here = True
            self._audit.notes.append(
                f"{accused.name} is not attacked for time: here it takes "
                f"{slowest.cpu_seconds:.1f} s on {slowest.name}"
            )
            return
        judgment = await self._jury.judgment(accused, result)
        assert judgment is not None
        self._jury.standing.remove(accused)
        self._report(judgment, f" Its slowest case takes {slowest.cpu_seconds:.2f} s.")

    def _report(self, judgment: Judgment, more: str = "") -> None:
        culprit, result, *_ = judgment
        assert result.failure is not None
        doubts = list(self._doubts(judgment))
        message = f"{culprit.name} gets {result.verdict} on a new input: {result.failure.reason}."
        case: Case = result.case
        if judgment.is_disputed:
            rivals = first_few(judgment.against)
            message = f"{culprit.name} disagrees with {rivals}: {result.failure.reason}."
            more = " One side is wrong, and --reference would tell which."
            case = replace(case, answer=None)
        elif judgment.against:
            more += f" It is passed by {first_few(judgment.against)}."
        if judgment.alike:
            more += f" It also fails {first_few(judgment.alike)}."
        message += more + "".join(f" {doubt}." for doubt in doubts)
        severity = Severity.WARNING if doubts else Severity.FAILED
        self._toolset.runner.emit(Progress(f"  Found {result.verdict} for {culprit.name}"))
        finding = Finding("solution", message, severity, culprit.name, case, result)
        self._audit.add(finding, culprit.trial)

    def _doubts(self, judgment: Judgment) -> Iterator[str]:
        if not self._audit.is_validated:
            yield "The input is unproved, since no validator vouches for it"
        elif judgment.alike and not judgment.against and judgment.result.case.answer is None:
            yield "No solution passes it, so the validator may allow more than the statement"
        if judgment.result.verdict is Verdict.TLE and not self._has_a_time_limit:
            yield "The problem states no time limit: give it with -t"


def _is_wrong(result: CaseResult) -> bool:
    return result.failure is not None and result.verdict not in EXHAUSTED


def excuse(contender: Contender, result: CaseResult) -> str:
    return f"{contender.name} is left out: here it gets {result.verdict} on {result.name}"

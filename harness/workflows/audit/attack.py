"""Attacking the solutions that have passed, with each other as the jury."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from harness.model.case import Case
from harness.model.events import Progress, Stage
from harness.model.results import CaseResult, Finding, Severity
from harness.model.verdict import EXHAUSTED, Verdict
from harness.tools.toolset import Toolset
from harness.workflows.audit.accusation import accusation, doubts_about
from harness.workflows.audit.contenders import Contender
from harness.workflows.audit.dissent import Dissent
from harness.workflows.audit.fronts import Front, fronts_of
from harness.workflows.audit.jury import Judgment, Jury
from harness.workflows.audit.record import Record
from harness.workflows.audit.state import Audit
from harness.workflows.search.budget import Budget
from harness.workflows.search.engine import Engine
from harness.workflows.search.source import Draw, Input, Obstacle, Source

# What shrinking a failure gets, and looking whether the stored cases show it too.
_SHRINKING_SECONDS, _CONFIRMING_SECONDS = 3, 4
# An input is only to blame for a time that is this many times the worst on the stored cases.
_SLOWER = 2
_LARGEST_CASES = 3
# A turn of a front takes this long, or else this part of a short attack.
_TURN_SECONDS, _TURN_SHARE = 0.4, 0.03


class Attack:
    def __init__(
        self,
        toolset: Toolset,
        audit: Audit,
        jury: Jury,
        cases: Sequence[Case],
        targets: Sequence[Contender],
        sources: Sequence[Source],
    ) -> None:
        self._toolset = toolset
        self._audit = audit
        self._jury = jury
        self._engine = Engine(toolset, audit.coverage, goes_on=True)
        self._cases = cases
        self._dissent = Dissent(toolset, jury, targets)
        self._fronts = fronts_of(sources, self._dissent)

    async def press(self, budget: Budget) -> None:
        """Let the fronts take turns. A later call goes on from where this one has stopped."""
        self._toolset.runner.emit(Stage("inputs"))
        coverage = self._audit.coverage
        seconds = min(_TURN_SECONDS, _TURN_SHARE * budget.seconds)
        # Those that had nothing to give. The edits of the best inputs may have, after new ones.
        waiting: set[Front] = set()
        while budget.left and self._dissent.targets:
            ready = [
                front for front in self._fronts if self._can_go(front) and front not in waiting
            ]
            if not ready:
                return
            front = min(ready, key=lambda front: front.time_used)
            drawn, tried = coverage.drawn, coverage.tried
            found = await self._turn(front, Budget(seconds), budget)
            if coverage.drawn == drawn:
                waiting.add(front)
            elif coverage.tried > tried:
                waiting.clear()
            if found:
                await self._settle(found)
                self._toolset.runner.emit(Stage("inputs"))

    def _can_go(self, front: Front) -> bool:
        are_all_slow = all(target.is_slow_here for target in self._dissent.targets)
        return not front.is_dry and not (front.is_large and are_all_slow)

    async def _turn(self, front: Front, turn: Budget, budget: Budget) -> Input | None:
        coverage = self._audit.coverage
        # A reference has no tight limits, and is blamed if it fails, so it gets no doubtful input.
        trusts = front.is_quicker_on_trust and not (front.refused and self._jury.has_a_reference)
        draws = _during(turn, front.draws())
        if trusts:
            draws = (partial(self._on_trust, draw, front) for draw in draws)
        search = self._engine.search_large if front.is_large else self._engine.search
        drawn, tried = coverage.drawn, coverage.tried
        asked, refused = coverage.asked.total(), coverage.refused.total()
        started = time.monotonic()
        found = await search(draws, self._dissent, budget)
        drawn, tried = coverage.drawn - drawn, coverage.tried - tried
        pace = front.trusting if trusts else front.asking
        pace.seconds += time.monotonic() - started
        pace.draws += drawn
        front.asked += coverage.asked.total() - asked
        front.refused += coverage.refused.total() - refused
        front.barren = 0 if tried else front.barren + drawn
        if trusts:
            # The report must not boast of inputs that were likely invalid.
            coverage.tried -= int(tried * (1 - front.valid_part))
        return found

    async def _on_trust(self, draw: Draw, front: Front) -> Input | Obstacle:
        made = await draw()
        if isinstance(made, Obstacle):
            return made
        return made._replace(passed=self._toolset.problem.validators, is_doubtful=front.refused > 0)

    async def _settle(self, found: Input) -> None:
        assert self._dissent.failure is not None
        accused, result = self._dissent.failure
        # The case that it was made from is the likeliest to show the same.
        original = [case for case in self._cases if case is found.edited_from]
        if result.verdict in EXHAUSTED:
            await self._settle_a_limit(accused, result, original)
            return
        judgment = await self._jury.judgment(accused, result)
        if not (self._audit.is_validated or (judgment and judgment.against)):
            # Nothing speaks for this input, and no solution can deal with it.
            return
        if judgment is None:
            self._blame_the_checker(accused, result)
            for contender in self._jury.standing:
                contender.excused.add(Verdict.JE)
            return
        judgment = await self._shrunk(found, accused, result.verdict, judgment)
        culprits = [one for one, own in judgment.culprits.items() if own.verdict not in one.excused]
        if culprits and self._is_one_finding(culprits[0], judgment):
            for other in culprits[1:]:
                other.excused.add(judgment.culprits[other].verdict)
            del culprits[1:]
        for culprit in culprits:
            stored = await self._wrong_on_a_stored_case(
                culprit, original, _CONFIRMING_SECONDS / len(culprits)
            )
            if stored:
                self._jury.standing.remove(culprit)
                set_aside(self._audit, culprit, stored)
            else:
                self._report(culprit, judgment)

    def _is_one_finding(self, culprit: Contender, judgment: Judgment) -> bool:
        """Whether the news is of the input or of two sides, and not of each solution."""
        is_in_doubt = self._audit.is_validated and bool(
            doubts_about(self._audit, culprit, judgment)
        )
        return judgment.is_disputed or is_in_doubt

    async def _wrong_on_a_stored_case(
        self, culprit: Contender, first: Sequence[Case], seconds: float
    ) -> CaseResult | None:
        """It is taken to have passed them, so it only gets a little while to show otherwise."""
        record = Record(culprit.trial, pardoned=EXHAUSTED)
        await record.judge(first, retime=False)
        await self._engine.within(Budget(seconds), record.judge(self._cases, retime=False))
        return next(iter(record.failures), None)

    async def _shrunk(
        self, found: Input, accused: Contender, verdict: Verdict, first: Judgment
    ) -> Judgment:
        """A smaller input must not make the finding weaker."""
        smaller = Dissent(self._toolset, self._jury, [accused], [verdict])
        await self._engine.shrink(found, smaller, Budget(_SHRINKING_SECONDS))
        last = await self._jury.judgment(*smaller.failure) if smaller.failure else None
        culprit = first.first[0]
        if last is None or last.first[0] is not culprit or last.is_disputed > first.is_disputed:
            return first
        before, after = (doubts_about(self._audit, culprit, one) for one in (first, last))
        return last if len(after) <= len(before) else first

    def _blame_the_checker(self, accused: Contender, result: CaseResult) -> None:
        assert result.failure is not None
        message = f"on a new input, the checker fails on {accused.name}: {result.failure.reason}"
        case = replace(result.case, answer=None)
        self._audit.add(Finding("checker", message, Severity.WARNING, accused.name, case, result))

    async def _settle_a_limit(
        self, accused: Contender, result: CaseResult, first: Sequence[Case]
    ) -> None:
        """A solution that is nearly as slow on the stored cases is only slow on this machine."""
        record = Record(accused.trial)
        largest_first = self._cases[::-1]
        await record.judge([*first, *largest_first[:_LARGEST_CASES]], retime=True)
        rest = record.judge(largest_first[_LARGEST_CASES:], retime=True)
        await self._engine.within(Budget(_CONFIRMING_SECONDS), rest)
        slowest = max(record.results, key=lambda stored: stored.cpu_seconds)
        if record.failures:
            [failure] = record.failures
            accused.is_slow_here = True
            accused.excused.update(EXHAUSTED)
            stored = f"here it gets {failure.verdict} on {failure.name}"
            self._audit.notes.append(f"{accused.name} is not attacked for time: {stored}")
            return
        limits = accused.trial.limits
        if result.verdict is Verdict.TLE and _SLOWER * slowest.cpu_seconds > limits.seconds:
            longer = replace(limits, seconds=round(_SLOWER * slowest.cpu_seconds + 0.05, 1))
            accused.trial = accused.trial._replace(limits=longer)
            result = await accused.trial.judge(result.case, alone=True)
            if result.verdict not in EXHAUSTED:
                return
        judgment = await self._jury.judgment(accused, result)
        assert judgment is not None
        worst = f"On the stored cases it takes {slowest.cpu_seconds:.2f} s"
        self._report(accused, judgment._replace(culprits={accused: judgment.first[1]}), worst)

    def _report(self, culprit: Contender, judgment: Judgment, *facts: str) -> None:
        verdict = judgment.culprits[culprit].verdict
        self._audit.add(accusation(self._audit, culprit, judgment, *facts), culprit.trial)
        self._toolset.runner.emit(Progress(f"  Found {verdict} for {culprit.name}"))
        if self._is_one_finding(culprit, judgment) and verdict not in EXHAUSTED:
            # It may be right, and another kind of failure may yet be proved.
            culprit.excused.add(verdict)
        else:
            self._jury.standing.remove(culprit)


def _during(turn: Budget, draws: Iterator[Draw]) -> Iterator[Draw]:
    """Yield at least one draw, and lose none when the turn ends."""
    for draw in draws:
        yield draw
        if not turn.left:
            return


def set_aside(audit: Audit, contender: Contender, stored: CaseResult) -> None:
    """Say that a solution fails a stored case. Of one that the user has named, that is the news."""
    fault = f"gets {stored.verdict} on {stored.name}"
    if contender.is_named and not contender.votes:
        message = f"{contender.name} does not pass the cases as they are: it {fault}"
        finding = Finding("solution", message, Severity.FAILED, contender.name, stored.case, stored)
        audit.findings.append(finding)
    else:
        audit.notes.append(f"{contender.name} is left out: here it {fault}")

"""Answering a new input, and deciding who is wrong where solutions disagree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.data.blob import Blob
from harness.errors import HarnessError
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.tools.toolset import Toolset
from harness.workflows.audit.contenders import Contender
from harness.workflows.search.oracle import Answer, Oracle
from harness.workflows.search.source import Input
from harness.workflows.search.sources.stored import Stored

Results = dict[Contender, CaseResult]

# Two right answers may lie on either side of the truth, each by the whole tolerance.
_TOLERANCES_APART = 2.1


class Judgment(NamedTuple):
    """What all the solutions make of an input on which one has failed."""

    # That one comes first, and then those that fail in the same way.
    culprits: Results
    # The names of those that pass.
    against: list[str]
    # Whether it is only known that one of the two sides is wrong.
    is_disputed: bool = False

    @property
    def first(self) -> tuple[Contender, CaseResult]:
        return next(iter(self.culprits.items()))


class Jury:
    """The reference answers if there is one, and otherwise the quickest solution that votes."""

    def __init__(self, toolset: Toolset, contenders: Sequence[Contender]) -> None:
        self._toolset = toolset
        self._problem = toolset.problem
        self._oracle = Oracle(toolset) if toolset.problem.solvers.reference else None
        # Those that have not been shown to be wrong.
        self.standing = sorted(contenders, key=lambda one: one.start_up)
        # It is False where a solution's output cannot stand in for an answer.
        self.can_answer = True
        self.errors: list[HarnessError] = []

    @property
    def foreman(self) -> Contender | None:
        voters = [one for one in self.standing if one.votes] or self.standing
        able = sorted(voters, key=lambda one: one.is_slow_here)
        return able[0] if able and self._oracle is None else None

    @property
    def has_a_reference(self) -> bool:
        return self._oracle is not None

    @property
    def has_authority(self) -> bool:
        """Most of a class may share one mistake, so a vote of students settles nothing."""
        return self._oracle is not None or not all(one.is_named for one in self.standing)

    @property
    def can_compare(self) -> bool:
        return self.can_answer and (self._oracle is not None or len(self.standing) > 1)

    async def answered(self, asked: Input) -> tuple[Case, Results]:
        """Return an input with its answer if there is one, and the run that has given that."""
        protocol = self._problem.protocol
        bare = replace(asked.case, answer=None, protocol=protocol.without_a_jury)
        if not protocol.is_batch:
            return replace(asked.case, answer=b"", protocol=protocol), {}
        if self._oracle and self.can_answer:
            answer = await self._of_the_reference(self._oracle, asked)
            return (bare if answer is None else self._with(bare, answer)), {}
        foreman = self.foreman
        if foreman is None or not self.can_answer:
            return bare, {}
        result = await foreman.trial.judge(bare)
        if result.failure or result.transcript is None:
            return bare, {foreman: result}
        # A checker may refuse what the foreman has printed, so then it is run like the others.
        known = {foreman: result} if protocol.comparison else {}
        return self._with(bare, result.transcript.output), known

    async def with_an_answer(self, case: Case) -> Case:
        answered, _ = await self.answered(Input(case, Stored(self._toolset, [case], None)))
        return answered

    async def _of_the_reference(self, oracle: Oracle, asked: Input) -> Blob | None:
        try:
            reply = await oracle.ask(asked._replace(case=replace(asked.case, protocol=None)))
        except HarnessError as error:
            self.errors.append(error)
            return None
        return reply.data if isinstance(reply, Answer) else None

    def _with(self, case: Case, answer: Blob) -> Case:
        protocol = self._problem.protocol
        if protocol.comparison:
            protocol = protocol._replace(checker=_between_solutions(protocol.comparison))
        answer = self._toolset.runner.store.as_if_saved(answer)
        return replace(case, answer=answer, protocol=protocol)

    async def judgment(self, accused: Contender, result: CaseResult) -> Judgment | None:
        """Hear all the others. Returns None if only the checker is at fault."""
        case = result.case
        results = await self._heard(case, but=accused) | {accused: result}
        output = result.transcript.output if result.transcript else b""
        is_about_the_answer = result.verdict in (Verdict.WA, Verdict.JE)
        foreman = self.foreman
        if case.answer is None and self._problem.protocol.is_batch:
            return await self._answered_by_another(accused, results)
        if not (is_about_the_answer and foreman and self._problem.protocol.is_batch):
            return self._against(accused, results)
        if foreman is accused:
            return await self._answered_by_another(accused, results)
        # Each side's output takes its turn as the answer.
        turned = await self._heard(self._with(case, output))
        is_a_contest = not turned[accused].failure and turned[foreman].verdict is Verdict.WA
        if not is_a_contest:
            return self._against(accused, results)
        if result.verdict is Verdict.JE or _votes(turned) > _votes(results):
            return self._against(foreman, turned)
        judgment = self._against(accused, results)
        if judgment and _votes(turned) == _votes(results):
            return judgment._replace(is_disputed=True)
        return judgment

    async def _answered_by_another(self, accused: Contender, results: Results) -> Judgment | None:
        """Where the foreman has failed, another's output is the answer."""
        for other, result in results.items():
            if other.votes and result.transcript and not result.failure:
                case = self._with(result.case, result.transcript.output)
                results = {one: replace(own, case=case) for one, own in results.items()}
                break
        return self._against(accused, results)

    def _against(self, culprit: Contender, results: Results) -> Judgment | None:
        result = results[culprit]
        if result.verdict is Verdict.JE:
            return None
        passing = [one.name for one, own in results.items() if not own.failure]
        if self._oracle and result.case.answer is not None:
            passing.insert(0, "the reference")
        alike = {one: own for one, own in results.items() if own.verdict is result.verdict}
        is_disputed = result.verdict is Verdict.WA and not self.has_authority
        return Judgment({culprit: result} | alike, passing, is_disputed and bool(passing))

    async def _heard(self, case: Case, but: Contender | None = None) -> Results:
        others = [one for one in self.standing if one is not but]
        able = [
            one for one in others if not (one.is_slow_here and case.heavy) or one is self.foreman
        ]
        work = (one.trial.judge(case) for one in able)
        return dict(zip(able, await self._toolset.runner.executor.gather(work), strict=True))


def _votes(results: Results) -> int:
    return sum(one.votes and not result.failure for one, result in results.items())


def _between_solutions(comparison: Comparison) -> Comparison:
    absolute, relative = comparison.absolute_tolerance, comparison.relative_tolerance
    return replace(
        comparison,
        absolute_tolerance=absolute and absolute * _TOLERANCES_APART,
        relative_tolerance=relative and relative * _TOLERANCES_APART,
    )

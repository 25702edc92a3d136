"""How the results of cases become a score. Nothing here runs anything."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Protocol

from harness.model.groups import Grade, GroupResult, Member, Points, Subtask, aggregate, figure
from harness.model.verdict import Verdict

# Scores that differ by less than this are equal.
_SLACK = 2e-6
_WORST_FIRST = ("JE", "RTE", "MLE", "TLE", "OLE", "WA", "AC")


class Outcome(Protocol):
    """All that scoring needs to know about the result of a case."""

    @property
    def verdict(self) -> Verdict: ...
    @property
    def points(self) -> Points | None: ...


def grade(root: Subtask, results: Mapping[str, Outcome]) -> Grade:
    """It is the same whether or not the cases that no longer mattered were run."""
    grader = _Grader(root, results)
    whole, best = grader.result(root), root.max_score
    if root.strict or whole.verdict is Verdict.AC:
        return grader.grade(best is None or not _is_better(root, best, whole.score))
    # The legacy format ignores the score of a solution that is rejected.
    grader.groups[""] = whole._replace(score=0)
    return grader.grade(False)


def unrun(root: Subtask, verdict: Verdict) -> Grade:
    """The grade of a solution that could not be run at all."""
    grader = _Grader(root, {})
    grader.block(root, verdict, "")
    return grader.grade(False)


def still_needed(root: Subtask, results: Mapping[str, Outcome]) -> set[str]:
    """The cases that have no result, and could still change the grade."""
    grader = _Grader(root, results)
    grader.result(root)
    return grader.pending


def _is_better(group: Subtask, score: float, other: float) -> bool:
    return (other - score if group.minimises else score - other) > _SLACK


class _Grader:
    def __init__(self, root: Subtask, results: Mapping[str, Outcome]) -> None:
        self._results = results
        self._by_name = {each.name: each for each in root.tree()}
        self._fault = ""
        # Those whose verdict may yet turn from a failure into AC.
        self._unsettled: set[str] = set()
        self.groups: dict[str, GroupResult] = {}
        self.pending: set[str] = set()

    def grade(self, best: bool) -> Grade:
        listed = tuple(name for name, each in self._by_name.items() if each.cases)
        full = best and self.groups[""].verdict is Verdict.AC and not self._fault
        return Grade(self.groups, listed, full, self._fault)

    def block(self, group: Subtask, verdict: Verdict, cause: str) -> None:
        for each in group.tree():
            self.groups[each.name] = GroupResult(each.name, verdict, 0, each.max_score, "", cause)

    def result(self, group: Subtask) -> GroupResult:
        for needed in (self.result(self._by_name[name]) for name in group.needs):
            if needed.verdict is not Verdict.AC and group.name not in self.groups:
                self.block(group, needed.verdict, needed.name)
        if group.name not in self.groups:
            self.groups[group.name] = self._combined(group, list(self._parts(group)))
        return self.groups[group.name]

    def _parts(self, group: Subtask) -> Iterator[GroupResult]:
        """The results of the members that count. A case is taken for a group of one."""
        for at, member in enumerate(group.members):
            if isinstance(member, Subtask):
                part = self.result(member)
            elif outcome := self._results.get(member.name):
                score = self._score(group, member, outcome)
                part = GroupResult(member.name, outcome.verdict, score, None, member.name)
            else:
                self.pending.add(member.name)
                self._unsettled.add(group.name)
                continue
            if not (isinstance(member, Subtask) and member.ignored):
                yield part
            if isinstance(member, Subtask) and member.name in self._unsettled:
                self._unsettled.add(group.name)
            elif group.stops and part.verdict is not Verdict.AC:
                for later in group.members[at + 1 :]:
                    if isinstance(later, Subtask):
                        self.block(later, part.verdict, member.name)
                if isinstance(member, Subtask) and member.ignored:
                    yield part
                return

    def _combined(self, group: Subtask, parts: list[GroupResult]) -> GroupResult:
        failed = [each for each in parts if each.verdict is not Verdict.AC]
        if group.verdict_mode == "worst_error":
            failed.sort(key=lambda each: _WORST_FIRST.index(each.verdict))
        forgiven = group.verdict_mode == "always_accept" or (
            group.accepts_any and len(failed) < len(parts)
        )
        score = aggregate(group.aggregation, [each.score for each in parts])
        if group.aggregation == "pass-fail":
            score = 0 if failed else group.max_score or 0
        best = group.max_score
        if best is not None and not group.minimises and _is_better(group, score, best):
            whose = f"of {group.name}" if group.name else "in all"
            self._complain(f"the score {whose} is {figure(score)}, but the most is {figure(best)}")
        verdict = failed[0].verdict if failed and not forgiven else Verdict.AC
        return GroupResult(group.name, verdict, score, best, failed[0].failed_on if failed else "")

    def _score(self, group: Subtask, member: Member, outcome: Outcome) -> float:
        points, worth, accepted = outcome.points, member.worth, outcome.verdict is Verdict.AC
        if points is None:
            if accepted and worth is None:
                self._complain(f"the checker gave no score on {member.name}, which needs one")
            return (worth or 0) if accepted else group.reject_score
        if group.scoreless or (group.strict and group.max_score == 0):
            return 0
        score = points.value * (worth or 0) if points.is_share else points.value
        gave = f"the checker gave a score of {figure(points.value)} on {member.name}"
        if group.strict and not accepted:
            self._complain(f"{gave}, which it rejected")
        elif group.aggregation == "pass-fail":
            self._complain(f"{gave}, in a group that is pass-fail")
        elif points.is_share and (worth is None or not 0 <= points.value <= 1):
            self._complain(f"{gave}, but a share must be from 0 to 1, of a case that has a maximum")
        elif group.strict and (
            score < 0 or (worth is not None and _is_better(group, score, worth))
        ):
            self._complain(f"{gave}, but it must be from 0 to {figure(worth or math.inf)}")
        return score if accepted else group.reject_score

    def _complain(self, fault: str) -> None:
        self._fault = self._fault or fault

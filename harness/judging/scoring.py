"""How the results of cases become a score. Nothing here runs anything."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Protocol

from harness.model.groups import (
    Grade,
    GroupResult,
    Member,
    Points,
    Subtask,
    aggregate,
    figure,
    rounded,
)
from harness.model.verdict import Verdict

# Scores that differ by less than this are equal, since checkers write few decimals.
_SLACK = 2e-6
_WORST_FIRST = ("JE", "RTE", "MLE", "TLE", "OLE", "WA", "AC")


class Scorable(Protocol):
    """All that scoring needs to know about the result of a case."""

    @property
    def verdict(self) -> Verdict: ...
    @property
    def points(self) -> Points | None: ...


def grade(root: Subtask, results: Mapping[str, Scorable]) -> Grade:
    """Grade a solution. The cases that no longer mattered may be left out of `results`."""
    grader = _Grader(root, results)
    whole = grader.result(root)
    if not root.strict and whole.verdict is not Verdict.AC:
        # The legacy format ignores the score of a solution that is rejected.
        grader.groups[""] = whole._replace(score=0)
    is_best = root.max_score is None or not _is_better(root, root.max_score, whole.score)
    return grader.grade(is_best)


def grade_unrun(root: Subtask, verdict: Verdict) -> Grade:
    """Grade a solution that could not be run at all."""
    grader = _Grader(root, {})
    grader.block(root, verdict, "")
    return grader.grade(is_best=False)


def still_needed(root: Subtask, results: Mapping[str, Scorable]) -> set[str]:
    """Return the cases that have no result, and could still change the grade."""
    grader = _Grader(root, results)
    grader.result(root)
    return grader.pending


def _is_better(group: Subtask, score: float, other: float) -> bool:
    lead = other - score if group.minimises else score - other
    return lead > _SLACK


def _for_reports(result: GroupResult) -> GroupResult:
    """Round a group's score and its maximum. Until now neither has been."""
    if result.max_score is None:
        return result._replace(score=rounded(result.score))
    score = result.score
    slack = _SLACK if result.verdict is Verdict.AC else 0
    if math.isclose(score, result.max_score, abs_tol=slack):
        score = result.max_score
    return result._replace(
        score=rounded(score, result.max_score), max_score=rounded(result.max_score)
    )


class _Grader:
    def __init__(self, root: Subtask, results: Mapping[str, Scorable]) -> None:
        self._results = results
        self._by_name = {group.name: group for group in root.tree()}
        self._fault: str | None = None
        # The groups whose verdict may yet turn from a failure into AC.
        self._unsettled: set[str] = set()
        self.groups: dict[str, GroupResult] = {}
        self.pending: set[str] = set()

    def grade(self, is_best: bool) -> Grade:
        listed = tuple(name for name, group in self._by_name.items() if group.cases)
        full = is_best and self.groups[""].verdict is Verdict.AC and not self._fault
        groups = {name: _for_reports(result) for name, result in self.groups.items()}
        return Grade(groups, listed, full, self._fault)

    def block(self, group: Subtask, verdict: Verdict, cause: str) -> None:
        """Give a group, and all within it, no score, because the group `cause` has failed."""
        for inner in group.tree():
            result = GroupResult(inner.name, verdict, 0, inner.max_score, blocked_by=cause)
            self.groups[inner.name] = result

    def result(self, group: Subtask) -> GroupResult:
        for name in group.needs:
            needed = self.result(self._by_name[name])
            if needed.verdict is not Verdict.AC and group.name not in self.groups:
                self.block(group, needed.verdict, needed.name)
        if group.name not in self.groups:
            self.groups[group.name] = self._combined(group, list(self._parts(group)))
        return self.groups[group.name]

    def _parts(self, group: Subtask) -> Iterator[GroupResult]:
        """Yield the results of the members that count. A case is taken for a group of one."""
        for place, member in enumerate(group.members):
            part = self._part(group, member)
            if part is None:
                self.pending.add(member.name)
                self._unsettled.add(group.name)
                continue
            is_ignored = isinstance(member, Subtask) and member.ignored
            if not is_ignored:
                yield part
            if isinstance(member, Subtask) and member.name in self._unsettled:
                self._unsettled.add(group.name)
            elif group.stops and part.verdict is not Verdict.AC:
                for later in group.members[place + 1 :]:
                    if isinstance(later, Subtask):
                        self.block(later, part.verdict, member.name)
                if is_ignored:
                    yield part
                return

    def _part(self, group: Subtask, member: Member | Subtask) -> GroupResult | None:
        if isinstance(member, Subtask):
            return self.result(member)
        result = self._results.get(member.name)
        if result is None:
            return None
        score = self._score(group, member, result)
        return GroupResult(member.name, result.verdict, score, None, failed_on=member.name)

    def _combined(self, group: Subtask, parts: list[GroupResult]) -> GroupResult:
        failed = [part for part in parts if part.verdict is not Verdict.AC]
        if group.verdict_mode == "worst_error":
            failed.sort(key=lambda part: _WORST_FIRST.index(part.verdict))
        some_passed = len(failed) < len(parts)
        forgiven = group.verdict_mode == "always_accept" or (group.accepts_any and some_passed)
        best = group.max_score
        score = aggregate(group.aggregation, [part.score for part in parts])
        if group.aggregation == "pass-fail":
            score = 0 if failed else best or 0
        if best is not None and not group.minimises and _is_better(group, score, best):
            whose = f"of {group.name}" if group.name else "in all"
            self._complain(f"the score {whose} is {figure(score)}, but the most is {figure(best)}")
        if not failed:
            return GroupResult(group.name, Verdict.AC, score, best)
        verdict = Verdict.AC if forgiven else failed[0].verdict
        return GroupResult(group.name, verdict, score, best, failed[0].failed_on)

    def _score(self, group: Subtask, member: Member, result: Scorable) -> float:
        points = result.points
        worth = member.worth
        accepted = result.verdict is Verdict.AC
        if points is None:
            if accepted and worth is None:
                self._complain(f"the checker gave no score on {member.name}, which needs one")
            return (worth or 0) if accepted else group.reject_score
        if group.scoreless or (group.strict and group.max_score == 0):
            return 0
        score = points.value * (worth or 0) if points.is_share else points.value
        out_of_range = score < 0 or (worth is not None and _is_better(group, score, worth))
        gave = f"the checker gave a score of {figure(points.value)} on {member.name}"
        if group.strict and not accepted:
            self._complain(f"{gave}, which it rejected")
        elif group.aggregation == "pass-fail":
            self._complain(f"{gave}, in a group that is pass-fail")
        elif points.is_share and (worth is None or not 0 <= points.value <= 1):
            self._complain(f"{gave}, but a share must be from 0 to 1, of a case that has a maximum")
        elif group.strict and out_of_range:
            self._complain(f"{gave}, but it must be from 0 to {figure(worth or math.inf)}")
        return score if accepted else group.reject_score

    def _complain(self, fault: str) -> None:
        self._fault = self._fault or fault

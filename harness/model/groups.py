"""Groups of cases, and the grades that solutions get on them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from harness.model.verdict import Verdict

# "pass-fail" is "min" for a group whose checker may give no points.
Aggregation = Literal["pass-fail", "min", "sum", "avg", "max"]
_AGGREGATE: dict[str, Callable[[list[float]], float]] = {
    "pass-fail": min,
    "min": min,
    "sum": math.fsum,
    "avg": lambda scores: math.fsum(scores) / len(scores),
    "max": max,
}
# A score is reported with this many decimals. Sums are taken before it is rounded.
_DECIMALS = 6


class Points(NamedTuple):
    """What a checker gave for one case: so many points, or that share of what the case is worth."""

    value: float
    is_share: bool = False
    message: str = ""


class Member(NamedTuple):
    """A case in a group, and its score if it passes. With None, the checker must give one."""

    name: str
    worth: float | None


class Subtask(NamedTuple):
    """A group of cases, or of other groups. The whole problem is one too."""

    name: str
    members: tuple[Member | Subtask, ...]
    # None if there is no bound.
    max_score: float | None
    aggregation: Aggregation = "min"
    # It scores nothing unless these groups pass.
    needs: tuple[str, ...] = ()
    # Whether the members after the first failure are left out.
    stops: bool = False
    # Whether a checker is held to a case's worth, and may give points only to what it accepts.
    strict: bool = True

    # The rest is for the legacy ICPC grader.
    reject_score: float = 0
    verdict_mode: Literal["first_error", "worst_error", "always_accept"] = "first_error"
    accepts_any: bool = False
    ignored: bool = False
    scoreless: bool = False
    # Then `max_score` is the least, and so the best.
    minimises: bool = False

    @classmethod
    def of(
        cls,
        name: str,
        cases: Sequence[str],
        points: float | None,
        aggregation: Aggregation = "min",
        needs: Sequence[str] = (),
    ) -> Subtask:
        """Make a group. With "sum" the cases share the points, and otherwise each is worth all."""
        worth = points
        if points and cases and aggregation == "sum":
            worth = points / len(cases)
        members = tuple(Member(case, worth) for case in cases)
        return cls(name, members, points, aggregation, tuple(needs), stops=aggregation != "sum")

    @classmethod
    def total(cls, groups: Sequence[Subtask]) -> Subtask:
        """Make the whole problem, whose score is the sum of these groups' scores."""
        maxima = [group.max_score for group in groups if group.max_score is not None]
        points = math.fsum(maxima) if len(maxima) == len(groups) else None
        return cls("", tuple(groups), points, "sum")

    @property
    def cases(self) -> list[str]:
        """The names of the cases that lie directly in it."""
        return [member.name for member in self.members if isinstance(member, Member)]

    def tree(self) -> Iterator[Subtask]:
        """Yield this group, and every group within it."""
        yield self
        for member in self.members:
            if isinstance(member, Subtask):
                yield from member.tree()


class GroupEntry(NamedTuple):
    """A setter's group, as the manifest records it."""

    name: str
    points: float
    aggregation: Aggregation = "min"
    needs: tuple[str, ...] = ()
    cases: tuple[str, ...] = ()

    @property
    def subtask(self) -> Subtask:
        return Subtask.of(self.name, self.cases, self.points, self.aggregation, self.needs)


class GroupResult(NamedTuple):
    name: str
    verdict: Verdict
    score: float
    max_score: float | None
    # The first of its cases that failed; or the group whose failure kept it from being run.
    failed_on: str = ""
    blocked_by: str = ""


class Grade(NamedTuple):
    """What a solution scored. `groups` also has the whole problem, under the empty name."""

    groups: Mapping[str, GroupResult]
    # The names of those that hold cases, in order.
    listed: tuple[str, ...]
    full: bool
    # A rule of scoring that the problem's checker has broken.
    fault: str | None = None

    @property
    def score(self) -> float:
        return self.groups[""].score

    @property
    def max_score(self) -> float | None:
        return self.groups[""].max_score


def first_groups(groups: Sequence[GroupEntry]) -> dict[str, str]:
    """Return, for each case, the first group that holds it."""
    return {case: group.name for group in reversed(groups) for case in group.cases}


def aggregate(aggregation: Aggregation, scores: list[float]) -> float:
    return _AGGREGATE[aggregation](scores) if scores else 0


def rounded(score: float, max_score: float | None = None, decimals: int = _DECIMALS) -> float:
    """Round a score, but never up to the full score if it is less."""
    near = round(score, decimals)
    if max_score is not None and score < max_score and near >= round(max_score, decimals):
        return round(near - 10.0**-decimals, decimals)
    return near


def figure(score: float) -> str:
    return f"{score:.{_DECIMALS}f}".rstrip("0").rstrip(".")


def with_the_rest(root: Subtask, cases: Sequence[str]) -> Subtask:
    """Add a group for the cases that lie in none. They must pass too, for no points."""
    grouped = {name for group in root.tree() for name in group.cases}
    rest = [name for name in cases if name not in grouped]
    if not rest:
        return root
    return root._replace(members=(*root.members, Subtask.of("(no group)", rest, 0)))


def require_order(root: Subtask) -> None:
    """Raise ValueError for a need that is unknown, or that leads back to its own group."""
    groups = {group.name: group for group in root.tree()}
    done: set[str] = set()

    def visit(group: Subtask, path: tuple[str, ...]) -> None:
        if group.name in path:
            raise ValueError(f"the groups need each other: {' → '.join((*path, group.name))}")
        if group.name in done:
            return
        for name in group.needs:
            if name not in groups:
                raise ValueError(f"the group {group.name} needs {name}, which is no group")
        needed = [groups[name] for name in group.needs]
        inner = [member for member in group.members if isinstance(member, Subtask)]
        for other in (*needed, *inner):
            visit(other, (*path, group.name) if group.name else path)
        done.add(group.name)

    visit(root, ())

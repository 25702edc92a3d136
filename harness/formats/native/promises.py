"""What a plan promises of each solution's score."""

from collections.abc import Mapping
from re import escape

from harness.authoring.problem import Plan
from harness.errors import HarnessError
from harness.model.solutions import GroupPromise
from harness.model.verdict import Verdict


def promised(plan: Plan) -> dict[str, tuple[GroupPromise, ...]]:
    groups, found = [each.name for each in plan.groups], {}
    for solution, stated in plan.promises.items():
        by_group = stated if isinstance(stated, Mapping) else {"": stated}
        if unknown := [name for name in by_group if not groups or name not in ("", *groups)]:
            what = (
                f"the group {unknown[0]}, which the plan lacks"
                if groups
                else "a score, but the plan has no groups"
            )
            raise HarnessError(f"generators/plan.py: the promise of {solution} is about {what}")
        found[solution] = tuple(_promise(solution, *each) for each in by_group.items())
    return found


def _promise(solution: str, group: str, stated: object) -> GroupPromise:
    if isinstance(stated, int | float):
        return GroupPromise(escape(group), scores=(stated, stated))
    names = str(stated).split(" or ")
    if not set(names) <= set(Verdict):
        raise HarnessError(
            f"generators/plan.py: {solution} promises {stated!r}: "
            "give a score, or a verdict such as 'AC' or 'TLE or MLE'"
        )
    return GroupPromise(escape(group), frozenset(map(Verdict, names)))

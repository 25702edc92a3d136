"""What a plan promises of each solution's score."""

from collections.abc import Mapping
from re import escape

from harness.authoring.plan import Plan
from harness.errors import HarnessError
from harness.model.solutions import GroupPromise
from harness.model.verdict import Verdict


def promised(plan: Plan) -> dict[str, tuple[GroupPromise, ...]]:
    """Return the promises by the name of the solution."""
    groups = [group.name for group in plan.groups]
    found = {}
    for solution, stated in plan.promises.items():
        by_group = stated if isinstance(stated, Mapping) else {"": stated}
        about = f"generators/plan.py: the promise of {solution} is about"
        for name in by_group:
            if not groups:
                raise HarnessError(f"{about} a score, but the plan has no groups")
            if name and name not in groups:
                raise HarnessError(f"{about} the group {name}, which the plan lacks")
        found[solution] = tuple(_promise(solution, name, by_group[name]) for name in by_group)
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

"""What the cases of each family are called."""

import re
from collections.abc import Sequence

from harness.model.inputs import LoadedFamily
from harness.model.problem import GroupRule, LoadedPlan
from harness.spec.prefix import family_prefix


def file_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def stems_of(plan: LoadedPlan) -> dict[str, str]:
    """Return, by family, how the names of its cases begin.

    Those that are made for a group go by the group. Their family keeps the name of the rules,
    from which the seeds come, so that renaming a group changes no input.
    """
    stems = {family.name: file_name(family.name) for family in plan.families}
    for family in plan.families:
        stem = _after_its_group(family, plan.groups)
        # Names that differ only in case are one file on some systems.
        if stem and stem.lower() not in map(str.lower, stems.values()):
            stems[family.name] = stem
    return stems


def _after_its_group(family: LoadedFamily, groups: Sequence[GroupRule]) -> str | None:
    if not family.optional:
        return None
    # The rules of one group may begin with all those of another, so the longest prefix wins.
    prefix, name = "", ""
    for rule in groups:
        own = family_prefix(rule.spec.rules) if rule.spec else ""
        if len(own) > len(prefix) and family.name.startswith(own):
            prefix, name = own, rule.group.name
    if not prefix:
        return None
    name = re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")
    if not name:
        return None
    # A number in front would be taken for a case's place in the set.
    word = "group-" if name[0].isdigit() else ""
    return f"{word}{name}-{file_name(family.name.removeprefix(prefix))}"

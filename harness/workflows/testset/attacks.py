"""Which attacks on hash tables a set goes without. A setter decides that, and never a clock."""

from dataclasses import replace

from harness.data.text import did_you_mean
from harness.errors import UsageError
from harness.formats.cases.manifest import Manifest, Selection
from harness.model.problem import LoadedPlan


def with_omissions(
    selection: Selection, plan: LoadedPlan, written: Manifest | None, has_spec: bool
) -> Selection:
    """Settle `without`: it is what was asked for, or else what the folder's manifest says."""
    attacks = [family.name for family in plan.families if family.attack]
    for name in selection.without or ():
        if name not in attacks:
            meant = did_you_mean(name, attacks) or ": `harness gen --list` shows the families"
            raise UsageError(f"--without takes an attack on a hash table, not {name}{meant}")
    # A spec that has no attack yet may get one when its bounds grow.
    if selection.family or not (attacks or has_spec):
        return replace(selection, without=None)
    if selection.without is not None:
        return selection
    return replace(selection, without=_recorded(attacks, written))


def _recorded(attacks: list[str], written: Manifest | None) -> tuple[str, ...]:
    if written is None or written.selection.family or not written.cases:
        return ()
    if written.selection.without is not None:
        return tuple(name for name in attacks if name in written.selection.without)
    # A set from before that key shows what was left out only by lacking it.
    present = {entry.family for entry in written.cases}
    return tuple(name for name in attacks if name not in present)

"""`gen` for one problem of a contest: its whole set, in its own folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.data.files import shown
from harness.formats.cases.manifest import Selection
from harness.tools.toolset import Toolset
from harness.workflows.testset import gen


class OwnSet(NamedTuple):
    size: int = 0
    # Where the folder differs from what the generators make.
    faults: Sequence[str] = ()
    # A package brings its own cases, so nothing was done.
    is_a_package: bool = False


async def write_own_set(toolset: Toolset, seed: int | None) -> OwnSet:
    if toolset.problem.plan is None:
        return OwnSet(is_a_package=True)
    out = Path(shown(toolset.problem.case_folder))
    return OwnSet(len(await gen.write(toolset, out, Selection(seed or 0))))


async def audit_own_set(toolset: Toolset, seed: int | None) -> OwnSet:
    if toolset.problem.plan is None:
        return OwnSet(is_a_package=True)
    out = Path(shown(toolset.problem.case_folder))
    selection = gen.whole_set_as_in(out) if seed is None else Selection(seed)
    cases, faults = await gen.audit(toolset, out, selection)
    return OwnSet(len(cases), faults)

"""A set that an earlier release drew from a spec. It stays valid, though `gen` would make another.

It is held to all but the drawing: its inputs must be valid, its answers and groups right, and the
setter's own families what they make now.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

from harness.data.blob import Blob, on_disk, sha256
from harness.formats.cases.manifest import Entry, Manifest
from harness.judging.answers import with_answer
from harness.model.case import Case
from harness.model.problem import LoadedPlan
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about


def was_drawn_earlier(written: Manifest, made: Manifest, plan: LoadedPlan) -> bool:
    """Whether two sets differ, and a change in how specs are drawn could be all the reason."""
    if written == made or written.drawing >= made.drawing:
        return False
    if written.is_conflicted or not written.complete:
        return False
    if written.problem != made.problem or written.selection != made.selection:
        return False
    own = {family.name for family in plan.families if not family.optional}
    return _inputs_of(written, own) == _inputs_of(made, own)


def _inputs_of(manifest: Manifest, families: Collection[str]) -> set[tuple[str, str]]:
    entries = [entry for entry in manifest.cases if entry.family in families]
    return {(entry.family, entry.input_sha256) for entry in entries}


def stored_cases(folder: Path, written: Manifest, made: Sequence[Case]) -> list[Case] | None:
    """Return a manifest's cases with no answers, or None if the input of one is not to be had.

    One that is not in the folder may be among those that are made now.
    """
    known: dict[str, Blob] = {sha256(case.input): case.input for case in made}
    cases = []
    for entry in written.cases:
        path = folder / f"{entry.name}.in"
        if path.is_file():
            data = on_disk(path)
            known[sha256(data)] = data
        if entry.input_sha256 not in known:
            return None
        cases.append(_case(entry, known[entry.input_sha256]))
    return cases


def _case(entry: Entry, data: Blob) -> Case:
    return Case(entry.name, data, None, entry.family, entry.purpose, entry.heavy)


async def answered_anew(toolset: Toolset, cases: list[Case]) -> list[Case] | None:
    """Return the cases with the reference's answers, or None if one is no longer valid."""
    gather = toolset.runner.executor.gather
    complaints = await gather(complaint_about(toolset, case.name, case.input) for case in cases)
    if any(complaints):
        return None
    return await gather(with_answer(toolset, case) for case in cases)

"""Keeping a folder in step with what the generators make."""

import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import write_whole
from harness.data.files import shown
from harness.data.text import counted
from harness.formats.cases import folder
from harness.formats.cases.manifest import Manifest, Selection
from harness.model.case import MANIFEST_NAME, Case
from harness.model.events import Note, Stage, Steps
from harness.model.problem import LoadedPlan
from harness.model.spec import DRAWING
from harness.tools.toolset import Caching, Toolset
from harness.workflows.testset import bapc, earlier
from harness.workflows.testset.attacks import with_omissions
from harness.workflows.testset.generate import generate
from harness.workflows.testset.groups import grouped
from harness.workflows.testset.plan import load_plan

_MAX_CACHED = 100


class TestSet(NamedTuple):
    cases: list[Case]
    manifest: Manifest
    # The folder has a manifest from an earlier release, but not the cases, which cannot be made.
    replaces_lost_cases: bool = False


async def make_test_set(
    toolset: Toolset, plan: LoadedPlan, selection: Selection, out: Path | None = None
) -> TestSet:
    """Make the set that belongs in `out`, or else in the problem's own folder."""
    written = Manifest.read(out or toolset.problem.case_folder)
    selection = with_omissions(selection, plan, written, toolset.problem.spec is not None)
    if selection.without:
        names = " and ".join(selection.without)
        toolset.runner.emit(Note(f"The set is without {names}: `gen --without none` adds it"))
    toolset = with_cache(toolset, selection)
    cases = await generate(toolset, plan, selection)
    groups = await grouped(toolset, () if selection.family else plan.groups, cases)
    manifest = folder.describe(toolset.problem.name, selection, cases, groups)
    if any(family.optional for family in plan.families):
        manifest = replace(manifest, drawing=DRAWING)
    if toolset.problem.protocol.is_checked_by_spec:
        manifest = replace(manifest, many_answers=True)
    if written and manifest == written:
        # A set that has not changed keeps its manifest byte for byte.
        manifest = replace(manifest, drawing=written.drawing)
        if written.selection.without is None:
            manifest = replace(manifest, selection=written.selection)
    return TestSet(cases, manifest)


async def expected_set(
    toolset: Toolset, plan: LoadedPlan, selection: Selection, out: Path
) -> TestSet:
    """Return what a folder should hold: what is made now, or what an earlier release drew."""
    made = await make_test_set(toolset, plan, selection, out)
    written = Manifest.read(out)
    if written is None or not earlier.was_drawn_earlier(written, made.manifest, plan):
        return made
    stored = earlier.stored_cases(out, written, made.cases)
    if stored is None:
        has_inputs = any(out.glob("*.in"))
        return made._replace(replaces_lost_cases=not has_inputs)
    toolset = with_cache(toolset, selection)
    cases = await earlier.answered_anew(toolset, stored)
    if cases is None:
        return made
    groups = await grouped(toolset, () if selection.family else plan.groups, cases)
    note = f"An earlier release made the cases in {out}: `harness gen` would make others"
    toolset.runner.emit(Note(note))
    return TestSet(cases, folder.describe(written.problem, written.selection, cases, groups))


def with_cache(toolset: Toolset, selection: Selection) -> Toolset:
    # Thousands of cases of one family are quicker to make again than to look up.
    if toolset.caching is not Caching.OFF or (selection.count or 0) > _MAX_CACHED:
        return toolset
    return replace(toolset, caching=Caching.ON)


def whole_set_as_in(out: Path) -> Selection:
    """Select the whole set, with the seed that a folder was written with."""
    written = Manifest.read(out)
    return Selection(written.selection.seed if written else 0)


async def write(toolset: Toolset, out: Path, selection: Selection) -> list[Case]:
    runner = toolset.runner
    plan = await load_plan(with_cache(toolset, selection))
    folder.require_replaceable(out, toolset.problem.name, toolset.problem.case_folder, selection)
    cases, manifest, _ = await make_test_set(toolset, plan, selection, out)
    runner.emit(Stage("cases written", len(cases)))
    for path in folder.write(out, manifest, cases, lambda: runner.emit(Steps())):
        runner.emit(Note(f"Kept your edited file as {path}"))
    return cases


async def audit(toolset: Toolset, out: Path, selection: Selection) -> tuple[list[Case], list[str]]:
    """Return the cases that belong in a folder, and where it differs from them."""
    cases, manifest, _ = await expected_set(toolset, await load_plan(toolset), selection, out)
    return cases, folder.audit(out, manifest, is_shared=toolset.problem.plan is None)


def restore_uncommitted(toolset: Toolset, out: Path, made: TestSet) -> list[str]:
    """Write the cases that git left out, if the manifest has their hashes. Returns the faults."""
    files = made.manifest.files()
    missing = [name for name in files if not (out / name).exists()]
    if not missing or (len(missing) < len(files) and not _are_ignored(out, missing)):
        return folder.audit(out, made.manifest)
    written = Manifest.read(out)
    if written is None:
        cure = f"run `harness gen`, and commit at least {out / MANIFEST_NAME}, which has the hashes"
        return [f"{out} has no cases: {cure}"]
    if written != made.manifest:
        return [f"{out / MANIFEST_NAME}: stale; run `harness gen`, and commit it"]
    for case in made.cases:
        for name, content in folder.files_of(case).items():
            if name in missing:
                write_whole(out / name, content)
    toolset.runner.emit(Note(f"Wrote {counted(len(missing), 'file')} that the manifest lists"))
    return folder.audit(out, made.manifest)


def _are_ignored(out: Path, names: list[str]) -> bool:
    if shutil.which("git") is None:
        return False
    command = ["git", "-C", str(out), "check-ignore", "--stdin"]
    done = subprocess.run(command, input="\n".join(names), capture_output=True, text=True)
    return done.stdout.splitlines() == names


class OwnSet(NamedTuple):
    size: int = 0
    # Where the folder differs from what the generators make.
    faults: Sequence[str] = ()
    # A package brings its own cases, so nothing was done.
    is_a_package: bool = False


async def own_set(toolset: Toolset, seed: int | None, only_check: bool) -> OwnSet:
    """Do `gen` for one problem of a contest: its whole set, in its own folder."""
    if bapc.has_generators_file(toolset.problem):
        if seed is not None:
            toolset.runner.warn("--seed is not used: a generators.yaml has its random_salt")
        if only_check:
            return OwnSet(*await bapc.audit(toolset))
        return OwnSet(await bapc.write(toolset))
    if toolset.problem.plan is None:
        return OwnSet(is_a_package=True)
    out = Path(shown(toolset.problem.case_folder))
    if not only_check:
        cases = await write(toolset, out, Selection(seed or 0))
        return OwnSet(len(cases))
    selection = whole_set_as_in(out) if seed is None else Selection(seed)
    cases, faults = await audit(toolset, out, selection)
    return OwnSet(len(cases), faults)

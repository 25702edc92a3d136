"""Keeping a folder in step with what the generators make."""

from pathlib import Path

from harness.formats.cases import folder
from harness.formats.cases.manifest import Manifest, Selection
from harness.judging.engine import Engine
from harness.model.case import Case
from harness.model.events import Note, Stage, Steps
from harness.model.problem import Generators
from harness.workflows.testset.generate import generate
from harness.workflows.testset.groups import grouped
from harness.workflows.testset.plan import load_plan


async def write(engine: Engine, out: Path, selection: Selection) -> list[Case]:
    project, plan = engine.project, await load_plan(engine)
    folder.require_own(out, project.name, project.case_folder)
    cases = await generate(engine, plan, selection)
    engine.emit(Stage("cases written", len(cases)))
    manifest = await manifest_of(engine, plan, selection, cases)
    for path in folder.write(out, manifest, cases, lambda: engine.emit(Steps())):
        engine.emit(Note(f"Kept your edited file as {path}"))
    return cases


async def audit(engine: Engine, out: Path, selection: Selection) -> tuple[list[Case], list[str]]:
    """The cases as they are made now, and where the folder differs from that."""
    return await _audit(engine, await load_plan(engine), out, selection)


async def current(engine: Engine, plan: Generators, out: Path) -> tuple[list[Case], list[str]]:
    """The same for the whole set, with the seed that the folder was written with."""
    written = Manifest.read(out)
    return await _audit(engine, plan, out, Selection(written.selection.seed if written else 0))


async def _audit(
    engine: Engine, plan: Generators, out: Path, selection: Selection
) -> tuple[list[Case], list[str]]:
    cases = await generate(engine, plan, selection)
    return cases, folder.audit(out, await manifest_of(engine, plan, selection, cases))


async def manifest_of(
    engine: Engine, plan: Generators, selection: Selection, cases: list[Case]
) -> Manifest:
    groups = await grouped(engine, () if selection.family else plan.groups, cases)
    return folder.describe(engine.project.name, selection, cases, groups)

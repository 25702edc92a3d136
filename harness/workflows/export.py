"""Writing a problem folder as a contest package."""

from pathlib import Path

from harness.core.errors import UsageError
from harness.core.events import Note
from harness.core.tools import Function, Program
from harness.formats.icpc.deliver import deliver
from harness.formats.icpc.export import Export
from harness.judging.engine import Engine
from harness.workflows.families import load_plan
from harness.workflows.gen import current
from harness.workflows.generate import numbered


async def export(engine: Engine, version: str, out: Path) -> int:
    """Returns the number of cases."""
    project, plan = engine.project, await load_plan(engine)
    cases, faults = await current(engine, plan, project.case_folder)
    if faults and project.case_folder.exists():
        raise UsageError(
            f"{faults[0]}: run `harness gen`, so that what you export is what you tested"
        )
    validator = None
    for each in project.validators:
        if isinstance(each, Function):
            reply = await engine.call(Function("standalone", each.name, each.place))
            validator = reply.require(each, "as it was exported")
    needs = {}
    for tool in (*project.validators, project.checker):
        if isinstance(tool, Program):
            built = await engine.builder.tool(tool.path, "tool")
            paths = (*built.inputs, *(built.snapshot.contents if built.snapshot else ()))
            needs[Path(tool.path)] = list(map(str, paths))
    # A package is judged in the order of its names.
    if not all(case.name[:3].isdigit() for case in cases):
        cases = numbered(cases)
    package = Export(project, plan, cases, validator, needs, legacy=version != "icpc")
    deliver(package.files, out, at_root=version == "domjudge")
    for note in package.notes:
        engine.emit(Note(note))
    return len(cases)

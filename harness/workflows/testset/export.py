"""Writing a problem folder as a contest package, and proving that the package works."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness import formats
from harness.data.blob import Blob
from harness.errors import Exit, HarnessError, UsageError
from harness.formats.cases.manifest import Selection
from harness.formats.icpc.deliver import deliver
from harness.formats.icpc.export import Export, Material
from harness.judging.engine import Engine
from harness.model.case import Case, CaseSet
from harness.model.events import Note
from harness.model.groups import with_the_rest
from harness.model.problem import Generators
from harness.model.results import SolutionResult
from harness.model.solutions import KnownSolution
from harness.model.tools import Function, Interaction, Program, programs_of
from harness.workflows.testset.gen import current, manifest_of
from harness.workflows.testset.generate import numbered
from harness.workflows.testset.plan import load_plan
from harness.workflows.testset.promises import judge_known

_QUICKEST_FIRST = (".cpp", ".cc", ".c", ".rs", ".py")


async def export(engine: Engine, version: str, out: Path) -> int:
    """Returns the number of cases."""
    project, plan = engine.project, await load_plan(engine)
    cases, faults = await current(engine, plan, project.case_folder)
    if faults and project.case_folder.exists():
        raise UsageError(
            f"{faults[0]}: run `harness gen`, so that what you export is what you tested"
        )
    # A package is judged in the order of its names.
    if not all(case.name[:3].isdigit() for case in cases):
        cases = numbered(cases)
    package = Export(project, await _material(engine, plan, cases), version)
    deliver(package.files, out, at_root=version == "domjudge")
    for note in package.notes:
        engine.emit(Note(note))
    await _prove(engine, out)
    return len(cases)


async def _material(engine: Engine, plan: Generators, cases: list[Case]) -> Material:
    project, validator, needs = engine.project, None, {}
    for each in project.validators:
        if isinstance(each, Function):
            reply = await engine.call(Function("standalone", each.name, each.place))
            validator = reply.require(each, "as it was exported")
    for tool in (*project.validators, *programs_of(project.checker)):
        if isinstance(tool, Program):
            built = await engine.builder.tool(tool.path, "tool")
            paths = (*built.inputs, *(built.snapshot.contents if built.snapshot else ()))
            needs[Path(tool.path)] = list(map(str, paths))
    manifest, results = await manifest_of(engine, plan, Selection(), cases), {}
    if manifest.scoring:
        # Where a solution belongs in a package depends on what it scores.
        scoring = with_the_rest(manifest.scoring, [case.name for case in cases])
        found = CaseSet(project.case_folder, tuple(cases), "", scoring=scoring)
        engine.project, known = replace(project, cases=found), project.known_solutions()
        work = (judge_known(engine, each, cases, project.limits, False) for each in known)
        results = {each.path: each for each in await engine.executor.gather(work, nested=True)}
    talks = await _conversations(engine, [case for case in cases if case.is_sample])
    return Material(cases, plan.malformed, manifest.groups, validator, needs, results, talks)


async def _conversations(engine: Engine, samples: Sequence[Case]) -> dict[str, Blob]:
    """What an accepted solution and the interactor say on each sample."""
    project = engine.project
    if isinstance(project.checker, Interaction):
        plain = replace(project, cases=project.cases._replace(scoring=None))
        engine = replace(engine, project=plain, choices=engine.choices._replace(verbose=True))
        for known in _accepted(project.known_solutions()):
            result = await judge_known(engine, known, samples, project.limits, False)
            if result.exit_code is Exit.PASSED:
                return {
                    each.name: each.transcript.output for each in result.cases if each.transcript
                }
    return {}


def _accepted(known: Sequence[KnownSolution]) -> list[KnownSolution]:
    def rank(each: KnownSolution) -> int:
        return (*_QUICKEST_FIRST, each.path.suffix).index(each.path.suffix)

    return sorted((each for each in known if each.accepted), key=rank)


async def _prove(engine: Engine, out: Path) -> None:
    """It is read back as anyone's package would be."""
    project, hosts = await formats.load(engine.executor, out, None)
    reader = Engine(project, engine.executor, hosts, engine.choices, engine.emit)
    failed: list[SolutionResult] = []
    for known in _accepted(project.known_solutions()):
        result = await judge_known(reader, known, project.cases.required(), project.limits, False)
        if result.exit_code is Exit.PASSED:
            engine.emit(Note(f"Judged from the package, {known.name} passes"))
            return
        if not result.error:
            failed.append(result)
    if not failed:
        engine.caution("the package is unproved, since it has no accepted solution that runs here")
        return
    first = failed[0].first_failure
    why = f" on {first.name}: {first.failure.reason}" if first and first.failure else ""
    got = failed[0].fault or f"{failed[0].verdict}{why}"
    raise HarnessError(f"{out} is written, but does not work: in it {failed[0].path} gets {got}")

"""Proving that a test set is valid, fresh and strong."""

from dataclasses import replace
from pathlib import Path

from harness.data.files import shown
from harness.errors import UsageError
from harness.formats.cases.discover import LOCAL_CASES, discover, generated_here
from harness.judging.engine import Engine
from harness.model.case import CaseSet
from harness.model.events import Judged, Note, Stage, Steps
from harness.model.problem import Generators
from harness.model.results import Finding, Severity, SolutionResult
from harness.workflows.testset import promises
from harness.workflows.testset.audit import Audit
from harness.workflows.testset.gen import current
from harness.workflows.testset.plan import load_plan
from harness.workflows.timing import settled_limits
from harness.workflows.unmade import all_cases


async def check(
    engine: Engine, run_all: bool, allow_missing: bool
) -> tuple[list[SolutionResult], list[Finding]]:
    """The result of each known solution, and all that was found.

    With `allow_missing`, what this machine cannot run is only worth a warning.
    """
    project = engine.project
    known, engine.trusts = project.known_solutions(), not run_all
    local = project.bundled and generated_here(project.name)
    folder = LOCAL_CASES if local else Path(shown(project.case_folder))
    place = project.cases.origin if project.parts[0].is_file() else folder
    engine.emit(Note(f"Checking {project.name}, with the cases in {place}"))
    plan = await load_plan(engine) if project.plan else None
    known = promises.with_those_of(plan, known) if plan else known
    found, findings = await _survey(engine, plan, folder)
    engine.project = replace(project, cases=found._replace(warnings=()))
    findings += [Finding("inputs", warning, Severity.WARNING) for warning in found.warnings]
    findings += [Finding("solutions", warning, Severity.WARNING) for warning in project.warnings]
    if not (cases := found.cases):
        return [], findings
    findings += await Audit(engine, cases, plan).run()
    limits = await settled_limits(engine)
    engine.emit(Stage("solutions", len(known)))
    results: list[SolutionResult] = []
    work = (promises.judge_known(engine, each, cases, limits, run_all) for each in known)
    with engine.executor.nested(work) as judged:
        async for result in judged:
            if known[len(results)].accepted and not result.error:
                engine.emit(Judged(result))
            results.append(result)
            engine.emit(Steps())
    findings += promises.all_findings(known, results)
    excused = (Severity.UNCHECKED,) * allow_missing
    return results, [
        each._replace(severity=Severity.WARNING) if each.severity in excused else each
        for each in findings
    ]


async def _survey(
    engine: Engine, plan: Generators | None, folder: Path
) -> tuple[CaseSet, list[Finding]]:
    """The cases, and how they differ from what the generators make."""
    if plan is None:
        await all_cases(engine)
        return engine.project.cases, []
    _, faults = await current(engine, plan, folder)
    findings = [Finding("generated", fault) for fault in faults]
    try:
        return discover(folder, generated=True), findings
    except UsageError as error:
        return CaseSet(folder, (), str(folder)), [*findings, Finding("inputs", str(error))]

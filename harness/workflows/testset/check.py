"""Proving that a test set is valid, fresh and strong."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.files import shown
from harness.errors import UsageError
from harness.formats.cases.discover import discover
from harness.model.case import CaseSet
from harness.model.events import Judged, Note, Stage, Steps
from harness.model.problem import LoadedPlan, ResolvedProblem
from harness.model.results import Finding, Severity, SolutionResult
from harness.model.solutions import KnownSolution
from harness.tools.toolset import Caching, Toolset
from harness.workflows.prepare import look_over_cases, with_all_cases, with_time_limit
from harness.workflows.testset.findings import findings_on_solutions
from harness.workflows.testset.gen import (
    expected_set,
    restore_uncommitted,
    whole_set_as_in,
)
from harness.workflows.testset.inspection import Inspection
from harness.workflows.testset.plan import load_plan
from harness.workflows.testset.solutions import judge_known, with_promises_of
from harness.workflows.testset.statement import findings_on_statements


class CheckReport(NamedTuple):
    cases: CaseSet
    # One for each known solution, unless there were no cases to judge them on.
    results: list[SolutionResult]
    findings: list[Finding]


async def check_problem(toolset: Toolset, run_all: bool, allow_missing: bool) -> CheckReport:
    """With `allow_missing`, what this machine cannot run is only worth a warning."""
    problem = toolset.problem
    known = problem.known_solutions()
    case_folder = _folder_to_check(problem)
    place = problem.cases.origin if problem.provenance.paths[0].is_file() else case_folder
    toolset.runner.emit(Note(f"Checking {problem.name}, with the cases in {place}"))
    caching = Caching.REFRESH if run_all else Caching.ON
    plan = None
    findings: list[Finding] = []
    if problem.plan:
        toolset = replace(toolset, caching=caching)
        plan = await load_plan(toolset)
        known = with_promises_of(plan, known)
        cases, findings = await _saved_cases(toolset, plan, case_folder)
    else:
        problem = (await with_all_cases(replace(toolset, caching=caching))).problem
        toolset = replace(toolset, problem=problem)
        cases = problem.cases
    findings += [Finding("inputs", warning, Severity.WARNING) for warning in cases.warnings]
    findings += [
        Finding("solutions", warning, Severity.WARNING) for warning in problem.checks.warnings
    ]
    if not cases.cases:
        return CheckReport(cases, [], findings)

    toolset = toolset.with_cases(cases._replace(warnings=()))
    look_over_cases(toolset)
    findings += await Inspection(toolset, plan).run()
    results = await _judge_solutions(toolset, known, run_all) if known else []
    findings += findings_on_solutions(toolset.problem, known, results)
    if not any(finding.check == "inputs" and finding.is_error for finding in findings):
        findings += await findings_on_statements(toolset)
    if allow_missing:
        findings = [_excused(finding) for finding in findings]
    return CheckReport(cases, results, findings)


def _folder_to_check(problem: ResolvedProblem) -> Path:
    if (
        problem.provenance.output_folder
        and problem.cases.folder == problem.provenance.output_folder
    ):
        return problem.provenance.output_folder
    return Path(shown(problem.case_folder))


async def _saved_cases(
    toolset: Toolset, plan: LoadedPlan, case_folder: Path
) -> tuple[CaseSet, list[Finding]]:
    """Return the cases on disk, and how they differ from what the generators make."""
    made = await expected_set(toolset, plan, whole_set_as_in(case_folder), case_folder)
    if made.replaces_lost_cases:
        warning = (
            f"an earlier release made the manifest in {case_folder}, and its cases are not there: "
            "those that `harness gen` makes now were checked. Run it, and commit the manifest"
        )
        cases = CaseSet(case_folder, tuple(made.cases), str(case_folder))
        cases = cases.scored_by(made.manifest.groups)
        return cases, [Finding("generated", warning, Severity.WARNING)]
    faults = restore_uncommitted(toolset, case_folder, made)
    findings = [Finding("generated", fault) for fault in faults]
    try:
        return discover(case_folder, generated=True), findings
    except UsageError as error:
        nothing = CaseSet(case_folder, (), str(case_folder))
        return nothing, [*findings, Finding("inputs", str(error))]


async def _judge_solutions(
    toolset: Toolset, known: Sequence[KnownSolution], run_all: bool
) -> list[SolutionResult]:
    runner = toolset.runner
    toolset = await with_time_limit(toolset)
    runner.emit(Stage("solutions", len(known)))
    results: list[SolutionResult] = []
    work = (judge_known(toolset, solution, run_all) for solution in known)
    with runner.executor.nested(work) as judged:
        async for result in judged:
            if known[len(results)].accepted and not result.error:
                runner.emit(Judged(result))
            results.append(result)
            runner.emit(Steps())
    return results


def _excused(finding: Finding) -> Finding:
    if finding.severity is Severity.UNCHECKED:
        return finding._replace(severity=Severity.WARNING)
    return finding

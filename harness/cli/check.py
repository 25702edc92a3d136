from collections.abc import Iterator
from pathlib import Path

import click

from harness import loader
from harness.analysis import audit, promises
from harness.analysis.timing import settle_limits
from harness.casefiles.discover import discover
from harness.cli import options
from harness.cli.outputs import Outputs
from harness.cli.setting import generated_here, open_judge
from harness.core.errors import Exit, UsageError
from harness.core.model import CaseSet
from harness.core.project import Project
from harness.core.results import Finding, SolutionResult
from harness.core.text import counted
from harness.generating.folder import current
from harness.judging.judge import Judge
from harness.packages import validation
from harness.packages.package import Package
from harness.reports import coverage, terminal
from harness.reports.console import progress
from harness.reports.summary import Report


@click.command()
@options.problem
@options.seconds
@options.jobs
@options.run_all
@options.json
@options.junit
@options.html
@options.no_sandbox
def check(
    problem_folder: Path | None,
    seconds: float | None,
    jobs: int | None,
    run_all: bool,
    json_file: str | None,
    junit_file: str | None,
    html_file: str | None,
    no_sandbox: bool,
) -> Exit:
    """Prove that the test set is valid, fresh and strong. Made for a setter's CI.

    \b
    Examples:
      harness check
      harness check --problem ../other --json check.json
    """
    project = loader.load(problem_folder)
    outputs = Outputs([*project.parts, "cases"], json=json_file, junit=junit_file, html=html_file)
    console = outputs.console
    known = project.solutions()
    local = project.bundled and generated_here(project)
    folder = Path("cases" if local else loader.shown(project.case_folder))
    console.line(f"Checking {project.problem.name}, with the cases in {folder}")
    cases, findings = _survey(project, folder)
    findings += [Finding("inputs", warning, Exit.PASSED) for warning in cases.warnings]
    results: list[SolutionResult] = []
    if cases.cases:
        with open_judge(project, cases, [], jobs, no_sandbox) as judge:
            findings += _audit(judge, project, cases)
            limits = settle_limits(judge, project, seconds)
            with progress(len(known), "solutions") as advance:
                for each, program in zip(known, promises.build_known(judge, known), strict=True):
                    results.append(
                        promises.judge_known(
                            judge, each, program, cases.cases, limits, seconds, run_all
                        )
                    )
                    if each.accepted and not results[-1].error:
                        terminal.headline(console, results[-1])
                    advance()
        findings += promises.all_findings(known, results)

    if wrong := [result for each, result in zip(known, results, strict=False) if not each.accepted]:
        console.line()
        coverage.catches(console, cases.cases, wrong)
    console.line()
    summary = f"{counted(len(cases.cases), 'case')}, {counted(len(results), 'solution')}"
    coverage.conclusion(console, findings, summary)
    outputs.write(Report(project, cases, results, findings))
    return max((finding.exit_code for finding in findings), default=Exit.PASSED)


def _survey(project: Project, folder: Path) -> tuple[CaseSet, list[Finding]]:
    """The cases, and how they differ from what the generators make."""
    if isinstance(project, Package):
        return project.cases(), []
    _, faults = current(project.problem, project.plan(), folder)
    findings = [Finding("generated", fault) for fault in faults]
    try:
        return discover(folder, generated=True), findings
    except UsageError as error:
        return CaseSet(folder, (), str(folder)), [*findings, Finding("inputs", str(error))]


def _audit(judge: Judge, project: Project, cases: CaseSet) -> Iterator[Finding]:
    if isinstance(project, Package):
        yield from validation.findings(judge, project, cases.cases)
        # The format allows both a sample that is also secret, and a constant answer.
        yield from audit.variety(cases.cases, Exit.PASSED)
    else:
        yield from audit.against_reference(judge, project.problem, project.plan(), cases.cases)
        yield from audit.variety(cases.cases, Exit.FAILED)

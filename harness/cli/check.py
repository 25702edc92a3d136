from collections.abc import Iterator
from pathlib import Path

import click

from harness import loader
from harness.analysis import audit, promises
from harness.casefiles.discover import discover
from harness.cli import options
from harness.cli.outputs import Outputs
from harness.cli.setting import generated_here, open_judge
from harness.core.errors import Exit, UsageError
from harness.core.model import CaseSet
from harness.core.project import KnownSolution, Project
from harness.core.results import Finding, SolutionResult
from harness.core.text import counted
from harness.judging.judge import Judge
from harness.reports import coverage, terminal
from harness.reports.console import Console, progress
from harness.reports.summary import Report


@click.command()
@options.problem
@options.jobs
@options.run_all
@options.json
@options.junit
@options.html
@options.no_sandbox
def check(
    problem_folder: Path | None,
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
    outputs = Outputs([], json=json_file, junit=junit_file, html=html_file)
    console = outputs.console
    project = loader.load(problem_folder)
    known, plan = project.solutions(), project.plan()
    local = project.bundled and generated_here(project)
    folder = Path("cases" if local else loader.shown(project.case_folder))
    console.line(f"Checking {project.problem.name}, with the cases in {folder}")
    findings = list(audit.freshness(project.problem, plan, folder))
    results: list[SolutionResult] = []
    try:
        cases = discover(folder)
    except UsageError as error:
        cases = CaseSet(folder, (), str(folder))
        findings.append(Finding("inputs", str(error)))
    else:
        with open_judge(project, cases, [], jobs, no_sandbox) as judge:
            findings += audit.against_reference(judge, project.problem, plan, cases.cases)
            findings += audit.variety(cases.cases, Exit.FAILED)
            results = list(_judge_all(console, judge, project, known, cases, run_all))
        findings += promises.all_findings(known, results)

    if wrong := [result for each, result in zip(known, results, strict=False) if not each.accepted]:
        console.line()
        coverage.catches(console, cases.cases, wrong)
    console.line()
    summary = f"{counted(len(cases.cases), 'case')}, {counted(len(results), 'solution')}"
    coverage.conclusion(console, findings, summary)
    outputs.write(Report(project, cases, results, findings))
    return max((finding.exit_code for finding in findings), default=Exit.PASSED)


def _judge_all(
    console: Console,
    judge: Judge,
    project: Project,
    known: list[KnownSolution],
    cases: CaseSet,
    run_all: bool,
) -> Iterator[SolutionResult]:
    with progress(len(known), "solutions") as advance:
        for each, program in zip(known, promises.build_known(judge, known), strict=True):
            result = promises.judge_known(
                judge, each, program, cases.cases, project.problem.limits, run_all
            )
            if each.accepted:
                terminal.headline(console, result)
            advance()
            yield result

from functools import partial
from typing import Any

import click

from harness.cli import contests, options, session
from harness.cli.given import Options
from harness.cli.outputs import Outputs
from harness.data.text import counted
from harness.errors import Exit
from harness.formats.contest import Contest, ContestEntry
from harness.reports import coverage, terminal
from harness.reports.console import Console, paint
from harness.reports.summary import Report
from harness.tools.toolset import Toolset
from harness.workflows.bundled import require_meant
from harness.workflows.contest import ProblemOutcome
from harness.workflows.testset.check import check_problem


@click.command()
@options.problem
@options.seconds
@options.run_all
@click.option("--allow-missing", is_flag=True, help="Only warn of a missing compiler.")
@options.reports
@options.running
def check(allow_missing: bool, **values: Any) -> Exit:
    """Prove that the test set is valid, fresh and strong. Made for a setter's CI.

    At the root of a contest, it checks every problem.

    \b
    Examples:
      harness check
      harness check --problem ../other --json check.json
    """
    given = Options(**values)
    outputs = Outputs(given)
    console = outputs.console
    contest = contests.chosen(given)
    if contest:
        return _check_contest(console, contest, allow_missing, given)
    with session.open_judge(console, given, partial(terminal.headline, console)) as judge:
        outputs.require_writable(judge)
        require_meant(judge.problem)
        found, results, findings = judge.perform(check_problem, given.run_all, allow_missing)
        pairs = zip(judge.problem.solutions, results, strict=False)
        wrong = [result for known, result in pairs if not known.accepted]
        if any(result.grade for result in results):
            terminal.groups(console, results)
        elif wrong:
            console.line()
            coverage.catches(console, found.cases, wrong)
        console.line()
        code, summary = _sum_up(Report(judge.problem.name, found, results, findings))
        coverage.list_findings(console, findings)
        word = paint("Failed", "red", bold=True) if code else paint("Passed", "green", bold=True)
        console.line(word, f": {summary}")
        outputs.write(judge, results, findings, found)
    return code


def _sum_up(report: Report) -> tuple[Exit, str]:
    findings = report.findings or ()
    errors = sum(finding.is_error for finding in findings)
    counts = (
        counted(len(report.cases.cases), "case"),
        counted(len(report.solutions), "solution"),
        counted(errors, "error"),
        counted(len(findings) - errors, "warning"),
    )
    code = max((finding.severity.value for finding in findings), default=Exit.PASSED)
    return code, ", ".join(counts)


def _check_contest(console: Console, contest: Contest, allow_missing: bool, given: Options) -> Exit:
    async def check_one(toolset: Toolset, entry: ContestEntry) -> Report:
        found, results, findings = await check_problem(toolset, given.run_all, allow_missing)
        return Report(toolset.problem.name, found, results, findings)

    def show(outcome: ProblemOutcome[Report]) -> None:
        if outcome.value and outcome.value.findings:
            contests.heading(console, outcome)
            coverage.list_findings(console, outcome.value.findings)

    with contests.open_contest(console, contest, given) as run:
        outcomes = run.each(check_one, show)
    return contests.conclude(console, contest, outcomes, _sum_up, given)

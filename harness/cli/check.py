from functools import partial
from typing import Any

import click

from harness.cli import options, session
from harness.cli.outputs import Outputs
from harness.data.text import counted
from harness.errors import Exit
from harness.reports import coverage, terminal
from harness.workflows.testset import check as workflow


@click.command()
@options.problem
@options.seconds
@options.run_all
@click.option("--allow-missing", is_flag=True, help="Only warn of a missing compiler.")
@options.reports
@options.running
def check(run_all: bool, allow_missing: bool, **given: Any) -> Exit:
    """Prove that the test set is valid, fresh and strong. Made for a setter's CI.

    \b
    Examples:
      harness check
      harness check --problem ../other --json check.json
    """
    outputs = Outputs(given)
    console = outputs.console
    with session.open_judge(console, given, partial(terminal.headline, console)) as judge:
        outputs.require_writable(judge)
        results, findings = judge.perform(workflow.check, run_all, allow_missing)
        cases, known = judge.project.cases.cases, judge.project.solutions
        if any(result.grade for result in results):
            terminal.groups(console, results)
        elif wrong := [
            result for each, result in zip(known, results, strict=False) if not each.accepted
        ]:
            console.line()
            coverage.catches(console, cases, wrong)
        console.line()
        summary = f"{counted(len(cases), 'case')}, {counted(len(results), 'solution')}"
        coverage.conclusion(console, findings, summary)
        outputs.write(judge, results, findings)
    return max((finding.severity.value for finding in findings), default=Exit.PASSED)

from functools import partial
from typing import Any

import click

from harness.cli import options, session
from harness.cli.outputs import Outputs
from harness.data.text import counted
from harness.errors import Exit
from harness.reports import coverage, terminal
from harness.workflows.bundled import require_meant
from harness.workflows.testset.check import check_problem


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
        require_meant(judge.problem)
        found, results, findings = judge.perform(check_problem, run_all, allow_missing)
        cases = found.cases
        pairs = zip(judge.problem.solutions, results, strict=False)
        wrong = [result for known, result in pairs if not known.accepted]
        if any(result.grade for result in results):
            terminal.groups(console, results)
        elif wrong:
            console.line()
            coverage.catches(console, cases, wrong)
        console.line()
        summary = f"{counted(len(cases), 'case')}, {counted(len(results), 'solution')}"
        coverage.conclusion(console, findings, summary)
        outputs.write(judge, results, findings, found)
    return max((finding.severity.value for finding in findings), default=Exit.PASSED)

from typing import Any

import click

from harness.cli import contests, options, session
from harness.cli.files import write_file
from harness.cli.given import Options
from harness.cli.outputs import Outputs
from harness.errors import Exit
from harness.formats.contest import Contest
from harness.model.timings import Timings
from harness.reports import json
from harness.reports import timings as report
from harness.reports.console import Console
from harness.workflows.bundled import require_meant
from harness.workflows.contest import ProblemOutcome
from harness.workflows.testset.timing import time_solutions


@click.command()
@options.problem
@options.seconds
@options.json
@options.html
@options.running
def time(**values: Any) -> Exit:
    """Time a problem's solutions past its limit, and suggest a limit that tells them apart.

    \b
    Examples:
      harness time
      harness time --html times.html
    """
    given = Options(**values)
    outputs = Outputs(given)
    contest = contests.chosen(given)
    if contest:
        return _time_contest(outputs.console, contest, given)
    with session.open_judge(outputs.console, given) as judge:
        outputs.require_writable(judge)
        require_meant(judge.problem)
        timings = judge.perform(time_solutions)
    report.show(outputs.console, timings)
    if given.json_file:
        write_file(given.json_file, json.dumps(report.document(timings)))
    if given.html_file:
        write_file(given.html_file, report.as_html(timings))
    return timings.exit_code


def _time_contest(console: Console, contest: Contest, given: Options) -> Exit:
    def show(outcome: ProblemOutcome[Timings]) -> None:
        if outcome.value:
            contests.heading(console, outcome)
            report.show(console, outcome.value)

    def sum_up(timings: Timings) -> tuple[Exit, str]:
        suggested = f"{timings.suggested:g} s suggested" if timings.suggested else "no limit fits"
        return timings.exit_code, f"{suggested}, {timings.seconds:g} s now"

    with contests.open_contest(console, contest, given) as run:
        outcomes = run.each(lambda toolset, entry: time_solutions(toolset), show)
    return contests.conclude(console, contest, outcomes, sum_up, given)

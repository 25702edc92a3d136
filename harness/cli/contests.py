"""What the commands share that also work on a whole contest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from harness.cli.files import write_file
from harness.cli.given import Options
from harness.cli.outputs import Outputs, add_to_summary
from harness.errors import Exit
from harness.formats.contest import Contest, read_contest, root_of_contest
from harness.reports import contest as report
from harness.reports.console import Console, paint
from harness.reports.contest import ContestReport, row_of
from harness.reports.display import Display
from harness.tools.runner import RunOptions, open_runner
from harness.workflows.contest import ContestRun, ProblemOutcome
from harness.workflows.overwrite import require_writable
from harness.workflows.resolve import ProblemRequest

T = TypeVar("T")


def chosen(given: Options) -> Contest | None:
    """Return the contest that a command is about, or None if it is about one problem."""
    root = root_of_contest(given.problem)
    return read_contest(root) if root else None


@contextmanager
def open_contest(
    console: Console, contest: Contest, given: Options, remembers_plans: bool = False
) -> Iterator[ContestRun]:
    outputs = Outputs(given).files.values()
    require_writable(outputs, [entry.path for entry in contest.entries])
    options = RunOptions(given.fresh, not given.no_sandbox, remembers_plans=remembers_plans)
    with Display(console) as display, open_runner(given.jobs, options, display) as runner:
        yield ContestRun(runner, contest, ProblemRequest(seconds=given.seconds))


def heading(console: Console, outcome: ProblemOutcome[Any]) -> None:
    entry = outcome.entry
    console.line()
    console.line(paint(f"{entry.label}. {outcome.name or entry.id}", bold=True))


def conclude(
    console: Console,
    contest: Contest,
    outcomes: list[ProblemOutcome[T]],
    sum_up: Callable[[T], tuple[Exit, str]],
    given: Options,
) -> Exit:
    table = ContestReport(contest.name, [row_of(outcome, sum_up) for outcome in outcomes])
    report.show(console, table)
    renderers = {"json": report.as_json, "junit": report.as_junit, "html": report.as_html}
    for kind, name in Outputs(given).files.items():
        write_file(name, renderers[kind](table))
    add_to_summary(lambda: report.as_markdown(table))
    return table.exit_code

from pathlib import Path

import click

from harness.cli import options, session
from harness.cli.given import Options
from harness.data.text import shell_words
from harness.errors import Exit, UsageError
from harness.formats import scaffold
from harness.formats.cases.manifest import Selection
from harness.formats.contest import PROBLEMS_FILE
from harness.model.tools import TESTLIB_HOME
from harness.reports.console import Console
from harness.workflows.testset import gen


@click.command()
@click.argument("destination", metavar="DIR", type=options.PATH)
@click.option(
    "--template",
    type=click.Choice(
        ["python", "cpp", "testlib", "subtasks", "constructive", "interactive", "function"]
    ),
    help="The language of its tools, or its kind. Default: python.",
)
@click.option("--contest", is_flag=True, help="Start a contest, to which problems can be added.")
def new(destination: Path, template: str | None, contest: bool) -> Exit:
    """Start another problem, from a small one that already works.

    \b
    Examples:
      harness new my-problem
      harness new my-problem --template cpp
      harness new round --contest
    """
    if contest and template:
        raise UsageError("--template is for a problem: add those inside the contest")
    console = Console()
    enter = shell_words(["cd", str(destination)])
    if contest:
        scaffold.start_contest(destination)
        console.line(
            f"Wrote a contest to {destination}. Its contest.yaml has the name and the time."
        )
        console.line(f"Add a problem: {enter} && harness new a")
        return Exit.PASSED

    if scaffold.start_problem(destination, template or "python"):
        console.line(f"Added it to {PROBLEMS_FILE}")
    if template == "testlib" and not (destination.resolve().parent / "testlib.h").is_file():
        console.line(f"Wrote a problem to {destination}. It needs testlib.h, from {TESTLIB_HOME}")
        console.line(
            f"Put that into {destination}, or the folder above it for every problem there."
        )
        console.line(f"Then try it: {enter} && harness gen && harness check")
        return Exit.PASSED
    with session.open_judge(console, Options(problem=destination)) as judge:
        judge.perform(gen.write, judge.problem.case_folder, Selection())
        console.line(
            f"Wrote {judge.problem.name} to {destination}. Its README.md says what to change."
        )
    console.line(f"Try it: {enter} && harness check")
    return Exit.PASSED

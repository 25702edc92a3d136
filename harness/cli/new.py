import json
import uuid
from pathlib import Path

import click

import harness
from harness.cli import options, session
from harness.data.text import shell_words
from harness.errors import Exit, UsageError
from harness.formats.cases.manifest import Selection
from harness.formats.contest import PROBLEMS_FILE, is_declared, list_problem
from harness.model.tools import TESTLIB_HOME
from harness.reports.console import Console
from harness.workflows.testset import gen

_TEMPLATES = Path(harness.__file__).with_name("templates")

# Each copy of a template gets its own in place of these.
_NO_UUID, _NO_NAME = "00000000-0000-0000-0000-000000000000", '"The name of the folder"'


@click.command()
@click.argument("destination", metavar="DIR", type=options.PATH)
@click.option(
    "--template",
    type=click.Choice(["python", "cpp", "testlib", "subtasks", "interactive"]),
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
    if destination.exists() and not (
        destination.is_dir() and {path.name for path in destination.iterdir()} <= {".git"}
    ):
        raise UsageError(f"{destination} already holds something: choose a new or empty folder")
    console = Console()
    enter = shell_words(["cd", str(destination)])
    if contest:
        _copy(["repository", "contest"], destination)
        console.line(
            f"Wrote a contest to {destination}. Its contest.yaml has the name and the time."
        )
        console.line(f"Add a problem: {enter} && harness new a")
        return Exit.PASSED

    above = destination.resolve().parent
    in_a_contest = is_declared(above)
    # A contest has one workflow, and one set of rules for git, at its root.
    _copy(
        [template or "python"] if in_a_contest else ["repository", template or "python"],
        destination,
    )
    if in_a_contest and list_problem(above, destination.resolve().name):
        console.line(f"Added it to {PROBLEMS_FILE}")
    if template == "testlib" and not (above / "testlib.h").is_file():
        console.line(f"Wrote a problem to {destination}. It needs testlib.h, from {TESTLIB_HOME}")
        console.line(
            f"Put that into {destination}, or the folder above it for every problem there."
        )
        console.line(f"Then try it: {enter} && harness gen && harness check")
        return Exit.PASSED
    with session.open_judge(console, {"problem": destination}) as judge:
        judge.perform(gen.write, judge.problem.case_folder, Selection())
        console.line(
            f"Wrote {judge.problem.name} to {destination}. Its README.md says what to change."
        )
    console.line(f"Try it: {enter} && harness check")
    return Exit.PASSED


def _copy(templates: list[str], destination: Path) -> None:
    """Copy file by file, so that nothing takes on the modes of a read-only installation."""
    name = json.dumps(destination.resolve().name)
    for source in (_TEMPLATES / template for template in templates):
        for path in source.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                target = destination / path.relative_to(source)
                target.parent.mkdir(parents=True, exist_ok=True)
                text = path.read_text("utf-8").replace(_NO_UUID, str(uuid.uuid4()))
                target.write_text(text.replace(_NO_NAME, name), "utf-8")

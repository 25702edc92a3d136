import shutil
from pathlib import Path

import click

import harness
from harness.cli import options, session
from harness.data.text import shell_words
from harness.errors import Exit, UsageError
from harness.formats.cases.manifest import Selection
from harness.reports.console import Console
from harness.workflows.testset import gen

_TEMPLATES = Path(harness.__file__).with_name("templates")


@click.command()
@click.argument("destination", metavar="DIR", type=options.PATH)
@click.option(
    "--template",
    type=click.Choice(["python", "cpp", "subtasks", "interactive"]),
    default="python",
    help="The language of its tools, or its kind. Default: python.",
)
def new(destination: Path, template: str) -> Exit:
    """Start another problem, from a small one that already works.

    \b
    Examples:
      harness new my-problem
      harness new my-problem --template cpp
    """
    if destination.exists() and not (
        destination.is_dir() and {path.name for path in destination.iterdir()} <= {".git"}
    ):
        raise UsageError(f"{destination} already holds something: choose a new or empty folder")
    # File by file, so that the copy does not take on the modes of a read-only installation.
    for source in (_TEMPLATES / "common", _TEMPLATES / template):
        for path in source.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                target = destination / path.relative_to(source)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
    console = Console()
    with session.open_judge(console, {"problem": destination}) as judge:
        judge.perform(gen.write, judge.problem.case_folder, Selection())
        console.line(
            f"Wrote {judge.problem.name} to {destination}. Its README.md says what to change."
        )
    console.line(f"Try it: {shell_words(['cd', str(destination)])} && harness check")
    return Exit.PASSED

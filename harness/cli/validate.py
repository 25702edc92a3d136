from pathlib import Path

import click

from harness import loader
from harness.cli import options
from harness.cli.files import label, read_file
from harness.core.errors import Exit, UsageError
from harness.core.problem import fault_in
from harness.reports.console import Console, paint


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.problem
def validate(files: tuple[str, ...], problem_folder: Path | None) -> Exit:
    """Say whether inputs obey the constraints and the exact format. - is standard input.

    \b
    Examples:
      harness validate mine.in
      harness validate cases/*.in
    """
    console = Console()
    problem = loader.load(problem_folder).problem
    worst = Exit.PASSED
    for name in files:
        try:
            data = read_file(name)
        except UsageError as error:
            Console(stderr=True).line(f"harness: {error}")
            worst = Exit.UNUSABLE
            continue
        if fault := fault_in(problem, data):
            console.line(label(name), paint(fault, "red"))
            worst = max(worst, Exit.FAILED)
        else:
            console.line(label(name), ": ", paint("valid", "green"))
    return worst

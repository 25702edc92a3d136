from typing import Any

import click

from harness.cli import options, session
from harness.cli.files import label, read_file
from harness.errors import Exit, UsageError
from harness.reports.console import Console, paint
from harness.workflows.testset import single


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@options.problem
def validate(files: tuple[str, ...], **given: Any) -> Exit:
    """Say whether inputs obey the constraints and the exact format. - is standard input.

    \b
    Examples:
      harness validate mine.in
      harness validate cases/*.in
    """
    console, worst = Console(), Exit.PASSED
    with session.open_judge(console, given) as judge:
        for name in files:
            try:
                data = read_file(name)
            except UsageError as error:
                Console(stderr=True).line(f"harness: {error}")
                worst = Exit.UNUSABLE
                continue
            if complaint := judge.perform(single.validate, label(name), data):
                console.line(label(name), paint(str(complaint), "red"))
                worst = max(worst, Exit.FAILED)
            else:
                console.line(label(name), ": ", paint("valid", "green"))
    return worst

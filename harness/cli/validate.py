from typing import Any

import click

from harness.cli import options, session
from harness.cli.files import label, read_file
from harness.errors import Exit, UsageError
from harness.reports.console import Console, paint
from harness.workflows.bundled import require_meant
from harness.workflows.testset.single import validate_input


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
    console = Console()
    worst = Exit.PASSED
    with session.open_judge(console, given) as judge:
        require_meant(judge.problem)
        for name in files:
            try:
                data = read_file(name)
            except UsageError as error:
                Console(stderr=True).line(f"harness: {error}")
                worst = Exit.UNUSABLE
                continue
            complaint = judge.perform(validate_input, label(name), data)
            if complaint:
                console.line(label(name), paint(str(complaint), "red"))
                worst = max(worst, Exit.FAILED)
            else:
                console.line(label(name), ": ", paint("valid", "green"))
    return worst

from functools import partial
from pathlib import Path

import click

from harness.cli import options
from harness.data.outputs import require_folder
from harness.data.text import counted, shell_words
from harness.errors import Exit, UsageError
from harness.formats.cases.companion import Posted
from harness.formats.cases.receive import Receipt
from harness.reports.console import Console, paint, warn
from harness.workflows.submit.receiver import Receiver


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=27121, metavar="N", help="Default: 27121."
)
@click.option("--out", type=options.PATH, default=".", metavar="DIR", help="Default: here.")
@click.option("--template", type=options.PATH, metavar="FILE", help="Copied into each folder.")
def listen(port: int, out: Path, template: Path | None) -> Exit:
    """Receive problems from the Competitive Companion browser extension.

    \b
    Examples:
      harness listen
      harness listen --out contests --template main.cpp
    """
    if template and not template.is_file():
        raise UsageError(f"the template {template} is no file")
    require_folder(out)
    console = Console()
    with Receiver(port, out, template, partial(_announce, console, template), warn) as server:
        where = f"127.0.0.1:{server.server_port}"
        console.line(f"Listening on {where}. Press the extension's plus. Ctrl-C stops.")
        server.serve_forever()
    return Exit.PASSED


def _announce(console: Console, template: Path | None, posted: Posted, receipt: Receipt) -> None:
    line = console.line
    folder = receipt.folder
    facts = f"{counted(len(posted.cases), 'sample')}, {posted.limits}"
    again = "" if receipt.is_new else ", sent again"
    line(paint(posted.name or "A problem", bold=True), f": {facts}{again}")
    for difference in receipt.differences:
        line(f"  {difference}")
    if not posted.cases:
        line("  Copy a sample from the statement into tests/1.in and tests/1.out.")
    if posted.counts_its_tests:
        line("  An input begins with its number of tests, so `stress --gen` takes --multi.")
    if posted.takes_an_output:
        line("  The site takes an output. Here a solution uses the standard streams.")
    if posted.is_interactive:
        line("  It is interactive, so `judge` needs --interactor and inputs for it.")
    if posted.files:
        line(f"  It uses files: {' and '.join(filter(None, posted.files))}")
    solution = template.name if template else "main.cpp"
    enter = shell_words(["cd", str(folder) if folder.is_absolute() else f"./{folder}"])
    line(f"  {enter} && {shell_words(['harness', 'judge', solution, '--watch'])}")

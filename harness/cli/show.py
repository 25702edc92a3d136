from pathlib import Path
from typing import Any

import click

from harness.cli import options, session
from harness.cli.files import label, read_file, write_file
from harness.cli.given import Options
from harness.data.text import tidy
from harness.errors import Exit
from harness.model.results import Explanation
from harness.reports.console import Console
from harness.workflows.overwrite import require_distinct, require_writable
from harness.workflows.testset.single import show_input


@click.command()
@click.argument("file")
@click.option(
    "--svg", "svg_file", metavar="FILE", help="Also write a drawing; - is standard output."
)
@options.problem
def show(file: str, svg_file: str | None, **values: Any) -> Exit:
    """Draw an input, with its answer and the reason for it. - is standard input.

    \b
    Examples:
      harness show cases/001-sample-1.in
      harness show mine.in --svg mine.svg
    """
    given = Options(**values)
    console = Console()
    with session.open_judge(console, given) as judge:
        if svg_file:
            _require_room(svg_file, [file, *judge.problem.provenance.paths])
        explanation = judge.perform(show_input, label(file), tidy(read_file(file)), bool(svg_file))
    if not isinstance(explanation, Explanation):
        Console(stderr=True).line(label(file), str(explanation))
        return Exit.FAILED
    if svg_file != "-":
        console.lines(f"{explanation.picture}\n\n{explanation.text}")
    if svg_file:
        write_file(svg_file, explanation.svg)
    return Exit.PASSED


def _require_room(name: str, reads: list[str | Path]) -> None:
    """Earlier releases left no mark on a drawing, so one without a seal is kept as if edited."""
    path = Path(name)
    if path.is_file() and path.read_bytes().startswith(b"<svg "):
        require_distinct([name], reads)
    else:
        require_writable([name], reads)

from pathlib import Path

import click

from harness import loader
from harness.cli import options
from harness.cli.files import label, read_file, write_file
from harness.cli.overwrite import require_writable
from harness.core.errors import Exit, UsageError
from harness.core.problem import located
from harness.core.text import tidy
from harness.reports.console import Console


@click.command()
@click.argument("file")
@click.option(
    "--svg", "svg_file", metavar="FILE", help="Also write a drawing; - is standard output."
)
@options.problem
def show(file: str, svg_file: str | None, problem_folder: Path | None) -> Exit:
    """Draw an input, with its answer and the reason for it. - is standard input.

    \b
    Examples:
      harness show cases/001-sample-1.in
      harness show mine.in --svg mine.svg
    """
    project = loader.load(problem_folder)
    require_writable([svg_file], [file, *project.parts])
    problem = project.problem
    if problem.picture is None or (svg_file and problem.svg is None):
        missing = "svg" if problem.picture else "picture"
        raise UsageError(f"{problem.name} has no {missing}: set one in reference/problem.py")
    data = tidy(read_file(file))
    try:
        picture = problem.picture(data)
    except ValueError as error:
        Console(stderr=True).line(label(file), located(error))
        return Exit.FAILED
    if svg_file != "-":
        Console().lines(f"{picture}\n\n{problem.explain(data) if problem.explain else ''}")
    if svg_file and problem.svg:
        write_file(svg_file, problem.svg(data))
    return Exit.PASSED

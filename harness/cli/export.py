import re
from pathlib import Path

import click

from harness import loader
from harness.cli import options
from harness.core.errors import Exit, UsageError
from harness.core.text import counted
from harness.generating.folder import current
from harness.packages.deliver import deliver
from harness.packages.export import Export
from harness.reports.console import Console


@click.command()
@click.option(
    "--format",
    "version",
    type=click.Choice(["icpc", "icpc-legacy"]),
    required=True,
    help="icpc is 2025-09.",
)
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    required=True,
    help="A folder, or a name that ends in .zip.",
)
@options.problem
def export(version: str, out: Path, problem_folder: Path | None) -> Exit:
    """Write a package for a contest system.

    \b
    Examples:
      harness export --format icpc --out snakes
      harness export --format icpc-legacy --out snakes.zip
    """
    console = Console()
    project = loader.load(problem_folder)
    plan = project.plan()
    cases, faults = current(project.problem, plan, project.case_folder)
    if faults and project.case_folder.exists():
        raise UsageError(
            f"{faults[0]}: run `harness gen`, so that what you export is what you tested"
        )
    package = Export(project, plan, cases, legacy=version == "icpc-legacy")
    deliver(package.files, out)
    for note in package.notes:
        console.line(note)
    if not re.fullmatch(r"[a-z0-9]+(\.zip)?", out.resolve().name):
        console.line("Rename it before you upload it: a package's name may hold only a-z and 0-9")
    console.line(f"Wrote {project.problem.name}, with {counted(len(cases), 'case')}, to {out}")
    return Exit.PASSED

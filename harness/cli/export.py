import re
from pathlib import Path
from typing import Any

import click

from harness.cli import contests, options, session
from harness.cli.given import Options
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.reports.console import Console
from harness.workflows.testset.export import export_problem
from harness.workflows.testset.upload import export_contest


@click.command()
@click.option(
    "--format",
    "version",
    type=click.Choice(["icpc", "icpc-legacy", "domjudge"]),
    required=True,
    help="icpc is 2025-09. Kattis needs icpc-legacy.",
)
@click.option(
    "--out",
    type=options.PATH,
    metavar="DIR",
    required=True,
    help="A folder, or a name that ends in .zip.",
)
@options.problem
@options.running
def export(version: str, out: Path, **values: Any) -> Exit:
    """Write a package for a contest system.

    \b
    Examples:
      harness export --format icpc --out snakes
      harness export --format domjudge --out upload
    """
    given = Options(**values)
    console = Console()
    contest = contests.chosen(given)
    if contest:
        with contests.open_contest(console, contest, given) as run:
            outcomes = export_contest(run, version, out)
        code = contests.conclude(console, contest, outcomes, _sum_up, given)
        console.line(f"{out} is not complete" if code else f"Wrote {contest.name} to {out}")
        return code
    if version == "domjudge" and out.suffix.lower() != ".zip":
        raise UsageError("DOMjudge imports an archive: give an --out that ends in .zip")
    with session.open_judge(console, given) as judge:
        name = judge.problem.name
        count = judge.perform(export_problem, version, out)
    if not re.fullmatch(r"[a-z0-9]+(\.zip)?", out.resolve().name):
        console.line("Rename it before you upload it: a package's name may hold only a-z and 0-9")
    console.line(f"Wrote {name}, with {counted(count, 'case')}, to {out}")
    return Exit.PASSED


def _sum_up(cases: int) -> tuple[Exit, str]:
    return Exit.PASSED, counted(cases, "case")

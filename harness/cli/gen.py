from pathlib import Path
from typing import Any

import click

from harness.cli import options, session
from harness.data.files import shown
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.formats.cases.manifest import Manifest, Selection
from harness.reports.console import Console, paint
from harness.workflows.bundled import require_meant
from harness.workflows.testset import gen as workflow
from harness.workflows.testset.plan import load_plan


@click.command()
@click.option("--out", type=options.PATH, metavar="DIR", help="Default: the problem's cases/.")
@click.option("--seed", type=int, metavar="N", help="Changes the random cases. Default: 0.")
@click.option("--check", is_flag=True, help="Write nothing; name each file that is out of step.")
@click.option("--list", "list_families", is_flag=True, help="Show the families of cases.")
@click.option("--family", metavar="NAME", help="Write only this family.")
@click.option("--count", type=click.IntRange(min=1), metavar="N", help="How many of --family.")
@options.problem
@options.running
def gen(
    out: Path | None,
    seed: int | None,
    check: bool,
    list_families: bool,
    family: str | None,
    count: int | None,
    **given: Any,
) -> Exit:
    """Write the test set. Every input is validated and every answer computed.

    \b
    Examples:
      harness gen
      harness gen --check
      harness gen --family uniform --count 10000 --out bulk
    """
    if count and not family:
        raise UsageError("--count needs --family: `harness gen --list` shows the families")
    console = Console()
    selection = Selection(seed or 0, family, count)
    with session.open_judge(console, given) as judge:
        problem = judge.problem
        if out is None and family is None and not list_families:
            require_meant(problem)
        out = out or problem.output_folder or Path(shown(problem.case_folder))
        if list_families:
            families = judge.perform(load_plan).families
            rows = [
                (paint(source.name, bold=True), str(source.count), source.purpose)
                for source in families
            ]
            console.table(rows, "<><")
            return Exit.PASSED
        if not check:
            cases = judge.perform(workflow.write, out, selection)
            console.line(f"Wrote {counted(len(cases), 'case')} of {problem.name} to {out}")
            return Exit.PASSED
        written = Manifest.read(out)
        if written and seed is None and family is None:
            selection = written.selection
        cases, faults = judge.perform(workflow.audit, out, selection)
    for fault in faults:
        console.line(fault)
    state = "out of step: run `harness gen`" if faults else "up to date"
    console.line(f"The {counted(len(cases), 'case')} in {out}: {state}")
    return Exit.FAILED if faults else Exit.PASSED

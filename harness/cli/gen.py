import random
from pathlib import Path

import click

from harness import loader
from harness.casefiles.manifest import Manifest, Selection
from harness.cli import options
from harness.core.errors import Exit, UsageError
from harness.core.problem import Plan, Problem
from harness.core.text import counted
from harness.generating import folder
from harness.generating.generate import chosen_families, generate, unrepeatable
from harness.reports.console import Console, paint, progress, warn


@click.command()
@click.option("--out", type=options.PATH, metavar="DIR", help="Default: the problem's cases/.")
@click.option("--seed", type=int, metavar="N", help="Changes the random cases. Default: 0.")
@click.option("--check", is_flag=True, help="Write nothing; name each file that is out of step.")
@click.option("--list", "list_families", is_flag=True, help="Show the families of cases.")
@click.option("--family", metavar="NAME", help="Write only this family.")
@click.option("--count", type=click.IntRange(min=1), metavar="N", help="How many of --family.")
@options.problem
def gen(
    out: Path | None,
    seed: int | None,
    check: bool,
    list_families: bool,
    family: str | None,
    count: int | None,
    problem_folder: Path | None,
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
    project = loader.load(problem_folder)
    plan = project.plan()
    if list_families:
        rows = [
            (paint(each.name, bold=True), str(each.count), each.purpose) for each in plan.families
        ]
        console.table(rows, "<><")
        return Exit.PASSED

    out = out or Path("cases" if project.bundled else loader.shown(project.case_folder))
    selection = Selection(seed or 0, family, count)
    if check and seed is None and family is None and (written := Manifest.read(out)):
        selection = written.selection
    if not check:
        folder.require_own(out, project.problem.name, project.case_folder)
    state = random.getstate()
    total = sum(each.count for each in chosen_families(plan, selection))
    with progress(total, "cases") as advance:
        cases = generate(project.problem, plan, selection, advance)
    manifest = folder.describe(project.problem.name, selection, cases)
    faults = folder.audit(out, manifest) if check else []

    def load() -> tuple[Problem, Plan]:
        return (again := loader.load(problem_folder)).problem, again.plan()

    for name in unrepeatable(load, selection, cases, bool(faults) or state != random.getstate()):
        warn(f"the family {name} is not repeatable: draw from its rng, not `random` or the clock")
    if check:
        for fault in faults:
            console.line(fault)
        outcome = "out of step: run `harness gen`" if faults else "up to date"
        console.line(f"The {counted(len(cases), 'case')} in {out}: {outcome}")
        return Exit.FAILED if faults else Exit.PASSED
    with progress(len(cases), "cases written") as advance:
        set_aside = folder.write(out, manifest, cases, advance)
    for path in set_aside:
        console.line(f"Kept your edited file as {path}")
    console.line(f"Wrote {counted(len(cases), 'case')} of {project.problem.name} to {out}")
    return Exit.PASSED

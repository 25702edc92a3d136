from pathlib import Path
from typing import Any

import click

from harness.cli import commands, options, session
from harness.data.files import shown
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.formats.cases.manifest import Manifest, Selection
from harness.model.spec import USUAL_CASES
from harness.model.tools import TOOL_LIMITS
from harness.reports.console import Console, paint
from harness.workflows.bundled import require_meant
from harness.workflows.resolve import SampleSearch
from harness.workflows.spec import SpecRequest
from harness.workflows.testset import gen as workflow
from harness.workflows.testset.plan import load_plan


@click.command()
@click.option("--out", type=options.PATH, metavar="DIR", help="Default: the problem's cases/.")
@click.option("--seed", type=int, metavar="N", help="Changes the random cases. Default: 0.")
@click.option("--check", is_flag=True, help="Write nothing; name each file that is out of step.")
@click.option("--list", "list_families", is_flag=True, help="Show the families of cases.")
@click.option("--family", metavar="NAME", help="Write only this family.")
@click.option(
    "--count", type=click.IntRange(min=1), metavar="N", help="How many of --family or --spec."
)
@options.spec
@options.where
@click.option(
    "--reference", metavar="PROGRAM", help="With --spec: a right solution, for the answers."
)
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
      harness gen --spec input.spec --reference solution.cpp --out tests
    """
    if given["spec_file"]:
        out = out or Path("tests")
        written = Manifest.read(out) if check and not (count or family) else None
        count = written.selection.count if written else count
        given |= _for_a_spec(given, None if family else count, needs_answers=not list_families)
    elif count and not family:
        raise UsageError("--count needs --family: `harness gen --list` shows the families")
    elif given["reference"] or given["where"]:
        raise UsageError("--reference and --where need --spec")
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


def _for_a_spec(given: dict[str, Any], count: int | None, needs_answers: bool) -> dict[str, Any]:
    """Return the options for a problem that is no more than a spec and a reference."""
    if given["problem"]:
        raise UsageError("give either --spec or --problem")
    reference = commands.program("--reference", given["reference"], TOOL_LIMITS)
    if reference is None and needs_answers:
        raise UsageError("--spec needs --reference, a right solution that writes the answers")
    path = given["spec_file"]
    request = SpecRequest(
        path, given["where"], alone=True, reference=reference, most_cases=count or USUAL_CASES
    )
    return {"spec": request, "near": SampleSearch(path)}

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from harness.cli import commands, contests, options, session
from harness.data.files import shown
from harness.data.text import counted, first_few
from harness.errors import Exit, UsageError
from harness.formats.cases import companion
from harness.formats.cases.manifest import Manifest, Selection
from harness.formats.contest import Contest, ContestEntry, is_declared
from harness.model.spec import USUAL_CASES
from harness.model.tools import TOOL_LIMITS
from harness.reports.console import Console, paint
from harness.reports.contest import ContestReport, row_of
from harness.tools.toolset import Toolset
from harness.workflows.bundled import require_meant
from harness.workflows.resolve import SampleSearch
from harness.workflows.spec import SpecRequest
from harness.workflows.submit.unanswered import write_answers
from harness.workflows.testset import gen as workflow
from harness.workflows.testset.plan import load_plan


@click.command()
@click.option("--out", type=options.PATH, metavar="DIR", help="Default: the problem's cases/.")
@click.option("--seed", type=int, metavar="N", help="Changes the random cases. Default: 0.")
@click.option("--check", is_flag=True, help="Write nothing; name each file that is out of step.")
@click.option("--list", "list_families", is_flag=True, help="Show the families of cases.")
@click.option("--family", metavar="NAME", help="Write only this family, to its own --out.")
@click.option(
    "--count", type=click.IntRange(min=1), metavar="N", help="How many of --family or --spec."
)
@click.option(
    "--without",
    multiple=True,
    metavar="FAMILY",
    help="Leave out an attack on a hash table, from now on. `none` undoes that.",
)
@options.spec
@options.where
@click.option(
    "--reference", metavar="PROGRAM", help="A right solution, for the answers of --spec or --cases."
)
@click.option(
    "--cases",
    type=options.PATH,
    metavar="DIR",
    help="Only write the answers that are missing here.",
)
@options.files
@options.problem
@options.running
def gen(
    out: Path | None,
    seed: int | None,
    check: bool,
    list_families: bool,
    family: str | None,
    count: int | None,
    without: tuple[str, ...],
    **given: Any,
) -> Exit:
    """Write the test set. Every input is validated and every answer computed.

    \b
    Examples:
      harness gen
      harness gen --check
      harness gen --family uniform --count 10000 --out bulk
      harness gen --spec input.spec --reference solution.cpp --out tests
      harness gen --cases tests --reference solution.cpp
    """
    if given["cases"]:
        if (
            out
            or check
            or list_families
            or family
            or count
            or seed
            or without
            or given["spec_file"]
            or given["where"]
        ):
            raise UsageError("--cases only writes missing answers: give it just --reference")
        return _write_answers(given)
    if without and family:
        raise UsageError("give either --family or --without")
    if given["files"]:
        raise UsageError("--files needs --cases")
    if given["spec_file"]:
        out = out or Path("tests")
        written = Manifest.read(out) if check and not (count or family) else None
        count = written.selection.count if written else count
        given |= _for_a_spec(given, None if family else count, needs_answers=not list_families)
    elif count and not family:
        raise UsageError("--count needs --family: `harness gen --list` shows the families")
    elif given["reference"] or given["where"]:
        raise UsageError("--reference needs --spec or --cases, and --where needs --spec")
    console = Console()
    is_whole = not (out or family or list_families or without)
    contest = contests.chosen(given) if not given["spec_file"] else None
    if contest and is_whole:
        return _gen_contest(console, contest, seed, check, given)
    if contest and is_declared(contest.root):
        raise UsageError(
            "--out, --family, --without and --list are about one problem: give --problem"
        )
    left_out = tuple(name for name in without if name != "none") if without else None
    selection = Selection(seed or 0, family, count, left_out)
    with session.open_judge(console, given) as judge:
        problem = judge.problem
        if out is None and family is None and not list_families:
            require_meant(problem)
        out = out or problem.provenance.output_folder or Path(shown(problem.case_folder))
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
            selection = replace(written.selection, without=left_out)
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


def _gen_contest(
    console: Console, contest: Contest, seed: int | None, check: bool, given: dict[str, Any]
) -> Exit:
    async def gen_one(toolset: Toolset, entry: ContestEntry) -> tuple[Exit, str]:
        problem = toolset.problem
        if problem.plan is None:
            return Exit.PASSED, "a package, which brings its own cases"
        out = Path(shown(problem.case_folder))
        if not check:
            cases = await workflow.write(toolset, out, Selection(seed or 0))
            return Exit.PASSED, counted(len(cases), "case")
        selection = workflow.whole_set_as_in(out) if seed is None else Selection(seed)
        cases, faults = await workflow.audit(toolset, out, selection)
        for fault in faults:
            console.line(fault)
        if faults:
            return Exit.FAILED, "out of step: run `harness gen`"
        return Exit.PASSED, f"{counted(len(cases), 'case')}, up to date"

    with contests.open_contest(console, contest, given, remembers_plans=not check) as run:
        rows = [row_of(outcome, lambda summed_up: summed_up) for outcome in run.each(gen_one)]
    return contests.conclude(console, ContestReport(contest.name, rows), given)


def _write_answers(given: dict[str, Any]) -> Exit:
    cases: Path = given["cases"]
    if cases.suffix.lower() in (".zip", *companion.SUFFIXES):
        raise UsageError(f"no answer can be written into {cases}: give a folder")
    reference = commands.program("--reference", given["reference"], TOOL_LIMITS)
    console = Console()
    with session.open_judge(console, given) as judge:
        written = judge.perform(write_answers, reference)
    if written:
        console.line(f"Wrote {counted(len(written), 'answer')}: {first_few(written)}")
    else:
        console.line(f"Every input in {cases} has its answer already")
    return Exit.PASSED

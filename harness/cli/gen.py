from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import commands, comparison, contests, options, session
from harness.cli.given import Options
from harness.data.files import shown
from harness.data.text import counted, first_few
from harness.errors import Exit, UsageError
from harness.formats.cases import companion
from harness.formats.cases.manifest import Manifest, Selection
from harness.formats.contest import Contest, is_declared
from harness.model.spec import USUAL_CASES
from harness.model.tools import TOOL_LIMITS
from harness.reports.console import Console, paint
from harness.workflows.bundled import require_meant
from harness.workflows.contest import ProblemOutcome
from harness.workflows.resolve import SampleSearch
from harness.workflows.spec import SpecRequest
from harness.workflows.submit.unanswered import write_answers
from harness.workflows.testset import bapc
from harness.workflows.testset import gen as workflow
from harness.workflows.testset.gen import OwnSet, own_set
from harness.workflows.testset.plan import load_plan


@dataclass(frozen=True, kw_only=True)
class _GenOptions(Options):
    out: Path | None
    seed: int | None
    check: bool
    list_families: bool
    family: str | None
    count: int | None
    without: tuple[str, ...]
    reference: str | None

    @property
    def is_for_the_whole_set(self) -> bool:
        return not (self.out or self.family or self.list_families or self.without)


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
@options.no_samples
@comparison.tolerance
@comparison.ignore_case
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
@options.function
@options.problem
@options.running
def gen(**values: Any) -> Exit:
    """Write the test set. Every input is validated and every answer computed.

    In an ICPC package, it writes data/ by BAPCtools' generators/generators.yaml.

    \b
    Examples:
      harness gen
      harness gen --check
      harness gen --family uniform --count 10000 --out bulk
      harness gen --spec input.spec --reference solution.cpp --out tests
      harness gen --cases tests --reference solution.cpp
    """
    given = _GenOptions(**values)
    if given.cases:
        return _write_answers(given.cases, given)
    _require_consistent(given)
    console = Console()
    if given.spec_file:
        return _gen_from_a_spec(console, given.spec_file, given)
    contest = contests.chosen(given)
    if contest and given.is_for_the_whole_set:
        return _gen_contest(console, contest, given)
    if contest and is_declared(contest.root):
        raise UsageError(
            "--out, --family, --without and --list are about one problem: give --problem"
        )
    with session.open_judge(console, given) as judge:
        return _gen_problem(console, judge, given)


def _require_consistent(given: _GenOptions) -> None:
    if given.without and given.family:
        raise UsageError("give either --family or --without")
    if (given.no_samples or given.chosen_checker()) and not given.spec_file:
        raise UsageError("--no-samples, --tolerance and --ignore-case need --spec")
    if (given.graders or given.call) and not given.spec_file:
        raise UsageError("--grader and --call need --spec or --cases: a problem names its graders")
    if given.files:
        raise UsageError("--files needs --cases")
    if given.spec_file and given.problem:
        raise UsageError("give either --spec or --problem")
    if given.count and not (given.family or given.spec_file):
        raise UsageError("--count needs --family: `harness gen --list` shows the families")
    if (given.reference or given.where) and not given.spec_file:
        raise UsageError("--reference needs --spec or --cases, and --where needs --spec")


def _gen_from_a_spec(console: Console, path: Path, given: _GenOptions) -> Exit:
    """The problem is no more than a spec and a reference."""
    reference = commands.program("--reference", given.reference, TOOL_LIMITS)
    if reference is None and not given.list_families:
        raise UsageError("--spec needs --reference, a right solution that writes the answers")
    out = given.out or Path("tests")
    written = Manifest.read(out) if given.check and not (given.count or given.family) else None
    count = written.selection.count if written else given.count
    most = count if count and not given.family else USUAL_CASES
    spec = SpecRequest(
        path,
        given.where,
        alone=True,
        reference=reference,
        most_cases=most,
        ignores_samples=given.no_samples,
    )
    with session.open_judge(console, given, near=SampleSearch(path), spec=spec) as judge:
        return _gen_problem(console, judge, replace(given, out=out, count=count))


def _gen_problem(console: Console, judge: Judge, given: _GenOptions) -> Exit:
    problem = judge.problem
    if bapc.has_generators_file(problem):
        return _gen_package(console, judge, given)
    if given.list_families:
        families = judge.perform(load_plan).families
        rows = [(paint(one.name, bold=True), str(one.count), one.purpose) for one in families]
        console.table(rows, "<><")
        return Exit.PASSED
    if given.out is None and given.family is None:
        require_meant(problem)
    out = given.out or problem.provenance.output_folder or Path(shown(problem.case_folder))
    left_out = tuple(name for name in given.without if name != "none") if given.without else None
    selection = Selection(given.seed or 0, given.family, given.count, left_out)
    if not given.check:
        cases = judge.perform(workflow.write, out, selection)
        return _say_written(console, len(cases), problem.name, out)
    written = Manifest.read(out)
    if written and given.seed is None and given.family is None:
        selection = replace(written.selection, without=left_out)
    cases, faults = judge.perform(workflow.audit, out, selection)
    return _say_faults(console, len(cases), faults, out)


def _gen_package(console: Console, judge: Judge, given: _GenOptions) -> Exit:
    if given.seed is not None or not given.is_for_the_whole_set:
        others = "--out, --seed, --family, --without and --list"
        raise UsageError(f"generators.yaml says all about this package's data: leave out {others}")
    out = Path(shown(judge.problem.case_folder))
    if given.check:
        count, faults = judge.perform(bapc.audit)
        return _say_faults(console, count, faults, out)
    return _say_written(console, judge.perform(bapc.write), judge.problem.name, out)


def _say_written(console: Console, count: int, problem: str, out: Path) -> Exit:
    console.line(f"Wrote {counted(count, 'case')} of {problem} to {out}")
    return Exit.PASSED


def _say_faults(console: Console, count: int, faults: list[str], out: Path) -> Exit:
    for fault in faults:
        console.line(fault)
    state = "out of step: run `harness gen`" if faults else "up to date"
    console.line(f"The {counted(count, 'case')} in {out}: {state}")
    return Exit.FAILED if faults else Exit.PASSED


def _gen_contest(console: Console, contest: Contest, given: _GenOptions) -> Exit:
    def show(outcome: ProblemOutcome[OwnSet]) -> None:
        for fault in outcome.value.faults if outcome.value else ():
            console.line(fault)

    def sum_up(own: OwnSet) -> tuple[Exit, str]:
        if own.is_a_package:
            return Exit.PASSED, "a package, which brings its own cases"
        if own.faults:
            return Exit.FAILED, "out of step: run `harness gen`"
        return Exit.PASSED, counted(own.size, "case") + (", up to date" if given.check else "")

    with contests.open_contest(console, contest, given, remembers_plans=not given.check) as run:
        outcomes = run.each(lambda toolset, entry: own_set(toolset, given.seed, given.check), show)
    return contests.conclude(console, contest, outcomes, sum_up, given)


def _write_answers(cases: Path, given: _GenOptions) -> Exit:
    makes_inputs = given.count or given.seed or given.where or (given.spec_file and not given.call)
    if makes_inputs or given.check or not given.is_for_the_whole_set:
        raise UsageError("--cases only writes missing answers: give it just --reference")
    if cases.suffix.lower() in (".zip", *companion.SUFFIXES):
        raise UsageError(f"no answer can be written into {cases}: give a folder")
    reference = commands.program("--reference", given.reference, TOOL_LIMITS)
    console = Console()
    spec = session.checking_spec(given, []) if given.call else None
    with session.open_judge(console, given, spec=spec) as judge:
        written = judge.perform(write_answers, reference)
    if written:
        console.line(f"Wrote {counted(len(written), 'answer')}: {first_few(written)}")
    else:
        console.line(f"Every input in {cases} has its answer already")
    return Exit.PASSED

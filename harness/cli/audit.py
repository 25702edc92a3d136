from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from harness.cli import commands, comparison, contests, options, session
from harness.cli.files import write_file
from harness.cli.given import Options
from harness.cli.outputs import Outputs
from harness.data.outputs import require_folder
from harness.data.text import counted, first_few
from harness.errors import Exit, HarnessError, UsageError
from harness.formats.contest import Contest, ContestEntry
from harness.reports import audit as report
from harness.reports.console import Console, paint
from harness.tools.toolset import Toolset
from harness.workflows.audit.auditing import AuditRequest, audit_problem
from harness.workflows.audit.contenders import is_a_class
from harness.workflows.audit.saving import require_a_home, save_holes
from harness.workflows.audit.state import Audit
from harness.workflows.bundled import require_meant
from harness.workflows.contest import ProblemOutcome
from harness.workflows.search.own_tools import OwnTools
from harness.workflows.spec import SpecRequest


@dataclass(frozen=True, kw_only=True)
class _AuditOptions(Options):
    solutions: tuple[str, ...]
    reference: str | None
    validator: str | None
    seed: int
    budget: float
    # Empty for the problem's own place, and None if nothing is to be saved.
    save: str | None

    def request(self) -> AuditRequest:
        reference = commands.program("--reference", self.reference, None)
        validator = commands.program("--validator", self.validator, None, "either")
        own = OwnTools.of(None, reference, validator, False, self.seconds)
        return AuditRequest(self.solutions, own, self.budget)


@click.command()
@click.argument("solutions", metavar="[SOLUTION or CLASS...]", nargs=-1)
@options.problem
@options.cases
@click.option("--reference", metavar="PROGRAM", help="A solution that is known to be right.")
@options.validator
@options.spec
@options.function
@click.option("--seed", type=int, default=0, metavar="N", help="Changes the inputs.")
@options.budget(60)
@click.option(
    "--save",
    is_flag=False,
    flag_value="",
    metavar="[DIR]",
    help="Add the cases that close the holes. Default: to the problem's own.",
)
@options.seconds
@options.memory
@comparison.options
@options.json
@options.html
@options.running
def audit(**values: Any) -> Exit:
    """Find the holes in the tests of a package, a problem folder, a contest or a class.

    It learns what an input is, attacks the solutions that pass, plants mistakes, and tests the
    checker and the validator. In a contest, each problem has the whole budget.

    \b
    Examples:
      harness audit
      harness audit suspect.cpp --problem package.zip --html audit.html
      harness audit class.zip --cases tests --reference right.py
      harness audit --budget 300 --save
    """
    given = _AuditOptions(**values)
    require_folder(Path(given.save) if given.save else None)
    outputs = Outputs(given)
    contest = None if given.cases else contests.chosen(given)
    if contest:
        return _audit_contest(outputs.console, contest, given)
    return _audit_problem(outputs, given)


def _audit_problem(outputs: Outputs, given: _AuditOptions) -> Exit:
    console = outputs.console
    request = given.request()
    found = Audit(given.seed)
    near = session.near([name for name in given.solutions if not is_a_class(name)])
    # Audit makes inputs for any cases, so they are never taken for the bundled problem's.
    near = near._replace(own_generator=bool(given.cases))
    spec = SpecRequest(given.spec_file, may_search=True)
    with session.open_judge(console, given, near=near, spec=spec) as judge:
        require_meant(judge.problem)
        tools = [tool.path for tool in request.own.programs]
        outputs.require_writable(judge, [*given.solutions, *tools, *given.programs])
        if given.save == "":
            require_a_home(judge.problem)
        try:
            judge.perform(audit_problem, found, request)
        except (HarnessError, KeyboardInterrupt):
            if found.findings or found.attacked:
                _report(outputs, found)
            raise
        _report(outputs, found)
        if given.save is not None:
            folder = Path(given.save) if given.save else None
            _show_saved(console, found, judge.perform(save_holes, found, folder))
    code, summary = report.sum_up(found)
    console.line(paint(found.name, "red" if code else "green", bold=True), f": {summary}")
    return code


def _report(outputs: Outputs, found: Audit) -> None:
    report.show(outputs.console, found)
    renderers = {"json": report.as_json, "html": report.as_html}
    for kind, name in outputs.files.items():
        write_file(name, renderers[kind](found))


def _show_saved(console: Console, found: Audit, paths: list[Path]) -> None:
    if paths:
        console.line(f"Saved {counted(len(paths), 'case')}: {first_few(paths)}")
    elif any(not hole.finding.is_error for hole in found.holes):
        console.line("Saved nothing. `--save DIR` also keeps the inputs that are only suspected")
    else:
        console.line("Saved nothing")


def _audit_contest(console: Console, contest: Contest, given: _AuditOptions) -> Exit:
    tools = (
        given.reference,
        given.validator,
        given.spec_file,
        given.memory_mib,
        given.graders,
        given.call,
    )
    if given.solutions or any(tools) or given.chosen_checker():
        raise UsageError("a solution, a tool or a spec is about one problem: give --problem")
    saved: dict[str, list[Path]] = {}

    async def audit_one(toolset: Toolset, entry: ContestEntry) -> Audit:
        found = Audit(given.seed)
        if given.save == "":
            require_a_home(toolset.problem)
        await audit_problem(toolset, found, given.request())
        if given.save is not None:
            folder = Path(given.save, entry.id) if given.save else None
            saved[entry.id] = await save_holes(toolset, found, folder)
        return found

    def show(outcome: ProblemOutcome[Audit]) -> None:
        if outcome.value:
            contests.heading(console, outcome)
            report.show(console, outcome.value)
            if outcome.entry.id in saved:
                _show_saved(console, outcome.value, saved[outcome.entry.id])

    with contests.open_contest(console, contest, given) as run:
        outcomes = run.each(audit_one, show, at_once=1)
    return contests.conclude(console, contest, outcomes, report.sum_up, given)

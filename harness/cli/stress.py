import random
import time
from itertools import chain
from pathlib import Path

import click

from harness import loader
from harness.analysis.inputs import fresh_cases, own_cases
from harness.analysis.stress import Reduced, reduce, search
from harness.analysis.trial import Trial
from harness.casefiles.save import save_case
from harness.cli import options
from harness.cli.overwrite import require_folder
from harness.cli.setting import cases_of_the_problem, open_judge, prepare
from harness.core.errors import Exit, UsageError
from harness.core.results import CaseResult
from harness.core.text import counted
from harness.programs.build import Unbuilt
from harness.reports import terminal
from harness.reports.console import Console, badge, paint, progress

_LEAST_SHRINKING_SECONDS = 60


@click.command()
@click.argument("solution", required=False)
@options.command
@options.language
@options.cases
@options.problem
@click.option("--seed", type=int, metavar="N", help="Repeat a run. Default: a new seed each time.")
@options.budget(30)
@options.save
@options.seconds
@options.memory
@options.jobs
@options.no_sandbox
def stress(
    solution: str | None,
    command: str | None,
    lang: str | None,
    case_folder: Path | None,
    problem_folder: Path | None,
    seed: int | None,
    budget: float,
    save: Path | None,
    seconds: float | None,
    memory_mib: int | None,
    jobs: int | None,
    no_sandbox: bool,
) -> Exit:
    """Find an input on which a solution fails, and shrink it.

    It tries the test set, then fresh inputs until the budget runs out. Shrinking may then take
    as long again, or a minute.

    \b
    Examples:
      harness stress solution.py
      harness stress solution.cpp --budget 120 --save failing
    """
    names = [solution] if solution else []
    options.require_one_of(names, command)
    require_folder(save)
    console = Console()
    project = loader.load(problem_folder)
    plan, cases = project.plan(), cases_of_the_problem(project, case_folder)
    seed = random.randrange(1_000_000) if seed is None else seed

    with open_judge(project, cases, names, jobs, no_sandbox) as judge:
        [program] = prepare(judge, names, command, lang)
        if isinstance(program, Unbuilt):
            terminal.headline(console, program.result)
            terminal.details(console, project, program.result)
            return Exit.FAILED
        console.line(f"Trying the cases from {cases.origin}, then fresh inputs with --seed {seed}")
        trial = Trial(judge, program, program.limits(project.problem.limits, seconds, memory_mib))
        inputs = chain(cases.cases, fresh_cases(project.problem, plan, seed, cases.cases))
        with progress(None, "inputs") as advance:
            found, tried = search(trial, inputs, time.monotonic() + budget, advance)
        if found is None:
            if not tried:
                raise UsageError("nothing was tried in so short a time: raise --budget")
            if (untried := len(cases.cases) - tried) > 0:
                left = f"{counted(untried, 'case')} untried, and every fresh input"
                raise UsageError(f"the budget ran out with {left}: raise --budget")
            fresh = "" if untried else ", but no fresh input was tried: raise --budget"
            console.line(
                paint("No failure", "green", bold=True), f" in {counted(tried, 'input')}{fresh}"
            )
            return Exit.PASSED

        console.line(
            badge(found.verdict), f" on {found.case.name}, after {counted(tried, 'input')}"
        )
        steps = [found]
        try:
            if project.owns(found.case):
                own = own_cases(project, cases.cases) if case_folder else []
                patience = max(budget, _LEAST_SHRINKING_SECONDS)
                others = [*own, *cases.cases[tried:]]
                reduced = reduce(trial, project, plan, found, others, patience, steps.append)
                _describe(console, found, reduced)
                steps.append(reduced.failure)
            else:
                console.line("Not shrunk: the validator or the reference disagrees with this case")
        finally:
            if save:
                path = save_case(save, "stress", steps[-1].case)
            terminal.failure(console, project, steps[-1])
            console.lines(project.render(project.problem.picture, steps[-1].case), "  ")
            if save:
                console.line(f"Saved {path} and its answer, for `harness judge --cases {save}`")
    return Exit.FAILED


def _describe(console: Console, found: CaseResult, reduced: Reduced) -> None:
    if other := reduced.contradiction:
        again = f"{other.verdict} ({other.failure.reason})" if other.failure else other.verdict
        console.line(
            paint("Not deterministic", "yellow", bold=True),
            f": the program answers differently on the same input. Another run got {again}.",
        )
        console.line("Look for uninitialised memory, random numbers, or the order of a hash table.")
        return
    size = _shrinkage(found.case.read_input(), reduced.failure.case.read_input())
    end = "and nothing more can be removed" if reduced.minimal else "but it may not be minimal"
    console.line(
        badge(reduced.failure.verdict),
        f" {size}, {end}",
    )


def _shrinkage(before: bytes, after: bytes) -> str:
    sizes = {
        "lines": (before.count(b"\n"), after.count(b"\n")),
        "words": (len(before.split()), len(after.split())),
        "bytes": (len(before), len(after)),
    }
    for unit, (old, new) in sizes.items():
        if new < old:
            return f"after shrinking from {old:,} {unit} to {new:,}"
    return "as it is" if before == after else "after shrinking to lower values"

import time
from itertools import chain
from pathlib import Path

import click

from harness import loader
from harness.analysis.inputs import fresh_cases, own_cases
from harness.analysis.mutate import Mutant, find_gaps, kill, mutants_of
from harness.casefiles.save import save_case
from harness.cli import options
from harness.cli.files import write_file
from harness.cli.overwrite import require_folder, require_writable
from harness.cli.setting import cases_of_the_problem, open_judge, prepare
from harness.core.errors import Exit, UsageError
from harness.core.rng import Rng
from harness.core.text import counted
from harness.programs.build import Unbuilt
from harness.reports import mutation
from harness.reports.console import Console, progress

# The rest of the budget is kept for the search, without which a survivor tells nothing.
_JUDGING_SHARE = 0.75
_WINDING_UP_SECONDS = 1


@click.command()
@click.argument("solutions", metavar="[SOLUTION...]", nargs=-1)
@options.cases
@options.problem
@click.option("--seed", type=int, default=0, metavar="N", help="Changes the order and the inputs.")
@options.budget(120)
@options.save
@options.seconds
@options.jobs
@options.json
@options.no_sandbox
def mutate(
    solutions: tuple[str, ...],
    case_folder: Path | None,
    problem_folder: Path | None,
    seed: int,
    budget: float,
    save: Path | None,
    seconds: float | None,
    jobs: int | None,
    json_file: str | None,
    no_sandbox: bool,
) -> Exit:
    """Find mistakes that the test set would miss, by planting them in right solutions.

    Without SOLUTION, it uses the problem's accepted Python solutions.

    \b
    Examples:
      harness mutate
      harness mutate solution.py --save generators/kept
    """
    started = time.monotonic()
    deadline = started + max(budget - _WINDING_UP_SECONDS, budget * 0.9)
    require_folder(save)
    console = Console(stderr=json_file == "-")
    project = loader.load(problem_folder)
    require_writable([json_file], [*solutions, *project.parts, case_folder or "cases"])
    plan, cases = project.plan(), cases_of_the_problem(project, case_folder)
    accepted = [each.path for each in project.solutions() if each.accepted]
    names = solutions or [loader.shown(path) for path in accepted if path.suffix == ".py"]
    if not names:
        raise UsageError(f"{project.problem.name} has no accepted Python solution: give one")

    mutants: list[Mutant] = []
    with open_judge(project, cases, names, jobs, no_sandbox) as judge:
        for program in prepare(judge, names, None, None):
            if isinstance(program, Unbuilt):
                raise program.error or UsageError(f"{program.name} does not compile: mend it first")
            limits = program.limits(project.problem.limits, seconds)
            mutants += mutants_of(judge, program, cases.cases, limits, bool(seconds), deadline)
        console.line(
            f"Judging {counted(len(mutants), 'variant')} of {counted(len(names), 'solution')} "
            f"on {counted(len(cases.cases), 'case')} from {cases.origin}"
        )
        mutants = Rng("mutants", seed).shuffled(mutants)
        with progress(len(mutants), "variants") as advance:
            kill(mutants, cases.cases, started + budget * _JUDGING_SHARE, advance)
        if mutants and not any(each.judged for each in mutants):
            raise UsageError("the budget ran out before any variant was judged: raise --budget")
        try:
            own = own_cases(project, cases.cases)
            inputs = chain(own, fresh_cases(project.problem, plan, seed, [*cases.cases, *own]))
            with progress(None, "inputs") as advance:
                find_gaps(mutants, project.problem, plan, inputs, deadline, advance)
        finally:
            mutation.show(console, mutants)
            gaps = [each.gap.case for each in mutants if each.gap]
            if save and gaps:
                saved = counted(len({save_case(save, "gap", case) for case in gaps}), "case")
                console.line(f"Saved {saved} in {save}. `gen` keeps those in generators/kept.")
            if json_file:
                write_file(json_file, mutation.render(mutants, seed))
    if gaps:
        return Exit.FAILED
    return (
        Exit.UNUSABLE
        if any(not each.judged or each.unsearched for each in mutants)
        else Exit.PASSED
    )

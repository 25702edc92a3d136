from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import comparison, options, session
from harness.cli.files import write_file
from harness.cli.given import Options
from harness.cli.outputs import Outputs
from harness.data.outputs import require_folder
from harness.data.text import counted
from harness.errors import Exit
from harness.formats.cases.save import Destination
from harness.model.tools import Program
from harness.reports import mutation
from harness.reports.console import Console
from harness.workflows.bundled import require_meant
from harness.workflows.search.mutants import Mutant
from harness.workflows.search.mutate import mutation_test
from harness.workflows.search.saving import save_found
from harness.workflows.spec import SpecRequest, find_spec


@click.command()
@click.argument("solutions", metavar="[SOLUTION...]", nargs=-1)
@options.cases
@options.problem
@options.spec
@options.where
@options.function
@click.option("--seed", type=int, default=0, metavar="N", help="Changes the order and the inputs.")
@options.budget(120)
@options.save
@options.seconds
@comparison.tolerance
@comparison.ignore_case
@options.json
@options.running
def mutate(
    solutions: tuple[str, ...], seed: int, budget: float, save: Path | None, **values: Any
) -> Exit:
    """Find mistakes that the test set would miss, by planting them in right solutions.

    Without SOLUTION, it uses the problem's accepted solutions: those in Python, if there are any.

    \b
    Examples:
      harness mutate
      harness mutate solution.py --save generators/kept
      harness mutate solution.py --spec input.spec --cases tests
    """
    given = Options(**values)
    require_folder(save)
    outputs = Outputs(given)
    mutants: list[Mutant] = []
    reference = Program(solutions[0]) if solutions else None
    spec = SpecRequest(
        given.spec_file, given.where, may_search=bool(solutions), reference=reference
    )
    near = session.near(solutions)
    samples = near if find_spec(spec, near.solution) else None
    with session.open_judge(outputs.console, given, near=samples, spec=spec) as judge:
        if not solutions:
            require_meant(judge.problem)
        outputs.require_writable(judge, solutions)
        try:
            judge.perform(mutation_test, mutants, solutions, seed, budget)
        finally:
            if any(mutant.judged for mutant in mutants):
                _report(outputs.console, judge, mutants, save)
                if given.json_file:
                    write_file(given.json_file, mutation.render(mutants, seed))
    if any(mutant.gap for mutant in mutants):
        return Exit.FAILED
    if any(not mutant.judged or mutant.unsearched for mutant in mutants):
        return Exit.UNUSABLE
    return Exit.PASSED


def _report(console: Console, judge: Judge, mutants: list[Mutant], save: Path | None) -> None:
    mutation.show(console, mutants)
    gaps = [mutant.gap.case for mutant in mutants if mutant.gap]
    if save and gaps:
        paths = {judge.perform(save_found, case, Destination(save), "gap") for case in gaps}
        saved = counted(len(paths), "case")
        console.line(f"Saved {saved} in {save}. `gen` keeps those in generators/kept.")

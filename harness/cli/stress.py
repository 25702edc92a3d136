import random
from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import options, session
from harness.cli.overwrite import require_folder
from harness.core.errors import Exit, UsageError
from harness.core.text import counted
from harness.reports import hunt as report
from harness.reports import terminal
from harness.reports.console import Console
from harness.workflows import stress as workflow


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
@options.running
def stress(
    solution: str | None,
    command: str | None,
    lang: str | None,
    seed: int | None,
    budget: float,
    save: Path | None,
    **given: Any,
) -> Exit:
    """Find an input on which a solution fails, and shrink it.

    It tries the test set, then fresh inputs until the budget runs out. Shrinking may then take
    as long again, or a minute.

    \b
    Examples:
      harness stress solution.py
      harness stress solution.cpp --budget 120 --save failing
    """
    [submission] = session.submissions([solution] if solution else [], command, lang)
    require_folder(save)
    console, hunt = Console(), workflow.Hunt()
    seed = random.randrange(1_000_000) if seed is None else seed
    with session.open_judge(console, given) as judge:
        try:
            judge.perform(workflow.stress, hunt, submission, seed, budget)
        finally:
            _show_failure(console, judge, hunt, save)
    if hunt.unbuilt:
        terminal.headline(console, hunt.unbuilt)
        terminal.details(console, hunt.unbuilt)
    if hunt.unbuilt or hunt.found:
        return Exit.FAILED
    if hunt.untried_cases:
        left = f"{counted(hunt.untried_cases, 'case')} untried, and every fresh input"
        raise UsageError(f"the budget ran out with {left}: raise --budget")
    report.no_failure(console, hunt)
    return Exit.PASSED


def _show_failure(console: Console, judge: Judge, hunt: workflow.Hunt, save: Path | None) -> None:
    if hunt.failure is None:
        return
    saved = save and judge.perform(workflow.save, hunt.failure.case, save, "stress")
    report.failure(console, hunt, judge.perform(workflow.explained, hunt.failure))
    if saved:
        console.line(f"Saved {saved} and its answer, for `harness judge --cases {save}`")

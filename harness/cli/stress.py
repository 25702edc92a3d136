import random
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import commands, comparison, options, session
from harness.cli.files import write_file
from harness.cli.outputs import Outputs
from harness.cli.overwrite import require_folder
from harness.data.files import shown
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.formats.cases.find import SAMPLE_FOLDERS
from harness.model.problem import ResolvedProblem
from harness.model.tools import TOOL_LIMITS
from harness.programs.runnable import command_words
from harness.reports import stress as report
from harness.reports import terminal
from harness.reports.console import Console, paint
from harness.workflows.search.finding import Search
from harness.workflows.search.stress import (
    OwnTools,
    explain_failure,
    save_found,
    stress_test,
)
from harness.workflows.spec import SpecRequest

_TOOL_SECONDS = 10


@click.command()
@click.argument("solution", required=False)
@click.option("--gen", metavar="PROGRAM", help="Gets a seed as its argument, or where {seed} is.")
@click.option("--brute", metavar="PROGRAM", help="A solution that is right, however slow.")
@click.option("--validator", metavar="PROGRAM", help="Exits with 0 or 42 if an input is valid.")
@options.spec
@options.where
@click.option("--multi", is_flag=True, help="An input begins with its number of tests.")
@options.command
@options.language
@options.cases
@options.problem
@click.option("--seed", type=int, metavar="N", help="Default: 1 with --gen, or else a new one.")
@options.budget(30)
@click.option(
    "--save",
    is_flag=False,
    flag_value="",
    metavar="[DIR]",
    help="Keep the failure as a case. Default: among the samples.",
)
@options.seconds
@options.memory
@options.output
@options.debug
@options.flags
@options.files
@comparison.options
@options.json
@options.running
def stress(
    solution: str | None,
    command: str | None,
    lang: str | None,
    seed: int | None,
    budget: float,
    save: str | None,
    **given: Any,
) -> Exit:
    """Find an input on which a solution fails, and shrink it.

    It tries the cases, then fresh inputs until the budget runs out. They come from input.spec,
    from --gen, or from the problem. Shrinking may then take as long again, or a minute.

    \b
    Examples:
      harness stress solution.cpp --brute brute.py
      harness stress solution.cpp --brute brute.py --spec a.spec --where 'n <= 8'
      harness stress solution.cpp --gen gen.py --brute brute.py
      harness stress solution.cpp --gen 'gen.cpp 10 {seed}' --brute brute.cpp --multi --save
      harness stress solution.py --budget 120 --save failing
    """
    names = [solution] if solution else []
    [submission] = session.submissions(names, command, lang)
    require_folder(Path(save) if save else None)
    own = _own_tools(given)
    outputs = Outputs(given)
    console = outputs.console
    search = Search()
    if seed is None:
        seed = 1 if own.generator else random.randrange(1_000_000)
    near = session.near(names, own_generator=own.generator is not None)
    spec = SpecRequest(given["spec_file"], given["where"], may_search=own.generator is None)
    with session.open_judge(
        console, given | {"near": near, "spec": spec, "verbose": True}
    ) as judge:
        words = [word for tool in own.programs for word in (tool.path, *tool.arguments)]
        outputs.require_writable(
            judge, [*(names or command_words(command or "")), *words, *comparison.programs(given)]
        )
        try:
            judge.perform(stress_test, search, submission, own, seed, budget)
        finally:
            for caveat in search.caveats():
                console.line(paint("Note: ", "yellow"), caveat)
            _show_failure(console, judge, search, save, Path(solution or "").parent)
            if given["json_file"] and (search.tried or search.unbuilt):
                write_file(given["json_file"], report.as_json(search, seed))
    if search.unbuilt:
        terminal.headline(console, search.unbuilt)
        terminal.details(console, search.unbuilt)
    if search.unbuilt or search.found:
        return Exit.FAILED
    if search.untried:
        left = f"{counted(len(search.untried), 'case')} untried, and every fresh input"
        raise UsageError(f"the budget ran out with {left}: raise --budget")
    report.no_failure(console, search)
    return Exit.PASSED


def _own_tools(given: dict[str, Any]) -> OwnTools:
    limits = replace(TOOL_LIMITS, seconds=_TOOL_SECONDS * max(given["seconds"] or 1, 1))
    generator = commands.program("--gen", given["gen"], limits)
    if generator and not any("{seed}" in word for word in generator.arguments):
        generator = replace(generator, arguments=(*generator.arguments, "{seed}"))
    if given["multi"] and not generator:
        raise UsageError("--multi needs --gen: a spec says by itself that there are several tests")
    if given["where"] and generator:
        raise UsageError("--where narrows what a spec makes: leave it out, or leave out --gen")
    brute = commands.program("--brute", given["brute"], limits)
    validator = commands.program("--validator", given["validator"], limits, "either")
    return OwnTools(generator, brute, validator, given["multi"])


def _show_failure(
    console: Console, judge: Judge, search: Search, save: str | None, home: Path
) -> None:
    if search.failure is None:
        return
    folder = Path(save) if save else _usual_folder(judge.problem, home)
    saved = None
    if save is not None:
        saved = judge.perform(save_found, search.failure.case, folder, "stress")
    report.failure(console, search, judge.perform(explain_failure, search.failure))
    if saved:
        answer = "" if search.failure.case.answer is None else " and its answer"
        console.line(f"Saved {saved}{answer}, for `harness judge --cases {folder}`")


def _usual_folder(problem: ResolvedProblem, home: Path) -> Path:
    """Choose a folder that `judge` finds by itself or, in a problem folder, that `gen` does."""
    if problem.plan and problem.output_folder is None:
        return Path(shown(problem.kept_folder))
    found = problem.cases
    return found.folder if found.cases and found.folder.name in SAMPLE_FOLDERS else home / "tests"

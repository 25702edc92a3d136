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
from harness.model.problem import Project
from harness.model.tools import TOOL_LIMITS
from harness.programs.runnable import command_words
from harness.reports import stress as report
from harness.reports import terminal
from harness.reports.console import Console
from harness.workflows.search import stress as workflow

_TOOL_SECONDS = 10


@click.command()
@click.argument("solution", required=False)
@click.option("--gen", metavar="PROGRAM", help="Gets a seed as its argument, or where {seed} is.")
@click.option("--brute", metavar="PROGRAM", help="A solution that is right, however slow.")
@click.option("--validator", metavar="PROGRAM", help="Exits with 0 or 42 if an input is valid.")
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

    It tries the cases, then fresh inputs until the budget runs out. Shrinking may then take as
    long again, or a minute.

    \b
    Examples:
      harness stress solution.cpp --gen gen.py --brute brute.py
      harness stress solution.cpp --gen 'gen.cpp 10 {seed}' --brute brute.cpp --multi --save
      harness stress solution.py --budget 120 --save failing
    """
    [submission] = session.submissions(names := [solution] if solution else [], command, lang)
    require_folder(Path(save) if save else None)
    parts, outputs, hunt = _parts(given), Outputs(given), workflow.Hunt()
    if seed is None:
        seed = 1 if parts.generator else random.randrange(1_000_000)
    console, near = outputs.console, session.near(names, own_generator=parts.generator is not None)
    with session.open_judge(console, given | {"near": near, "verbose": True}) as judge:
        tools = [each for each in (parts.generator, parts.brute, parts.validator) if each]
        words = [word for each in tools for word in (each.path, *each.arguments)]
        outputs.require_writable(
            judge, [*(names or command_words(command or "")), *words, *comparison.programs(given)]
        )
        try:
            judge.perform(workflow.stress, hunt, submission, parts, seed, budget)
        finally:
            _show_failure(console, judge, hunt, save, Path(solution or "").parent)
            if given["json_file"] and (hunt.tried or hunt.unbuilt):
                write_file(given["json_file"], report.as_json(hunt, seed))
    if hunt.unbuilt:
        terminal.headline(console, hunt.unbuilt)
        terminal.details(console, hunt.unbuilt)
    if hunt.unbuilt or hunt.found:
        return Exit.FAILED
    if hunt.untried:
        left = f"{counted(len(hunt.untried), 'case')} untried, and every fresh input"
        raise UsageError(f"the budget ran out with {left}: raise --budget")
    report.no_failure(console, hunt)
    return Exit.PASSED


def _parts(given: dict[str, Any]) -> workflow.Parts:
    limits = replace(TOOL_LIMITS, seconds=_TOOL_SECONDS * max(given["seconds"] or 1, 1))
    generator = commands.program("--gen", given["gen"], limits)
    if generator and not any("{seed}" in word for word in generator.arguments):
        generator = replace(generator, arguments=(*generator.arguments, "{seed}"))
    if given["multi"] and not generator:
        raise UsageError("--multi needs --gen")
    brute = commands.program("--brute", given["brute"], limits)
    validator = commands.program("--validator", given["validator"], limits, "either")
    return workflow.Parts(generator, brute, validator, given["multi"])


def _show_failure(
    console: Console, judge: Judge, hunt: workflow.Hunt, save: str | None, home: Path
) -> None:
    if hunt.failure is None:
        return
    folder = None if save is None else Path(save) if save else _usual_folder(judge.project, home)
    saved = folder and judge.perform(workflow.save, hunt.failure.case, folder, "stress")
    report.failure(console, hunt, judge.perform(workflow.explained, hunt.failure))
    if saved:
        answer = "" if hunt.failure.case.answer is None else " and its answer"
        console.line(f"Saved {saved}{answer}, for `harness judge --cases {folder}`")


def _usual_folder(project: Project, home: Path) -> Path:
    """One that `judge` finds by itself or, in a problem folder, that `gen` does."""
    if project.plan and not project.bundled:
        return Path(shown(project.kept_folder))
    found = project.cases
    return found.folder if found.cases and found.folder.name in SAMPLE_FOLDERS else home / "tests"

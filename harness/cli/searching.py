"""What `stress` and `slowest` share: the user's own programs, and where a find is saved."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import commands, comparison, options, session
from harness.cli.outputs import Outputs
from harness.data.files import shown
from harness.errors import UsageError
from harness.formats.cases.find import SAMPLE_FOLDERS
from harness.formats.cases.save import Destination
from harness.model.problem import ResolvedProblem
from harness.model.tools import TOOL_LIMITS
from harness.programs.runnable import command_words
from harness.workflows.search.own_tools import OwnTools
from harness.workflows.spec import SpecRequest
from harness.workflows.submit.submission import Submission

_TOOL_SECONDS = 10

tools = options.several(
    click.option(
        "--gen", metavar="PROGRAM", help="Gets a seed as its argument, or where {seed} is."
    ),
    click.option("--brute", metavar="PROGRAM", help="A solution that is right, however slow."),
    click.option("--validator", metavar="PROGRAM", help="Exits with 0 or 42 if an input is valid."),
    options.spec,
    options.where,
)
seed = click.option(
    "--seed", type=int, metavar="N", help="Default: 1 with --gen, or else a new one."
)
save = click.option(
    "--save",
    is_flag=False,
    flag_value="",
    metavar="[DIR]",
    help="Keep what is found as a case. Default: among the samples.",
)


def own_tools(given: dict[str, Any]) -> OwnTools:
    limits = replace(TOOL_LIMITS, seconds=_TOOL_SECONDS * max(given["seconds"] or 1, 1))
    generator = commands.program("--gen", given["gen"], limits)
    if generator and not any("{seed}" in word for word in generator.arguments):
        generator = replace(generator, arguments=(*generator.arguments, "{seed}"))
    multi = given.get("multi", False)
    if multi and not generator:
        raise UsageError("--multi needs --gen: a spec says by itself that there are several tests")
    if given["where"] and generator:
        raise UsageError("--where narrows what a spec makes: leave it out, or leave out --gen")
    brute = commands.program("--brute", given["brute"], limits)
    validator = commands.program("--validator", given["validator"], limits, "either")
    return OwnTools(generator, brute, validator, multi)


def chosen_seed(seed: int | None, own: OwnTools) -> int:
    if seed is not None:
        return seed
    return 1 if own.generator else random.randrange(1_000_000)


@contextmanager
def open_judge(
    outputs: Outputs, submission: Submission, own: OwnTools, given: dict[str, Any]
) -> Iterator[Judge]:
    """Open a judge that looks for samples and a spec beside the solution."""
    names = [] if submission.is_command else [submission.name]
    near = session.near(names, own_generator=own.generator is not None)
    spec = SpecRequest(given["spec_file"], given["where"], may_search=own.generator is None)
    with session.open_judge(outputs.console, given | {"near": near, "spec": spec}) as judge:
        words = [word for tool in own.programs for word in (tool.path, *tool.arguments)]
        solution = names or command_words(submission.name)
        outputs.require_writable(judge, [*solution, *words, *comparison.programs(given)])
        yield judge


def destination(problem: ResolvedProblem, save: str | None, solution: str | None) -> Destination:
    """The default is where `judge` finds it by itself or, in a problem, where `gen` does."""
    if save:
        return Destination(Path(save))
    if problem.plan and problem.provenance.output_folder is None:
        return Destination(Path(shown(problem.kept_folder)))
    found = problem.cases
    home = Path(solution or "").parent
    if found.owner:
        return Destination(home, found.owner)
    if (found.cases or found.unanswered) and found.folder.name in SAMPLE_FOLDERS:
        return Destination(found.folder)
    return Destination(home / "tests")

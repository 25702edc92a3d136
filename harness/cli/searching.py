"""What `stress` and `slowest` share: the user's own programs, and where a find is saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import click

from harness.api import Judge
from harness.cli import commands, options, session
from harness.cli.given import Options
from harness.cli.outputs import Outputs
from harness.errors import UsageError
from harness.programs.runnable import command_words
from harness.workflows.search.own_tools import OwnTools
from harness.workflows.spec import SpecRequest
from harness.workflows.submit.submission import Submission

tools = options.several(
    click.option(
        "--gen", metavar="PROGRAM", help="Gets a seed as its argument, or where {seed} is."
    ),
    click.option("--brute", metavar="PROGRAM", help="A solution that is right, however slow."),
    options.validator,
    options.spec,
    options.where,
    options.no_samples,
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


@dataclass(frozen=True, kw_only=True)
class SearchOptions(Options):
    solution: str | None
    gen: str | None
    brute: str | None
    validator: str | None
    multi: bool = False
    seed: int | None
    budget: float
    # Empty for the usual place, and None if nothing is to be saved.
    save: str | None

    @property
    def names(self) -> list[str]:
        return [self.solution] if self.solution else []


def own_tools(given: SearchOptions) -> OwnTools:
    generator = commands.program("--gen", given.gen, None)
    if given.where and generator:
        raise UsageError("--where narrows what a spec makes: leave it out, or leave out --gen")
    brute = commands.program("--brute", given.brute, None)
    validator = commands.program("--validator", given.validator, None, "either")
    return OwnTools.of(generator, brute, validator, given.multi, given.seconds)


@contextmanager
def open_judge(
    outputs: Outputs, submission: Submission, own: OwnTools, given: SearchOptions
) -> Iterator[Judge]:
    """Open a judge that looks for samples and a spec beside the solution."""
    names = [] if submission.is_command else [submission.name]
    near = session.near(names, own_generator=own.generator is not None)
    spec = SpecRequest(
        given.spec_file,
        given.where,
        may_search=True,
        only_as_a_checker=bool(own.generator and not (given.spec_file or given.call)),
        ignores_samples=given.no_samples,
    )
    with session.open_judge(outputs.console, given, near=near, spec=spec) as judge:
        words = [word for tool in own.programs for word in (tool.path, *tool.arguments)]
        solution = names or command_words(submission.name)
        outputs.require_writable(judge, [*solution, *words, *given.programs])
        yield judge

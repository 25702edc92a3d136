from pathlib import Path
from typing import Any

import click

from harness.cli import options, session
from harness.cli.files import write_file
from harness.cli.given import Options
from harness.data.outputs import is_stream
from harness.data.ownership import Standing, standing_of
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.formats.problems import is_problem
from harness.model.spec import SPEC_NAME
from harness.reports.console import Console, warn
from harness.spec.draft.draft import draft as draft_from
from harness.tools.toolset import Toolset
from harness.workflows.search.budget import Budget
from harness.workflows.search.learning import CUT_SHORT, Lesson, learn_spec, with_usable_validators
from harness.workflows.testset.samples import samples_for_a_draft


@click.command()
@options.cases
@options.problem
@click.option(
    "--out", default=SPEC_NAME, metavar="FILE", help=f"Default: {SPEC_NAME}. - prints it."
)
@options.budget(60)
@options.running
def draft(out: str, budget: float, **values: Any) -> Exit:
    """Write a first input spec, which accepts all the samples.

    Its rules are guesses, and are marked as such. Replace them with the statement's. In a package
    it is learnt from all the cases, and from questions to the validator.

    \b
    Examples:
      harness draft
      harness draft --cases samples --out -
      harness draft --problem package.zip
    """
    given = Options(**values)
    if out != "-" and not is_stream(Path(out)) and standing_of(Path(out)) is not Standing.VACANT:
        raise UsageError(f"{out} exists already: remove it, or give another --out")
    console = Console(stderr=out == "-")
    if given.problem or (is_problem(Path()) and not given.cases):
        text, basis = _from_a_problem(console, given, budget)
    else:
        text, basis = _from_samples(given.cases)
    write_file(out, text)
    if out != "-":
        console.lines(text, "  ")
    console.line(f"Drafted {out if out != '-' else 'this'} from {basis}")
    return Exit.PASSED


def _from_samples(cases: Path | None) -> tuple[str, str]:
    found, samples = samples_for_a_draft(cases)
    used = counted(len(samples), "sample")
    if len(samples) < len(found.cases):
        used = f"{len(samples)} of the {len(found.cases)} cases"
    return draft_from(samples), f"{used} in {found.origin}"


def _from_a_problem(console: Console, given: Options, seconds: float) -> tuple[str, str]:
    async def learn(toolset: Toolset) -> Lesson:
        return await learn_spec(await with_usable_validators(toolset, seconds), Budget(seconds))

    with session.open_judge(console, given) as judge:
        learnt, cases, questions, is_cut_short, _ = judge.perform(learn)
    if is_cut_short:
        warn(CUT_SHORT)
    asked = f" and {counted(questions, 'question')} to the validator" if questions else ""
    return learnt.text, counted(cases, "case") + asked

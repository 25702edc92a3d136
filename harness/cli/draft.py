from pathlib import Path

import click

from harness.cli import options
from harness.cli.files import write_file
from harness.data.outputs import is_stream
from harness.data.ownership import Standing, standing_of
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.model.spec import SPEC_NAME
from harness.reports.console import Console
from harness.spec.draft.draft import draft as draft_from
from harness.workflows.testset.samples import samples_for_a_draft


@click.command()
@options.cases
@click.option(
    "--out", default=SPEC_NAME, metavar="FILE", help=f"Default: {SPEC_NAME}. - prints it."
)
def draft(cases: Path | None, out: str) -> Exit:
    """Write a first input spec, which accepts all the samples.

    Its rules are guesses, and are marked as such. Replace them with the statement's.

    \b
    Examples:
      harness draft
      harness draft --cases samples --out -
    """
    if out != "-" and not is_stream(Path(out)) and standing_of(Path(out)) is not Standing.VACANT:
        raise UsageError(f"{out} exists already: remove it, or give another --out")
    found, samples = samples_for_a_draft(cases)
    text = draft_from(samples)
    write_file(out, text)
    console = Console(stderr=out == "-")
    if out != "-":
        console.lines(text, "  ")
    used = counted(len(samples), "sample")
    if len(samples) < len(found.cases):
        used = f"{len(samples)} of the {len(found.cases)} cases"
    console.line(f"Drafted {out if out != '-' else 'this'} from {used} in {found.origin}")
    return Exit.PASSED

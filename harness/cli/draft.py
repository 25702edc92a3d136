import tempfile
from pathlib import Path

import click

from harness.cli import options
from harness.cli.files import is_stream, write_file
from harness.data.ownership import Standing, standing_of
from harness.data.text import counted, tidy
from harness.errors import Exit, UsageError
from harness.formats.cases import find
from harness.model.case import CaseSet, input_size
from harness.model.spec import SPEC_NAME
from harness.reports.console import Console
from harness.spec.draft.draft import draft as draft_from

_MAX_SAMPLES, _MAX_SAMPLE_BYTES = 20, 1 << 16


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
    with tempfile.TemporaryDirectory() as scratch:
        found: CaseSet | None
        if cases:
            found = find.at(cases, lambda: Path(scratch), needs_answers=False)
        else:
            found = find.near(None, needs_answers=False)
        if found is None:
            raise UsageError("there are no samples here: put them in tests/, or give --cases")
        small = [case for case in found.required() if len(case.input) <= _MAX_SAMPLE_BYTES]
        samples = [tidy(bytes(case.input)) for case in sorted(small, key=input_size)]
    samples = [sample for sample in samples if sample.strip()][-_MAX_SAMPLES:]
    if not samples:
        raise UsageError(
            f"{found.origin} has no input of 1 to {_MAX_SAMPLE_BYTES:,} bytes to go by"
        )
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

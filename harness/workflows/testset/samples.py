"""The inputs from which a first spec is drafted."""

import tempfile
from pathlib import Path

from harness.data.text import tidy
from harness.errors import UsageError
from harness.formats.cases import find
from harness.model.case import CaseSet, input_size

_MAX_SAMPLES, _MAX_SAMPLE_BYTES = 20, 1 << 16


def samples_for_a_draft(cases: Path | None) -> tuple[CaseSet, list[bytes]]:
    """Return the cases that were found, and the largest few of their small inputs."""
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
    return found, samples

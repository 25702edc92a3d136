"""What a spec finds in an output, as the judge takes it."""

import re
from collections.abc import Mapping
from itertools import islice

from harness.data.text import printable
from harness.data.tokens import Span
from harness.model.comparison import Comparison
from harness.model.rejection import Cause, Rejection
from harness.model.spec import SpecRuling
from harness.spec.check.jury import JuryAtFault, check
from harness.spec.check.transcript import Leniency, Rejected
from harness.spec.syntax.description import Description

_TOKEN = re.compile(rb"\S+")


def leniency_of(comparison: Comparison) -> Leniency:
    absolute = comparison.absolute_tolerance or 0
    return Leniency(not comparison.case_sensitive, absolute, comparison.relative_tolerance or 0)


def ruling_on(
    description: Description, data: bytes, files: Mapping[str, bytes], comparison: Comparison
) -> SpecRuling:
    output = files["output"]
    try:
        unconfirmed = check(description, data, files.get("answer"), output, leniency_of(comparison))
    except Rejected as rejected:
        facts = {"message": printable(str(rejected))}
        return SpecRuling(Rejection(Cause.CHECKER_SAYS, facts, None, _span(output, rejected.token)))
    except JuryAtFault as fault:
        return SpecRuling(Cause.JURY_AT_FAULT.rejection(message=printable(str(fault))))
    return SpecRuling(None, unconfirmed)


def _span(output: bytes, token: int) -> Span | None:
    """Return where a token stands, by its number from 1."""
    match = next(islice(_TOKEN.finditer(output), max(token - 1, 0), None), None)
    return match.span() if match else None

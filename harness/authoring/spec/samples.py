"""Samples, which people paste with stray spaces and empty lines."""

from harness.authoring.reader import InvalidInput
from harness.authoring.spec.checking.validator import validate
from harness.authoring.spec.syntax.description import Description


def lines_of(sample: bytes) -> list[list[str]]:
    """Return the tokens of each line, without the empty lines at either end."""
    return [line.split() for line in sample.decode(errors="replace").strip().splitlines()]


def spellings(sample: bytes) -> list[bytes]:
    """Return what a sample may stand for. An empty line may be a list of no values."""
    lines = [" ".join(tokens).encode() + b"\n" for tokens in lines_of(sample)]
    tidy = b"".join(lines)
    compact = b"".join(line for line in lines if line != b"\n")
    return list(dict.fromkeys([tidy, sample, tidy + b"\n", tidy + b"\n\n", compact]))


def require_valid_sample(description: Description, sample: bytes) -> None:
    """Raises InvalidInput unless it is valid but for its white space."""
    faults = []
    for spelling in spellings(sample):
        try:
            validate(description, spelling)
        except InvalidInput as fault:
            faults.append(fault)
        else:
            return
    raise faults[0]

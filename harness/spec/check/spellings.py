"""What a pasted input may stand for. It may have stray spaces, and empty lines at either end."""

from __future__ import annotations


def lines_of(sample: bytes) -> list[list[str]]:
    """Return the tokens of each line, without the empty lines at either end."""
    return [line.split() for line in sample.decode(errors="replace").strip().splitlines()]


def spellings(sample: bytes) -> list[bytes]:
    """An empty last line may be a list of no values."""
    tidy = b"".join(" ".join(tokens).encode() + b"\n" for tokens in lines_of(sample))
    return list(dict.fromkeys([tidy, sample, tidy + b"\n", tidy + b"\n\n"]))

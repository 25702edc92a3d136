"""Samples, which people paste with stray spaces, and with empty lines at either end."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from harness.authoring.reader import InvalidInput
from harness.spec.check.gathered import Gathered
from harness.spec.check.reader import InputScanner, read
from harness.spec.check.spellings import spellings
from harness.spec.check.table import Column
from harness.spec.check.validator import validate
from harness.spec.syntax.description import Description
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError

T = TypeVar("T")


def scanned(description: Description, sample: bytes) -> Gathered | None:
    """Return the tokens of a sample, if it has the layout."""
    for spelling in spellings(sample):
        gathered = Gathered(description)
        try:
            InputScanner(gathered, spelling).scan()
        except InvalidInput:
            continue
        return gathered
    return None


def show_empty_lines(text: str, samples: Sequence[bytes]) -> bool:
    """Whether the samples have the empty lines of a spec's layout, which else are for the eye."""
    try:
        without = parse(text, "the spec")
        with_them = parse(text, "the spec", has_empty_lines=True)
    except SpecError:
        return False
    return any(scanned(with_them, each) and not scanned(without, each) for each in samples)


def require_valid_sample(description: Description, sample: bytes) -> None:
    """Raises InvalidInput unless it is valid but for its white space."""
    _in_any_spelling(partial(validate, description), spellings(sample))


def read_sample(description: Description, sample: bytes) -> dict[str, Column]:
    """Raises InvalidInput unless it has the layout. It need not meet the rules."""
    return _in_any_spelling(partial(read, description), [sample, *spellings(sample)])


def _in_any_spelling(take: Callable[[bytes], T], ways: Sequence[bytes]) -> T:
    faults = []
    for spelling in ways:
        try:
            return take(spelling)
        except InvalidInput as fault:
            faults.append(fault)
    raise faults[0]

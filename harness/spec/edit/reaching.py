"""Many different inputs at one bound, of which a problem's other validators may accept some."""

from collections.abc import Iterator
from contextlib import suppress

from harness.authoring.reader import InvalidInput
from harness.authoring.rng import Rng
from harness.spec.analysis.bounds import is_reached
from harness.spec.analysis.needs import Bound, Unmet
from harness.spec.analysis.space import FAULTS
from harness.spec.check.table import Table
from harness.spec.check.validator import validate
from harness.spec.check.writer import write
from harness.spec.draw.generator import Generator
from harness.spec.edit.edits import Edit, refitted

_DRAWN = 25
_EDITED = 6
_MAX_BYTES = 1 << 18


def inputs_at(generator: Generator, bound: Bound, example: Table, rng: Rng) -> list[bytes]:
    """Return one input at least, if any is found, and more for as long as they are small."""
    found: dict[bytes, None] = {}
    size = 0
    for data in _candidates(generator, bound, example, rng):
        found[data] = None
        size += len(data)
        if size > _MAX_BYTES:
            break
    return list(found)


def _candidates(generator: Generator, bound: Bound, example: Table, rng: Rng) -> Iterator[bytes]:
    drawn = generator.reach(bound, rng)
    if drawn:
        yield drawn.data
    # A strict validator refuses nearly all that is drawn, but seldom a small edit of a valid case.
    size = example.size(bound.variable.level)
    if size and bound.subject.name == bound.variable.name:
        rows = [0, size - 1, *rng.distinct(min(size, _EDITED), 0, size - 1)]
        for row in dict.fromkeys(rows):
            with suppress(Unmet, InvalidInput, *FAULTS):
                yield _moved_to(generator, bound, example, row)
    for _ in range(_DRAWN if drawn else 0):
        other = generator.reach(bound, rng)
        if other:
            yield other.data


def _moved_to(generator: Generator, bound: Bound, example: Table, row: int) -> bytes:
    """Put one value at the bound. Raises a ValueError if that gives no input which reaches it."""
    variable = bound.variable
    column = list(example.columns[variable.name])
    limit = example.evaluate(bound.limit, variable.level)[row]
    if column[row] is None or limit is None:
        raise ValueError("this row has no such bound")
    column[row] = int(limit) if variable.is_integer else limit
    data = write(refitted(generator.blueprint, example, Edit({variable.name: column})))
    if not is_reached(validate(example.description, data), bound):
        raise ValueError("the other rules moved it back")
    return data

"""A solution that is a function: how it is called, and where its arguments stand in an input."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

# In this file a driver says how deeply the result is nested, and whether it is made of texts.
RESULT_FORM = ".returned"


class ValueType(StrEnum):
    INTEGER = "integer"
    REAL = "real"
    TEXT = "text"


class Slot(NamedTuple):
    """Where a driver keeps a name of the spec. `depth` counts the lists around each value."""

    number: int
    depth: int
    type: ValueType


class Formula(NamedTuple):
    """A count such as `{0} - 1`, of these slots. Every driver has `power` and `quotient`."""

    pattern: str
    slots: tuple[Slot, ...]


class Field(NamedTuple):
    """One value of a line, or a list of that `length`. One with no slot is a fixed token."""

    slot: Slot | None
    length: Formula | None = None
    # Whether it is a text that may have spaces, and so takes the rest of the line.
    takes_the_rest: bool = False


class InputLine(NamedTuple):
    fields: tuple[Field, ...]


class Turns(NamedTuple):
    """A repetition. `depth` is 1 for an outermost one, and `slots` are all that it fills."""

    times: Formula
    depth: int
    slots: tuple[Slot, ...]
    body: tuple[InputLine | Turns, ...]


Step = InputLine | Turns


class Argument(NamedTuple):
    """A name, or several whose values stand side by side in a list for each of their rows."""

    label: str
    slots: tuple[Slot, ...]

    @property
    def depth(self) -> int:
        return self.slots[0].depth + (len(self.slots) > 1)

    @property
    def type(self) -> ValueType:
        """Where the slots differ, this is the one that the most types of parameter can take."""
        return min((slot.type for slot in self.slots), key=list(ValueType).index)

    def __str__(self) -> str:
        noun = "real number" if self.type is ValueType.REAL else self.type
        if not self.depth:
            return f"{self.label}: {noun}"
        return f"{self.label}: list of {'lists of ' * (self.depth - 1)}{noun}s"


class FunctionCall(NamedTuple):
    # As the user wrote it.
    text: str
    function: str
    arguments: tuple[Argument, ...]
    slots: tuple[Slot, ...]
    steps: tuple[Step, ...]

    @property
    def signature(self) -> str:
        return f"{self.function}({', '.join(map(str, self.arguments))})"

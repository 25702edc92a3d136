"""What only a spec can be asked. It also answers `Validate`, `Simplify` and some others."""

from dataclasses import dataclass

from harness.model.call import FunctionCall
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.inputs import LoadedFamily
from harness.model.questions import BlobQuestion, Question
from harness.model.shapes import Outline, Shape, ShapeSpace
from harness.model.spec import Choices, Hints, RuleAsRead, SpecRuling, SpecSources
from harness.model.statement import Constraints


@dataclass(eq=False, repr=False)
class Mistake(Question[str]):
    """What is wrong with the spec, which is nothing if it can be used."""

    will_generate: bool


class AcceptSample(Question[bool]):
    """Like `Validate`, but it forgives the spaces that come with pasting."""


@dataclass(eq=False, repr=False)
class CheckOutput(Question[SpecRuling]):
    """It comes with the files "output" and, if there is a jury, "answer"."""

    comparison: Comparison


@dataclass(eq=False, repr=False)
class StandaloneChecker(BlobQuestion):
    """The checker as one Python file."""

    comparison: Comparison


@dataclass(eq=False, repr=False)
class FamiliesOfSet(Question[tuple[LoadedFamily, ...]]):
    most_cases: int


@dataclass(eq=False, repr=False)
class FamiliesOfSearch(Question[SpecSources]):
    hints: Hints


@dataclass(eq=False, repr=False)
class DrawInput(BlobQuestion):
    """An input of a family. The arguments are the names and the place of a `Seed`."""

    family: str
    hints: Hints


@dataclass(eq=False, repr=False)
class ChoicesOfInput(Question[Choices]):
    """What the spec's own functions chose for a `DrawInput`, whose arguments it has."""

    family: str
    hints: Hints


class SimplifyChoices(Question[list[tuple[int, bytes, Choices]]]):
    """Like `Simplify`. The second argument is the choices that the input was made with."""


@dataclass(eq=False, repr=False)
class EditInput(BlobQuestion):
    """A valid input that is like this one. The arguments are those of `DrawInput`."""

    original: bytes
    hints: Hints


@dataclass(eq=False, repr=False)
class SlowShapes(Question[ShapeSpace]):
    hints: Hints


@dataclass(eq=False, repr=False)
class DrawShape(Question[tuple[bytes, Outline]]):
    shape: Shape
    # The part of the greatest size.
    scale: float
    seed: int
    hints: Hints


class MalformedInputs(Question[tuple[Case, ...]]):
    pass


class BoundsReached(Question[dict[str, bool]]):
    """For each bound, whether the input reaches it."""


@dataclass(eq=False, repr=False)
class InputsAtBound(Question[list[bytes]]):
    """Inputs that reach a bound and meet the spec, made anew and from the input that is given."""

    bound: str
    seed: int


class ConstraintsInWords(Question[Constraints]):
    pass


class RulesAsRead(Question[list[RuleAsRead]]):
    pass


@dataclass(eq=False, repr=False)
class TheCall(Question[FunctionCall | str]):
    """The call that the user has written, or else what is wrong with it."""

    text: str


@dataclass(eq=False, repr=False)
class ShowArguments(Question[str]):
    """What that call gets on an input, as Python would write it. A long one is cut short."""

    text: str

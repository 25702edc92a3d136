"""An input spec, as the judge knows it. Like a setter's code, it is only run in a host."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from harness.data.files import shown
from harness.errors import UsageError
from harness.model.comparison import Comparison
from harness.model.inputs import LoadedFamily
from harness.model.questions import Answer, Question
from harness.model.rejection import Rejection
from harness.model.tools import Function

SPEC_NAME = "input.spec"
USUAL_CASES = 80
# Raise it with any change in the inputs that a spec gives for a seed, or in their names.
DRAWING = 4


# For each `from` of a spec, and each call of its function: the random fractions that it drew.
Choices = tuple[list[list[float]], ...]


class InputSpec(NamedTuple):
    path: Path
    # More rules for a valid input, and more again for those that are to be made.
    rules: tuple[str, ...] = ()
    narrowing: tuple[str, ...] = ()
    # How many cases its test set may have.
    most_cases: int = USUAL_CASES
    # Whether it is the problem's own, and so goes with the problem's plan.
    is_own: bool = False
    # Whether the samples have the empty lines of its layout.
    has_empty_lines: bool = False
    # Whether it was learnt from the cases, and lies in a temporary file.
    is_learnt: bool = False

    @property
    def name(self) -> str:
        return "the learnt spec" if self.is_learnt else shown(self.path)

    def tool(self, question: Question[Any]) -> Function:
        return Function(OfSpec(self, question), "the spec", str(self.path))


class OfSpec(Question[Answer]):
    """A question that goes to a spec, and not to a setter's function."""

    def __init__(self, spec: InputSpec, question: Question[Answer]) -> None:
        # No answer depends on these, so the host reads the spec once and the cache is shared.
        self.spec = spec._replace(most_cases=USUAL_CASES, is_own=False)
        self.question = question
        self.gives_blob = question.gives_blob


class Learnt(NamedTuple):
    """A spec that was learnt from cases."""

    text: str
    # Inputs that the validator accepts with an absurd value, by what they show.
    unbounded: Mapping[str, bytes] = {}
    # The bounds beyond which the validator was seen to refuse, such as "n = 1000".
    bounds: frozenset[str] = frozenset()
    # Structures that the cases have and the validator does not ask for, each with a spec of it.
    habits: Mapping[str, str] = {}


class NoSpec(UsageError):
    """No spec can be made of these inputs."""


class SpecChecker(NamedTuple):
    """The `output:` blocks of a spec, with the way in which words and real numbers are compared."""

    spec: InputSpec
    comparison: Comparison
    # Of the spec's text, so that a result that is kept is not taken for that of an edited one.
    digest: str


class SpecRuling(NamedTuple):
    """What a spec makes of an output. With no rejection, `unconfirmed` parts may need a jury."""

    rejection: Rejection | None = None
    unconfirmed: int = 0


class Hints(NamedTuple):
    """What the source of the solution under test mentions."""

    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()
    # Whether it has an unordered_map or an unordered_set of C++.
    has_unordered_table: bool = False


NO_HINTS = Hints()


class RuleAsRead(NamedTuple):
    place: str
    text: str
    conditions: tuple[str, ...]


class SpecSources(NamedTuple):
    """The kinds of input that a search can ask a spec for."""

    # By name, from the easiest for a brute force to the hardest.
    random: dict[str, LoadedFamily]
    # Those that are made for a bound or with a shape.
    directed: tuple[LoadedFamily, ...]
    # Those that are aimed at the program, by what its source mentions. Some stand several times.
    aimed: tuple[LoadedFamily, ...]
    # Whether some rule is still marked as a guess.
    is_guessed: bool
    # Whether it has a `from`, whose values no edit may touch.
    has_makers: bool

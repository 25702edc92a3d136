"""An input spec, as the judge knows it. Like a setter's code, it is only run in a host."""

from pathlib import Path
from typing import NamedTuple

from harness.model.inputs import InputSource
from harness.model.tools import Function

SPEC_NAME = "input.spec"
USUAL_CASES = 80
# Raise it with any change in the inputs that a spec gives for a seed.
DRAWING = 1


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

    def tool(self, role: str, *details: object) -> Function:
        """Return a function whose key says all that its host needs to know."""
        key = repr(
            (role, str(self.path), self.rules, self.narrowing, self.has_empty_lines, details)
        )
        return Function(f"spec:{key}", "the spec", str(self.path))


class RuleAsRead(NamedTuple):
    place: str
    text: str
    conditions: tuple[str, ...]


class SpecSources(NamedTuple):
    """The kinds of input that a search can ask a spec for."""

    # By name, from the easiest for a brute force to the hardest.
    random: dict[str, InputSource]
    # Those that are made for a bound or with a shape.
    directed: tuple[InputSource, ...]
    # Whether some rule is still marked as a guess.
    is_guessed: bool

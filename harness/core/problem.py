"""How a setter writes a problem down. On loading, this is turned into a `Project`."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, SupportsBytes

from harness.core.compare import Comparison
from harness.core.model import Limits
from harness.core.rng import Rng
from harness.core.tools import TOOL_LIMITS, Program

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Data = bytes | str | SupportsBytes
SAMPLE_FAMILY = "sample"
KEPT_FAMILY = "kept"


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The rules of a problem: the value of `PROBLEM` in `reference/problem.py`."""

    name: str
    limits: Limits = field(default_factory=Limits)
    checker: Comparison | Program = field(default_factory=Comparison)
    # Raises ValueError for a bad input. A `line` attribute on the error locates the fault.
    validator: Callable[[bytes], object] | Program | None = None
    reference: Callable[[bytes], Data] | Program | None = None
    second_opinion: Callable[[bytes], Data] | Program | None = None
    # Right, but only quick on small inputs.
    brute: Callable[[bytes], Data] | Program | None = None
    explain: Callable[[bytes], str] | None = None
    picture: Callable[[bytes], str] | None = None
    svg: Callable[[bytes], str] | None = None
    # What one call of any of these functions, or of a generator, may use.
    tool_limits: Limits = TOOL_LIMITS


@dataclass(frozen=True)
class Family:
    """`count` inputs made for one purpose. `build` gets random numbers and an index from 0.

    A `heavy` family is meant to exhaust time or memory, so its purpose also explains a TLE.
    """

    name: str
    purpose: str
    build: Callable[[Rng, int], Data] | Program
    count: int
    heavy: bool = False

    @classmethod
    def command(
        cls, name: str, purpose: str, command: str, count: int = 1, *, heavy: bool = False
    ) -> Family:
        """A program and its arguments, in which {seed} and {index} differ from case to case."""
        path, *arguments = shlex.split(command) or [""]
        if not path or (count > 1 and "{seed}" not in command and "{index}" not in command):
            raise ValueError(
                f"the command of {name} needs a program, and for several cases a {{seed}}"
            )
        return cls(name, purpose, Program(path, arguments=tuple(arguments)), count, heavy)


def family(count: int, *, heavy: bool = False) -> Callable[[Callable[[Rng, int], Data]], Family]:
    """Make a family of a generator. Its docstring is what a failing contestant reads."""

    def decorate(build: Callable[[Rng, int], Data]) -> Family:
        purpose = " ".join((build.__doc__ or "").strip().partition("\n\n")[0].split())
        return Family(build.__name__.replace("_", "-"), purpose, build, count, heavy)

    return decorate


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How a problem is tested: the value of `PLAN` in `generators/plan.py`."""

    families: Sequence[Family]
    bounds: Mapping[str, Callable[[bytes], bool]] = field(default_factory=dict)
    malformed: Mapping[str, bytes] = field(default_factory=dict)
    strategy: Callable[[], SearchStrategy[Data]] | None = None
    simplify: Callable[[bytes], Iterable[Data]] | None = None
    # Whether a case's name begins with its place in the set, which changes as cases are added.
    numbered: bool | None = None

    def __post_init__(self) -> None:
        names = [each.name for each in self.families]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two families are named {repeated[0]}")

"""What a setter writes in generators/plan.py: the families of a test set, and its groups."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, SupportsBytes

from harness.authoring.rng import Rng
from harness.model.groups import Subtask, require_order
from harness.model.tools import Program

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


Data = bytes | str | SupportsBytes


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
    # Set by a spec: a case that repeats another, or that cannot be made, is left out.
    optional: bool = False
    # Set by a spec: it is aimed at a hash table, and `gen --without` can leave it out.
    attack: bool = False
    # For a program: the arguments of each case in turn, in place of its own.
    variants: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def command(
        cls,
        name: str,
        purpose: str,
        command: str,
        count: int = 1,
        *,
        heavy: bool = False,
        vary: Mapping[str, Sequence[object]] | None = None,
    ) -> Family:
        """Make a family of a program and its arguments, in which {seed} and {index} vary.

        With `vary={"n": [10, 1000]}`, each value of {n} gets `count` cases, in every combination.
        """
        path, *arguments = shlex.split(command) or [""]
        varies = "{seed}" in command or "{index}" in command
        if not path or (count > 1 and not varies):
            raise ValueError(
                f"the command of {name} needs a program, and for several cases a {{seed}}"
            )
        program = Program(path, arguments=tuple(arguments))
        variants = _variants(name, program.arguments, vary) if vary else ()
        return cls(name, purpose, program, count * (len(variants) or 1), heavy, variants=variants)


def _variants(
    name: str, arguments: tuple[str, ...], vary: Mapping[str, Sequence[object]]
) -> tuple[tuple[str, ...], ...]:
    variants = [arguments]
    for key, values in vary.items():
        place = f"{{{key}}}"
        if not any(place in word for word in arguments):
            raise ValueError(f"the command of {name} has no {place} to vary")
        if isinstance(values, str) or not values:
            raise ValueError(f"{name} needs a list of values for {place}")
        variants = [
            tuple(word.replace(place, str(value)) for word in words)
            for words in variants
            for value in values
        ]
    return tuple(variants)


def family(count: int, *, heavy: bool = False) -> Callable[[Callable[[Rng, int], Data]], Family]:
    """Make a family of a generator. Its docstring is what a failing contestant reads."""

    def decorate(build: Callable[[Rng, int], Data]) -> Family:
        return Family(build.__name__.replace("_", "-"), first_paragraph(build), build, count, heavy)

    return decorate


def first_paragraph(function: Callable[..., object]) -> str:
    paragraph, _, _ = (function.__doc__ or "").strip().partition("\n\n")
    return " ".join(paragraph.split())


@dataclass(frozen=True)
class Group:
    """A subtask: every case that it `accepts`, or all of them. It `needs` other groups to pass.

    With "min" its worst case decides its score, and with "sum" its cases share its points.
    """

    name: str
    points: float
    accepts: Callable[[bytes], object] | Program | None = None
    needs: Sequence[str] = ()
    aggregation: Literal["min", "sum"] = "min"

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.strip()):
            raise ValueError("a group needs a name")
        if not (isinstance(self.points, int | float) and 0 <= self.points < 1e9):
            raise ValueError(f"the points of {self.name} must be a number, 0 or more")
        if self.aggregation not in ("min", "sum"):
            raise ValueError(f"the aggregation of {self.name} is 'min' or 'sum'")
        if isinstance(self.needs, str):
            raise ValueError(f"the needs of {self.name} are a list: write [{self.needs!r}]")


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
    groups: Sequence[Group] = ()
    # For a solution's name: its score, or a score or a verdict for each of some groups.
    promises: Mapping[str, float | Mapping[str, float | str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require_different("families", [family.name for family in self.families])
        _require_different("groups", [group.name for group in self.groups])
        groups = [Subtask(group.name, (), 0, needs=tuple(group.needs)) for group in self.groups]
        require_order(Subtask.total(groups))


def _require_different(kind: str, names: list[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise ValueError(f"two {kind} are named {name}")

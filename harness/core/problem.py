"""The seam between the engine and a problem. Only bytes cross it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, SupportsBytes, get_args

from harness.core.compare import Comparison
from harness.core.errors import UsageError, blame
from harness.core.model import Limits
from harness.core.rng import Rng

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Data = bytes | str | SupportsBytes
CheckerStyle = Literal["icpc", "testlib"]
SAMPLE_FAMILY = "sample"
KEPT_FAMILY = "kept"
TOOL_LIMITS = Limits(seconds=10, memory_mib=2048, output_mib=8, allowance=False)


@dataclass(frozen=True)
class Checker:
    """A program, in any supported language, that decides whether an output is right."""

    path: Path
    style: CheckerStyle = "icpc"
    limits: Limits = TOOL_LIMITS
    arguments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.style not in get_args(CheckerStyle):
            raise ValueError(f"a checker's style is 'icpc' or 'testlib', not {self.style!r}")


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The rules of a problem: the value of `PROBLEM` in `reference/problem.py`."""

    name: str
    limits: Limits = field(default_factory=Limits)
    checker: Comparison | Checker = field(default_factory=Comparison)
    # Raises ValueError for a bad input. A `line` attribute on the error locates the fault.
    validator: Callable[[bytes], object] | None = None
    reference: Callable[[bytes], Data] | None = None
    second_opinion: Callable[[bytes], Data] | None = None
    explain: Callable[[bytes], str] | None = None
    picture: Callable[[bytes], str] | None = None
    svg: Callable[[bytes], str] | None = None


@dataclass(frozen=True)
class Family:
    """`count` inputs made for one purpose. `build` gets random numbers and an index from 0.

    A `heavy` family is meant to exhaust time or memory, so its purpose also explains a TLE.
    """

    name: str
    purpose: str
    build: Callable[[Rng, int], Data]
    count: int
    heavy: bool = False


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

    def __post_init__(self) -> None:
        names = [each.name for each in self.families]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two families are named {repeated[0]}")


def as_bytes(data: object, maker: Callable[..., object]) -> bytes:
    """What one of the setter's functions returned, as bytes."""
    if isinstance(data, str):
        return data.encode()
    if isinstance(data, bytes | SupportsBytes):
        return bytes(data)
    raise blame(maker, f"expected str or bytes from this function, got {type(data).__name__}")


def fault_in(problem: Problem, data: bytes) -> str | None:
    """The validator's complaint, in the form that follows a file name, or None if it has none."""
    if problem.validator is None:
        raise UsageError(
            f"{problem.name} has no validator in reference/problem.py: for a package, use check"
        )
    try:
        problem.validator(data)
    except ValueError as error:
        return located(error)
    return None


def located(error: ValueError) -> str:
    line = getattr(error, "line", None)
    return f":{line}: {error}" if line else f": {error}"


def solve(problem: Problem, data: bytes) -> bytes:
    """The reference answer, once the second solver has agreed with it."""
    if problem.reference is None:
        raise UsageError(f"{problem.name} has no reference: set one in reference/problem.py")
    answer = as_bytes(problem.reference(data), problem.reference)
    # With a checker program, two different answers may both be right.
    if problem.second_opinion and isinstance(problem.checker, Comparison):
        opinion = as_bytes(problem.second_opinion(data), problem.second_opinion)
        if mismatch := problem.checker.mismatch(answer, opinion):
            message = f"the two solvers disagree on the input {data[:400]!r}: {mismatch.reason}"
            raise blame(problem.second_opinion, message)
    return answer

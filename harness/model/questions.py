"""What the judge can ask of a setter's code. Each question says what type its answer has.

A question travels with an input, which is empty where it needs none.
"""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from harness.data.blob import Blob

Answer = TypeVar("Answer")


class Question(Generic[Answer]):
    """Its `repr` says all that it asks, and so is part of the key of a cached answer.

    `repr`, `==` and `hash` are written here, since a dataclass would compile them for each kind.
    """

    # Whether it needs generators/plan.py, and not only reference/problem.py.
    in_plan = False
    # Whether the answer is a blob, which may be large and travels as it is.
    gives_blob = False

    def pack(self, answer: Answer) -> Blob:
        """Return an answer as it travels, and as it is cached."""
        return cast(Blob, answer) if self.gives_blob else pickle.dumps(answer)

    def unpack(self, packed: Blob) -> Answer:
        return cast(Answer, packed if self.gives_blob else pickle.loads(bytes(packed)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(repr(self))


class BlobQuestion(Question[Blob]):
    gives_blob = True


class ProblemFields(Question[dict[str, Any]]):
    """Those fields of a `ResolvedProblem` that reference/problem.py defines."""


@dataclass(eq=False, repr=False)
class Solve(BlobQuestion):
    # The field of `Problem` that holds the function.
    solver: str


@dataclass(eq=False, repr=False)
class Explain(Question[str]):
    explainer: str


class Validate(Question[Mapping[str, Sequence[bool]]]):
    """For each name of a valid input: whether it has its least value, and whether its greatest."""


class StandaloneValidator(BlobQuestion):
    """The validator as one Python file."""


@dataclass(eq=False, repr=False)
class MakeInput(BlobQuestion):
    """An input of a family. The arguments are the names and the place of a `Seed`."""

    in_plan = True
    family: str


class DrawFromStrategy(BlobQuestion):
    """The arguments are those of `MakeInput`."""

    in_plan = True


class Simplify(Question[list[tuple[int, bytes]]]):
    """Some simpler inputs, each with its position. The argument is the position to start at."""

    in_plan = True


@dataclass(eq=False, repr=False)
class ReachesBound(Question[bool]):
    in_plan = True
    bound: str


@dataclass(eq=False, repr=False)
class IsInGroup(Question[bool]):
    in_plan = True
    group: str

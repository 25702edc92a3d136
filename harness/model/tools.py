"""A problem's own code: programs in any language, and a setter's Python functions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from harness.errors import HarnessError
from harness.model.limits import MAX_FILE_MIB, Limits
from harness.model.questions import Question

# A validator of style "either" accepts with the exit code of one or the other. A checker of style
# "cph" is one of that editor's extension.
Style = Literal["icpc", "testlib", "either", "cph"]
TOOL_LIMITS = Limits(seconds=60, memory_mib=4096, output_mib=MAX_FILE_MIB, allowance=False)
TESTLIB_HOME = "https://github.com/MikeMirzayanov/testlib"
CHECKER_LIMITS = Limits(seconds=10, memory_mib=2048, output_mib=8, allowance=False)


@dataclass(frozen=True)
class Program:
    """A source file, a folder of them, or an executable. `style` is how it gives a verdict."""

    path: Path | str
    style: Style = "icpc"
    limits: Limits | None = None
    arguments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.style not in get_args(Style):
            raise ValueError(f"a program's style is 'icpc' or 'testlib', not {self.style!r}")

    def blame(self, message: str) -> HarnessError:
        return HarnessError(f"{self.path}: {message}")


@dataclass(frozen=True)
class Checker(Program):
    """A program that decides whether an output is right."""

    limits: Limits = CHECKER_LIMITS


@dataclass(frozen=True)
class ValidatorOfGroups(Program):
    """An input is valid if it is so with the arguments of any one group."""

    other_arguments: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Function:
    """One of the setter's functions. It stays in a host process, which knows it by the question."""

    question: Question[Any]
    name: str
    # The file and line of its definition.
    place: str

    def blame(self, message: str) -> HarnessError:
        return HarnessError(f"{self.place}: {message}")


Tool = Function | Program

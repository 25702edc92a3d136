"""How a solution is given a case, and how its reply is judged."""

from typing import NamedTuple

from harness.model.comparison import Comparison
from harness.model.spec import SpecChecker
from harness.model.tools import Program


class Protocol(NamedTuple):
    """By default the solution reads the input once, and its output is compared with the answer."""

    checker: Comparison | Program | SpecChecker = Comparison()
    # It talks with the solution. In testlib's style, what it writes to its file goes to `checker`.
    interactor: Program | None = None
    # How many times the checker or the interactor may have the solution run on one case.
    passes: int = 1
    # The files that the solution reads and writes, in place of its standard streams.
    input_file: str | None = None
    output_file: str | None = None

    @property
    def is_batch(self) -> bool:
        """Whether the solution sees the whole input, and has one output that can be checked."""
        return self.interactor is None and self.passes == 1

    @property
    def uses_files(self) -> bool:
        return bool(self.input_file or self.output_file)

    @property
    def comparison(self) -> Comparison | None:
        return self.checker if isinstance(self.checker, Comparison) else None

    @property
    def is_checked_by_spec(self) -> bool:
        return isinstance(self.checker, SpecChecker)

    @property
    def without_a_jury(self) -> "Protocol":
        """For an input with no answer, which a program would take for an empty one."""
        return self if self.is_checked_by_spec else self._replace(checker=Comparison())

    @property
    def programs(self) -> list[Program]:
        """The interactor and the checker, in the order in which they run."""
        return [tool for tool in (self.interactor, self.checker) if isinstance(tool, Program)]

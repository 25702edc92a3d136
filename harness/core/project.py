"""A problem together with what lies around it on disk: cases, solutions and generators."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.model import Case, CaseSet, Verdict
from harness.core.problem import Checker, Plan, Problem, fault_in, solve

FAILURES = frozenset({Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RTE})


@dataclass(frozen=True)
class Promise:
    """Of the cases that it `covers`, one gets a `required` verdict and all get `permitted` ones.

    Unless it is `strict`, only the first failure has to be a permitted one.
    """

    required: frozenset[Verdict]
    permitted: frozenset[Verdict]
    covers: Callable[[str], bool] | None = None
    strict: bool = False


@dataclass(frozen=True)
class KnownSolution:
    """One of the problem's own solutions, and what its folder promises of it."""

    path: Path
    promises: tuple[Promise, ...]
    language: str = ""

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def accepted(self) -> bool:
        return any(each.permitted == {Verdict.AC} and not each.covers for each in self.promises)


class TimeRule(NamedTuple):
    """The limit is the slowest accepted time, multiplied, and rounded up to the resolution."""

    multiplier: float
    resolution: float


@dataclass
class Project(ABC):
    root: Path
    problem: Problem
    # True if the user chose no problem, and so must not have files written into this one.
    bundled: bool = False
    # Set if the time in `problem.limits` is only provisional.
    time_rule: TimeRule | None = None

    @property
    @abstractmethod
    def case_folder(self) -> Path:
        """Where the problem's own cases lie."""

    @property
    def kept_folder(self) -> Path:
        """Where a setter drops single cases for `gen` to keep."""
        return self.root / "generators" / "kept"

    @property
    def parts(self) -> list[Path]:
        """The files and folders that the problem is read from."""
        return [self.root / "reference", self.root / "generators", self.case_folder]

    @abstractmethod
    def cases(self) -> CaseSet: ...

    @abstractmethod
    def solutions(self) -> list[KnownSolution]: ...

    def checker_for(self, folder: Path) -> Comparison | Checker:
        """How to compare on the cases that the user has chosen in place of the problem's."""
        return self.problem.checker

    def plan(self) -> Plan:
        raise UsageError(f"{self.root} has no generators: this needs a folder from `harness new`")

    def owns(self, case: Case) -> bool:
        """Whether a case is one of this problem, as `--cases` may hold those of any other."""
        problem, data = self.problem, case.read_input()
        if not (problem.validator and problem.reference) or fault_in(problem, data):
            return False
        if not isinstance(problem.checker, Comparison):
            return True
        return not problem.checker.mismatch(solve(problem, data), case.read_answer())

    def render(self, renderer: Callable[[bytes], str] | None, case: Case) -> str:
        """The problem's explanation or picture of a case, if it has one for that case."""
        return renderer(case.read_input()) if renderer and self.owns(case) else ""

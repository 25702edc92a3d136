"""The one model of a problem, into which every format loads. It is frozen and can be pickled."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.model.case import Case, CaseSet
from harness.model.comparison import Comparison
from harness.model.groups import GroupEntry, Subtask
from harness.model.limits import Limits
from harness.model.results import Severity
from harness.model.solutions import GroupPromise, KnownSolution
from harness.model.tools import TOOL_LIMITS, Arbiter, Function, Interaction, Program, Tool


class TimeRule(NamedTuple):
    """The limit is the slowest time that sets it, multiplied, and rounded up to the resolution."""

    multiplier: float
    resolution: float
    cases: tuple[Case, ...]
    scoring: Subtask | None


@dataclass(frozen=True)
class Generator:
    """What makes the cases of one family: a tool, or a list of inputs that were kept."""

    name: str
    purpose: str
    count: int
    maker: Tool | tuple[Blob, ...]
    heavy: bool = False


class Selector(NamedTuple):
    """A group that has no cases yet, and the tool that says whether an input belongs to it."""

    group: GroupEntry
    accepts: Tool | None


class Generators(NamedTuple):
    """A setter's `Plan`, with its functions left behind in their own process."""

    families: tuple[Generator, ...]
    bounds: Mapping[str, Function]
    malformed: tuple[Case, ...] = ()
    strategy: Function | None = None
    simplify: Function | None = None
    numbered: bool | None = None
    groups: tuple[Selector, ...] = ()
    # By the name of the solution.
    promises: Mapping[str, tuple[GroupPromise, ...]] = {}


@dataclass(frozen=True, kw_only=True)
class Project:
    name: str
    root: Path
    # The cases to judge on, and the folder of the problem's own, which may be another.
    cases: CaseSet
    case_folder: Path
    # The files and folders that it is read from.
    parts: tuple[Path, ...] = ()
    # True if the user chose no problem, and so must not have files written into this one.
    bundled: bool = False
    # True if the user named no problem, so that the cases in use may be those of another.
    guessed: bool = False

    limits: Limits = field(default_factory=Limits)
    # Set if the time in `limits` is only provisional.
    time_rule: TimeRule | None = None
    checker: Arbiter = field(default_factory=Comparison)
    # How many times the checker may have a solution run on one case.
    passes: int = 1
    # What testlib's `points` are out of. With 0 they are taken as they are.
    testlib_whole: float = 0
    # The files that a solution reads and writes. An empty name is the standard stream.
    files: tuple[str, str] = ("", "")
    # Folders of code to add to each solution, by the code of its language or as "default".
    included: Mapping[str, Path] = field(default_factory=dict)

    validators: tuple[Tool, ...] = ()
    malformed: tuple[Case, ...] = ()
    reference: Tool | None = None
    reference_role: str = "reference"
    # The solution that writes the answers of `cases.unmade`.
    main_solution: Program | None = None
    second_opinion: Tool | None = None
    brute: Tool | None = None
    explain: Function | None = None
    picture: Function | None = None
    svg: Function | None = None
    # A function that gives the generators, which are slow to import and seldom needed.
    plan: Function | Generators | None = None
    tool_limits: Limits = TOOL_LIMITS

    solutions: tuple[KnownSolution, ...] = ()
    solutions_error: str = ""
    # What `check` should mention about the way that it is written down.
    warnings: tuple[str, ...] = ()
    # How bad it is for two inputs, or for all the answers, to be equal.
    repeats: Severity = Severity.FAILED

    @property
    def kept_folder(self) -> Path:
        """Where a setter drops single cases for `gen` to keep."""
        return self.root / "generators" / "kept"

    @property
    def includes(self) -> list[Path]:
        """Where its tools may find headers, such as testlib.h."""
        return [self.root / "reference", self.root / "generators", self.root] if self.plan else []

    @property
    def hides_inputs(self) -> bool:
        """Whether a solution may know only what it is told, and must not read a case's input."""
        return isinstance(self.checker, Interaction) or self.passes > 1

    @property
    def solvers_use_files(self) -> bool:
        """A package's solvers are its solutions. Those of a setter keep to the standard streams."""
        return self.main_solution is not None and any(self.files)

    def known_solutions(self) -> tuple[KnownSolution, ...]:
        if self.solutions_error:
            raise UsageError(self.solutions_error)
        return self.solutions

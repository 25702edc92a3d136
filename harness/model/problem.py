"""The one model of a problem, into which every format loads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.model.call import FunctionCall
from harness.model.case import Case, CaseSet
from harness.model.groups import GroupEntry, Subtask
from harness.model.inputs import LoadedFamily
from harness.model.limits import Limits
from harness.model.protocol import Protocol
from harness.model.questions import Question
from harness.model.results import Severity
from harness.model.solutions import GroupPromise, KnownSolution
from harness.model.spec import InputSpec
from harness.model.statement import Credits
from harness.model.tools import TOOL_LIMITS, Function, Program, Tool


class TimeRule(NamedTuple):
    """How to derive a time limit: multiply the slowest time, and round up to the resolution."""

    multiplier: float
    resolution: float
    cases: tuple[Case, ...]
    scoring: Subtask | None


class TimeMargins(NamedTuple):
    """How far a time limit should lie from the times of a problem's solutions."""

    # The limit over a right solution's time, and a slow solution's time over the limit.
    accepted: float = 2
    too_slow: float = 1.5
    # What the limit must be a multiple of, if anything.
    resolution: float | None = None


class KnownOutput(NamedTuple):
    """An output with which a package tests its own checker."""

    case: Case
    output: Blob
    is_right: bool


class GroupRule(NamedTuple):
    """A group that has no cases yet, and the tool that says whether an input belongs to it."""

    group: GroupEntry
    accepts: Tool | None
    # If a spec says what it accepts: that spec.
    spec: InputSpec | None = None
    # Or else the first paragraph of its function's docstring.
    description: str = ""


class LoadedPlan(NamedTuple):
    """A setter's `Plan`, with its functions left behind in their host."""

    families: tuple[LoadedFamily, ...]
    bounds: Mapping[str, Function]
    malformed: tuple[Case, ...] = ()
    strategy: LoadedFamily | None = None
    simplify: Function | None = None
    numbered: bool | None = None
    groups: tuple[GroupRule, ...] = ()
    # By the name of the solution.
    promises: Mapping[str, tuple[GroupPromise, ...]] = {}


class ThePlan(Question[LoadedPlan]):
    in_plan = True


class Provenance(NamedTuple):
    """Where a problem was read from, and how it came to be chosen."""

    paths: tuple[Path, ...] = ()
    # Where `gen` writes, if the problem's own folder is not the user's to change.
    output_folder: Path | None = None
    # True if the user named no problem, so that the cases in use may be those of another.
    guessed: bool = False
    # Set if it was only taken for want of any other.
    why_this_one: str | None = None


class ExactLimits(NamedTuple):
    """The user's own limits, to which no language adds its allowance."""

    seconds: float | None = None
    memory_mib: int | None = None


class Marking(NamedTuple):
    """How the decision of a checker is taken."""

    # Whether an output is right that is only wrong for the prompts in it.
    allows_prompts: bool = False
    # What testlib's `points` are out of. With None they are taken as they are.
    testlib_full_points: float | None = None


class CodeRules(NamedTuple):
    """What a problem adds to the sources of a solution, and what it demands of them."""

    # Folders of code to add to each solution, by the code of its language or as "default".
    included: Mapping[str, Path] = {}
    # The codes of the languages that a solution may be in. If there are none, any will do.
    languages: tuple[str, ...] = ()
    # The most that a solution's sources may have together, if the problem says.
    max_kib: float | None = None
    # For a solution that is a function: the files and folders of its graders, or else its call.
    graders: tuple[Path, ...] = ()
    call: FunctionCall | None = None

    @property
    def adds_code(self) -> bool:
        return bool(self.included or self.graders or self.call)

    @property
    def paths(self) -> list[Path]:
        return [*self.included.values(), *self.graders]


class Solvers(NamedTuple):
    """The tools that know the answer to an input."""

    reference: Tool | None = None
    reference_role: str = "reference"
    # The solution that writes the answers of `cases.missing`.
    main_solution: Program | None = None
    second_opinion: Tool | None = None
    brute: Tool | None = None


class Explainers(NamedTuple):
    """The functions that show a case to a person."""

    explain: Function | None = None
    picture: Function | None = None
    svg: Function | None = None


class SelfChecks(NamedTuple):
    """What a problem brings for `check` to test it by."""

    malformed: tuple[Case, ...] = ()
    known_outputs: tuple[KnownOutput, ...] = ()
    # What to mention about the way that it is written down.
    warnings: tuple[str, ...] = ()
    # How bad it is for two inputs, or for all the answers, to be equal.
    repeats: Severity = Severity.FAILED


class Wording(NamedTuple):
    """What a statement or an export says about a problem."""

    credits: Credits = Credits()
    # A package's name in each language, and the values of its `{{name}}` constants.
    titles: Mapping[str, str] = {}
    constants: Mapping[str, str] = {}


@dataclass(frozen=True, kw_only=True)
class ResolvedProblem:
    """A problem as its folder, its settings and the flags define it. It can be pickled."""

    name: str
    root: Path
    provenance: Provenance = field(default_factory=Provenance)
    wording: Wording = field(default_factory=Wording)
    # The cases to judge on. With `--cases` they are not the problem's own.
    cases: CaseSet
    # The folder of the problem's own cases.
    case_folder: Path

    limits: Limits = field(default_factory=Limits)
    exact: ExactLimits = field(default_factory=ExactLimits)
    # Set if the time in `limits` is only provisional.
    time_rule: TimeRule | None = None
    time_margins: TimeMargins = field(default_factory=TimeMargins)
    protocol: Protocol = field(default_factory=Protocol)
    marking: Marking = field(default_factory=Marking)
    code: CodeRules = field(default_factory=CodeRules)

    # If there is a spec, it is also the first of the validators.
    spec: InputSpec | None = None
    validators: tuple[Tool, ...] = ()
    solvers: Solvers = field(default_factory=Solvers)
    explainers: Explainers = field(default_factory=Explainers)
    # A function that gives the plan, which is slow to import and seldom needed.
    plan: Function | None = None
    # A package's own generator commands that give a new input for a new seed.
    generators: tuple[LoadedFamily, ...] = ()
    tool_limits: Limits = TOOL_LIMITS

    solutions: tuple[KnownSolution, ...] = ()
    solutions_error: str | None = None
    checks: SelfChecks = field(default_factory=SelfChecks)

    @property
    def kept_folder(self) -> Path:
        """Where a setter drops single cases for `gen` to keep."""
        return self.root / "generators" / "kept"

    @property
    def include_folders(self) -> list[Path]:
        """Where its tools may find headers, such as testlib.h. The folder above is a contest's."""
        own = [self.root / "reference", self.root / "generators", self.root] if self.plan else []
        has_shared = self.provenance.paths and any(self.root.parent.glob("*.h*"))
        return [*own, self.root.parent] if has_shared else own

    def protocol_of(self, case: Case) -> Protocol:
        return case.protocol or self.protocol

    def code_for(self, tool: Program) -> CodeRules:
        """Return what is added to one of its programs. A solver is built as a solution is."""
        if not any(isinstance(one, Program) and one.path == tool.path for one in self.solvers):
            return CodeRules()
        is_its_own = any(known.path == Path(tool.path) for known in self.solutions)
        included = self.code.included if is_its_own else {}
        return CodeRules(included, graders=self.code.graders, call=self.code.call)

    def known_solutions(self) -> tuple[KnownSolution, ...]:
        """Return the solutions, or raise the reason why they could not be listed."""
        if self.solutions_error:
            raise UsageError(self.solutions_error)
        return self.solutions

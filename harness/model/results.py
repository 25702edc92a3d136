"""What judging finds. Every report is a rendering of these objects."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from harness.data.blob import Blob
from harness.data.excerpt import Excerpt
from harness.errors import Exit
from harness.model.case import Case
from harness.model.groups import Grade, GroupResult, Points
from harness.model.limits import Limits
from harness.model.rejection import Rejection
from harness.model.verdict import EXHAUSTED, Verdict


class Explanation(NamedTuple):
    """What the problem itself has to say about one of its cases."""

    text: str = ""
    picture: str = ""
    svg: str = ""


class Transcript(NamedTuple):
    input: Blob
    expected: Blob | None
    output: Blob
    stderr: bytes


class SourceLine(NamedTuple):
    file: str
    number: int
    code: str


class Failure(NamedTuple):
    """A rejection, with all that a report shows of it."""

    rejection: Rejection
    input: Excerpt
    expected: Excerpt | None
    output: Excerpt
    stderr: Excerpt
    advice: str = ""
    faulty_line: SourceLine | None = None
    # Set once the case is known to be one of this problem.
    explanation: Explanation | None = None
    # The end of the conversation, if there was an interactor.
    conversation: Excerpt | None = None
    # In which pass it happened, from 1, if the problem has several.
    pass_number: int | None = None
    # The output would be right without the program's prompts.
    is_only_a_prompt: bool = False
    # For a function that harness calls: the call, with what it returned.
    call: str = ""

    @property
    def reason(self) -> str:
        if self.pass_number:
            return f"in pass {self.pass_number}, {self.rejection.reason}"
        return self.rejection.reason

    @property
    def hint(self) -> str:
        if self.faulty_line is None:
            return self.advice
        file, number, code = self.faulty_line
        return f"{self.advice} The fault is at {file}:{number}: {code}".strip()


@dataclass(frozen=True, slots=True)
class CaseResult:
    case: Case
    verdict: Verdict
    cpu_seconds: float
    wall_seconds: float
    memory_kib: int
    failure: Failure | None = None
    # A time that is over the limit, but might not be if it were measured alone.
    borderline: bool = False
    # For such a time: the result that the run would have had in time, if that is a failure too.
    if_in_time: CaseResult | None = None
    # Only if it was asked for.
    transcript: Transcript | None = None
    points: Points | None = None
    # Where a spec has checked the output with no jury: how many parts of it would need one.
    unconfirmed: int | None = None

    @property
    def name(self) -> str:
        return self.case.name

    @property
    def is_proved(self) -> bool:
        """Whether the output is known to be right, though the case has no answer."""
        return self.failure is None and self.unconfirmed == 0

    @property
    def purpose(self) -> str:
        """What the case is about. That explains an exhausted limit only if the case is heavy."""
        if self.verdict in EXHAUSTED and not self.case.heavy:
            return ""
        return self.case.purpose


@dataclass(frozen=True)
class SolutionResult:
    """A solution that ran has `cases`; one that did not has a `compile_error` or an `error`."""

    path: str
    language: str
    limits: Limits | None = None
    cases: tuple[CaseResult, ...] = ()
    compile_error: Excerpt | None = None
    error: str = ""
    # The compiler's, if they were asked for.
    warnings: Excerpt | None = None
    # Only on a problem that is scored.
    grade: Grade | None = None

    # The runs on inputs that have no answer, and that ended well. They are not among `cases`.
    unchecked: tuple[CaseResult, ...] = ()
    # The compile error is that it lacks the function that is called, by name or by signature.
    is_a_misfit: bool = False

    def with_case(self, result: CaseResult) -> SolutionResult:
        """Return a copy in which this result replaces the one on the same case."""
        cases = (result if old.case is result.case else old for old in self.cases)
        return replace(self, cases=tuple(cases))

    @property
    def score(self) -> float | None:
        return self.grade.score if self.grade else None

    @property
    def max_score(self) -> float | None:
        return self.grade.max_score if self.grade else None

    @property
    def groups(self) -> list[GroupResult]:
        return [self.grade.groups[name] for name in self.grade.listed] if self.grade else []

    @property
    def fault(self) -> str | None:
        """What went wrong with the problem's own tools as it was judged, if anything."""
        for result in self.failures:
            if result.failure and result.verdict is Verdict.JE:
                return f"JE on {result.name} ({result.failure.reason})"
        if self.grade and self.grade.fault:
            return f"JE ({self.grade.fault})"
        return None

    @property
    def failures(self) -> list[CaseResult]:
        return [result for result in self.cases if result.failure]

    @property
    def fails_only_for_prompts(self) -> bool:
        """Whether some case is failed for no other reason."""
        return any(case.failure and case.failure.is_only_a_prompt for case in self.cases)

    @property
    def first_failure(self) -> CaseResult | None:
        return next((result for result in self.cases if result.failure), None)

    @property
    def verdict(self) -> Verdict:
        if self.error:
            return Verdict.JE
        if self.compile_error:
            return Verdict.CE
        if self.grade and self.fault:
            return Verdict.JE
        if self.grade and self.grade.full:
            return Verdict.AC
        return self.first_failure.verdict if self.first_failure else Verdict.AC

    @property
    def cpu_seconds(self) -> float:
        return max((result.cpu_seconds for result in self.cases), default=0)

    @property
    def memory_kib(self) -> int:
        return max((result.memory_kib for result in self.cases), default=0)

    @property
    def exit_code(self) -> Exit:
        if self.error:
            return Exit.UNUSABLE
        if self.fault:
            return Exit.BROKEN
        passed = self.grade.full if self.grade else self.verdict is Verdict.AC
        return Exit.PASSED if passed else Exit.FAILED


class Severity(Enum):
    """How bad a finding is, and the exit code that it leads to."""

    WARNING = Exit.PASSED
    FAILED = Exit.FAILED
    UNCHECKED = Exit.UNUSABLE
    BROKEN = Exit.BROKEN


class Finding(NamedTuple):
    """Something that `check` or `audit` found. To `audit`, a warning is what it has not proved."""

    check: str
    message: str
    severity: Severity = Severity.FAILED
    solution: str = ""
    # The input that shows it, and the run that fails on that.
    case: Case | None = None
    result: CaseResult | None = None

    @property
    def is_error(self) -> bool:
        return self.severity is not Severity.WARNING

    @property
    def level(self) -> str:
        return "error" if self.is_error else "warning"

"""What judging finds. Every report is a rendering of these objects."""

from __future__ import annotations

from dataclasses import dataclass

from harness.core.errors import Exit
from harness.core.excerpt import Excerpt
from harness.core.model import EXHAUSTED, Case, Limits, Verdict


@dataclass(frozen=True)
class Failure:
    reason: str
    expected: Excerpt
    output: Excerpt
    stderr: Excerpt
    hint: str = ""


@dataclass(frozen=True, slots=True)
class CaseResult:
    case: Case
    verdict: Verdict
    cpu_seconds: float
    wall_seconds: float
    memory_kib: int
    failure: Failure | None = None

    @property
    def purpose(self) -> str:
        """What the case is about, unless that was written for wrong answers and this is none."""
        return self.case.purpose if self.case.heavy or self.verdict not in EXHAUSTED else ""


@dataclass(frozen=True)
class SolutionResult:
    """A solution that ran has `cases`; one that did not has a `compile_error` or an `error`."""

    path: str
    language: str
    limits: Limits | None = None
    cases: tuple[CaseResult, ...] = ()
    compile_error: Excerpt | None = None
    error: str = ""

    @property
    def failures(self) -> list[CaseResult]:
        return [result for result in self.cases if result.failure]

    @property
    def first_failure(self) -> CaseResult | None:
        return next((result for result in self.cases if result.failure), None)

    @property
    def verdict(self) -> Verdict:
        if self.error:
            return Verdict.JE
        if self.compile_error:
            return Verdict.CE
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
        if any(result.verdict is Verdict.JE for result in self.cases):
            return Exit.BROKEN
        return Exit.PASSED if self.verdict is Verdict.AC else Exit.FAILED


@dataclass(frozen=True)
class Finding:
    """Something that `check` found. With an `exit_code` of 0 it is only a warning."""

    check: str
    message: str
    exit_code: Exit = Exit.FAILED
    solution: str = ""

    @property
    def level(self) -> str:
        return "error" if self.exit_code else "warning"

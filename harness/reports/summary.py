"""Words and figures that every kind of report shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.core.excerpt import Excerpt
from harness.core.model import Verdict
from harness.core.project import Project
from harness.core.results import CaseResult, Finding, SolutionResult
from harness.core.text import counted

SCOREBOARD = ("Solution", "Verdict", "First failure", "Time", "Memory")


@dataclass(frozen=True)
class Report:
    """One run of `judge` or `check`. Only `check` has `findings`."""

    project: Project
    origin: str
    case_names: Sequence[str]
    solutions: Sequence[SolutionResult]
    findings: Sequence[Finding] | None = None

    def passed(self, solution: SolutionResult) -> bool:
        """For `check`, a wrong solution passes by getting the verdict that was promised."""
        if self.findings is None:
            return solution.verdict is Verdict.AC
        return not self.errors_of(solution)

    def errors_of(self, solution: SolutionResult) -> list[Finding]:
        return [
            each
            for each in self.findings or ()
            if each.exit_code and each.solution == solution.path
        ]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.01 else 0}f} ms"


def mebibytes(kib: int) -> str:
    return f"{kib / 1024:,.1f} MiB"


def outcome(solution: SolutionResult) -> str:
    if solution.error:
        return f"not judged: {solution.error}"
    if solution.compile_error:
        return solution.verdict.words
    if first := solution.first_failure:
        others = len(solution.failures) - 1
        more = f", and {counted(others, 'more failure')}" if others else ""
        return f"{first.verdict.words} on {first.case.name}{more}"
    usage = f"{milliseconds(solution.cpu_seconds)} and {mebibytes(solution.memory_kib)}"
    return f"passed {counted(len(solution.cases), 'case')}, using at most {usage}"


def scoreboard_row(solution: SolutionResult) -> tuple[str, str, str, str, str]:
    """The cells under `SCOREBOARD`."""
    first = solution.first_failure
    where = first.case.name if first else "not judged" if solution.error else ""
    if not solution.cases:
        return solution.path, solution.verdict, where, "", ""
    usage = milliseconds(solution.cpu_seconds), mebibytes(solution.memory_kib)
    return solution.path, solution.verdict, where, *usage


def sections(project: Project, result: CaseResult) -> Iterator[tuple[str, Excerpt]]:
    """The titled texts that explain a failure."""
    assert result.failure is not None
    yield "Input", Excerpt.head(result.case.read_input())
    yield "Expected", result.failure.expected
    yield "Output", result.failure.output
    if result.failure.stderr.lines:
        yield "Standard error", result.failure.stderr
    if explanation := project.render(project.problem.explain, result.case):
        yield "Why the answer is right", Excerpt.head(explanation.encode())

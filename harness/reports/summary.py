"""Words and figures that every kind of report shares."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.data.excerpt import Excerpt
from harness.data.text import counted, printable
from harness.errors import Exit
from harness.model.case import Case, CaseSet
from harness.model.groups import GroupResult, figure, rounded
from harness.model.results import CaseResult, Finding, SolutionResult

SCOREBOARD = ("Solution", "Verdict", "First failure", "Time", "Memory")
TRANSCRIPT = ("Input", "Expected", "Output", "Standard error")
CONVERSATION = "Conversation (> solution, < interactor)"


class Report(NamedTuple):
    """One run of `judge` or `check`. Only `check` has `findings`."""

    title: str
    cases: CaseSet
    solutions: Sequence[SolutionResult]
    findings: Sequence[Finding] | None = None

    @property
    def passed(self) -> bool:
        if self.findings is None:
            return all(map(self.as_expected, self.solutions)) and not self.cases.error
        return not any(finding.is_error for finding in self.findings)

    def as_expected(self, solution: SolutionResult) -> bool:
        """Whether a solution did well. For `check`, that is to get the promised verdict."""
        if self.findings is None:
            return solution.exit_code is Exit.PASSED
        errors = (finding for finding in self.findings if finding.is_error)
        return all(error.solution != solution.path for error in errors)

    def grid_row(self, solution: SolutionResult) -> list[tuple[Case, CaseResult | None]]:
        results = {result.case.name: result for result in solution.cases}
        return [(case, results.get(case.name)) for case in self.cases.cases]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.01 else 0}f} ms"


def mebibytes(kib: int) -> str:
    return f"{kib / 1024:,.1f} MiB"


def out_of(score: float, max_score: float | None) -> str:
    if max_score is None:
        return figure(rounded(score, decimals=2))
    shown = max_score if score == max_score else rounded(score, max_score, decimals=2)
    return f"{figure(shown)}/{figure(max_score)}"


def group_cell(group: GroupResult) -> str:
    """Return a group's verdict and score. One that another's failure has blocked gets a dash."""
    return f"{'-' if group.blocked_by else group.verdict} {out_of(group.score, group.max_score)}"


def group_table(solutions: Sequence[SolutionResult]) -> list[list[str]]:
    """Return solutions against groups, under a row of titles. Empty if there are no groups."""
    rows = []
    names: list[str] = []
    for solution in solutions:
        if solution.grade:
            total = out_of(solution.grade.score, solution.max_score)
            rows.append([solution.path, *map(group_cell, solution.groups), total])
            names = [group.name.removeprefix("secret/") for group in solution.groups]
    return [["Solution", *names, "Score"], *rows] if rows else []


def shortfall(solution: SolutionResult) -> str:
    """Name the checker's lowest score, where no failure explains why the total is not full."""
    given = [(result.points, result.name) for result in solution.cases if result.points]
    if solution.failures or not given or solution.exit_code is not Exit.FAILED:
        return ""
    points, name = min(given)
    return f"The checker gave {figure(points.value)} on {name}: {points.message}".removesuffix(": ")


def outcome(solution: SolutionResult) -> str:
    grade = solution.grade
    if grade is None or solution.compile_error:
        return _outcome(solution)
    if grade.fault:
        return f"judge error: {grade.fault}"
    return f"scored {out_of(grade.score, grade.max_score)}, {_outcome(solution)}"


def _outcome(solution: SolutionResult) -> str:
    if solution.error:
        return f"not judged: {solution.error}"
    if solution.compile_error:
        return solution.verdict.words
    first = solution.first_failure
    if first:
        others = len(solution.failures) - 1
        more = f", and {counted(others, 'more failure')}" if others else ""
        return f"{first.verdict.words} on {first.case.name}{more}"
    usage = f"{milliseconds(solution.cpu_seconds)} and {mebibytes(solution.memory_kib)}"
    more = f"; {len(solution.unchecked)} more had no answer" if solution.unchecked else ""
    return f"passed {counted(len(solution.cases), 'case')}, using at most {usage}{more}"


def scoreboard_row(solution: SolutionResult) -> tuple[str, str, str, str, str]:
    """Return the cells under `SCOREBOARD`."""
    first = solution.first_failure
    where = first.case.name if first else ""
    if solution.error:
        where = "not judged"
    if not solution.cases:
        return solution.path, solution.verdict, where, "", ""
    usage = milliseconds(solution.cpu_seconds), mebibytes(solution.memory_kib)
    return solution.path, solution.verdict, where, *usage


def sections(result: CaseResult) -> Iterator[tuple[str, Excerpt]]:
    """Yield the titled texts that explain a failure."""
    assert result.failure is not None
    if result.failure.call:
        yield "Call", Excerpt.head(result.failure.call.encode())
    yield "Input", result.failure.input
    if result.failure.expected:
        yield "Expected", result.failure.expected
    if result.failure.conversation:
        yield CONVERSATION, result.failure.conversation
    else:
        yield "Output", result.failure.output
    if result.failure.stderr.lines:
        yield "Standard error", result.failure.stderr
    explanation = result.failure.explanation
    if explanation and explanation.text:
        yield "Explanation", Excerpt.head(explanation.text.encode(errors="replace"))


def as_text(result: CaseResult) -> str:
    """Write a failure in plain lines, with every line of the program's behind a bar."""
    assert result.failure is not None
    lines = [result.failure.reason, result.failure.hint, result.purpose]
    for title, excerpt in sections(result):
        lines += [title, *(f"│ {line.text}" for line in excerpt.lines)]
    return "\n".join(filter(None, lines))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))

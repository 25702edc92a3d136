"""Words and figures that every kind of report shares."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.data.excerpt import Excerpt
from harness.data.text import counted, printable
from harness.errors import Exit
from harness.model.case import Case, CaseSet
from harness.model.groups import GroupResult, figure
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
            return all(map(self.as_expected, self.solutions))
        return not any(finding.is_error for finding in self.findings)

    def as_expected(self, solution: SolutionResult) -> bool:
        """For `check`, a wrong solution does well by getting the verdict that was promised."""
        if self.findings is None:
            return solution.exit_code is Exit.PASSED
        return not any(each.is_error and each.solution == solution.path for each in self.findings)

    def grid_row(self, solution: SolutionResult) -> list[tuple[Case, CaseResult | None]]:
        results = {result.case.name: result for result in solution.cases}
        return [(case, results.get(case.name)) for case in self.cases.cases]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.01 else 0}f} ms"


def mebibytes(kib: int) -> str:
    return f"{kib / 1024:,.1f} MiB"


def out_of(score: float, max_score: float | None) -> str:
    return figure(round(score, 2)) + ("" if max_score is None else f"/{figure(max_score)}")


def group_cell(group: GroupResult) -> str:
    """A group that was not run, because another had failed, has a dash for a verdict."""
    return f"{'-' if group.blocked_by else group.verdict} {out_of(group.score, group.max_score)}"


def group_table(solutions: Sequence[SolutionResult]) -> list[list[str]]:
    """Solutions against groups, under a row of titles. Empty if there are no groups."""
    rows = [
        [each.path, *map(group_cell, each.groups), out_of(each.grade.score, each.max_score)]
        for each in solutions
        if each.grade
    ]
    names = next(([group.name for group in each.groups] for each in solutions if each.grade), [])
    titles = ["Solution", *(name.removeprefix("secret/") for name in names), "Score"]
    return [titles, *rows] if rows else []


def shortfall(solution: SolutionResult) -> str:
    """The checker's lowest score, where no failure explains why the total is not full."""
    given = [(each.points, each.name) for each in solution.cases if each.points]
    if solution.failures or not given or solution.exit_code is not Exit.FAILED:
        return ""
    points, name = min(given)
    return f"The checker gave {figure(points.value)} on {name}: {points.message}".removesuffix(": ")


def outcome(solution: SolutionResult) -> str:
    if (grade := solution.grade) is None or solution.compile_error:
        return _outcome(solution)
    if grade.fault:
        return f"judge error: {grade.fault}"
    return f"scored {out_of(grade.score, grade.max_score)}, {_outcome(solution)}"


def _outcome(solution: SolutionResult) -> str:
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


def sections(result: CaseResult) -> Iterator[tuple[str, Excerpt]]:
    """The titled texts that explain a failure."""
    assert result.failure is not None
    yield "Input", result.failure.input
    if result.failure.expected:
        yield "Expected", result.failure.expected
    if result.failure.conversation:
        yield CONVERSATION, result.failure.conversation
    else:
        yield "Output", result.failure.output
    if result.failure.stderr.lines:
        yield "Standard error", result.failure.stderr
    if (lesson := result.failure.lesson) and lesson.explanation:
        yield "Explanation", Excerpt.head(lesson.explanation.encode(errors="replace"))


def as_text(result: CaseResult) -> str:
    """A failure in plain lines, with every line of the program's behind a bar."""
    assert result.failure is not None
    lines = [result.failure.reason, result.failure.hint, result.purpose]
    for title, excerpt in sections(result):
        lines += [title, *(f"│ {line.text}" for line in excerpt.lines)]
    return "\n".join(filter(None, lines))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))

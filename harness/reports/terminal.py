"""Results as a person reads them."""

from collections import Counter
from collections.abc import Sequence

from harness.data.excerpt import Excerpt
from harness.data.text import capitalised, counted
from harness.model.results import CaseResult, SolutionResult
from harness.model.verdict import Verdict
from harness.reports.console import Console, Styled, badge, paint
from harness.reports.summary import (
    SCOREBOARD,
    TRANSCRIPT,
    group_table,
    mebibytes,
    milliseconds,
    outcome,
    scoreboard_row,
    sections,
    shortfall,
)

_LISTED_FAILURES, _FOUND_LINES = 50, 5


def headline(console: Console, solution: SolutionResult) -> None:
    limits = f" ({solution.language}, {solution.limits})" if solution.limits else ""
    console.line(badge(solution.verdict), " ", solution.path, limits, ": ", outcome(solution))


def reason(console: Console, solution: SolutionResult) -> None:
    first = solution.first_failure
    if first and first.failure:
        console.line("  ", first.failure.reason)


def found(console: Console, result: CaseResult, tried: int) -> None:
    """Show a failure in short, before it is shrunk."""
    assert result.failure is not None
    where = f" on {result.name}, after {counted(tried, 'input')}"
    console.line(badge(result.verdict), where, f": {result.failure.reason}")
    section(console, "Input", Excerpt.head(result.case.input, _FOUND_LINES))


def details(console: Console, solution: SolutionResult) -> None:
    if solution.warnings:
        section(console, "The compiler warns", solution.warnings)
    if solution.compile_error:
        section(console, "The compiler says", solution.compile_error)
    console.lines(shortfall(solution), "  ")
    if solution.first_failure:
        failure(console, solution.first_failure)
    others = solution.failures[1:]
    if others:
        console.line()
        for result in others[:_LISTED_FAILURES]:
            reason = result.failure.reason if result.failure else ""
            console.line("  ", badge(result.verdict), f" {result.case.name}: {reason}")
        if len(others) > _LISTED_FAILURES:
            console.line(f"  … and {len(others) - _LISTED_FAILURES:,} more, which --json lists")


def failure(console: Console, result: CaseResult) -> None:
    assert result.failure is not None
    reason = result.failure.reason
    console.line("  ", paint(capitalised(reason), bold=True))
    if result.failure.hint:
        console.line("  ", paint(result.failure.hint, "yellow"))
    if result.purpose:
        console.line("  About this case: ", result.purpose)
    for title, excerpt in sections(result):
        section(console, title, excerpt)


def transcripts(console: Console, solution: SolutionResult) -> None:
    """Print every case in full."""
    for result in solution.cases:
        console.line(badge(result.verdict), f" {result.name}: {usage(result)}")
        for title, data in zip(TRANSCRIPT, result.transcript or (), strict=False):
            if data or title == "Output":
                console.line("  ", paint(title, "cyan"), "" if data else ": nothing")
                for line in bytes(data or b"").splitlines():
                    console.line(
                        paint("  │ ", dim=True), line.expandtabs(4).decode(errors="surrogateescape")
                    )


def unchecked(console: Console, solution: SolutionResult) -> None:
    for result in solution.unchecked:
        mark = paint("No answer", "yellow", bold=True)
        state = "it is not checked"
        if result.unconfirmed:
            state = (
                f"{counted(result.unconfirmed, 'part')} of its valid output could not be checked"
            )
        console.line(mark, f" for {result.name}, so {state}: {usage(result)}")
        if result.transcript:
            section(console, "Output", Excerpt.head(result.transcript.output))


def usage(result: CaseResult) -> str:
    return f"{milliseconds(result.cpu_seconds)}, {mebibytes(result.memory_kib)}"


def section(console: Console, title: str, excerpt: Excerpt) -> None:
    gutter = paint("  │ ", dim=True)
    console.line("  ", paint(title, "cyan"), "" if excerpt.lines else ": nothing")
    if excerpt.lines_before:
        console.line(gutter, paint(f"… {counted(excerpt.lines_before, 'line')} before", dim=True))
    for line in excerpt.lines:
        console.line(gutter, line.before, paint(line.marked or "", "red", bold=True), line.after)
        if line.marked is not None:
            mark = " " * len(line.before) + "^" * max(len(line.marked), 1)
            where = f" line {line.number}" if excerpt.total_lines > 1 else ""
            console.line(gutter, paint(mark + where, "red"))
    if excerpt.lines_after:
        console.line(gutter, paint(f"… {counted(excerpt.lines_after, 'more line')}", dim=True))


def scoreboard(console: Console, solutions: Sequence[SolutionResult]) -> None:
    rows: list[Sequence[str]] = [[paint(title, bold=True) for title in SCOREBOARD]]
    for solution in solutions:
        path, _, *rest = scoreboard_row(solution)
        rows.append([path, badge(solution.verdict), *rest])
    console.table(rows, "<<<>>")
    tally = Counter(solution.verdict for solution in solutions)
    counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in Verdict if tally[verdict])
    console.line(f"{counted(len(solutions), 'solution')}: {counts}")


def groups(console: Console, solutions: Sequence[SolutionResult]) -> None:
    table = group_table(solutions)
    if not table:
        return

    def coloured(cell: str) -> str:
        word, _, score = cell.partition(" ")
        return paint(cell, dim=True) if word == "-" else Styled(f"{badge(Verdict(word))} {score}")

    rows = [[path, *map(coloured, cells), total] for path, *cells, total in table[1:]]
    console.line()
    console.table([[paint(title, bold=True) for title in table[0]], *rows])
    if any(group.blocked_by for solution in solutions for group in solution.groups):
        console.line(paint("-: not run, because a group that it needs has failed", dim=True))

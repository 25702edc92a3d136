"""The table of a contest's problems, with each problem's own report."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from harness.data.text import counted
from harness.errors import Exit
from harness.formats.contest import ContestEntry
from harness.model.timings import Timings
from harness.reports import audit as audit_report
from harness.reports import json
from harness.reports import timings as timings_report
from harness.reports.console import Console, paint
from harness.reports.summary import Report
from harness.workflows.audit.state import Audit
from harness.workflows.contest import ProblemOutcome

T = TypeVar("T")
TITLES = ("Label", "Problem", "Name", "Result", "")


class ProblemRow(NamedTuple):
    entry: ContestEntry
    name: str
    exit_code: Exit
    summary: str
    # What `check`, `time` or `audit` found.
    report: Report | Timings | Audit | None = None

    @property
    def result(self) -> str:
        return {Exit.PASSED: "passed", Exit.FAILED: "failed"}.get(self.exit_code, "broken")

    @property
    def cells(self) -> tuple[str, ...]:
        first_line, _, _ = self.summary.partition("\n")
        return self.entry.label, self.entry.id, self.name, self.result, first_line


class ContestReport(NamedTuple):
    name: str
    rows: Sequence[ProblemRow]

    @property
    def exit_code(self) -> Exit:
        return max(row.exit_code for row in self.rows)


def row_of(outcome: ProblemOutcome[T], sum_up: Callable[[T], tuple[Exit, str]]) -> ProblemRow:
    if outcome.error:
        return ProblemRow(outcome.entry, outcome.name, outcome.error.exit_code, str(outcome.error))
    assert outcome.value is not None
    report = outcome.value if isinstance(outcome.value, Report | Timings | Audit) else None
    return ProblemRow(outcome.entry, outcome.name, *sum_up(outcome.value), report)


def show(console: Console, contest: ContestReport) -> None:
    rows: list[list[str]] = [[paint(title, bold=True) for title in TITLES]]
    for row in contest.rows:
        colour = "green" if row.exit_code is Exit.PASSED else "red"
        label, name, title, result, summary = row.cells
        rows.append([label, name, title, paint(result, colour, bold=True), summary])
        _, _, more = row.summary.partition("\n")
        if more:
            console.lines(f"{row.entry.id}: {row.summary}")
    console.line()
    console.table(rows)
    passed = sum(row.exit_code is Exit.PASSED for row in contest.rows)
    console.line(f"{contest.name}: {passed} of {counted(len(contest.rows), 'problem')} passed")


def as_json(contest: ContestReport) -> str:
    passed = contest.exit_code is Exit.PASSED
    problems = [_problem(row) for row in contest.rows]
    return json.dumps({"contest": contest.name, "passed": passed, "problems": problems})


def _problem(row: ProblemRow) -> dict[str, Any]:
    document = {"id": row.entry.id, "label": row.entry.label}
    if isinstance(row.report, Report):
        return document | json.document(row.report)
    if isinstance(row.report, Timings):
        return document | timings_report.document(row.report)
    if isinstance(row.report, Audit):
        return document | audit_report.document(row.report)
    return document | {"problem": row.name or None, "passed": False, "error": row.summary}


def as_html(contest: ContestReport) -> str:
    from harness.reports.html import page

    return page(
        "contest.html",
        contest=contest,
        titles=TITLES,
        timings_report=timings_report,
        audit_report=audit_report,
    )


def as_markdown(contest: ContestReport) -> str:
    from harness.reports import markdown

    table = markdown.table(contest.name, [TITLES, *(row.cells for row in contest.rows)])
    failed = (row.report for row in contest.rows if row.exit_code is not Exit.PASSED)
    return table + "".join(markdown.render(one) for one in failed if isinstance(one, Report))


def as_junit(contest: ContestReport) -> str:
    from harness.reports import junit

    suites = [
        junit.checked(row.report, row.entry.id)
        if isinstance(row.report, Report)
        else junit.broken(row.entry.id, row.summary)
        for row in contest.rows
    ]
    return junit.document(contest.name, suites)

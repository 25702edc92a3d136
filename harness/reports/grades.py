"""A class's grades, for the terminal and for a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence

from harness.data.text import counted, first_few, printable
from harness.model.groups import figure
from harness.model.verdict import Verdict
from harness.reports.console import Console, badge, paint
from harness.reports.summary import group_cell
from harness.reports.terminal import section
from harness.workflows.submit.grade import StudentRow, mistakes

COLUMNS = ("student", "verdict", "passed", "cases", "score", "note")
_SHOWN_MISTAKES, _SHOWN_NAMES = 3, 12
# A spreadsheet takes these for a formula or a date, or drops their digits.
_NOT_KEPT = re.compile(r"\s*[=+\-@＝＋－＠].*|0\d+|\d{16,}|\d+[-/:eE][-/:\d]+", re.DOTALL)  # noqa: RUF001


def note(row: StudentRow) -> str:
    if row.result is None:
        return str(row.unfit)
    first = row.result.first_failure
    first_failure = f"first fails on {first.name}" if first else ""
    return row.result.error or row.result.fault or first_failure


def _group_names(rows: Sequence[StudentRow]) -> list[str]:
    graded = (row.result.groups for row in rows if row.result and row.result.groups)
    return [group.name for group in next(graded, [])]


def _score(row: StudentRow) -> str:
    return "" if row.score is None else figure(row.score)


def as_csv(rows: Sequence[StudentRow]) -> str:
    """Write the grades. Excel reads a file as UTF-8 only if it begins with a byte-order mark."""
    text = io.StringIO()
    names = _group_names(rows)
    writer = csv.writer(text)
    writer.writerow([*COLUMNS, *map(_as_text, names)])
    for row in rows:
        scores = [figure(group.score) for group in row.result.groups] if row.result else []
        cells = [_as_text(row.student), row.verdict, row.passed, row.cases, _score(row)]
        writer.writerow([*cells, _as_text(note(row)), *(scores or [""] * len(names))])
    return f"\ufeff{text.getvalue()}"


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from reading a cell as anything but text, even one that splits at ";"."""
    cell = re.sub(r";(?=\s*[=+\-@])", ";'", printable(cell))
    return f"'{cell}" if _NOT_KEPT.fullmatch(cell) else cell


def show(console: Console, rows: Sequence[StudentRow]) -> None:
    names = _group_names(rows)
    titles = ["Student", "Verdict", "Passed", "Score", *names, ""]
    table: list[Sequence[str]] = [[paint(title, bold=True) for title in titles]]
    for row in rows:
        verdict = badge(row.result.verdict) if row.result else paint(row.verdict, "yellow")
        groups = [*map(group_cell, row.result.groups if row.result else ())] or [""] * len(names)
        passed = f"{row.passed}/{row.cases}"
        table.append([row.student, verdict, passed, _score(row), *groups, note(row)])
    console.table(table, "<<>>")
    counts = Counter(row.verdict for row in rows).most_common()
    tally = ", ".join(f"{number} {verdict}" for verdict, number in counts)
    console.line(f"{counted(len(rows), 'student')}: {tally}")
    _show_mistakes(console, rows)


def _show_mistakes(console: Console, rows: Sequence[StudentRow]) -> None:
    found = mistakes(rows)
    for number, (students, result, smallest) in enumerate(found[:_SHOWN_MISTAKES], 1):
        verdicts = " or ".join(dict.fromkeys(failure.verdict for failure in result.failures))
        what = (
            f"{verdicts} on {counted(len(result.failures), 'case')}"
            if smallest
            else Verdict.CE.words
        )
        console.line()
        console.line(
            paint(f"Mistake {number}", bold=True),
            f", by {counted(len(students), 'student')}: {what}",
        )
        console.line("  ", first_few(students, _SHOWN_NAMES))
        if smallest and smallest.failure:
            failure = smallest.failure
            console.line(f"  The smallest case is {smallest.name}: {failure.reason}")
            if smallest.purpose:
                console.line("  About this case: ", smallest.purpose)
            section(console, "Input", failure.input)
            if smallest.verdict is Verdict.RTE and failure.stderr.lines:
                section(console, f"Standard error of {students[0]}", failure.stderr)
    rest = [name for mistake in found[_SHOWN_MISTAKES:] for name in mistake.students]
    if rest:
        console.line()
        console.line(
            f"Other mistakes: {len(found) - _SHOWN_MISTAKES}, by {counted(len(rest), 'student')}"
        )

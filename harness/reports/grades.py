"""A class's grades, for the terminal and for a spreadsheet."""

import re
from collections import Counter
from collections.abc import Sequence

from harness.data.text import counted, first_few, printable
from harness.formats.classes.edits import Cells
from harness.formats.classes.overrides import to_paste
from harness.model.groups import figure
from harness.model.verdict import Verdict
from harness.reports.console import Console, badge, paint, warn
from harness.reports.summary import group_cell
from harness.reports.terminal import section
from harness.workflows.submit.grade import StudentRow
from harness.workflows.submit.mistakes import first_error, mistakes, passed_by_nobody

COLUMNS = ("student", "verdict", "passed", "cases", "score", "note")

LAST_COLUMNS = ("id", "late", "file")
_SHOWN_MISTAKES, _SHOWN_NAMES = 5, 12
# A spreadsheet takes these for a formula or a date, or drops their digits.
_NOT_KEPT = re.compile(r"\s*[=+\-@＝＋－＠].*|0\d+|\d{16,}|\d+[-/:eE][-/:\d]+", re.DOTALL)  # noqa: RUF001


def note(row: StudentRow) -> str:
    if row.override.note:
        return row.override.note
    if row.override.score is not None:
        return "the score is the teacher's"
    if row.result is None:
        return str(row.unfit)
    first = row.result.first_failure
    first_failure = f"first fails on {first.name}" if first else ""
    prompted = [
        case for case in row.result.failures if case.failure and case.failure.is_only_a_prompt
    ]
    if prompted:
        some = f" on {counted(len(prompted), 'case')}, and others are wrong"
        first_failure = f"only a prompt differs{'' if prompted == row.result.failures else some}"
    outcome = row.result.error or row.result.fault or first_failure
    return "; ".join(filter(None, [outcome, row.reason]))


def _group_names(rows: Sequence[StudentRow]) -> list[str]:
    graded = (row.result.groups for row in rows if row.result and row.result.groups)
    return [group.name for group in next(graded, [])]


def _score(row: StudentRow) -> str:
    return "" if row.score is None else figure(row.score)


def columns(rows: Sequence[StudentRow]) -> list[str]:
    return [*COLUMNS, *_group_columns(rows), *LAST_COLUMNS]


def _group_columns(rows: Sequence[StudentRow]) -> list[str]:
    taken = (*COLUMNS, *LAST_COLUMNS)
    return [f"group {name}" if name in taken else _as_text(name) for name in _group_names(rows)]


def cells(rows: Sequence[StudentRow]) -> Cells:
    groups = _group_columns(rows)
    found = {}
    for row in rows:
        result, student = row.result, row.student
        first = (_as_text(row.name), row.verdict, str(row.passed), str(row.cases), _score(row))
        scores = [figure(group.score) for group in result.groups] if result else []
        last = (student.id, "LATE" if student.is_late else "", result.path if result else "")
        found[key_of(row.name)] = {
            **dict(zip(COLUMNS, (*first, _as_text(note(row))), strict=True)),
            **dict(zip(groups, scores, strict=False)),
            **dict(zip(LAST_COLUMNS, map(_as_text, last), strict=True)),
        }
    return found


def key_of(student: str) -> str:
    """Return a name as it is read back from the spreadsheet."""
    return _as_text(student).removeprefix("'")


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
        remark = "; ".join(filter(None, ["LATE" if row.student.is_late else "", note(row)]))
        table.append([row.name, verdict, passed, _score(row), *groups, remark])
    console.table(table, "<<>>")
    counts = Counter(row.verdict for row in rows).most_common()
    tally = ", ".join(f"{number} {verdict}" for verdict, number in counts)
    console.line(f"{counted(len(rows), 'student')}: {tally}")
    _show_mistakes(console, rows)
    prompting = [row.name for row in rows if row.result and row.result.fails_only_for_prompts]
    if prompting:
        console.line()
        names_of_those = first_few(prompting, _SHOWN_NAMES)
        console.line(f"Prompts cost {names_of_those} some cases. --allow-prompts accepts them.")
    doubtful = passed_by_nobody(rows)
    if doubtful:
        warn(f"nobody passes {first_few(doubtful)}, so the answer there may be wrong")


def show_held(console: Console, rows: Sequence[StudentRow]) -> None:
    held = [row for row in rows if row.is_held and row.unfit]
    if not held:
        return
    console.line()
    title = paint(
        f"Held for you, with no grade: {counted(len(held), 'student')}", "yellow", bold=True
    )
    console.line(title, ". Settle each in a file for --overrides:")
    for row in held:
        assert row.unfit is not None
        console.line()
        console.line(f"# {row.unfit}")
        console.lines(to_paste(row.name, row.unfit.choices))


def _show_mistakes(console: Console, rows: Sequence[StudentRow]) -> None:
    found = mistakes(rows)
    for number, (students, result, example) in enumerate(found[:_SHOWN_MISTAKES], 1):
        verdicts = " or ".join(dict.fromkeys(failure.verdict for failure in result.failures))
        what = (
            f"{verdicts} on {counted(len(result.failures), 'case')}"
            if example
            else f"{Verdict.CE.words}, {first_error(result)}"
        )
        console.line()
        console.line(
            paint(f"Mistake {number}", bold=True),
            f", by {counted(len(students), 'student')}: {what}",
        )
        console.line("  ", first_few(students, _SHOWN_NAMES))
        if example and example.failure:
            failure = example.failure
            reason = "only a prompt differs" if failure.is_only_a_prompt else failure.reason
            console.line(f"  It shows on {example.name}: {reason}")
            if example.purpose:
                console.line("  About this case: ", example.purpose)
            section(console, "Input", failure.input)
            if example.verdict is Verdict.RTE and failure.stderr.lines:
                section(console, f"Standard error of {students[0]}", failure.stderr)
    rest = [name for mistake in found[_SHOWN_MISTAKES:] for name in mistake.students]
    if rest:
        console.line()
        console.line(
            f"Other mistakes: {len(found) - _SHOWN_MISTAKES}, by {counted(len(rest), 'student')}"
        )

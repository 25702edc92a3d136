"""A class's grades, for the terminal."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.data.files import shown
from harness.data.text import counted, first_few
from harness.formats.classes.enrolment import Enrolment
from harness.formats.classes.gradebook import Gradebook
from harness.formats.classes.grades import StudentGrade
from harness.formats.classes.overrides import to_paste
from harness.formats.classes.record import Recorded
from harness.formats.classes.unpacking import Unfit
from harness.formats.classes.upload import Filled
from harness.model.groups import figure
from harness.model.verdict import Verdict
from harness.reports.console import Console, badge, paint, warn
from harness.reports.summary import group_cell
from harness.reports.terminal import section
from harness.workflows.submit.mistakes import first_error, mistakes, passed_by_nobody
from harness.workflows.submit.rows import StudentRow

_SHOWN_MISTAKES, _SHOWN_NAMES, _SHOWN_EDITS = 5, 12, 50


def show(console: Console, grades: Sequence[StudentGrade], rows: Sequence[StudentRow]) -> None:
    """`rows` are the students who were judged in this run."""
    _show_table(console, grades, rows)
    counts = Counter(grade.judged.verdict for grade in grades).most_common()
    tally = ", ".join(f"{number} {verdict}" for verdict, number in counts)
    console.line(f"{counted(len(grades), 'student')}: {tally}")
    _show_mistakes(console, rows)
    prompting = [row.name for row in rows if row.result and row.result.fails_only_for_prompts]
    if prompting:
        console.line()
        names_of_those = first_few(prompting, _SHOWN_NAMES)
        console.line(f"Prompts cost {names_of_those} some cases. --allow-prompts accepts them.")
    doubtful = passed_by_nobody(rows)
    if doubtful:
        warn(f"nobody passes {first_few(doubtful)}, so the answer there may be wrong")


def _show_table(
    console: Console, grades: Sequence[StudentGrade], rows: Sequence[StudentRow]
) -> None:
    results = {row.name: row.result for row in rows if row.result}
    names = list({name: None for grade in grades for name in grade.judged.groups})
    titles = ["Student", "Verdict", "Passed", "Score", *names, ""]
    table: list[Sequence[str]] = [[paint(title, bold=True) for title in titles]]
    for grade in grades:
        judged = grade.judged
        has_run = judged.verdict in Verdict.__members__
        verdict = badge(Verdict(judged.verdict)) if has_run else paint(judged.verdict, "yellow")
        groups = {name: figure(score) for name, score in judged.groups.items()}
        if grade.name in results:
            groups = {group.name: group_cell(group) for group in results[grade.name].groups}
        remarks = ["LATE" if grade.student.is_late else "", grade.note]
        if grade.decision:
            remarks.append(f"from {shown(grade.decision.file)}")
        table.append(
            [
                grade.name,
                verdict,
                f"{judged.passed}/{judged.cases}",
                "" if grade.score is None else figure(grade.score),
                *(groups.get(name, "") for name in names),
                "; ".join(filter(None, remarks)),
            ]
        )
    console.table(table, "<<>>")


def show_edits(console: Console, gradebook: Gradebook) -> None:
    spreadsheets = gradebook.spreadsheets
    names = {student.name for student in gradebook.students}
    for place, spreadsheet in enumerate(spreadsheets):
        file = shown(spreadsheet.path)
        for edit in spreadsheet.idle_edits(names):
            warn(edit)
        kept = []
        for grade in gradebook.grades_with(spreadsheets[:place]):
            outdated = spreadsheet.outdated_edits(grade)
            for column, cell in outdated.items():
                console.line(f"{grade.name}: a later {column} replaces your {cell} in {file}")
            if spreadsheet.applied_to(grade) != grade:
                kept.append(grade.name)
        if kept:
            console.line(f"Kept your edits in {file} for {first_few(kept, _SHOWN_EDITS)}")


def show_changes(
    console: Console, grades: Sequence[StudentGrade], earlier: Mapping[str, Recorded]
) -> None:
    changes = []
    for grade in grades:
        before = earlier.get(grade.name)
        if before is None:
            continue
        was, now = _figure(before.score), _figure(grade.score)
        judged_then, judged_now = _figure(before.judged.score), _figure(grade.judged.score)
        is_overruled = grade.decision is not None and now not in (judged_then, judged_now)
        if was != now:
            changes.append(f"{grade.name}: {was} → {now}")
        elif is_overruled and grade.student.handed_in and judged_then != judged_now:
            changes.append(f"{grade.name}: {judged_then} → {judged_now}, but your {now} stays")
    if changes:
        console.line(f"{counted(len(changes), 'score')} changed:")
        console.lines("\n".join(changes), "  ")


def _figure(score: float | None) -> str:
    return "none" if score is None else figure(score)


def show_upload(console: Console, path: Path, gradebook: Gradebook, filled: Filled) -> None:
    assert gradebook.enrolment is not None
    assert gradebook.upload is not None
    points = gradebook.upload.points
    scale = f", out of {figure(points)}" if points else ""
    console.line(f"Wrote the grades to {path}{scale}")
    if filled.kept:
        count = counted(len(filled.kept), "grade")
        console.line(f"Kept {count} that harness did not write. --replace-grades replaces numbers:")
    for student, cell, grade in filled.kept:
        console.line(f"  {student}: {cell or 'empty'}, in place of {grade or 'none'}")
    if filled.replaced:
        console.line(f"Replaced {counted(len(filled.replaced), 'grade')} of the roster:")
    for student, cell, grade in filled.replaced:
        console.line(f"  {student}: {cell} → {grade}")
    encoding = gradebook.enrolment.roster.encoding
    if not encoding.startswith("utf-8"):
        cure = "choose that when you import it, or save the roster as CSV UTF-8"
        warn(f"{path} keeps the roster's encoding, which seems to be {encoding}: {cure}")


def show_enrolment(console: Console, enrolment: Enrolment) -> None:
    for title, students in (
        ("Absent", enrolment.absent),
        ("Handed in, but matching nobody on the roster", enrolment.unmatched),
    ):
        if students:
            console.line(f"{title}: {', '.join(student.name for student in students)}")


def show_held(console: Console, grades: Sequence[StudentGrade]) -> None:
    unclear = [
        grade for grade in grades if grade.judged.verdict in (Unfit.AMBIGUOUS, Unfit.REFUSED)
    ]
    held = [grade for grade in unclear if grade.score is None and not grade.decision]
    if not held:
        return
    console.line()
    title = f"Held for you, with no grade: {counted(len(held), 'student')}"
    console.line(paint(title, "yellow", bold=True), ". Settle each in a file for --overrides:")
    for grade in held:
        console.line()
        console.line(f"# {grade.judged.note}")
        console.lines(to_paste(grade.name, grade.judged.choices))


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

"""One page for one student. It is given only that student's grade, so it holds no other's."""

import re
from collections.abc import Iterator

from harness.data.blob import Blob
from harness.data.excerpt import Excerpt, Line
from harness.data.text import printable
from harness.formats.classes.grades import Origin, StudentGrade
from harness.model.results import CaseResult
from harness.model.verdict import Verdict
from harness.reports import html, summary
from harness.workflows.submit.rows import Details

# The sentences of a page that state the grade, and the teacher's note.
_GRADE = re.compile(r"(?:Score: |No score|Not graded|From your teacher: )[^<]*")


def render(
    title: str,
    grade: StudentGrade,
    details: Details | None,
    max_score: float | None,
    show_hidden: bool,
) -> str:
    return html.page(
        "feedback.html",
        title=title,
        grade=grade,
        verdict=Verdict.__members__.get(grade.judged.verdict),
        is_excused=grade.decision is not None and grade.decision.origin is Origin.ROSTER,
        details=details,
        max_score=max_score,
        show_hidden=show_hidden,
        sections=_sections,
    )


def replaces(page: str, old: bytes, has_details: bool) -> bool:
    """Whether to write a page for a student who was not judged in this run."""
    was = set(_GRADE.findall(old.decode(errors="replace")))
    now = set(_GRADE.findall(page))
    # Without the details, a new page would only say less.
    return now != was if has_details else not now <= was


def _sections(result: CaseResult) -> Iterator[tuple[str, Excerpt]]:
    """Yield a failure's texts, in full where the whole was kept."""
    whole = dict(zip(summary.TRANSCRIPT, result.transcript or (), strict=False))
    whole[summary.CONVERSATION] = whole.get("Output")
    for title, excerpt in summary.sections(result):
        data = whole.get(title)
        yield title, excerpt if not data else _in_full(data, excerpt)


def _in_full(data: Blob, excerpt: Excerpt) -> Excerpt:
    """Return all the lines. The one with the first difference keeps its mark."""
    marked = {line.number: line for line in excerpt.lines if line.marked is not None}
    lines = []
    for number, text in enumerate(bytes(data).expandtabs(4).splitlines(), 1):
        line = Line(number, printable(text))
        is_marked = number in marked and marked[number].text == line.text
        lines.append(marked[number] if is_marked else line)
    return Excerpt(tuple(lines), max(excerpt.total_lines, len(lines)))

"""One page for one student. It is given that student's row, and so can hold nothing of another."""

import re
from collections.abc import Iterator, Sequence

from harness.data.excerpt import Excerpt, Line
from harness.data.text import printable
from harness.model.results import CaseResult
from harness.reports import html, summary
from harness.workflows.submit.grade import Row

# A program may print for ever, and a browser should still open the page.
_MOST_BYTES = 1 << 20
_MOST_NAME_BYTES = 200


def file_names(students: Sequence[str]) -> list[str]:
    """One for each, fit for Windows too, and different even where letter case does not count."""
    names: dict[str, str] = {}
    for student in students:
        plain = re.sub(r'[<>:"/\\|?*]', "_", printable(student)).strip(". ") or "_"
        stem = name = plain.encode()[:_MOST_NAME_BYTES].decode(errors="ignore")
        number = 1
        while name.casefold() in names:
            name = f"{stem} ({(number := number + 1)})"
        names[name.casefold()] = f"{name}.html"
    return list(names.values())


def render(title: str, row: Row, max_score: float | None, show_hidden: bool) -> str:
    return html.page(
        "feedback.html",
        title=title,
        row=row,
        max_score=max_score,
        show_hidden=show_hidden,
        sections=_sections,
    )


def _sections(result: CaseResult) -> Iterator[tuple[str, Excerpt]]:
    """In full, where the whole was kept. The line with the first difference keeps its mark."""
    whole = dict(zip(summary.TRANSCRIPT, result.transcript or (), strict=False))
    whole[summary.CONVERSATION] = whole.get("Output")
    for title, excerpt in summary.sections(result):
        if (data := whole.get(title)) is None:
            yield title, excerpt
            continue
        marked = {line.number: line for line in excerpt.lines if line.marked is not None}
        texts = data[:_MOST_BYTES].expandtabs(4).splitlines()
        lines = (Line(number, printable(text)) for number, text in enumerate(texts, 1))
        kept = (
            mark if (mark := marked.get(each.number)) and mark.text == each.text else each
            for each in lines
        )
        yield title, Excerpt(tuple(kept), max(excerpt.total_lines, len(texts)))

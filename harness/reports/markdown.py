"""Results as the summary of a GitHub Actions job."""

import re
from collections.abc import Iterable, Iterator

from harness.data.text import printable
from harness.reports.summary import (
    SCOREBOARD,
    Report,
    as_text,
    group_table,
    outcome,
    scoreboard_row,
)

# GitHub drops a summary of more than 1 MiB.
_MOST_ROWS, _MOST_FAILURES = 1000, 10


def render(report: Report) -> str:
    return "\n".join(_lines(report)) + "\n\n"


def _escape(text: str) -> str:
    """As an entity, a character is text to Markdown, to HTML and to a table alike."""
    return re.sub(r"[\\`*_\[\]<>&|~$@#!:]", lambda match: f"&#{ord(match[0])};", printable(text))


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_escape, cells))} |"


def _lines(report: Report) -> Iterator[str]:
    yield f"## {_escape(report.title)}: {'passed' if report.passed else 'failed'}\n"
    for finding in (report.findings or ())[:_MOST_ROWS]:
        yield f"- **{finding.level}**: {_escape(finding.message)}"
    yield f"\n{_row(SCOREBOARD)}\n|---|---|---|--:|--:|"
    yield from (_row(scoreboard_row(solution)) for solution in report.solutions[:_MOST_ROWS])
    if table := group_table(report.solutions):
        yield f"\n{_row(table[0])}\n{'|---' * len(table[0])}|"
        yield from map(_row, table[1 : _MOST_ROWS + 1])
    failed = [solution for solution in report.solutions if not report.as_expected(solution)]
    for solution in failed[:_MOST_FAILURES]:
        yield f"\n### {_escape(solution.path)}: {_escape(outcome(solution))}\n"
        first, message = solution.first_failure, solution.compile_error
        if text := as_text(first) if first else message and message.text:
            # One line, so that no blank line ends the block and no line starts a command.
            lines = "<br>".join(map(_escape, text.split("\n")))
            yield f"<pre>{lines}</pre>"
    if len(failed) > _MOST_FAILURES:
        yield f"\nOnly the first {_MOST_FAILURES} failures are shown. `--html` shows the rest."

"""Results as the summary of a GitHub Actions job."""

import re
from collections.abc import Iterable, Iterator, Sequence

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
_MAX_ROWS, _MAX_FAILURES = 1000, 10


def render(report: Report) -> str:
    return "\n".join(_lines(report)) + "\n\n"


def table(title: str, rows: Sequence[Sequence[str]]) -> str:
    head, *body = rows
    lines = [f"## {_escape(title)}\n", _row(head), f"{'|---' * len(head)}|", *map(_row, body)]
    return "\n".join(lines) + "\n\n"


def _escape(text: str) -> str:
    """Write special characters as entities, which are text to Markdown, HTML and tables alike."""
    return re.sub(r"[\\`*_\[\]<>&|~$@#!:]", lambda match: f"&#{ord(match[0])};", printable(text))


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_escape, cells))} |"


def _lines(report: Report) -> Iterator[str]:
    yield f"## {_escape(report.title)}: {'passed' if report.passed else 'failed'}\n"
    for finding in (report.findings or ())[:_MAX_ROWS]:
        yield f"- **{finding.level}**: {_escape(finding.message)}"
    yield f"\n{_row(SCOREBOARD)}\n|---|---|---|--:|--:|"
    yield from (_row(scoreboard_row(solution)) for solution in report.solutions[:_MAX_ROWS])
    table = group_table(report.solutions)
    if table:
        yield f"\n{_row(table[0])}\n{'|---' * len(table[0])}|"
        yield from map(_row, table[1 : _MAX_ROWS + 1])
    failed = [solution for solution in report.solutions if not report.as_expected(solution)]
    for solution in failed[:_MAX_FAILURES]:
        yield f"\n### {_escape(solution.path)}: {_escape(outcome(solution))}\n"
        text = solution.compile_error.text if solution.compile_error else None
        if solution.first_failure:
            text = as_text(solution.first_failure)
        if text:
            # One line, so that no blank line ends the block and no line starts a command.
            lines = "<br>".join(map(_escape, text.split("\n")))
            yield f"<pre>{lines}</pre>"
    if len(failed) > _MAX_FAILURES:
        yield f"\nOnly the first {_MAX_FAILURES} failures are shown. `--html` shows the rest."

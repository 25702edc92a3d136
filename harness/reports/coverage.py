"""The table of which families catch which wrong solutions, and the verdict of `check`."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from harness.data.text import counted
from harness.model.case import Case
from harness.model.results import Finding, SolutionResult
from harness.reports.console import Console, badge, paint


def _group(case: Case) -> str:
    return case.family or case.name.rpartition("/")[0] or "other"


def catches(console: Console, cases: Sequence[Case], solutions: Sequence[SolutionResult]) -> None:
    sizes = Counter(map(_group, cases))
    rows: list[Sequence[str]] = [["", "", *(str(number) for number in range(1, len(sizes) + 1))]]
    for solution in solutions:
        tried = Counter(_group(result.case) for result in solution.cases)
        caught = {_group(result.case) for result in solution.failures}
        cells = [
            paint("✗", "red")
            if group in caught
            else paint("·" if tried[group] == size else "?", dim=True)
            for group, size in sizes.items()
        ]
        rows.append([solution.path.partition("/")[2], badge(solution.verdict), *cells])
    console.line(paint("The families that catch each wrong solution", bold=True))
    console.table(rows, "<<" + ">" * len(sizes), gap=1)
    unsure = any("?" in cell for row in rows for cell in row[2:])
    legend = [f"{number}={group}" for number, group in enumerate(sizes, 1)]
    console.lines(
        textwrap.fill(
            ", ".join([*legend, *["?=not all run"] * unsure]), 100, break_on_hyphens=False
        )
    )


def conclusion(console: Console, findings: Sequence[Finding], summary: str) -> None:
    for finding in sorted(findings, key=lambda each: each.severity.value):
        level = paint("error", "red", bold=True) if finding.is_error else paint("warning", "yellow")
        first, _, rest = finding.message.partition("\n")
        console.line(level, f" [{finding.check}] {first}")
        if rest:
            console.lines(rest, "  │ ")
    errors = sum(finding.is_error for finding in findings)
    word = paint("Failed", "red", bold=True) if errors else paint("Passed", "green", bold=True)
    tally = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}"
    console.line(word, f": {summary}, {tally}")

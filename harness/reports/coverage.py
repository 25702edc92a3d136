"""The table of which families catch which wrong solutions, and the verdict of `check`."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from harness.model.case import Case
from harness.model.results import Finding, SolutionResult
from harness.reports.console import Console, badge, paint


def _group(case: Case) -> str:
    return case.family or case.name.rpartition("/")[0] or "other"


def catches(console: Console, cases: Sequence[Case], solutions: Sequence[SolutionResult]) -> None:
    sizes = Counter(map(_group, cases))
    rows: list[Sequence[str]] = [["", "", *(str(number) for number in range(1, len(sizes) + 1))]]
    legend = [f"{number}={group}" for number, group in enumerate(sizes, 1)]
    some_not_run = False
    for solution, label in zip(solutions, _labels(solutions), strict=True):
        tried = Counter(_group(result.case) for result in solution.cases)
        caught = {_group(result.case) for result in solution.failures}
        cells = []
        for group, size in sizes.items():
            if group in caught:
                cells.append(paint("✗", "red"))
            elif tried[group] == size:
                cells.append(paint("·", dim=True))
            else:
                cells.append(paint("?", dim=True))
                some_not_run = True
        rows.append([label, badge(solution.verdict), *cells])
    if some_not_run:
        legend.append("?=not all run")
    console.line(paint("The families that catch each wrong solution", bold=True))
    console.table(rows, "<<" + ">" * len(sizes), gap=1)
    console.lines(textwrap.fill(", ".join(legend), 100, break_on_hyphens=False))


def _labels(solutions: Sequence[SolutionResult]) -> list[str]:
    """Name each solution without its folder, unless another has the same name."""
    names = [solution.path.partition("/")[2] for solution in solutions]
    return [
        name if names.count(name) == 1 else solution.path
        for name, solution in zip(names, solutions, strict=True)
    ]


def list_findings(console: Console, findings: Sequence[Finding]) -> None:
    for finding in sorted(findings, key=lambda finding: finding.severity.value):
        level = paint("error", "red", bold=True) if finding.is_error else paint("warning", "yellow")
        first, _, rest = finding.message.partition("\n")
        console.line(level, f" [{finding.check}] {first}")
        if rest:
            console.lines(rest, "  │ ")

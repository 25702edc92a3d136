"""The report files that `judge` and `check` write."""

import importlib
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from harness.api import Judge
from harness.cli.files import write_file
from harness.cli.given import Options
from harness.model.case import CaseSet
from harness.model.results import Finding, SolutionResult
from harness.reports.console import Console
from harness.reports.summary import Report
from harness.workflows.overwrite import require_writable
from harness.workflows.prepare import with_all_cases
from harness.workflows.submit.judge import explain_all, report_title


class Outputs:
    def __init__(self, given: Options) -> None:
        names = {"json": given.json_file, "junit": given.junit_file, "html": given.html_file}
        self.files = {kind: name for kind, name in names.items() if name is not None}
        self.console = Console(stderr="-" in self.files.values())

    def require_writable(self, judge: Judge, reads: Iterable[str | Path | None] = ()) -> None:
        """Refuse a bad path at once, so that no judging is wasted."""
        problem = judge.problem
        spec = problem.spec and problem.spec.path
        require_writable(
            self.files.values(), [*reads, spec, *problem.provenance.paths, *problem.cases.paths]
        )

    def write(
        self,
        judge: Judge,
        results: Sequence[SolutionResult],
        findings: Sequence[Finding] | None = None,
        cases: CaseSet | None = None,
    ) -> None:
        summary = os.environ.get("GITHUB_STEP_SUMMARY")
        if not (self.files or summary):
            return
        # JSON has no explanations.
        if summary or self.files.keys() - {"json"}:
            results = judge.perform(explain_all, results, draw="html" in self.files)
        if cases is None and judge.problem.cases.ungenerated:
            cases = judge.perform(with_all_cases).problem.cases
        report = Report(
            judge.perform(report_title), cases or judge.problem.cases, results, findings
        )
        for kind, name in self.files.items():
            write_file(name, _render(kind, report))
        add_to_summary(lambda: _render("markdown", report))


def add_to_summary(render: Callable[[], str]) -> None:
    """Add Markdown to the summary of a GitHub Actions job, if this is one."""
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    if not summary:
        return
    try:
        with open(summary, "a", encoding="utf-8") as file:
            file.write(render())
    except OSError as error:
        Console(stderr=True).line(f"harness: no summary in {summary}: {error.strerror}")


def _render(kind: str, report: Report) -> str:
    """Render a report. Its module is imported only now, as that takes longer than most judging."""
    text: str = importlib.import_module(f"harness.reports.{kind}").render(report)
    return text

"""The report files that `judge` and `check` write."""

import importlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from harness.api import Judge
from harness.cli.files import write_file
from harness.cli.overwrite import require_writable
from harness.model.results import Finding, SolutionResult
from harness.reports.console import Console
from harness.reports.summary import Report
from harness.workflows.submit.judge import for_reports

_KINDS = ("json", "junit", "html")


class Outputs:
    def __init__(self, options: dict[str, Any]) -> None:
        names = {kind: options.get(f"{kind}_file") for kind in _KINDS}
        self.files = {kind: name for kind, name in names.items() if name is not None}
        self.console = Console(stderr="-" in self.files.values())

    def require_writable(self, judge: Judge, reads: Iterable[str | Path | None] = ()) -> None:
        """Refuses a bad path at once, so that no judging is wasted."""
        project = judge.project
        require_writable(self.files.values(), [*reads, *project.parts, *project.cases.places])

    def write(
        self,
        judge: Judge,
        results: Sequence[SolutionResult],
        findings: Sequence[Finding] | None = None,
    ) -> None:
        summary = os.environ.get("GITHUB_STEP_SUMMARY")
        if not (self.files or summary):
            return
        explain = bool(summary or self.files.keys() - {"json"})
        title, results = judge.perform(for_reports, results, explain, "html" in self.files)
        report = Report(title, judge.project.cases, results, findings)
        for kind, name in self.files.items():
            write_file(name, _render(kind, report))
        if summary:
            try:
                with open(summary, "a", encoding="utf-8") as file:
                    file.write(_render("markdown", report))
            except OSError as error:
                Console(stderr=True).line(f"harness: no summary in {summary}: {error.strerror}")


def _render(kind: str, report: Report) -> str:
    """Each renderer is imported on demand, since its library costs more than most judgings."""
    text: str = importlib.import_module(f"harness.reports.{kind}").render(report)
    return text

"""The report files that `judge` and `check` write."""

import importlib
import os
from collections.abc import Iterable
from pathlib import Path

from harness.cli.files import write_file
from harness.cli.overwrite import require_writable
from harness.reports.console import Console
from harness.reports.summary import Report


class Outputs:
    """Refuses a bad path at once, so that no judging is wasted."""

    def __init__(self, inputs: Iterable[str | Path | None], **files: str | None) -> None:
        self._files = {kind: name for kind, name in files.items() if name is not None}
        require_writable(self._files.values(), inputs)
        self.console = Console(stderr="-" in self._files.values())

    def write(self, report: Report) -> None:
        for kind, name in self._files.items():
            write_file(name, _render(kind, report))
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            try:
                with open(summary, "a", encoding="utf-8") as file:
                    file.write(_render("markdown", report))
            except OSError as error:
                Console(stderr=True).line(f"harness: no summary in {summary}: {error.strerror}")


def _render(kind: str, report: Report) -> str:
    """Each renderer is imported on demand, since its library costs more than most judgings."""
    text: str = importlib.import_module(f"harness.reports.{kind}").render(report)
    return text

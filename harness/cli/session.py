"""Opening the judge that a command's options ask for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness.api import Judge
from harness.cli import comparison
from harness.cli.files import read_file
from harness.errors import UsageError
from harness.model.results import SolutionResult
from harness.reports.console import Console
from harness.reports.display import Display
from harness.workflows.resolve import SampleSearch
from harness.workflows.submit.submission import Submission

_AS_THEY_ARE = (
    *("problem", "cases", "jobs", "seconds", "memory_mib", "output_mib"),
    *("files", "flags", "debug", "fresh", "verbose", "whole_samples", "near", "scheduler"),
    *("spec", "allow_prompts"),
)


@contextmanager
def open_judge(
    console: Console,
    options: dict[str, Any],
    on_result: Callable[[SolutionResult], object] = id,
    reads: set[str] | None = None,
) -> Iterator[Judge]:
    """Open a judge. `options` go by their names in click. `reads` learns what a run depends on."""
    with (
        Display(console, on_result) as display,
        Judge(
            **{name: options[name] for name in _AS_THEY_ARE if name in options},
            checker=comparison.chosen(options),
            interactor=comparison.chosen_interactor(options),
            sandbox=not options.get("no_sandbox"),
            on_event=display,
        ) as judge,
    ):
        if reads is not None:
            display.reads = reads
        yield judge


def near(names: Sequence[str], own_generator: bool = False) -> SampleSearch:
    """Say where to look for samples. Several solutions share them only if they share a folder."""
    paths = [Path(name) for name in names if name != "-"]
    if len({path.parent for path in paths}) != 1:
        return SampleSearch(None, own_generator)
    return SampleSearch(paths[0] if len(paths) == 1 else paths[0].with_name("_"), own_generator)


def submissions(names: list[str], command: str | None, language: str | None) -> list[Submission]:
    if bool(names) == (command is not None):
        raise UsageError("give either a SOLUTION, such as solution.py, or --command")
    if command is not None:
        return [Submission(command, language, is_command=True)]
    return [
        Submission(name, language, source=read_file(name) if name == "-" else None)
        for name in names
    ]

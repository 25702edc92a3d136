"""The stream of events, as lines and a progress bar."""

import sys
from collections.abc import Callable
from typing import Any, Self

from harness.model.events import Event, Found, Judged, Note, Progress, Reads, Stage, Steps, Warned
from harness.model.results import SolutionResult
from harness.reports import terminal
from harness.reports.console import Console, warn


class Display:
    """Shows events. Without a terminal there is no bar, and tqdm is not loaded."""

    def __init__(
        self, console: Console, on_result: Callable[[SolutionResult], object] = id
    ) -> None:
        self._console = console
        self._on_result = on_result
        self._bar: Any = None
        self.reads: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def __call__(self, event: Event) -> None:
        match event:
            case Steps(number) if self._bar is not None:
                self._bar.update(number)
            case Stage(unit, total) if sys.stderr.isatty():
                from tqdm import tqdm

                self.clear()
                self._bar = tqdm(total=total, unit=f" {unit}", leave=False, dynamic_ncols=True)
            case Progress(text):
                Console(stderr=True).line(text)
            case Note(text):
                self._console.line(text)
            case Warned(text):
                warn(text)
            case Reads(paths):
                self.reads.update(paths)
            case Found(failure, tried):
                terminal.found(self._console, failure, tried)
            case Judged(result):
                self._on_result(result)

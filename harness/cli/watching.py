"""Doing a command again whenever something that it read is saved."""

import time
from collections.abc import Callable, Iterable
from typing import NoReturn

from harness.errors import Exit, HarnessError
from harness.reports.console import Console, paint
from harness.workflows.submit.changes import Changes

_OUTCOMES = {Exit.PASSED: ("Passed", "green"), Exit.FAILED: ("Failed", "red")}


def watch(
    console: Console,
    once: Callable[[set[str]], Exit],
    named: Iterable[str],
    writes: Iterable[str] = (),
) -> NoReturn:
    """Run a command for ever. `once` adds what it reads to the set that it is given."""
    reads = set(named)
    while True:
        changes = Changes(reads, writes)
        console.clear()
        try:
            code = once(reads)
        except HarnessError as error:
            Console(stderr=True).lines(f"harness: {error}")
            code = error.exit_code
        changes.end_run()
        _sum_up(console, code)
        changes.wait()
        console.line()


def _sum_up(console: Console, code: Exit) -> None:
    word, colour = _OUTCOMES.get(code, ("Not judged in full", "yellow"))
    rest = f" at {time.strftime('%H:%M:%S')}. Watching for changes. Ctrl-C stops."
    console.line(paint(word, colour, bold=True), paint(rest, dim=True))

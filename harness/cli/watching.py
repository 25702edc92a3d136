"""Doing a command again whenever something that it read is saved."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from harness.data.files import files_below, visible
from harness.errors import Exit, HarnessError
from harness.formats.cases.find import SAMPLE_FOLDERS
from harness.programs.modules import loaded_by
from harness.reports.console import Console, paint

# A failed build names none of these, and one that is new may be just what was missing.
_NEIGHBOURS = (".h", ".hh", ".hpp", ".hxx", ".java", ".in", ".out", ".ans", ".toml")
_OUTCOMES = {Exit.PASSED: ("Passed", "green"), Exit.FAILED: ("Failed", "red")}


def watch(
    console: Console,
    once: Callable[[set[str]], Exit],
    named: Iterable[str],
    writes: Iterable[str | None] = (),
) -> NoReturn:
    """Run a command for ever. `once` adds what it reads to the set that it is given."""
    import watchfiles

    reads = set(named)
    ours = {os.path.abspath(name) for name in writes if name}
    while True:
        started = time.time_ns()
        before = _stamps(reads, ours)
        console.clear()
        try:
            code = once(reads)
        except HarnessError as error:
            Console(stderr=True).lines(f"harness: {error}")
            code = error.exit_code
        # A file that was first read in this run counts as changed if it was saved since its start.
        after = _stamps(reads, ours)
        before = {path: stamp for path, stamp in after.items() if stamp < started} | before
        _sum_up(console, code)
        # An editor may save by renaming a new file over the old, so folders are watched.
        folders = {os.path.dirname(path) for path in before} | set(filter(os.path.isdir, reads))
        changes = watchfiles.watch(
            *filter(os.path.isdir, folders or {"."}),
            recursive=False,
            rust_timeout=500,
            yield_on_timeout=True,
            debounce=300,
            watch_filter=None,
        )
        for _ in changes:
            if _stamps(reads, ours) != before:
                break
        console.line()


def _sum_up(console: Console, code: Exit) -> None:
    word, colour = _OUTCOMES.get(code, ("Not judged in full", "yellow"))
    rest = f" at {time.strftime('%H:%M:%S')}. Watching for changes. Ctrl-C stops."
    console.line(paint(word, colour, bold=True), paint(rest, dim=True))


def _stamps(reads: Iterable[str], ours: set[str]) -> dict[str, int]:
    """Return when the files were saved, and those near them that might be read next time."""
    paths: set[str] = set()
    for name in map(os.path.abspath, reads):
        paths.update(map(str, files_below(name) or loaded_by(Path(name))))
    for folder in {Path(name).absolute().parent for name in reads}:
        paths |= {str(path) for path in visible(folder) if path.suffix in _NEIGHBOURS}
        paths |= {str(path) for name in SAMPLE_FOLDERS for path in visible(folder / name)}
    stamps = {}
    for path in paths - ours:
        with suppress(OSError):
            stamps[path] = os.stat(path).st_mtime_ns
    return stamps

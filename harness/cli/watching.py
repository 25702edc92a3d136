"""Doing a command again whenever something that it read is saved."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from harness.data.files import files_below
from harness.errors import HarnessError
from harness.reports.console import Console, paint

_HEADERS = (".h", ".hh", ".hpp", ".hxx")


def watch(
    console: Console,
    once: Callable[[set[str]], object],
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
        try:
            once(reads)
        except HarnessError as error:
            Console(stderr=True).lines(f"harness: {error}")
        console.line(paint("Watching for changes. Ctrl-C stops.", dim=True))
        # A file that was first read in this run counts as changed if it was saved during it.
        during = range(started, time.time_ns())
        before = {
            path: stamp for path, stamp in _stamps(reads, ours).items() if stamp not in during
        } | before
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


def _stamps(reads: Iterable[str], ours: set[str]) -> dict[str, int]:
    """Return when the files were saved, and the headers near them: a failed build names none."""
    paths: set[str] = set()
    for name in map(os.path.abspath, reads):
        paths.update(map(str, files_below(name) or [Path(name)]))
    for folder in {Path(name).absolute().parent for name in reads}:
        paths |= {str(header) for header in folder.glob("*.h*") if header.suffix in _HEADERS}
    stamps = {}
    for path in paths - ours:
        with suppress(OSError):
            stamps[path] = os.stat(path).st_mtime_ns
    return stamps

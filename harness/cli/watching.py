"""Doing a command again whenever something that it read is saved."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from harness.data.files import walk
from harness.errors import HarnessError
from harness.reports.console import Console, paint

_HEADERS = (".h", ".hh", ".hpp", ".hxx")


def watch(
    console: Console,
    once: Callable[[set[str]], object],
    named: Iterable[str],
    writes: Iterable[str | None] = (),
) -> NoReturn:
    """`once` adds the files and folders that it reads to the set that it is given."""
    import watchfiles

    reads, ours = set(named), {os.path.abspath(name) for name in writes if name}
    while True:
        started, before = time.time_ns(), _stamps(reads, ours)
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
    """Also of the headers beside a source, since a failed build does not say which it needs."""
    paths = set()
    for name in map(os.path.abspath, reads):
        paths |= {f"{folder}/{each}" for folder, names in walk(name, str) for each in names} or {
            name
        }
    for folder in {Path(name).absolute().parent for name in reads}:
        paths |= {str(each) for each in folder.glob("*.h*") if each.suffix in _HEADERS}
    stamps = {}
    for path in paths - ours:
        with suppress(OSError):
            stamps[path] = os.stat(path).st_mtime_ns
    return stamps

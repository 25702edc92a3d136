"""Finished builds, found by what went into them. Any number of judges may share one cache.

builds/KEY/BUILD/    KEY covers source, tools and flags; each BUILD lists the other files it read
staging/             copies under way, which enter the cache by one atomic rename
results/             what a problem's tools have made; see tools/cache.py
workers/             the files of the Dask workers that are running
shared/              the compilers' own caches

Nothing runs from here, and nothing here is trusted: a damaged or missing entry is built again.
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from harness.data.blob import Blob, chunks, on_disk

_INPUTS = "inputs.json"
_DAY = 24 * 60 * 60
_KEPT_DAYS = {"builds": 14, "results": 14, "staging": 1}


class BuildCache:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._staging = root / "staging"
        self.shared = root / "shared"
        self.folders = root / "builds", self._staging, self.shared
        for folder in self.folders:
            folder.mkdir(parents=True, exist_ok=True)
        if not os.access(self._staging, os.W_OK):
            raise PermissionError(f"cannot write to {root}")

    def fetch(self, key: str, folder: Path, target: Path) -> list[str] | None:
        """Copy out a build whose other inputs, such as headers, are unchanged, and list them."""
        for entry in (self.root / "builds" / key).glob("*"):
            with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
                recorded = json.loads((entry / _INPUTS).read_bytes())
                if _hashes(recorded["inputs"], folder) != recorded["inputs"]:
                    continue
                _copy(entry, target, recorded["outputs"])
                if _checksums(target) == recorded["outputs"]:
                    os.utime(entry.parent)
                    return [str(folder / name) for name in recorded["inputs"]]
                shutil.rmtree(entry)
            for leftover in target.iterdir():
                if leftover.is_dir():
                    shutil.rmtree(leftover)
                else:
                    leftover.unlink()
        return None

    def store(self, key: str, build: Path, folder: Path, inputs: Iterable[str]) -> None:
        """Keep a build. A cache that is full, or has just been deleted, only costs time."""
        with suppress(OSError):
            hashes = _hashes((name.removeprefix(f"{folder}{os.sep}") for name in inputs), folder)
            outputs = _checksums(build)
            for parent in (self._staging, self.root / "builds" / key):
                parent.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=self._staging))
            _copy(build, draft, outputs)
            (draft / _INPUTS).write_text(json.dumps({"inputs": hashes, "outputs": outputs}))
            draft.rename(self.root / "builds" / key / draft.name)

    def prune(self) -> None:
        for name, days in _KEPT_DAYS.items():
            for entry in (self.root / name).glob("*"):
                with suppress(OSError):
                    if time.time() - entry.stat().st_mtime > days * _DAY:
                        shutil.rmtree(entry)


def _copy(source: Path, target: Path, names: Iterable[str]) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        link_or_copy(source / name, target / name)


def link_or_copy(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


def checksum(data: Blob, start: int = 0) -> int:
    """Return a CRC, which is enough to notice damage, and far quicker than a digest."""
    for chunk in chunks(data):
        start = zlib.crc32(chunk, start)
    return start


def _checksums(build: Path) -> dict[str, int]:
    return {
        path.relative_to(build).as_posix(): checksum(on_disk(path), path.stat().st_mode)
        for path in filter(Path.is_file, build.rglob("*"))
    }


def _hashes(names: Iterable[str], folder: Path) -> dict[str, str]:
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in names}


def listed_inputs(stage: Path) -> list[str]:
    """List the files in the Makefile rule that the compiler wrote to `inputs.d`, if it did."""
    with suppress(FileNotFoundError):
        rule = os.fsdecode((stage / "inputs.d").read_bytes()).replace("\r\n", "\n")
        rule = rule.replace("\\\n", " ")
        words = re.findall(r"(?:\\[ \t]|[^ \t])+", rule.partition("\n")[0].partition(": ")[2])
        names = [re.sub(r"\\([ \t#])|\$(\$)", r"\1\2", word) for word in words]
        return [str(Path(name)) for name in names if os.path.isabs(name) and os.path.isfile(name)]
    return []

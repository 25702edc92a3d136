"""Finished builds, found by what went into them. Any number of judges may share one cache.

builds/KEY/BUILD/    KEY covers source, tools and flags; each BUILD lists the other files it read
staging/             builds under way, which enter the cache by one atomic rename
shared/              the compilers' own caches
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_INPUTS = "inputs.json"
_DAY = 24 * 60 * 60
_KEPT_DAYS = {"builds": 14, "staging": 1}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


class Cache:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.staging, self.shared = root / "staging", root / "shared"
        for folder in (root / "builds", self.staging, self.shared):
            folder.mkdir(parents=True, exist_ok=True)
        if not os.access(self.staging, os.W_OK):
            raise PermissionError(f"cannot write to {root}")

    def find(self, key: str, folder: Path) -> Path | None:
        """A build whose other inputs, such as local headers, are the same as seen from `folder`."""
        for entry in (self.root / "builds" / key).glob("*"):
            with suppress(OSError, ValueError):
                recorded = json.loads((entry / _INPUTS).read_bytes())
                intact = all((entry / name).exists() for name in recorded["outputs"])
                if intact and _hashes(recorded["inputs"], folder) == recorded["inputs"]:
                    os.utime(entry.parent)
                    return entry
        return None

    def stage(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.staging))

    def store(self, key: str, stage: Path, folder: Path, inputs: Iterable[str]) -> Path:
        hashes = _hashes((name.removeprefix(f"{folder}/") for name in inputs), folder)
        recorded = {"inputs": hashes, "outputs": os.listdir(stage)}
        (stage / _INPUTS).write_text(json.dumps(recorded))
        entry = self.root / "builds" / key / stage.name
        entry.parent.mkdir(exist_ok=True)
        return stage.rename(entry)

    def prune(self) -> None:
        for name, days in _KEPT_DAYS.items():
            for entry in (self.root / name).iterdir():
                with suppress(OSError):
                    if time.time() - entry.stat().st_mtime > days * _DAY:
                        shutil.rmtree(entry)


def _hashes(names: Iterable[str], folder: Path) -> dict[str, str]:
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in names}


def listed_inputs(stage: Path) -> list[str]:
    """The files in the Makefile rule that the compiler wrote to `inputs.d`, if it did."""
    with suppress(FileNotFoundError):
        rule = os.fsdecode((stage / "inputs.d").read_bytes()).replace("\\\n", " ")
        words = re.findall(r"(?:\\[ \t]|[^ \t])+", rule.partition("\n")[0].partition(": ")[2])
        names = [re.sub(r"\\([ \t#])|\$(\$)", r"\1\2", word) for word in words]
        return [name for name in names if os.path.isabs(name) and os.path.isfile(name)]
    return []

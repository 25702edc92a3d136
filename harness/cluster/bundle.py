"""A program's files, to be laid out on another machine under a mirror of their paths."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from harness.data.blob import MIB
from harness.data.files import files_below
from harness.data.text import to_utf8
from harness.errors import UsageError
from harness.model.limits import MAX_FILE_MIB, MAX_SOURCE_MIB
from harness.programs import java, languages, modules

# By absolute path: the content, and whether it is executable.
Bundle = dict[str, tuple[bytes, bool]]

_WORD = re.compile(rb"[\w./+-]{1,200}")
_MAX_FILES = 2000


class Packer:
    """Gathers a program's files. No compiler can be asked here, so it takes every file named."""

    def __init__(self, is_hidden: Callable[[str], bool]) -> None:
        self._is_hidden = is_hidden
        self._listing = cache(_listing)

    def pack(self, paths: Iterable[Path], includes: Iterable[Path] = ()) -> Bundle:
        found = list(dict.fromkeys(file for path in paths for file in _files_in(path)))
        bases = {*includes, *(path.parent for path in found[:1])}
        bundle = {}
        for path in found:
            if path.stat().st_size > MAX_FILE_MIB * MIB or len(found) > _MAX_FILES:
                raise UsageError(f"{found[0]} needs more files than can be sent to a worker")
            content = path.read_bytes()
            bundle[str(path)] = content, os.access(path, os.X_OK)
            if len(content) > MAX_SOURCE_MIB * MIB or b"\0" in to_utf8(content):
                continue
            named = self._named(path, to_utf8(content), bases)
            new = {Path(os.path.normpath(file)) for file in named}.difference(found)
            found += sorted(file for file in new if not self._is_hidden(str(file)))
        return bundle

    def _named(self, path: Path, content: bytes, bases: set[Path]) -> Iterator[Path]:
        words = set(map(os.fsdecode, _WORD.findall(content)))
        row = languages.of_extension(path.suffix)
        folders = {path.parent, *bases}
        if row and row.interpreted:
            yield from modules.loaded_by(path, row)
        elif row and not row.has_sanitizers:
            # Java and Rust name a class or a module, and not its file.
            folders.add(java.package_root(content.decode(errors="replace"), path.parent))
            folders.add(path.with_suffix(""))
            folders |= {inner for folder in folders for inner in self._packages(folder, words)}
            words |= {part + path.suffix for word in words for part in word.split(".")}
        for folder in folders:
            names = self._listing(folder)
            for word in words:
                if word.partition("/")[0] in names and (folder / word).is_file():
                    yield folder / word

    def _packages(self, folder: Path, words: Iterable[str]) -> Iterator[Path]:
        """Yield the folders below this one that a name such as util.List leads to, or through."""
        for steps in (word.strip("./").split(".") for word in words):
            if steps[0] in self._listing(folder):
                whole = folder.joinpath(*steps)
                yield from filter(Path.is_dir, (whole, whole.parent))


def _listing(folder: Path) -> frozenset[str]:
    try:
        return frozenset([".", "..", *os.listdir(folder)])
    except OSError:
        return frozenset()


def _files_in(path: Path) -> list[Path]:
    path = Path(os.path.abspath(path))
    return files_below(path) if path.is_dir() else [path]


def unpack(bundle: Bundle, mirror: Path) -> None:
    for name, (content, executable) in bundle.items():
        path = mirrored(mirror, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o755 if executable else 0o644)


def mirrored(mirror: Path, name: str | Path) -> Path:
    return Path(f"{mirror}{name}")

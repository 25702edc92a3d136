"""Reading a source file, or a folder of them, as people really save them."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import MIB
from harness.data.files import walk
from harness.data.text import decode, to_utf8
from harness.errors import UsageError
from harness.model.limits import MAX_SOURCE_MIB
from harness.programs import languages
from harness.programs.languages import Language
from harness.programs.toolchain import UnsupportedError

_DECLARED_ENCODING = re.compile(rb"(?:[^\n]*\n)?[ \t]*#[^\n]*coding[:=][ \t]*(?!utf-?8)\w", re.I)
# ELF, and the two kinds of Mach-O.
_BINARY_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\0\0\0\2")
_LOCAL_FILE = re.compile(r"""["']([^"'\n]*\.(?:txt|in))["']""")
_COMMENT_LINE = re.compile(r"(?m)^\s*(?://|#).*")
_CHOOSES_STDIN = re.compile(r"ONLINE_JUDGE|#\s*if|/dev/stdin")


class SourceFile(NamedTuple):
    path: Path
    content: bytes
    # True if `content` is not what is on disk, so that a compiler needs a copy.
    converted: bool = False
    on_disk: bytes = b""

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    def is_current(self) -> bool:
        try:
            return _read_bytes(self.path) == self.on_disk
        except (OSError, UsageError):
            return False

    @classmethod
    def read(cls, path: Path, language: Language | None) -> SourceFile:
        raw = _read_bytes(path)
        content = to_utf8(raw)
        keeps_its_bytes = language is not None and language.any_encoding
        if not (keeps_its_bytes or _is_utf8(content) or _DECLARED_ENCODING.match(content)):
            content = decode(content).encode()
        return cls(path.absolute(), content, converted=content != raw, on_disk=raw)


def _read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        raw = file.read(MAX_SOURCE_MIB * MIB + 1)
    if len(raw) > MAX_SOURCE_MIB * MIB:
        limit = f"the limit of {MAX_SOURCE_MIB} MiB for a source file"
        raise UsageError(f"{path} is over {limit}: compile it yourself and judge the executable")
    return raw


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content


class Source(NamedTuple):
    """A program in one language. The first file is its entry point, unless it has a `starter`."""

    name: str
    language: Language
    files: tuple[SourceFile, ...]
    # A grader among its files, or a driver that is not.
    starter: SourceFile | None = None

    def with_content(self, content: bytes) -> Source:
        """Return it with other code in its first file."""
        first = self.files[0]._replace(content=content, converted=True)
        return self._replace(files=(first, *self.files[1:]))

    @property
    def folder(self) -> Path:
        return self.files[0].path.parent

    @property
    def local_file(self) -> str | None:
        """A data file that the program seems to open wherever it runs."""
        text = self.files[0].text
        opened = _LOCAL_FILE.search(_COMMENT_LINE.sub("", text))
        return opened[1] if opened and not _CHOOSES_STDIN.search(text) else None


def is_main(path: Path) -> bool:
    return path.stem.strip("_").lower() == "main"


def read_source(
    name: str,
    language: Language | None = None,
    entry: str | None = None,
    files: Sequence[Path] = (),
) -> Source | None:
    """Read the source at a path, or in these `files`. Returns None for an executable."""
    if files:
        first = read_source(str(files[0]), language)
        if first is None:
            return None
        rest = [SourceFile.read(path, first.language) for path in files[1:]]
        return Source(name, first.language, (*first.files, *rest))
    path = Path(name)
    if not path.exists():
        raise UsageError(f"{name} does not exist: give the path of a source file or an executable")
    if path.is_dir():
        return _read_folder(path, language, entry)
    if not path.is_file():
        raise UsageError(f"{name} is not a regular file: save the solution to one")
    with path.open("rb") as file:
        first_line = file.readline(200)
    is_binary = first_line.startswith(_BINARY_MARKS) or path.suffix.lower() == ".exe"
    is_script = first_line.startswith(b"#!")
    by_extension = None if is_binary else languages.of_extension(path.suffix)
    if is_binary or (is_script and not language and not by_extension):
        if not os.access(path, os.X_OK):
            raise UsageError(f"{name} is not executable: run chmod +x on it")
        return None
    by_shebang = languages.of_shebang(os.fsdecode(first_line)) if is_script else None
    language = language or by_shebang or by_extension
    if language is None:
        cause = f"the unknown extension {path.suffix}" if path.suffix else "no extension or #! line"
        cure = "choose a language with --lang, or use --command"
        raise UnsupportedError(f"{name} has {cause}", cure)
    return Source(name, language, (SourceFile.read(path, language),))


def _read_folder(folder: Path, language: Language | None, entry: str | None) -> Source:
    paths = sorted(Path(parent, name) for parent, names in walk(folder) for name in names)
    by_path = {path: languages.of_extension(path.suffix) for path in paths}
    found = {path: row for path, row in by_path.items() if row}
    at_top = {row.name: row for path, row in found.items() if path.parent == folder}
    rows = at_top or {row.name: row for row in found.values()}
    if language is None:
        if len(rows) != 1:
            raise UnsupportedError(f"{folder} is not in exactly one known language", "split it up")
        [language] = rows.values()
    files = [SourceFile.read(path, language) for path, row in found.items() if row.name in rows]
    if not files:
        raise UnsupportedError(f"{folder} holds no source file", "check its extensions")

    def is_entry(file: SourceFile) -> bool:
        """The entry point may be given as a file, or as a class."""
        if not entry:
            return is_main(file.path)
        return file.path == folder.absolute() / entry or file.path.stem == entry.rpartition(".")[2]

    files.sort(key=lambda file: (not is_entry(file), len(file.path.parts)))
    several = sum(file.path.parent == files[0].path.parent for file in files) > 1
    if entry and not is_entry(files[0]) and language.interpreted:
        raise UsageError(f"{folder} has no {entry}, which is said to be its entry point")
    if several and language.interpreted and not is_entry(files[0]):
        raise UnsupportedError(f"{folder} has no entry point", "name one of its files main")
    return Source(str(folder), language, tuple(files))

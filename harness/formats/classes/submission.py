"""From all that one student has handed in to the files of one program."""

import errno
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path

from harness.data.archive import unzip
from harness.data.blob import MIB
from harness.data.files import is_litter
from harness.data.text import first_few
from harness.errors import UsageError
from harness.model.limits import MAX_SOURCE_MIB
from harness.programs import java, languages, modules
from harness.programs.languages import Language
from harness.programs.source import SourceFile

_MAX_MIB, _MAX_FILES = 64, 5000
_MAX_ZIPS, _MAX_SOURCES = 8, 200
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".tpp")
# What build tools and package managers fill with code that is not the student's.
_NOT_THEIRS = re.compile(r"CMakeFiles|cmake-build-.*|node_modules|site-packages")
_BUILD_FOLDER_MARKS = ("CACHEDIR.TAG", "pyvenv.cfg", "project.assets.json")
_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_MAIN = re.compile(r"\b(?:main|Main)\s*\([^;{}]*\)[^;{}]*\{")


class Unfit(StrEnum):
    MISSING = "no submission"
    AMBIGUOUS = "ambiguous"
    REFUSED = "refused"


class UnfitError(Exception):
    def __init__(self, kind: Unfit, note: str) -> None:
        super().__init__(note)
        self.kind = kind


def collect(
    handed_in: Mapping[Path, str], target: Path, new_folder: Callable[[], Path]
) -> list[Path]:
    """Copy the code into `target`, and return the files of its program, the entry point first."""
    try:
        found = list(_files(handed_in, new_folder, iter(range(_MAX_ZIPS))))
        code = [(path, name) for path, name in found if _language(name) or name.suffix in _HEADERS]
        if len(code) > _MAX_SOURCES:
            raise UsageError(f"there are more than {_MAX_SOURCES} source files")
        for path, name in code:
            _copy(path, target, name)
        sources = [target / name for _, name in code if _language(name)]
        if sources:
            program = _program(sources, target)
            # A project's own build would have searched its include/ folder.
            for path, name in code:
                if name.suffix in _HEADERS and not program[0].with_name(name.name).exists():
                    shutil.copyfile(path, program[0].with_name(name.name))
            return program
    except UsageError as error:
        raise UnfitError(Unfit.REFUSED, str(error)) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        file = os.path.basename(error.filename or "")
        raise UnfitError(Unfit.REFUSED, f"cannot take {file}: {error.strerror}") from None
    others = f"no source file, only {first_few([name for _, name in found])}"
    raise UnfitError(Unfit.MISSING, others if found else "nothing was handed in")


def _language(path: Path) -> Language | None:
    return languages.of_extension(path.suffix)


def _files(
    entries: Mapping[Path, str], new_folder: Callable[[], Path], zips: Iterator[int]
) -> Iterator[tuple[Path, Path]]:
    """Yield each file, and where it goes. A zip counts as the files in it."""
    for path, name in entries.items():
        if path.is_symlink():
            raise UsageError(f"{name or path.name} is a link, which could lead to another's files")
        if path.is_dir():
            theirs = filter(_is_theirs, sorted(path.iterdir()))
            inside = {child: os.path.join(name, child.name) for child in theirs}
            yield from _files(inside, new_folder, zips)
        elif path.suffix.lower() == ".zip":
            if next(zips, None) is None:
                raise UsageError(f"there are more than {_MAX_ZIPS} zips")
            unpacked = unzip(path, new_folder(), _MAX_MIB, _MAX_FILES)
            yield from _files({unpacked: os.path.dirname(name)}, new_folder, zips)
        elif path.is_file():
            yield path, Path(name or path.name)


def _is_theirs(path: Path) -> bool:
    if is_litter(path.name):
        return False
    if not path.is_dir():
        return True
    is_built = any((path / mark).exists() for mark in _BUILD_FOLDER_MARKS)
    return not (is_built or _NOT_THEIRS.fullmatch(path.name))


def _copy(path: Path, target: Path, name: Path) -> None:
    if path.stat().st_size > MAX_SOURCE_MIB * MIB:
        raise UsageError(f"{name} is over the limit of {MAX_SOURCE_MIB} MiB for a source file")
    if (target / name).exists() and (target / name).read_bytes() != path.read_bytes():
        raise UnfitError(Unfit.AMBIGUOUS, f"there are two versions of {name}")
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(path, target / name)


def _program(paths: list[Path], top: Path) -> list[Path]:
    # A folder often comes along with a zip of itself.
    distinct: dict[tuple[str, bytes], SourceFile] = {}
    for file in map(SourceFile.read, paths):
        distinct.setdefault((file.path.name, file.content), file)
    files = list(distinct.values())
    used = {path for file in files for path in modules.loaded_by(file.path)[1:]}
    entries = files
    if len(files) > 1:
        entries = [file for file in files if file.path not in used and _is_entry(file)]
    if len(entries) != 1:
        names = first_few([file.path.relative_to(top) for file in entries or files])
        cause = "each of these is a program" if entries else "none of these starts a program"
        raise UnfitError(Unfit.AMBIGUOUS, f"{cause}: {names}")
    [entry] = entries
    row = _language(entry.path)
    if row is None or row.interpreted:
        return [entry.path]
    rest = (
        file.path
        for file in files
        if file is not entry
        and _goes_with(row, _language(file.path))
        and not _is_included(file, files)
    )
    return [entry.path, *rest]


def _goes_with(row: Language, other: Language | None) -> bool:
    return other is not None and (other == row or (row.name, other.name) == ("cpp", "c"))


def _is_included(file: SourceFile, files: list[SourceFile]) -> bool:
    include = re.compile(rf'(?m)^\s*#\s*include\s*"(?:[^"]*/)?{re.escape(file.path.name)}"')
    return any(include.search(other.text) for other in files)


def _is_entry(file: SourceFile) -> bool:
    row = _language(file.path)
    if not file.content.strip() or row is None:
        return False
    if row.interpreted:
        return not (file.path.suffix == ".py" and modules.is_library(file.path))
    if file.path.suffix.lower() == ".java":
        return java.has_main(file.text)
    return _MAIN.search(_COMMENT.sub("", file.text)) is not None

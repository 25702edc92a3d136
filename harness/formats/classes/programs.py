"""The programs that one student's files could be."""

import re
import shutil
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import MIB
from harness.data.files import name_key
from harness.data.text import first_few
from harness.formats.classes.unpacking import Unfit, UnfitError, Unpacked, language_of
from harness.model.limits import MAX_SOURCE_MIB
from harness.model.problem import CodeRules
from harness.programs import java, modules
from harness.programs.completion import is_a_part
from harness.programs.languages import Language
from harness.programs.source import SourceFile, is_main

MAX_CANDIDATES = 12
_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_MAIN = re.compile(r"\b(?:main|Main)\s*\([^;{}]*\)[^;{}]*\{")
_TEST_LIBRARY = re.compile(
    r"(?m)^\s*(?:import\s+(?:static\s+)?(?:org\.junit|junit|org\.testng)"
    r"|(?:import|from)\s+(?:unittest|pytest|setuptools)\b"
    r"|#\s*include\s*[<\"](?:gtest|catch|doctest))"
)
_SCRATCH = re.compile(r"(?i)tempCodeRunnerFile|test_.*|.*_test|conftest|scratch.*|try|tmp|temp")


class Likelihood(IntEnum):
    """What a file's name says. It only decides between programs that do equally well."""

    UNLIKELY = 0
    USUAL = 1
    MAIN = 2


class Candidate(NamedTuple):
    # What the student called the file that starts it.
    name: str
    # Its files, that one first. If these do not compile, fewer of them are tried.
    builds: list[tuple[Path, ...]]
    # What it may open, by the path from the folder in which it runs.
    data: dict[str, bytes]
    likelihood: Likelihood


def candidates(unpacked: Unpacked, rules: CodeRules, main: str | None = None) -> list[Candidate]:
    """List the programs, or only that which the teacher has named as `main`."""
    files = _distinct(unpacked)
    own = [file for file in files if not _TEST_LIBRARY.search(file.text)]
    if main:
        entries = [_named(unpacked, main)]
    else:
        entries = _called(own, rules) or _called(files, rules) or _entries(own) or _entries(files)
    names = tuple(unpacked.code[file.path] for file in entries or files)
    if not entries:
        raise UnfitError(
            Unfit.AMBIGUOUS, f"none of these starts a program: {first_few(names)}", names
        )
    if len(entries) > MAX_CANDIDATES:
        raise UnfitError(Unfit.AMBIGUOUS, f"each of these is a program: {first_few(names)}", names)
    imported = {path for file in own for path in modules.loaded_by(file.path)[1:]}
    for entry in entries:
        _put_headers_beside(entry.path, unpacked.headers)
    return [
        Candidate(
            unpacked.code[entry.path],
            _builds(entry, own),
            _data(unpacked, entry.path),
            _likelihood(entry.path, imported),
        )
        for entry in entries
    ]


def _read(path: Path) -> SourceFile:
    is_source = path.stat().st_size <= MAX_SOURCE_MIB * MIB
    return SourceFile.read(path, language_of(path)) if is_source else SourceFile(path, b"")


def _distinct(unpacked: Unpacked) -> list[SourceFile]:
    """A folder often comes along with a zip of itself."""
    distinct: dict[tuple[str, bytes], SourceFile] = {}
    for file in map(_read, unpacked.code):
        distinct.setdefault((file.path.name, file.content), file)
    return list(distinct.values())


def _named(unpacked: Unpacked, main: str) -> SourceFile:
    wanted = name_key(main.replace("\\", "/").removeprefix("./"))
    names = {path: name_key(name) for path, name in unpacked.code.items()}
    found = [path for path, name in names.items() if name == wanted]
    found = found or [path for path, name in names.items() if name.endswith(f"/{wanted}")]
    if len(found) != 1:
        choices = tuple(unpacked.code.values())
        cause = f"the override's main, {main}, is not just one of {first_few(choices)}"
        raise UnfitError(Unfit.AMBIGUOUS, cause, choices)
    return _read(found[0])


def _called(files: list[SourceFile], rules: CodeRules) -> list[SourceFile]:
    """Return those that a grader or a driver can call, if the solution is a function."""
    if not (rules.call or rules.graders):
        return []
    rows = ((file, language_of(file.path)) for file in files)
    return [file for file, row in rows if row and is_a_part(file, row, rules)]


def _entries(files: list[SourceFile]) -> list[SourceFile]:
    return files if len(files) == 1 else list(filter(_is_entry, files))


def _is_entry(file: SourceFile) -> bool:
    row = language_of(file.path)
    if row is None:
        return True
    if not file.content.strip():
        return False
    if row.interpreted:
        is_guarded = "__main__" in file.text
        return is_guarded or not (file.path.suffix == ".py" and modules.is_library(file.path))
    if file.path.suffix.lower() == ".java":
        return java.has_main(file.text)
    return _MAIN.search(_COMMENT.sub("", file.text)) is not None


def _likelihood(path: Path, imported: set[Path]) -> Likelihood:
    if is_main(path):
        return Likelihood.MAIN
    return (
        Likelihood.UNLIKELY
        if path in imported or _SCRATCH.fullmatch(path.stem)
        else Likelihood.USUAL
    )


def _builds(entry: SourceFile, files: list[SourceFile]) -> list[tuple[Path, ...]]:
    """Return all the files that go with an entry; then those near it or named in it; then none."""
    row = language_of(entry.path)
    if row is None or row.interpreted:
        return [(entry.path,)]
    rest = [
        file.path
        for file in files
        if file.path != entry.path
        and _goes_with(row, language_of(file.path))
        and not (_is_entry(file) or _is_included(file, files))
    ]
    near = [path for path in rest if path.parent == entry.path.parent]
    named = [path for path in near if re.search(rf"\b{re.escape(path.stem)}\b", entry.text)]
    return list(dict.fromkeys((entry.path, *others) for others in (rest, near, named, [])))


def _goes_with(row: Language, other: Language | None) -> bool:
    return other is not None and (other == row or (row.name, other.name) == ("cpp", "c"))


def _is_included(file: SourceFile, files: list[SourceFile]) -> bool:
    include = re.compile(rf'(?m)^\s*#\s*include\s*"(?:[^"]*/)?{re.escape(file.path.name)}"')
    return any(include.search(other.text) for other in files)


def _put_headers_beside(entry: Path, headers: list[Path]) -> None:
    """A project's own build would have searched its include/ folder."""
    for header in headers:
        if not entry.with_name(header.name).exists():
            shutil.copyfile(header, entry.with_name(header.name))


def _data(unpacked: Unpacked, entry: Path) -> dict[str, bytes]:
    """The student may have run it from its own folder, or from any above that."""
    folders = [folder for folder in entry.parents if folder.is_relative_to(unpacked.top)]
    found: dict[str, bytes] = {}
    for path in unpacked.data:
        for folder in folders:
            if path.is_relative_to(folder):
                found.setdefault(path.relative_to(folder).as_posix(), path.read_bytes())
    return found

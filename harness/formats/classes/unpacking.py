"""From all that one student has handed in to a plain folder of code and data."""

import errno
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from harness.data.archive import archive_suffix, unpack
from harness.data.blob import MIB
from harness.data.files import is_litter
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.classes.names import first_name_of
from harness.formats.classes.notebooks import Script, script_of
from harness.model.limits import MAX_SOURCE_MIB
from harness.programs import languages
from harness.programs.languages import Language

_MAX_MIB, _MAX_FILES = 64, 5000
_MAX_ARCHIVES, _MAX_SOURCES = 8, 200
_MAX_DATA_MIB, _MAX_NOTEBOOK_MIB = 8, 16
HEADERS = (".h", ".hh", ".hpp", ".hxx", ".inc", ".tpp")
# What build tools and package managers fill with code that is not the student's.
_NOT_THEIRS = re.compile(r"CMakeFiles|cmake-build-.*|node_modules|site-packages")
_BUILD_FOLDER_MARKS = ("CACHEDIR.TAG", "pyvenv.cfg", "project.assets.json")
# These may hold a program, but it takes a person to get it out.
_SEALED = (".rar", ".7z", ".alz", ".egg", ".gz")
_USUAL_BARE_NAMES = ("makefile", "readme", "license", "dockerfile")


class Unfit(StrEnum):
    MISSING = "no submission"
    AMBIGUOUS = "ambiguous"
    REFUSED = "refused"


class UnfitError(Exception):
    """`choices` are the files that the teacher may name as the program."""

    def __init__(self, kind: Unfit, note: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(note)
        self.kind = kind
        self.choices = choices


class Unpacked(NamedTuple):
    """All of these lie in `top`."""

    top: Path
    # Each source file or executable, with what the student called it.
    code: dict[Path, str]
    headers: list[Path]
    # The other files that some source names.
    data: list[Path]
    # How its notebooks may differ from what the student ran.
    doubts: list[str]
    # The files that are not run, but may hold a program.
    unopened: list[str]


def without_txt(name: str) -> str:
    """Undo what an editor does that saves a.py as a.py.txt."""
    stem, suffix = os.path.splitext(name)
    return stem if suffix.lower() == ".txt" and language_of(stem) else name


def is_executable_program(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith((b"#!", b"\x7fELF"))


def unpack_student(
    handed_in: Mapping[Path, str], top: Path, new_folder: Callable[[], Path], was_renamed: bool
) -> Unpacked:
    """Copy the code and its data into `top`. `was_renamed` is for files from Canvas."""
    try:
        entries = _with_first_names(handed_in) if was_renamed else handed_in
        found = list(_files(entries, new_folder, iter(range(_MAX_ARCHIVES))))
        return _copy_all(found, top)
    except UsageError as error:
        raise UnfitError(Unfit.REFUSED, str(error)) from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        file = os.path.basename(error.filename or "")
        raise UnfitError(Unfit.REFUSED, f"cannot take {file}: {error.strerror}") from None


def language_of(name: str | Path) -> Language | None:
    return languages.of_extension(Path(name).suffix)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_SOURCE_MIB * MIB)


def _with_first_names(handed_in: Mapping[Path, str]) -> dict[Path, str]:
    """Take off Canvas's numbers, but not one that the student's code uses, as in part-1.h."""
    files = [path for path in handed_in if path.is_file() and not path.is_symlink()]
    texts = {path: _start_of(path) for path in files}
    first_names = Counter(map(first_name_of, handed_in.values()))

    def name_of(path: Path, name: str) -> str:
        first = first_name_of(name)
        is_used = any(os.fsencode(name) in text for other, text in texts.items() if other != path)
        is_also_used = any(os.fsencode(first) in text for text in texts.values())
        return name if (is_used and not is_also_used) or first_names[first] > 1 else first

    return {path: name_of(path, name) for path, name in handed_in.items()}


def _files(
    entries: Mapping[Path, str], new_folder: Callable[[], Path], archives: Iterator[int]
) -> Iterator[tuple[Path, Path]]:
    """Yield each file, and where it goes. An archive counts as the files in it."""
    for path, name in entries.items():
        if path.is_symlink():
            raise UsageError(f"{name or path.name} is a link, which could lead to another's files")
        if path.is_dir():
            theirs = filter(_is_theirs, sorted(path.iterdir()))
            inside = {child: os.path.join(name, child.name) for child in theirs}
            yield from _files(inside, new_folder, archives)
        elif archive_suffix(name or path.name):
            if next(archives, None) is None:
                raise UsageError(f"there are more than {_MAX_ARCHIVES} archives")
            unpacked = unpack(path, new_folder(), _MAX_MIB, _MAX_FILES)
            yield from _files({unpacked: os.path.dirname(name)}, new_folder, archives)
        elif path.is_file():
            yield path, Path(name or path.name)


def _is_theirs(path: Path) -> bool:
    if is_litter(path.name):
        return False
    if not path.is_dir():
        return True
    is_built = any((path / mark).exists() for mark in _BUILD_FOLDER_MARKS)
    return not (is_built or _NOT_THEIRS.fullmatch(path.name))


def _copy_all(found: list[tuple[Path, Path]], top: Path) -> Unpacked:
    sources = [(path, name) for path, name in found if _is_source(path, name)]
    headers = [(path, name) for path, name in found if name.suffix in HEADERS]
    if len(sources) + len(headers) > _MAX_SOURCES:
        raise UsageError(f"there are more than {_MAX_SOURCES} source files")
    names = {name for _, name in found}
    code = {}
    doubts = []
    for path, name in sources:
        if name.suffix.lower() == ".ipynb":
            script = _script_in(path, name)
            doubts += [f"{name} has {doubt}" for doubt in script.doubts]
            content = script.code.encode(errors="replace")
            copy = _write(top, name.with_name(f"{name.stem}_notebook.py"), content)
        else:
            copy = _copy_source(path, name, top, names)
        code[copy] = copy.relative_to(top).with_name(name.name).as_posix()
    for path, name in () if code else found:
        if is_executable_program(path):
            code[_write(top, name, path.read_bytes())] = str(name)
    if not code:
        raise _nothing_to_run([name for path, name in found if path.stat().st_size])
    copied = [_write(top, name, _source_bytes(path, name)) for path, name in headers]
    for path in code:
        path.chmod(0o755)
    text = b"\n".join(map(_start_of, (*code, *copied)))
    others = [pair for pair in found if pair not in sources and pair not in headers]
    data = list(_copy_data(others, text, top))
    unused = [pair for pair in others if not (top / pair[1]).exists()]
    unopened = [str(name) for path, name in unused if _may_hold_a_program(path, name)]
    return Unpacked(top, code, copied, data, doubts, unopened)


def _may_hold_a_program(path: Path, name: Path) -> bool:
    if name.suffix:
        return name.suffix.lower() in _SEALED
    is_text = path.stat().st_size > 0 and b"\0" not in _start_of(path)
    return is_text and name.name.lower() not in _USUAL_BARE_NAMES


def _is_source(path: Path, name: Path) -> bool:
    if language_of(without_txt(name.name)) or name.suffix.lower() == ".ipynb":
        return True
    return not name.suffix and _language_of_script(path) is not None


def _language_of_script(path: Path) -> Language | None:
    """Return the language whose interpreter the #! line names, in whichever folder or version."""
    first_line = os.fsdecode(_start_of(path)[:200]).partition("\n")[0]
    interpreter = re.match(r"#!(?:.*/)?(?:env\s+)?([a-z]+)", first_line)
    if interpreter is None:
        return None
    rows = languages.languages().values()
    named = [row for row in rows if row.run[0].rstrip("0123456789") == interpreter[1]]
    usable = [row for row in named if row.interpreted and row.extensions]
    return languages.of_shebang(first_line) or next(iter(usable), None)


def _copy_source(path: Path, name: Path, top: Path, taken: set[Path]) -> Path:
    plain = name.with_name(without_txt(name.name))
    language = None if name.suffix else _language_of_script(path)
    if language and language.extensions:
        plain = name.with_suffix(language.extensions[0])
    if plain != name and plain in taken:
        plain = plain.with_stem(f"{plain.stem}_txt")
    return _write(top, plain, _source_bytes(path, name))


def _source_bytes(path: Path, name: Path) -> bytes:
    if path.stat().st_size > MAX_SOURCE_MIB * MIB:
        raise UsageError(f"{name} is over the limit of {MAX_SOURCE_MIB} MiB for a source file")
    return path.read_bytes()


def _script_in(path: Path, name: Path) -> Script:
    if path.stat().st_size > _MAX_NOTEBOOK_MIB * MIB:
        raise UsageError(f"{name} is over the limit of {_MAX_NOTEBOOK_MIB} MiB for a notebook")
    try:
        script = script_of(path.read_bytes())
    except ValueError:
        return Script("", ["no cells that can be read"])
    if len(script.code.encode(errors="replace")) > MAX_SOURCE_MIB * MIB:
        raise UsageError(f"the code in {name} is over the limit of {MAX_SOURCE_MIB} MiB")
    return script


def _copy_data(others: list[tuple[Path, Path]], code: bytes, top: Path) -> Iterator[Path]:
    room = _MAX_DATA_MIB * MIB
    for path, name in others:
        if os.fsencode(name.name) in code and not (top / name).exists():
            room -= path.stat().st_size
            if room < 0:
                raise UsageError(f"the files that the code names are over {_MAX_DATA_MIB} MiB")
            yield _write(top, name, path.read_bytes())


def _write(top: Path, name: Path, content: bytes) -> Path:
    """Two archives may each hold a file of one name. The second then gets a folder of its own."""
    folders = chain([""], map("copy {}".format, count(2)))
    places = (top / folder / name for folder in folders)
    path = next(path for path in places if not path.exists() or path.read_bytes() == content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def _nothing_to_run(names: list[Path]) -> UnfitError:
    if names:
        return UnfitError(Unfit.REFUSED, f"no source file, but {first_few(names)} may hold one")
    return UnfitError(Unfit.MISSING, "nothing was handed in")

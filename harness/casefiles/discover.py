"""Finding the cases in a folder, however its files are named and saved."""

import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.casefiles import manifest
from harness.casefiles.manifest import Manifest
from harness.core.errors import UsageError
from harness.core.files import natural_key, walk
from harness.core.model import MAX_FILE_MIB, MIB, Case, CaseSet, read
from harness.core.text import tidy

ANSWER_SUFFIXES = (".ans", ".out")
CASE_SUFFIXES = (".in", *ANSWER_SUFFIXES)


def discover(folder: Path, origin: str = "") -> CaseSet:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder: give one with cases, or run `harness gen`")
    cases = [case for path, names in walk(folder) for case in _cases_in(folder, path, names)]
    if not cases:
        raise UsageError(f"no cases in {folder}: add NAME.in with NAME.out, or run `harness gen`")
    cases.sort(key=lambda case: natural_key(case.name))
    return CaseSet(folder, tuple(cases), origin or str(folder))


def checked(path: str) -> str:
    """The path of a case's file, once it is known to be fit to read."""
    try:
        status = os.stat(path)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if not stat.S_ISREG(status.st_mode):
        raise UsageError(f"{path} is not a regular file: replace it with one")
    if status.st_size > MAX_FILE_MIB * MIB:
        raise UsageError(f"{path} is over the limit of {MAX_FILE_MIB} MiB: use a smaller case")
    return path


def _by_stem(names: Iterable[str], suffixes: tuple[str, ...]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in names:
        if name.lower().endswith(suffixes):
            found[name.rpartition(".")[0]].append(name)
    return found


def _cases_in(root: Path, folder: str, names: list[str]) -> Iterator[Case]:
    written = Manifest.read(Path(folder)) if manifest.NAME in names else None
    if written:
        _require_whole(written, folder, names)
    entries = {entry.name: entry for entry in written.cases} if written else {}
    prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
    answers = _by_stem(names, ANSWER_SUFFIXES)
    any_case = {stem.casefold(): found for stem, found in answers.items()}
    for stem, inputs in _by_stem(names, (".in",)).items():
        path = _only(folder, inputs)
        if not (candidates := answers.get(stem) or any_case.get(stem.casefold())):
            raise UsageError(f"{path} has no answer: put {stem}.out or {stem}.ans beside it")
        about = (entries[stem].family, entries[stem].purpose) if stem in entries else ("", "")
        yield Case(prefix + stem, path, _only(folder, candidates), *about)


def _only(folder: str, names: list[str]) -> str:
    first, *others = (checked(f"{folder}/{name}") for name in sorted(names))
    for other in others:
        if tidy(read(first)).split() != tidy(read(other)).split():
            raise UsageError(f"{first} and {other} differ: remove the one that is wrong")
    return first


def _require_whole(written: Manifest, folder: str, names: list[str]) -> None:
    if not written.complete:
        raise UsageError(f"`harness gen` was interrupted while writing {folder}: run it again")
    present = _by_stem(names, (".in",))
    for entry in written.cases:
        if entry.name not in present:
            cure = f"run `harness gen`, or remove {manifest.NAME} to judge the cases that are left"
            raise UsageError(f"{folder}/{entry.name}.in is missing: {cure}")


def answer_paths(folder: Path) -> list[str]:
    """What to hide from solutions: whole folders where they hold nothing else, or else files."""
    hidden = []
    for path, names in walk(folder) if folder.is_dir() else ():
        real = os.path.realpath(path)
        stems = {stem.casefold() for stem in _by_stem(names, (".in",))}
        paired = {name for name in names if name.rpartition(".")[0].casefold() in stems}
        answers = {name for name in paired if name.lower().endswith(ANSWER_SUFFIXES)}
        with os.scandir(path) as listing:
            entries = {entry.name: entry.is_symlink() for entry in listing}
        hidden += [os.path.realpath(f"{path}/{name}") for name in answers if entries[name]]
        data = {name for name in paired if name.lower().endswith(CASE_SUFFIXES)}
        if answers and data.issuperset(entries.keys() - {manifest.NAME}):
            hidden.append(real)
        else:
            hidden += [f"{real}/{name}" for name in answers if not entries[name]]
    return hidden

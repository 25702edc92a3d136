"""Finding the cases in a folder, however its files are named and saved."""

import os
import re
import stat
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness.casefiles import manifest
from harness.casefiles.manifest import Manifest
from harness.core.blob import CHUNK, File
from harness.core.case import Case, CaseSet
from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.files import natural_key, walk
from harness.core.model import MAX_FILE_MIB, MIB
from harness.core.text import tidy

ANSWER_SUFFIXES = (".ans", ".out")
CASE_SUFFIXES = (".in", *ANSWER_SUFFIXES)
_LIKE_A_CASE = re.compile(r"\.(?:in|out|ans|inp|input|output)\s*(?:\.txt|\.dat)?$", re.IGNORECASE)
_NAMED = 5
LOCAL_CASES = Path("cases")


def discover(folder: Path, origin: str = "", generated: bool = False) -> CaseSet:
    """Only for a folder that is meant to be `generated` do the errors advise `harness gen`."""
    advice = ", or run `harness gen`" if generated else ""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder: give one with cases{advice}")
    cases: list[Case] = []
    strays: list[str] = []
    for path, names in walk(folder):
        cases += _cases_in(folder, path, names)
        strays += unpaired(path, names)
    if not cases:
        example = f", unlike {strays[0]}" if strays else ""
        raise UsageError(f"no cases in {folder}: add NAME.in with NAME.out{example}{advice}")
    cases.sort(key=lambda case: natural_key(case.name))
    return CaseSet(folder, tuple(cases), origin or str(folder), not_judged(strays))


def unpaired(folder: str, names: list[str]) -> list[str]:
    """The files that look like part of a case, and yet are part of none."""
    stems = {stem_key(stem) for stem in by_stem(names, (".in",))}
    return [
        f"{folder}/{name}"
        for name in names
        if not (name.lower().endswith(CASE_SUFFIXES) and stem_key(name.rpartition(".")[0]) in stems)
        and _LIKE_A_CASE.search(name)
        and not (name == "a.out" and os.access(f"{folder}/{name}", os.X_OK))
    ]


def not_judged(strays: list[str]) -> tuple[str, ...]:
    strays = sorted(strays, key=natural_key)
    more = f" and {len(strays) - _NAMED:,} more" if strays[_NAMED:] else ""
    cause = "a case needs NAME.in beside NAME.out or NAME.ans"
    return (f"not judged: {', '.join(strays[:_NAMED])}{more}, since {cause}",) if strays else ()


def stem_key(stem: str) -> str:
    """macOS stores Hangul and accents decomposed, and most other systems do not."""
    return unicodedata.normalize("NFC", stem).casefold()


def checked(path: str, untidy: bool = False) -> File:
    """A case's file, once it is known to be fit to read."""
    try:
        status = os.stat(path)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if not stat.S_ISREG(status.st_mode):
        raise UsageError(f"{path} is not a regular file: replace it with one")
    if status.st_size > MAX_FILE_MIB * MIB:
        raise UsageError(f"{path} is over the limit of {MAX_FILE_MIB} MiB: use a smaller case")
    return File(path, status.st_size, untidy)


def by_stem(names: Iterable[str], suffixes: tuple[str, ...]) -> dict[str, list[str]]:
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
    answers = by_stem(names, ANSWER_SUFFIXES)
    any_case = {stem_key(stem): found for stem, found in answers.items()}
    for stem, inputs in by_stem(names, (".in",)).items():
        path = _only(folder, inputs)
        if not (candidates := answers.get(stem) or any_case.get(stem_key(stem))):
            raise UsageError(f"{path.path} has no answer: put {stem}.out or {stem}.ans beside it")
        entry = entries.get(stem)
        about = (entry.family, entry.purpose, entry.heavy) if entry else ("", "", False)
        yield Case(prefix + stem, path, _only(folder, candidates), *about)


def _only(folder: str, names: list[str]) -> File:
    if len(names) == 1:
        return checked(f"{folder}/{names[0]}", untidy=True)
    first, *others = (checked(f"{folder}/{name}", untidy=True) for name in sorted(names))
    for other in others:
        texts = (tidy(each[:]) if each.size <= CHUNK else each for each in (first, other))
        if Comparison().mismatch(*texts):
            raise UsageError(f"{first.path} and {other.path} differ: remove the one that is wrong")
    return first


def generated_here(problem: str) -> bool:
    """Whether `gen` wrote ./cases for this problem."""
    written = Manifest.read(LOCAL_CASES)
    return written is not None and written.problem == problem


def _require_whole(written: Manifest, folder: str, names: list[str]) -> None:
    if not written.complete:
        raise UsageError(f"`harness gen` was interrupted while writing {folder}: run it again")
    present = by_stem(names, (".in",))
    for entry in written.cases:
        if entry.name not in present:
            cure = f"run `harness gen`, or remove {manifest.NAME} to judge the cases that are left"
            raise UsageError(f"{folder}/{entry.name}.in is missing: {cure}")

"""Finding the cases in a folder, however its files are named and saved."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from harness.data.blob import CHUNK, MIB, File
from harness.data.files import natural_key, walk
from harness.data.text import first_few, tidy
from harness.errors import UsageError
from harness.formats.cases import manifest
from harness.formats.cases.layouts import case_name, pair_up, stem_key
from harness.formats.cases.manifest import Manifest
from harness.model.case import Case, CaseSet
from harness.model.comparison import Comparison
from harness.model.groups import with_the_rest
from harness.model.limits import MAX_FILE_MIB

ANSWER_SUFFIXES = (".ans", ".out")
CASE_SUFFIXES = (".in", *ANSWER_SUFFIXES)
_LIKE_A_CASE = re.compile(r"\.(?:in|out|ans|inp|input|output)\s*(?:\.txt|\.dat)?$", re.IGNORECASE)
# What `stress --save` writes when it has no solver to give an answer.
_SAVED_CRASH = re.compile(r"crash-[0-9a-f]{8}")
LOCAL_CASES = Path("cases")


def discover(
    folder: Path, origin: str = "", generated: bool = False, answered: bool = True
) -> CaseSet:
    """Only for a folder that is meant to be `generated` do the errors advise `harness gen`.

    Cases need not be `answered` if there is an interactor.
    """
    advice = ", or run `harness gen`" if generated else ""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder: give one with cases{advice}")
    found, lonely = survey(folder, walk(folder), answered)
    if lonely:
        stem = os.path.basename(lonely[0]).rpartition(".")[0]
        raise UsageError(f"{lonely[0]} has no answer: put {stem}.out or {stem}.ans beside it")
    if not found.cases:
        cause = f" ({found.warnings[0]})" if found.warnings else ""
        raise UsageError(f"no cases in {folder}{cause}: add NAME.in with NAME.out{advice}")
    return found._replace(origin=origin or str(folder))


def survey(
    root: Path, listing: Iterable[tuple[str, list[str]]], answered: bool = True
) -> tuple[CaseSet, list[str]]:
    """The cases among these files, and each .in file that has no answer."""
    cases: list[Case] = []
    rest: list[str] = []
    order: dict[str, tuple[int, object]] = {}
    scoring = None
    for folder, names in listing:
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        if "a.out" in names and _is_program(f"{folder}/a.out"):
            names.remove("a.out")
        written = Manifest.read(Path(folder)) if manifest.NAME in names else None
        if written and not prefix:
            order = {entry.name: (0, place) for place, entry in enumerate(written.cases)}
            scoring = written.scoring
        found, others = _cases_in(prefix, folder, names, written, answered)
        cases += found
        rest += [prefix + name for name in others]
    pairs = pair_up(rest)
    # Beside other cases, input.txt and output.txt are more likely a program's scratch files.
    if cases or sum(all(pair) for pair in pairs) > 1:
        pairs = [pair for pair in pairs if not {"input.txt", "in.txt"} & {*pair.inputs}]
    hidden = []
    for inputs, answers in filter(all, pairs):
        cases.append(
            Case(case_name(inputs[0]), _only(str(root), inputs), _only(str(root), answers))
        )
        hidden += [os.path.realpath(root / name) for name in answers]
    used = {name for pair in pairs if all(pair) for names in pair for name in names}
    halves = {name for pair in pairs for names in pair for name in names if re.search(r"\d", name)}
    left = [
        name for name in rest if name not in used and (name in halves or _LIKE_A_CASE.search(name))
    ]
    paths = [f"{root}/{name}" for name in left]
    lonely = sorted((path for path in paths if path.lower().endswith(".in")), key=natural_key)
    # What `gen` wrote goes in the order of its manifest, which starts with the smallest.
    cases.sort(key=lambda case: order.get(case.name) or (1, natural_key(case.name)))
    if scoring:
        scoring = with_the_rest(scoring, [case.name for case in cases])
    found_set = CaseSet(root, tuple(cases), str(root), not_judged(paths), scoring=scoring)
    return found_set._replace(hidden=tuple(hidden)), lonely


def _is_program(path: str) -> bool:
    return checked(path)[:4] in (b"\x7fELF", b"\xcf\xfa\xed\xfe")


def not_judged(strays: list[str]) -> tuple[str, ...]:
    strays = sorted(strays, key=natural_key)
    cause = "a case needs an input and an answer of like names, such as 1.in and 1.out"
    return (f"not judged: {first_few(strays)}, since {cause}",) if strays else ()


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


def _cases_in(
    prefix: str, folder: str, names: list[str], written: Manifest | None, answered: bool
) -> tuple[list[Case], set[str]]:
    """Each NAME.in with its answer, and the names that are left."""
    if written:
        _require_whole(written, folder, names)
    entries = {entry.name: entry for entry in written.cases} if written else {}
    answers = by_stem(names, ANSWER_SUFFIXES)
    by_input = by_stem(names, (".in",))
    any_case = {stem_key(stem): answers[stem] for stem in answers.keys() - by_input.keys()}
    cases, rest = [], set(names)
    for stem, inputs in by_input.items():
        candidates = answers.get(stem) or any_case.get(stem_key(stem), [])
        if candidates or not answered or _SAVED_CRASH.fullmatch(stem):
            entry, answer = entries.get(stem), _only(folder, candidates) if candidates else None
            about = (entry.family, entry.purpose, entry.heavy) if entry else ("", "", False)
            cases.append(Case(prefix + stem, _only(folder, inputs), answer, *about))
            rest.difference_update(inputs, candidates)
    return cases, rest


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

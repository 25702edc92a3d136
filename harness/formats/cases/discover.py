"""Finding the cases in a folder, however its files are named and saved."""

from __future__ import annotations

import os
import re
import stat
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from harness.data.blob import CHUNK, MIB, File
from harness.data.files import name_key, natural_key, shown, walk
from harness.data.text import first_few, shell_words, tidy
from harness.errors import UsageError
from harness.formats.cases.layouts import Pair, case_name, pair_up
from harness.model.case import ANSWER_SUFFIXES, LOCAL_CASES, MANIFEST_NAME, Case, CaseSet
from harness.model.comparison import Comparison
from harness.model.groups import first_groups, with_the_rest
from harness.model.limits import MAX_FILE_MIB
from harness.model.problem import ResolvedProblem

if TYPE_CHECKING:
    from harness.formats.cases.manifest import Manifest

_LIKE_A_CASE = re.compile(r"\.(?:in|out|ans|inp|input|output)\s*(?:\.txt|\.dat)?$", re.IGNORECASE)
# What `stress --save` writes when it has no solver to give an answer.
_SAVED_CRASH = re.compile(r"(?:crash|slow)-[0-9a-f]{8}")


class NoCasesError(UsageError):
    """A folder holds nothing that is a case."""


def discover(
    folder: Path, origin: str | None = None, generated: bool = False, needs_answers: bool = True
) -> CaseSet:
    """Return the cases in a folder. If it is meant to be `generated`, errors advise `gen`."""
    advice = ", or run `harness gen`" if generated else ""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder: give one with cases{advice}")
    found = survey(folder, walk(folder), needs_answers)
    if found.unanswered and generated:
        raise UsageError(lack_of_answer(found.unanswered[0]))
    if found.unanswered:
        found = found._replace(error=lack_of_answer(found.unanswered[0]))
    elif not found.cases:
        cause = f" ({found.warnings[0]})" if found.warnings else ""
        raise NoCasesError(f"no cases in {folder}{cause}: add NAME.in with NAME.out{advice}")
    return found._replace(origin=origin or str(folder))


def lack_of_answer(case: Case) -> str:
    assert isinstance(case.input, File)
    path = Path(case.input.path)
    command = shell_words(["harness", "gen", "--cases", str(path.parent), "--reference", "PROGRAM"])
    cure = f"put {path.stem}.out or {path.stem}.ans beside it, or run `{command}`"
    return f"{case.input.path} has no answer: {cure}"


def survey(root: Path, listing: Iterable[tuple[str, list[str]]], needs_answers: bool) -> CaseSet:
    """Find the cases among these files: first each NAME.in, and then the other layouts."""
    cases: list[Case] = []
    rest: list[str] = []
    top_manifest = None
    for folder, names in listing:
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        if "a.out" in names and _is_program(f"{folder}/a.out"):
            names.remove("a.out")
        manifest = manifest_in(Path(folder)) if MANIFEST_NAME in names else None
        if not prefix:
            top_manifest = manifest
        found, others = _usual_cases(prefix, folder, names, manifest, needs_answers)
        cases += found
        rest += [prefix + name for name in others]

    pairs = pair_up(rest)
    # Beside other cases, input.txt and output.txt are more likely a program's scratch files.
    if cases or sum(pair.is_whole for pair in pairs) > 1:
        pairs = [pair for pair in pairs if {"input.txt", "in.txt"}.isdisjoint(pair.inputs)]
    hidden = []
    for inputs, answers in (pair for pair in pairs if pair.is_whole):
        data, answer = _only(str(root), inputs), _only(str(root), answers)
        cases.append(Case(case_name(inputs[0]), data, answer))
        hidden += [os.path.realpath(root / name) for name in answers]

    # What `gen` wrote goes in the order of its manifest, which starts with the smallest.
    entries = top_manifest.cases if top_manifest else ()
    order = {entry.name: (0, place) for place, entry in enumerate(entries)}
    cases.sort(key=lambda case: order.get(case.name) or (1, natural_key(case.name)))
    scoring = top_manifest.scoring if top_manifest else None
    if scoring:
        scoring = with_the_rest(scoring, [case.name for case in cases])
    halves = sorted(_half_cases(rest, pairs), key=natural_key)
    inputs_alone = [name for name in halves if name.lower().endswith(".in")]
    strays = [f"{root}/{name}" for name in halves if name not in inputs_alone]
    unanswered = (Case(name[:-3], _only(str(root), [name])) for name in inputs_alone)
    return CaseSet(
        root,
        tuple(cases),
        str(root),
        not_judged(strays),
        hidden=tuple(hidden),
        scoring=scoring,
        unanswered=tuple(unanswered),
        many_answers=top_manifest is not None and top_manifest.many_answers,
    )


def manifest_in(folder: Path) -> Manifest | None:
    # A contestant's folder has none, and is judged without the time that it takes to import this.
    from harness.formats.cases.manifest import Manifest

    return Manifest.read(folder)


def _half_cases(names: list[str], pairs: list[Pair]) -> list[str]:
    """List the files that look like part of a case, but have no partner."""
    used = {name for pair in pairs if pair.is_whole for name in (*pair.inputs, *pair.answers)}
    with_a_role = {name for pair in pairs for name in (*pair.inputs, *pair.answers)}
    numbered = {name for name in with_a_role if re.search(r"\d", name)}
    unused = (name for name in names if name not in used)
    return [name for name in unused if name in numbered or _LIKE_A_CASE.search(name)]


def _is_program(path: str) -> bool:
    return case_file(path)[:4] in (b"\x7fELF", b"\xcf\xfa\xed\xfe")


def not_judged(strays: list[str]) -> tuple[str, ...]:
    """Return the warning, if any, about files that are only half a case."""
    if not strays:
        return ()
    cause = "a case needs an input and an answer of like names, such as 1.in and 1.out"
    return (f"not judged: {first_few(sorted(strays, key=natural_key))}, since {cause}",)


def case_file(path: str, untidy: bool = False) -> File:
    """Return a case's file, once it is known to be fit to read."""
    try:
        status = os.stat(path)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if not stat.S_ISREG(status.st_mode):
        raise UsageError(f"{path} is not a regular file: replace it with one")
    if status.st_size > MAX_FILE_MIB * MIB:
        raise UsageError(f"{path} is over the limit of {MAX_FILE_MIB} MiB: use a smaller case")
    return File(path, status.st_size, untidy)


def _by_stem(names: Iterable[str], suffixes: tuple[str, ...]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in names:
        if name.lower().endswith(suffixes):
            found[name.rpartition(".")[0]].append(name)
    return found


def _usual_cases(
    prefix: str, folder: str, names: list[str], manifest: Manifest | None, needs_answers: bool
) -> tuple[list[Case], set[str]]:
    """Return each NAME.in with its answer, and the names that are left."""
    inputs_by_stem = _by_stem(names, (".in",))
    if manifest:
        _require_whole(manifest, folder, inputs_by_stem)
    entries = {entry.name: entry for entry in manifest.cases} if manifest else {}
    groups = first_groups(manifest.groups) if manifest else {}
    answers = _by_stem(names, ANSWER_SUFFIXES)
    spelled_otherwise = {name_key(stem): answers[stem] for stem in answers.keys() - inputs_by_stem}
    cases = []
    rest = set(names)
    for stem, inputs in inputs_by_stem.items():
        candidates = answers.get(stem) or spelled_otherwise.get(name_key(stem), [])
        if needs_answers and not candidates and not _SAVED_CRASH.fullmatch(stem):
            continue
        answer = _only(folder, candidates) if candidates else None
        entry = entries.get(stem)
        about = (entry.family, entry.purpose, entry.heavy) if entry else ("", "", False)
        data = _only(folder, inputs)
        cases.append(Case(prefix + stem, data, answer, *about, group=groups.get(stem)))
        rest.difference_update(inputs, candidates)
    return cases, rest


def _only(folder: str, names: list[str]) -> File:
    """Return the first of several files for one purpose, which must all say the same."""
    if len(names) == 1:
        return case_file(f"{folder}/{names[0]}", untidy=True)
    first, *others = (case_file(f"{folder}/{name}", untidy=True) for name in sorted(names))
    for other in others:
        texts = (tidy(file[:]) if file.size <= CHUNK else file for file in (first, other))
        if Comparison().mismatch(*texts):
            raise UsageError(f"{first.path} and {other.path} differ: remove the one that is wrong")
    return first


def generated_here(problem: str) -> bool:
    """Whether `gen` wrote ./cases for this problem."""
    manifest = manifest_in(LOCAL_CASES)
    return manifest is not None and manifest.problem == problem


def generated_cases(problem: ResolvedProblem, origin: str | None = None) -> CaseSet:
    """Return what `gen` wrote for a problem folder: into ./cases, or else into its own folder."""
    folder = problem.case_folder
    try:
        if generated_here(problem.name):
            return discover(LOCAL_CASES, "./cases", generated=True)
        return discover(folder, origin or shown(folder), generated=True)
    except UsageError as error:
        return CaseSet(folder, (), shown(folder), error=str(error))


def _require_whole(manifest: Manifest, folder: str, stems: Collection[str]) -> None:
    if manifest.is_conflicted:
        raise UsageError(f"{folder}/{MANIFEST_NAME} has a merge conflict: `harness gen` mends it")
    if not manifest.complete:
        raise UsageError(f"`harness gen` was interrupted while writing {folder}: run it again")
    for entry in manifest.cases:
        if entry.name not in stems:
            cure = f"run `harness gen`, or remove {MANIFEST_NAME} to judge the cases that are left"
            raise UsageError(f"{folder}/{entry.name}.in is missing: {cure}")

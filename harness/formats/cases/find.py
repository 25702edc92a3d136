"""The cases at a path of any kind, and the samples that lie near a solution."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from harness.data.blob import File
from harness.data.files import is_litter, visible, walk
from harness.errors import UsageError
from harness.formats.cases import companion
from harness.formats.cases.discover import discover, survey
from harness.model.case import Case, CaseSet

SAMPLE_FOLDERS = ("test", "tests", "samples")
ZIP_MIB, ZIP_FILES = 8192, 500_000


def at(path: Path, secret_folder: Callable[[], Path], answered: bool = True) -> CaseSet:
    """A folder, a zip, a file of JSON, or one input. A zip is unpacked in a `secret_folder`."""
    if not path.is_file():
        return _in_folder(path, answered)
    if path.suffix.lower() in companion.SUFFIXES:
        return companion.read(path)
    if path.suffix.lower() == ".zip":
        from harness.data.archive import unzip

        folder = unzip(path, secret_folder(), ZIP_MIB, ZIP_FILES)
        try:
            found = _in_folder(folder, answered)
        except UsageError as error:
            raise UsageError(str(error).replace(str(folder), str(path))) from None
        warnings = tuple(each.replace(str(folder), str(path)) for each in found.warnings)
        return CaseSet(
            path,
            found.cases,
            str(path),
            warnings,
            hidden=(str(path.resolve()),),
            limits=found.limits,
            scoring=found.scoring,
        )
    beside = _beside(path.parent, answered)
    if not (cases := tuple(case for case in beside.cases if _path(case).name == path.name)):
        raise UsageError(
            f"{path} has no answer: put {path.stem}.out beside it, or use `harness run --input`"
        )
    return beside._replace(folder=path, cases=cases, origin=str(path), warnings=(), scoring=None)


def _in_folder(folder: Path, answered: bool) -> CaseSet:
    try:
        return discover(folder, answered=answered)
    except UsageError as error:
        if not (str(error).startswith("no cases") and (saved := _saved_in(folder))):
            raise
    return _only_one(saved)


def _saved_in(folder: Path) -> list[Path]:
    return list(filter(companion.looks_like_one, visible(folder)))


def _only_one(saved: list[Path]) -> CaseSet:
    if saved[1:]:
        raise UsageError(f"both {saved[0]} and {saved[1]} hold samples: choose one with --cases")
    return companion.read(saved[0])


def _path(case: Case) -> Path:
    assert isinstance(case.input, File)
    return Path(case.input.path)


def _beside(folder: Path, answered: bool) -> CaseSet:
    """The cases directly in a folder that holds other things too, and so must not be walked."""
    names = [
        entry.name for entry in os.scandir(folder) if entry.is_file() and not is_litter(entry.name)
    ]
    found, _ = survey(folder, [(str(folder), names)], answered)
    files = [
        each for case in found.cases for each in (case.input, case.answer) if isinstance(each, File)
    ]
    answers = (case.answer for case in found.cases if isinstance(case.answer, File))
    hidden = tuple(os.path.realpath(each.path) for each in answers)
    return found._replace(sources=tuple(Path(each.path) for each in files), hidden=hidden)


def near(solution: Path | None, answered: bool = True) -> CaseSet | None:
    """The samples around a solution, or else those around the current folder."""
    home = solution.parent if solution and solution.parent.is_dir() else Path()
    for base in dict.fromkeys([home, Path()]):
        if not (sets := list(_around(base, solution, answered))):
            continue
        several = len(sets) > 1
        cases = (
            replace(case, name=f"{each.folder.name}/{case.name}")
            if several and each.folder != base
            else case
            for each in sets
            for case in each.cases
        )
        return CaseSet(
            sets[0].folder,
            tuple(cases),
            " and ".join(each.origin for each in sets),
            tuple(warning for each in sets for warning in each.warnings),
            sources=tuple(place for each in sets for place in each.places),
            hidden=tuple(path for each in sets for path in each.hidden),
            limits=next((each.limits for each in sets if each.limits), None),
        )
    return None


def _around(base: Path, solution: Path | None, answered: bool) -> Iterator[CaseSet]:
    for folder in (base / name for name in SAMPLE_FOLDERS):
        if folder.is_dir():
            found, lonely = survey(folder, walk(folder, str), answered)
            if found.cases or lonely or _saved_in(folder):
                yield _in_folder(folder, answered)
    beside = _beside(base, answered)
    # A program that opens input.txt also writes output.txt, which is then no answer.
    cases = [case for case in beside.cases if case.name.lower() not in ("input", "in")]
    if cases := _meant_for(solution, cases, base):
        origin = "the current folder" if base == Path() else str(base)
        yield beside._replace(cases=tuple(cases), origin=origin)
    if solution:
        by_cph = (
            each for each in base.glob(".cph/.*.prob") if each.name.startswith(f".{solution.name}_")
        )
        saved = sorted(by_cph, key=os.path.getmtime)[-1:] or _saved_in(base)
        if saved := [each for each in saved if each.stem == solution.stem] or saved:
            yield _only_one(saved)


def _meant_for(solution: Path | None, cases: list[Case], base: Path) -> list[Case]:
    """In a contest's folder, a1.in goes with a.cpp and b1.in with b.cpp."""
    if not (solution and cases):
        return cases
    stems = {path.stem.lower() for path in visible(base) if path.suffix == solution.suffix}
    owners = [re.sub(r"[-_. ]*\d*$", "", case.name.lower()) for case in cases]
    if len(stems.intersection(owners)) < 2:
        return cases
    if solution.stem.lower() not in owners:
        raise UsageError(
            f"{base.resolve()} holds the samples of several problems: choose with --cases"
        )
    return [
        case for case, owner in zip(cases, owners, strict=True) if owner == solution.stem.lower()
    ]

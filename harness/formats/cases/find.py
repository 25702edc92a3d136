"""The cases at a path of any kind, and the samples that lie near a solution."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from harness.data.blob import Blob, File
from harness.data.files import is_litter, visible, walk
from harness.errors import UsageError
from harness.formats.cases import companion
from harness.formats.cases.discover import (
    NoCasesError,
    case_file,
    discover,
    lack_of_answer,
    not_judged,
    survey,
)
from harness.model.case import Case, CaseSet

SAMPLE_FOLDERS = ("test", "tests", "samples")

# How `save_case` ends the name of a case that is one solution's.
_SAVED_FOR_ONE = re.compile(r"-\d{10}$")
ZIP_MIB, ZIP_FILES = 8192, 500_000


def at(path: Path, hidden_folder: Callable[[], Path], needs_answers: bool) -> CaseSet:
    """Read a folder, a file of JSON, one input, or a zip, which goes into a `hidden_folder`."""
    if not path.is_file():
        return _in_folder(path, needs_answers)
    if path.suffix.lower() in companion.SUFFIXES:
        return companion.read(path, has_interactor=not needs_answers)
    if path.suffix.lower() == ".zip":
        return _in_zip(path, hidden_folder(), needs_answers)
    beside = _beside(path.parent, needs_answers)
    cases = tuple(case for case in beside.cases if _path(case.input).name == path.name)
    alone = CaseSet(path, cases, str(path), sources=beside.sources, hidden=beside.hidden)
    if cases:
        return alone
    case = Case(path.stem, case_file(str(path), untidy=True))
    return alone._replace(unanswered=(case,), error=lack_of_answer(case))


def _in_zip(path: Path, folder: Path, needs_answers: bool) -> CaseSet:
    from harness.data.archive import unzip

    unzip(path, folder, ZIP_MIB, ZIP_FILES, links=True)
    try:
        found = _in_folder(folder, needs_answers)
    except UsageError as error:
        raise UsageError(str(error).replace(str(folder), str(path))) from None
    warnings = tuple(warning.replace(str(folder), str(path)) for warning in found.warnings)
    hidden = (str(path.resolve()),)
    fault = found.error and found.error.replace(str(folder), str(path))
    return found._replace(
        folder=path, origin=str(path), warnings=warnings, hidden=hidden, error=fault
    )


def _in_folder(folder: Path, needs_answers: bool) -> CaseSet:
    try:
        return discover(folder, needs_answers=needs_answers)
    except NoCasesError:
        saved = _saved_in(folder)
        if not saved:
            raise
    return _only_one(saved, needs_answers)


def _saved_in(folder: Path) -> list[Path]:
    return [path for path in visible(folder) if companion.has_samples(path)]


def _only_one(saved: list[Path], needs_answers: bool) -> CaseSet:
    if len(saved) > 1:
        raise UsageError(f"both {saved[0]} and {saved[1]} hold samples: choose one with --cases")
    return companion.read(saved[0], has_interactor=not needs_answers)


def _path(data: Blob) -> Path:
    assert isinstance(data, File)
    return Path(data.path)


def _beside(folder: Path, needs_answers: bool) -> CaseSet:
    """Find the cases directly in a folder that holds other things too, and is not to be walked."""
    files = (entry.name for entry in os.scandir(folder) if entry.is_file())
    names = [name for name in files if not is_litter(name)]
    found = survey(folder, [(str(folder), names)], needs_answers)
    inputs = [_path(case.input) for case in (*found.cases, *found.unanswered)]
    answers = [_path(case.answer) for case in found.cases if case.answer is not None]
    return found._replace(sources=(*inputs, *answers), hidden=tuple(map(os.path.realpath, answers)))


def near(solution: Path | None, needs_answers: bool) -> CaseSet | None:
    """Find the samples around a solution, or else those around the current folder."""
    home = solution.parent if solution and solution.parent.is_dir() else Path()
    for base in dict.fromkeys([home, Path()]):
        sets = list(_around(base, solution, needs_answers))
        if sets:
            return _joined(sets, base)
    return None


def _joined(sets: list[CaseSet], base: Path) -> CaseSet:
    cases: list[Case] = []
    unanswered: list[Case] = []
    for found in sets:
        prefix = f"{found.folder.name}/" if len(sets) > 1 and found.folder != base else ""
        cases += [replace(case, name=prefix + case.name) for case in found.cases]
        unanswered += [replace(case, name=prefix + case.name) for case in found.unanswered]
    return CaseSet(
        sets[0].folder,
        tuple(cases),
        " and ".join(found.origin for found in sets),
        tuple(warning for found in sets for warning in found.warnings),
        error=next((found.error for found in sets if found.error), None),
        sources=tuple(path for found in sets for path in found.paths),
        hidden=tuple(path for found in sets for path in found.hidden),
        limits=next((found.limits for found in sets if found.limits), None),
        unanswered=tuple(unanswered),
        owner=sets[0].owner,
        checker=next((found.checker for found in sets if found.checker), None),
        files=next((found.files for found in sets if found.files), None),
        many_answers=any(found.many_answers for found in sets),
    )


def _around(base: Path, solution: Path | None, needs_answers: bool) -> Iterator[CaseSet]:
    for folder in (base / name for name in SAMPLE_FOLDERS):
        if folder.is_dir():
            found = survey(folder, walk(folder, unreadable=lambda path: None), needs_answers)
            if found.cases or found.unanswered or _saved_in(folder):
                yield _in_folder(folder, needs_answers)

    loose = _loose_samples(base, solution, needs_answers)
    if loose:
        yield loose

    saved = _saved_for(solution, base) if solution else []
    if solution and saved:
        is_its_own = saved[0].stem == solution.stem or saved[0].parent != base
        found = _only_one(saved, needs_answers)
        yield found._replace(owner=solution.stem if is_its_own else None)


def _loose_samples(base: Path, solution: Path | None, needs_answers: bool) -> CaseSet | None:
    """Find the samples that lie in the solution's own folder."""
    beside = _beside(base, needs_answers)
    # A program that opens input.txt also writes output.txt, which is then no answer.
    cases = [case for case in beside.cases if case.name.lower() not in ("input", "in")]
    if not cases:
        return None
    # 3.in goes with 1.in, but Makefile.in is no input.
    prefixes = set(map(_owner, cases))
    unanswered = [case for case in beside.unanswered if _owner(case) in prefixes]
    strays = [f"{base}/{case.name}.in" for case in beside.unanswered if case not in unanswered]
    owner = None
    if solution:
        own = _meant_for(solution, [*cases, *unanswered], base)
        cases = [case for case in cases if case in own]
        unanswered = [case for case in unanswered if case in own]
        if any(_owner(case) == solution.stem.lower() for case in cases):
            owner = solution.stem
    if not cases:
        return None
    return beside._replace(
        cases=tuple(cases),
        origin="the current folder" if base == Path() else str(base),
        warnings=(*beside.warnings, *not_judged(strays)),
        unanswered=tuple(unanswered),
        owner=owner,
    )


def _saved_for(solution: Path, base: Path) -> list[Path]:
    """List what cph has last saved for a solution, or else the files of JSON that may be its."""
    by_cph = [
        path for path in base.glob(".cph/.*.prob") if path.name.startswith(f".{solution.name}_")
    ]
    if by_cph:
        return [max(by_cph, key=os.path.getmtime)]
    saved = _saved_in(base)
    return [path for path in saved if path.stem == solution.stem] or saved


def _meant_for(solution: Path, cases: list[Case], base: Path) -> list[Case]:
    """Choose a solution's own cases: in a contest's folder, a1.in is a.cpp's and b1.in b.cpp's."""
    stem = solution.stem.lower()
    cases = [case for case in cases if _owner(case) == stem or not _SAVED_FOR_ONE.search(case.name)]
    stems = {path.stem.lower() for path in visible(base) if path.suffix == solution.suffix}
    if len(stems.intersection(map(_owner, cases))) < 2:
        return cases
    own = [case for case in cases if _owner(case) == stem]
    if not own:
        folder = base.resolve()
        raise UsageError(f"{folder} holds the samples of several problems: choose with --cases")
    return own


def _owner(case: Case) -> str:
    return re.sub(r"[-_. ]*\d*$", "", case.name.lower(), count=1)


def places_searched(solution: Path | None) -> str:
    """Say where `near` looks."""
    home = solution.parent if solution else Path()
    bases = " or ".join(dict.fromkeys(f"{base.resolve()}" for base in (home, Path())))
    return f"in {bases}, nor in {', '.join(f'{name}/' for name in SAMPLE_FOLDERS)} or .cph/ there"

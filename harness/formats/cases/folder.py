"""Writing a test set into a folder without harming anything else there, and auditing one."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from harness.data import blob
from harness.data.blob import Blob, on_disk, sha256
from harness.data.files import set_aside
from harness.errors import UsageError
from harness.formats.cases.manifest import Entry, Manifest, Selection
from harness.model.case import MANIFEST_NAME, Case
from harness.model.groups import GroupEntry
from harness.system import locked


def describe(
    problem: str, selection: Selection, cases: Sequence[Case], groups: Sequence[GroupEntry]
) -> Manifest:
    entries = (
        Entry(
            case.name,
            case.family,
            case.purpose,
            sha256(case.input),
            sha256(case.answer or b""),
            case.heavy,
        )
        for case in cases
    )
    return Manifest(problem, selection, tuple(entries), groups=tuple(groups))


def require_replaceable(folder: Path, problem: str, home: Path, selection: Selection) -> None:
    """Refuse, before any work is done, a folder whose cases these ones would not stand in for."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file: give a folder with --out")
    written = _own_manifest(folder, problem)
    if not written.cases:
        return
    _require_same_problem(folder, written, problem, home)
    if selection.family and selection.family != written.selection.family:
        held = written.selection.family
        what = f"the family {held}" if held else "a whole set"
        cure = f"give a new folder, as in --out {selection.family}"
        raise UsageError(f"{folder} holds {what}, which --family would delete: {cure}")


def _require_same_problem(folder: Path, written: Manifest, problem: str, home: Path) -> None:
    """In its `home`, a problem is free to change its name."""
    if folder.resolve() == home.resolve():
        return
    owner = folder.resolve().parent
    if written.problem != problem:
        whose = f"another problem, {written.problem}"
    elif folder.resolve().name == home.name and (owner / "reference" / "problem.py").is_file():
        whose = f"the problem in {owner}"
    else:
        return
    raise UsageError(f"{folder} holds the cases of {whose}: use another --out, or remove them")


def write(
    folder: Path, wanted: Manifest, cases: Sequence[Case], advance: Callable[[], object]
) -> list[Path]:
    """Bring the folder in step. Returns the new names of edited files that were set aside."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        old = _own_manifest(folder, wanted.problem)
        for left_by_a_killed_run in folder.glob(f"{blob.DRAFT_PREFIX}*"):
            left_by_a_killed_run.unlink()
        ours = old.files()
        new = wanted.files()
        present = _present(folder, {*ours, *new})
        changed = {name for name, found in present.items() if found not in new.get(name, ())}
        foreign = changed.difference(ours)
        if foreign:
            path = folder / min(foreign)
            raise UsageError(f"{path} was not written by gen: move it, or use another --out")

        both = tuple(dict.fromkeys(old.cases + wanted.cases))
        replace(wanted, cases=both, complete=False).write(folder)
        edited = []
        for name in sorted(changed):
            # Earlier releases could leave a file empty when they were interrupted.
            cut_short = not old.complete and present[name] == sha256(b"")
            if present[name] in ours[name] or cut_short:
                (folder / name).unlink()
            else:
                edited.append(set_aside(folder / name))
        for case in cases:
            for name, content in files_of(case).items():
                if name in changed or name not in present:
                    blob.write_whole(f"{folder}/{name}", content)
            advance()
        wanted.write(folder)
    return edited


def files_of(case: Case) -> dict[str, Blob]:
    """The answer comes first, so that no input is ever there without it."""
    return {f"{case.name}.out": case.answer or b"", f"{case.name}.in": case.input}


def audit(folder: Path, wanted: Manifest, *, is_shared: bool = False) -> list[str]:
    """Return one line for each file that is not what `gen` would write now.

    A folder that `is_shared` may hold other cases too, such as the user's samples.
    """
    old = Manifest.read(folder)
    ours = old.files() if old else {}
    new = wanted.files()
    strays = [] if is_shared else [path.name for path in folder.glob("*.[iI][nN]")]
    present = _present(folder, {*ours, *new, *strays})
    faults = []
    for name in sorted({*new, *present}):
        if name not in present:
            fault = "missing"
        elif present[name] in new.get(name, ()):
            continue
        elif name not in ours:
            fault = "not written by gen; put it in generators/kept to keep it"
        else:
            fault = "stale" if present[name] in ours[name] else "edited"
        faults.append(f"{folder / name}: {fault}")
    if old != wanted:
        faults.append(f"{folder / MANIFEST_NAME}: {'stale' if old else 'missing'}")
    return faults


def _own_manifest(folder: Path, problem: str) -> Manifest:
    old = Manifest.read(folder)
    path = folder / MANIFEST_NAME
    if old is None and os.path.lexists(path):
        raise UsageError(f"{path} was not written by gen: move it, or use another --out")
    return old or Manifest(problem)


def _present(folder: Path, names: set[str]) -> dict[str, str]:
    """Return the hash of each of these files that exists. What is no plain file matches none."""
    if not folder.is_dir():
        return {}
    with os.scandir(folder) as entries:
        return {
            entry.name: sha256(on_disk(entry.path)) if entry.is_file() else ""
            for entry in entries
            if entry.name in names
        }

"""Which files hold answers, and so must be hidden from the programs that are judged."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from harness.data.blob import File
from harness.data.files import name_key, walk
from harness.model.case import ANSWER_SUFFIXES, CASE_SUFFIXES, LOCAL_CASES, MANIFEST_NAME, CaseSet

# Each file hidden on its own takes a mount, and the kernel allows only so many.
_MAX_HIDDEN_FILES = 500


def what_to_hide(
    in_use: CaseSet, others: Iterable[Path], inputs_too: bool
) -> tuple[set[str], set[str]]:
    """Return the paths to hide, and those to spare in the folders that are hidden whole."""
    folders = {folder.resolve() for folder in (*in_use.paths, *others)}
    if (LOCAL_CASES / MANIFEST_NAME).is_file():
        folders.add(LOCAL_CASES.resolve())
    hidden = set(git_folders(folders))
    spared: set[str] = set()
    for top in filter(Path.is_dir, folders):
        for folder, names in walk(top):
            _hide_in_folder(folder, names, inputs_too, hidden, spared)

    unusual = set(in_use.hidden)
    if inputs_too:
        inputs = _input_paths(in_use)
        unusual |= {path for path in inputs if not {path, os.path.dirname(path)} & hidden}
    if len(unusual) <= _MAX_HIDDEN_FILES:
        return hidden | unusual, spared - hidden - unusual
    parents = set(map(os.path.dirname, unusual))
    beside = {entry.path for parent in parents for entry in os.scandir(parent)}
    spared |= beside - unusual - _input_paths(in_use)
    return hidden | parents, spared - hidden - parents


def git_folders(folders: Iterable[Path]) -> list[str]:
    """List the .git folders that may hold copies of what lies in these."""
    paths = {parent / ".git" for folder in folders for parent in (folder, *folder.parents)}
    return [str(path) for path in paths if os.path.isdir(path)]


def _input_paths(cases: CaseSet) -> set[str]:
    inputs = (case.input for case in cases.cases)
    return {os.path.realpath(data.path) for data in inputs if isinstance(data, File)}


def _hide_in_folder(
    folder: str, names: Collection[str], inputs_too: bool, hidden: set[str], spared: set[str]
) -> None:
    """Add the answers that lie beside their inputs: one by one, or by the whole folder."""
    stems = {name_key(name[:-3]) for name in names if name[-3:].lower() == ".in"}
    case_files = {
        name
        for name in names
        if name[-4:].lower().endswith(CASE_SUFFIXES) and name_key(name.rpartition(".")[0]) in stems
    }
    secrets = {name for name in case_files if inputs_too or name.lower().endswith(ANSWER_SUFFIXES)}
    if not secrets:
        return
    with os.scandir(folder) as listing:
        is_link = {entry.name: entry.is_symlink() for entry in listing}
    hidden.update(os.path.realpath(f"{folder}/{name}") for name in secrets if is_link[name])
    others = is_link.keys() - case_files - {MANIFEST_NAME}
    real = os.path.realpath(folder)
    if not others or len(secrets) > max(_MAX_HIDDEN_FILES, len(others)):
        hidden.add(real)
        spared.update(f"{real}/{name}" for name in others)
    else:
        hidden.update(f"{real}/{name}" for name in secrets if not is_link[name])

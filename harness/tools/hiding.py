"""Which files hold answers, and so must be hidden from the programs that are judged."""

import os
from collections.abc import Iterable
from pathlib import Path

from harness.data.blob import File
from harness.data.files import walk
from harness.formats.cases import manifest
from harness.formats.cases.discover import ANSWER_SUFFIXES, CASE_SUFFIXES, LOCAL_CASES
from harness.formats.cases.layouts import stem_key
from harness.model.case import CaseSet

# Each file hidden on its own takes a mount, and the kernel allows only so many.
_MOST_HIDDEN_FILES = 500


def what_to_hide(
    in_use: CaseSet, others: Iterable[Path], inputs_too: bool = False
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The paths to hide, and those to spare in the folders that are hidden whole."""
    folders = {folder.resolve() for folder in (*in_use.places, *others)}
    if (LOCAL_CASES / manifest.NAME).is_file():
        folders.add(LOCAL_CASES.resolve())
    found = [*(_answer_paths(each, inputs_too) for each in folders)]
    if inputs_too:
        inputs = (case.input.path for case in in_use.cases if isinstance(case.input, File))
        covered = {path for paths, _ in found for path in paths}
        more = (os.path.realpath(path) for path in inputs)
        bare = [path for path in more if not {path, os.path.dirname(path)} & covered]
        in_use = in_use._replace(hidden=(*in_use.hidden, *bare))
    found.append(_unusual_answers(in_use))
    hidden = {path for paths, _ in found for path in paths}
    hidden.update(histories(folders))
    return tuple(sorted(hidden)), tuple({path for _, paths in found for path in paths} - hidden)


def histories(folders: Iterable[Path]) -> list[str]:
    """The .git folders that may hold copies of what lies in these."""
    paths = {parent / ".git" for folder in folders for parent in (folder, *folder.parents)}
    return [str(path) for path in paths if os.path.isdir(path)]


def _answer_paths(folder: Path, inputs_too: bool) -> tuple[list[str], list[str]]:
    hidden: list[str] = []
    spared: list[str] = []
    for path, names in walk(folder) if folder.is_dir() else ():
        real = os.path.realpath(path)
        stems = {stem_key(name[:-3]) for name in names if name[-3:].lower() == ".in"}
        data = {name for name in names if name[-4:].lower().endswith(CASE_SUFFIXES)}
        data = {name for name in data if stem_key(name.rpartition(".")[0]) in stems}
        answers = {name for name in data if inputs_too or name.lower().endswith(ANSWER_SUFFIXES)}
        with os.scandir(path) as listing:
            is_link = {entry.name: entry.is_symlink() for entry in listing}
        hidden += [os.path.realpath(f"{path}/{name}") for name in answers if is_link[name]]
        others = is_link.keys() - data - {manifest.NAME}
        if answers and (not others or len(answers) > max(_MOST_HIDDEN_FILES, len(others))):
            hidden.append(real)
            spared += [f"{real}/{name}" for name in others]
        else:
            hidden += [f"{real}/{name}" for name in answers if not is_link[name]]
    return hidden, spared


def _unusual_answers(cases: CaseSet) -> tuple[list[str], list[str]]:
    if not cases.hidden[_MOST_HIDDEN_FILES:]:
        return list(cases.hidden), []
    inputs = (case.input.path for case in cases.cases if isinstance(case.input, File))
    data, folders = (
        {*cases.hidden, *map(os.path.realpath, inputs)},
        set(map(os.path.dirname, cases.hidden)),
    )
    return list(folders), [
        entry.path for each in folders for entry in os.scandir(each) if entry.path not in data
    ]

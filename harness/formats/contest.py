"""A contest: a folder of problems, with the two files that DOMjudge and BAPCtools use."""

import itertools
import os
import re
import string
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from harness.data.blob import write_whole
from harness.data.documents import read_settings
from harness.data.files import visible
from harness.errors import UsageError
from harness.formats import problems
from harness.formats.icpc.deliver import is_an_export
from harness.formats.icpc.settings import Settings, as_yaml, parse_yaml
from harness.model.case import LOCAL_CASES, MANIFEST_NAME
from harness.model.problem import ResolvedProblem

CONTEST_FILE, PROBLEMS_FILE = "contest.yaml", "problems.yaml"
_BARE_COLOUR = re.compile(rb"(?m)^[ -]*(?:rgb|color): *#[0-9a-fA-F]{3,6}\b")


class ContestEntry(NamedTuple):
    id: str
    label: str
    path: Path
    # All that problems.yaml says of it, such as its colour.
    settings: dict[str, Any]


class Contest(NamedTuple):
    root: Path
    name: str
    entries: list[ContestEntry]
    # All that contest.yaml says.
    settings: dict[str, Any]
    warnings: list[str]


def is_declared(folder: Path) -> bool:
    has_a_file = any(os.path.isfile(folder / name) for name in (CONTEST_FILE, PROBLEMS_FILE))
    return has_a_file and not problems.is_problem(folder)


def root_of_contest(named: Path | None) -> Path | None:
    """Return the contest that is named, or that a command is run in, outside all its problems."""
    here = named or Path.cwd()
    for folder in [here] if named else [here, *here.parents]:
        if problems.is_problem(folder):
            return None
        if is_declared(folder):
            return folder
    # `gen` has written the bundled problem's cases here, so that is the one that is meant.
    if not here.is_dir() or (here / LOCAL_CASES / MANIFEST_NAME).is_file():
        return None
    return here if _problems_in(here) else None


def _problems_in(folder: Path) -> list[Path]:
    """List the problems in a folder, but not the exports that may lie beside them."""
    paths = visible(folder) if os.access(folder, os.R_OK | os.X_OK) else []
    found = (
        path for path in paths if problems.is_problem(path) or problems.is_zipped_problem(path)
    )
    return [path for path in found if not is_an_export(path)]


def read_contest(root: Path) -> Contest:
    root = root.resolve()
    settings = Settings.read(root / CONTEST_FILE).values
    if settings.get("problems"):
        raise UsageError(f"{root / CONTEST_FILE} lists problems: move them to {PROBLEMS_FILE}")
    name = settings.get("name") or settings.get("formal_name") or settings.get("title") or root.name
    present = _problems_in(root)
    listed = _listed(root / PROBLEMS_FILE)
    if listed is None:
        listed = [{"id": path.stem if path.is_file() else path.name} for path in present]
    entries = [_entry(root, place, fields) for place, fields in enumerate(listed)]
    if not entries:
        raise UsageError(f"the contest in {root} has no problems: add one with `harness new NAME`")
    for what in ("id", "label"):
        [(value, times)] = Counter(getattr(entry, what) for entry in entries).most_common(1)
        if times > 1:
            raise UsageError(f"two problems in {root} have the {what} {value}: change one")
    entries = _in_order(entries, settings.get("order"), root / CONTEST_FILE)
    used = {entry.path for entry in entries}
    warnings = [
        f"{path.name} is left out, since {PROBLEMS_FILE} does not list it"
        for path in present
        if path not in used
    ]
    return Contest(root, str(name), entries, settings, warnings)


def _in_order(
    entries: list[ContestEntry], order: str | list[str] | None, path: Path
) -> list[ContestEntry]:
    """BAPCtools lets contest.yaml put the labels in an order, as in `order: CAB`."""
    if not order:
        return entries
    by_label = {entry.label: entry for entry in entries}
    if not isinstance(order, str | list) or sorted(map(str, order)) != sorted(by_label):
        raise UsageError(f"{path}: order must have each of {', '.join(by_label)} once")
    return [by_label[label] for label in order]


def as_listed(problem: ResolvedProblem, path: Path) -> ResolvedProblem:
    """Give a problem what the problems.yaml beside it says, where it does not say itself."""
    path = Path(os.path.abspath(path))
    listing = path.with_name(PROBLEMS_FILE)
    for place, fields in enumerate(_listed(listing) or ()):
        if _entry(path.parent, place, fields).path != path:
            continue
        if fields.get("name") and problem.name == problem.root.name:
            problem = replace(problem, name=str(fields["name"]))
        seconds = Settings(listing, fields).number("time_limit", 0)
        if seconds and problem.time_rule:
            return replace(problem, limits=replace(problem.limits, seconds=seconds), time_rule=None)
        if seconds and seconds != problem.limits.seconds:
            both = f"{seconds:g} s, but the problem itself says {problem.limits.seconds:g} s"
            raise UsageError(f"{listing}: the time_limit of {path.name} is {both}: change one")
    return problem


def _listed(path: Path) -> list[dict[str, Any]] | None:
    if not path.is_file():
        return None
    try:
        text = read_settings(path)
        listed = parse_yaml(text)
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"cannot read {path}: {' '.join(str(error).split())}") from None
    if _BARE_COLOUR.search(text):
        raise UsageError(f"{path}: put each colour in quotes, since # begins a comment")
    if isinstance(listed, dict):
        listed = listed.get("problems", listed)
    if not listed:
        return None
    if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
        raise UsageError(f"{path} must list the problems, each as `- id: NAME` with its `label`")
    return listed


def _entry(root: Path, place: int, fields: dict[str, Any]) -> ContestEntry:
    name = str(fields.get("id", fields.get("short-name", "")))
    if name in ("", ".", "..") or "/" in name:
        raise UsageError(f"{root / PROBLEMS_FILE}: the id of a problem is the name of its folder")
    paths = [root / name, root / f"{name}.zip", root / f"{name}.kpp"]
    path = next((path for path in paths if path.exists()), paths[0])
    label = fields.get("label", fields.get("letter")) or label_at(place)
    return ContestEntry(name, str(label), path, fields)


def label_at(place: int) -> str:
    """Return A for 0, and AA after Z."""
    rounds, letter = divmod(place, len(string.ascii_uppercase))
    return (label_at(rounds - 1) if rounds else "") + string.ascii_uppercase[letter]


def list_problem(root: Path, name: str) -> bool:
    """Add a new problem to problems.yaml, if that is a plain list. Returns whether it did."""
    path = root / PROBLEMS_FILE
    listed = _listed(path)
    if listed is None or any(str(fields.get("id")) == name for fields in listed):
        return False
    text = path.read_bytes()
    if not re.search(rb"(?m)^- ", text) or re.search(rb"(?m)^problems:", text):
        return False
    taken = {_entry(root, place, fields).label for place, fields in enumerate(listed)}
    label = next(
        label for label in map(label_at, itertools.count(len(listed))) if label not in taken
    )
    write_whole(path, text.rstrip() + b"\n" + as_yaml([{"id": name, "label": label}]))
    return True

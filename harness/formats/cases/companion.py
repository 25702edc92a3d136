"""The JSON in which Competitive Companion and cph keep a problem's samples."""

import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from harness.data.blob import MIB
from harness.data.documents import parse_json
from harness.data.text import tidy, to_utf8
from harness.errors import UsageError
from harness.model.case import Case, CaseSet
from harness.model.limits import Limits
from harness.model.tools import Checker

SUFFIXES = (".json", ".prob")
_MAX_MIB = 16


def has_samples(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return False
    if path.stat().st_size >= _MAX_MIB * MIB:
        return False
    text = to_utf8(path.read_bytes())
    return all(key in text for key in (b'"tests"', b'"input"', b'"output"'))


class Posted(NamedTuple):
    """A problem, as Competitive Companion sends it."""

    name: str
    group: str
    url: str
    cases: tuple[Case, ...]
    limits: Limits
    # The names of its input and its output file. One is empty if that is the standard stream.
    files: tuple[str, str] | None
    is_interactive: bool


def parse(document: Any) -> Posted:
    """Raises ValueError, with what is wrong."""
    tests = document.get("tests") if isinstance(document, dict) else None
    if not isinstance(tests, list):
        raise ValueError('it has no list of "tests"')
    cases = tuple(
        Case(str(n), _text(test, "input"), _text(test, "output")) for n, test in enumerate(tests, 1)
    )
    limits = Limits(
        _number(document, "timeLimit", 1000) / 1000, round(_number(document, "memoryLimit", 512))
    )
    files = _file_name(document, "input"), _file_name(document, "output")
    name, group, url = (str(document.get(key) or "") for key in ("name", "group", "url"))
    is_interactive = document.get("interactive") is True
    return Posted(name, group, url, cases, limits, files if any(files) else None, is_interactive)


def read(path: Path) -> CaseSet:
    try:
        if path.stat().st_size >= _MAX_MIB * MIB:
            raise ValueError(f"it is over the limit of {_MAX_MIB} MiB")
        document = parse_json(to_utf8(path.read_bytes()))
        posted = parse(document)
        if not posted.cases:
            raise ValueError('it has no list of "tests"')
    except ValueError as error:
        raise UsageError(f"cannot read the samples in {path}: {error}") from None
    warnings: tuple[str, ...] = ()
    if posted.is_interactive:
        warnings = (
            f"{path} is of an interactive problem, which needs --interactor and inputs for it",
        )
    return CaseSet(
        path,
        posted.cases,
        str(path),
        warnings,
        hidden=(str(path.resolve()),),
        limits=posted.limits,
        checker=_checker(path, document.get("customCheckerPath")),
        files=posted.files,
    )


def _checker(path: Path, stated: object) -> Checker | None:
    """cph states a whole path, which is wrong once the folder has moved."""
    if not (isinstance(stated, str) and stated.strip()):
        return None
    home = path.parent.parent if path.parent.name == ".cph" else path.parent
    places = home / stated.strip(), home / PureWindowsPath(stated.strip()).name
    return Checker(next((place for place in places if os.path.isfile(place)), places[0]), "cph")


def _file_name(document: dict[str, Any], key: str) -> str:
    stream = document.get(key)
    if not isinstance(stream, dict) or stream.get("type") != "file":
        return ""
    name = stream.get("fileName")
    if not (
        isinstance(name, str)
        and re.fullmatch(r"(?!\.\.?$)[^/\\]{1,200}", name)
        and name.isprintable()
    ):
        raise ValueError(f'the "fileName" of the {key} must be a plain name')
    return name


def _text(test: Any, key: str) -> bytes:
    text = test.get(key) if isinstance(test, dict) else None
    if not isinstance(text, str):
        raise ValueError(f'a test has no text as its "{key}"')
    return tidy(text.encode(errors="replace"))


def _number(document: dict[str, Any], key: str, default: float) -> float:
    value = document.get(key) or default
    if not (isinstance(value, int | float) and 0 < value < 1e9):
        raise ValueError(f'"{key}" must be a positive number')
    return value

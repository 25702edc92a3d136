"""The JSON in which Competitive Companion and cph keep a problem's samples."""

import math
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
# One test in an input, their number and then the tests, or tests up to its end.
_TEST_TYPES = ("single", "multiNumber", "multiEOF")
_STREAM_TYPES = {"input": ("stdin", "file", "regex"), "output": ("stdout", "file")}


def has_samples(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return False
    if path.stat().st_size >= _MAX_MIB * MIB:
        return False
    text = to_utf8(path.read_bytes())
    has_tests = b'"input"' in text and b'"output"' in text
    return b'"tests"' in text and (has_tests or b'"timeLimit"' in text)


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
    # Whether an input begins with its number of tests.
    counts_its_tests: bool
    # Whether the site takes an output, which is made from an input that one downloads.
    takes_an_output: bool


def parse(document: Any) -> Posted:
    """Raises ValueError, with what is wrong."""
    tests = document.get("tests") if isinstance(document, dict) else None
    if not isinstance(tests, list):
        raise ValueError('it has no list of "tests"')
    cases = tuple(
        Case(str(n), _text(test, "input"), _text(test, "output")) for n, test in enumerate(tests, 1)
    )
    seconds = _number(document, "timeLimit", 1000) / 1000
    memory_mib = math.ceil(_number(document, "memoryLimit", 512))
    files = _file_name(document, "input"), _file_name(document, "output")
    # A pattern finds a download, and the output's name is then only the extension's suggestion.
    takes_an_output = _stream_type(document, "input") == "regex"
    if takes_an_output:
        files = "", ""
    if files[0] and files[0] == files[1]:
        raise ValueError(f"its input and its output are both the file {files[0]}")
    name, group, url = (str(document.get(key) or "") for key in ("name", "group", "url"))
    is_interactive = document.get("interactive") or False
    if not isinstance(is_interactive, bool):
        raise ValueError('"interactive" must be true or false')
    test_type = _one_of(_TEST_TYPES, document.get("testType") or "single", '"testType"')
    return Posted(
        name,
        group,
        url,
        cases,
        Limits(seconds, memory_mib),
        files if any(files) else None,
        is_interactive,
        counts_its_tests=test_type == "multiNumber",
        takes_an_output=takes_an_output,
    )


def read(path: Path, has_interactor: bool) -> CaseSet:
    try:
        if path.stat().st_size >= _MAX_MIB * MIB:
            raise ValueError(f"it is over the limit of {_MAX_MIB} MiB")
        document = parse_json(to_utf8(path.read_bytes()))
        posted = parse(document)
        if not posted.cases:
            raise ValueError('its list of "tests" is empty')
        if posted.is_interactive and not has_interactor:
            raise ValueError("its problem is interactive, so give --interactor and inputs for it")
    except ValueError as error:
        raise UsageError(f"cannot read the samples in {path}: {error}") from None
    return CaseSet(
        path,
        posted.cases,
        str(path),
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


def _one_of(known: tuple[str, ...], value: object, what: str) -> str:
    if value not in known:
        raise ValueError(f"{what} is {value!r}, which is none of {', '.join(known)}")
    return str(value)


def _stream_type(document: dict[str, Any], key: str) -> str:
    known = _STREAM_TYPES[key]
    stream = document.get(key) or {"type": known[0]}
    if not isinstance(stream, dict):
        raise ValueError(f'"{key}" must be an object with a "type"')
    return _one_of(known, stream.get("type"), f'the "type" of the {key}')


def _file_name(document: dict[str, Any], key: str) -> str:
    if _stream_type(document, key) != "file":
        return ""
    name = document[key].get("fileName")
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
    if not (type(value) in (int, float) and 0 < value < 1e9):
        raise ValueError(f'"{key}" must be a positive number')
    return float(value)

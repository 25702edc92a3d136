"""The JSON in which Competitive Companion and cph keep a problem's samples."""

from pathlib import Path
from typing import Any

from harness.data.blob import MIB
from harness.data.documents import parse_json
from harness.data.text import tidy, to_utf8
from harness.errors import UsageError
from harness.model.case import Case, CaseSet
from harness.model.limits import Limits

SUFFIXES = (".json", ".prob")
_MAX_MIB = 16


def has_samples(path: Path) -> bool:
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return False
    if path.stat().st_size >= _MAX_MIB * MIB:
        return False
    text = to_utf8(path.read_bytes())
    return all(key in text for key in (b'"tests"', b'"input"', b'"output"'))


def read(path: Path) -> CaseSet:
    try:
        if path.stat().st_size >= _MAX_MIB * MIB:
            raise ValueError(f"it is over the limit of {_MAX_MIB} MiB")
        document = parse_json(to_utf8(path.read_bytes()))
        tests = document.get("tests") if isinstance(document, dict) else None
        if not (isinstance(tests, list) and tests):
            raise ValueError('it has no list of "tests"')
        cases = tuple(
            Case(str(n), _text(test, "input"), _text(test, "output"))
            for n, test in enumerate(tests, 1)
        )
        limits = Limits(
            _number(document, "timeLimit", 1000) / 1000,
            round(_number(document, "memoryLimit", 512)),
        )
    except ValueError as error:
        raise UsageError(f"cannot read the samples in {path}: {error}") from None
    warnings: tuple[str, ...] = ()
    if document.get("interactive") is True:
        warnings = (
            f"{path} is of an interactive problem, which needs --interactor and inputs for it",
        )
    return CaseSet(path, cases, str(path), warnings, hidden=(str(path.resolve()),), limits=limits)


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

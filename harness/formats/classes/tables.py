"""Reading a table as a spreadsheet may have saved it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path

from harness.data.blob import MIB
from harness.data.files import name_key
from harness.data.text import decode, to_utf8
from harness.errors import UsageError

MAX_TABLE_MIB = 16
Row = list[str]


def read_table(path: Path) -> list[Row]:
    """Return the rows that are not empty, in any usual encoding and with any usual separator."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_TABLE_MIB * MIB + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > MAX_TABLE_MIB * MIB:
        raise UsageError(f"{path} is over the limit of {MAX_TABLE_MIB} MiB for a table")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a spreadsheet's own file: save it as CSV")
    text = re.sub(r"(?i)\Asep=.\r?\n", "", decode(to_utf8(raw)))
    try:
        tables = [_rows(text, separator) for separator in ",;\t|"]
    except csv.Error as error:
        raise UsageError(f"cannot read {path} as CSV: {error}") from None
    return max(tables, key=_regularity)


def _rows(text: str, separator: str) -> list[Row]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    return [row for row in rows if any(cell.strip() for cell in row)]


def _regularity(rows: list[Row]) -> int:
    """The right separator gives many rows the same number of cells."""
    widths = Counter(len(row) for row in rows)
    return max(((width - 1) * times * times for width, times in widths.items()), default=0)


def as_csv(rows: list[Row]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def heading_key(cell: str) -> str:
    return " ".join(name_key(cell).split())


def number_in(cell: str) -> float | None:
    """Read a number that may have a decimal comma or, beside its decimals, groups of thousands."""
    text = unicodedata.normalize("NFKC", cell).strip()
    grouped = re.fullmatch(r"\d{1,3}([., '])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+", text)
    digits = (text.replace(grouped[1], "") if grouped else text).replace(",", ".")
    return float(digits) if re.fullmatch(r"-?\d+(?:\.\d+)?(?:[eE][+-]?\d\d?)?", digits) else None

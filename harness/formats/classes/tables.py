"""Reading a table as a spreadsheet may have saved it."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import MIB
from harness.data.files import name_key, shown
from harness.data.text import encoding_of, printable
from harness.errors import UsageError

MAX_TABLE_MIB = 16
Row = list[str]
# A spreadsheet takes these for a formula or a date, or drops their digits.
_NOT_KEPT = re.compile(r"\s*[=+\-@＝＋－＠].*|0\d+|\d{16,}|\d+[-/:eE][-/:\d]+", re.DOTALL)  # noqa: RUF001


class CsvTable(NamedTuple):
    # Those that are not empty.
    rows: list[Row]
    # In which to write it back.
    encoding: str


def read_table(path: Path) -> CsvTable:
    """Read a table in any usual encoding, and with any usual separator."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_TABLE_MIB * MIB + 1)
    except OSError as error:
        raise UsageError(f"cannot read {shown(path)}: {error.strerror}") from None
    if len(raw) > MAX_TABLE_MIB * MIB:
        raise UsageError(f"{shown(path)} is over the limit of {MAX_TABLE_MIB} MiB for a table")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{shown(path)} is a spreadsheet's own file: save it as CSV")
    encoding = encoding_of(raw)
    text = re.sub(r"(?i)\Asep=.\r?\n", "", raw.decode(encoding, errors="surrogateescape"))
    try:
        tables = [_rows(text, separator) for separator in ",;\t|"]
    except csv.Error as error:
        raise UsageError(f"cannot read {shown(path)} as CSV: {error}") from None
    # A legacy encoding is only a guess, and only the same bytes are sure to be the same names.
    codec = codecs.lookup(encoding).name
    if raw.isascii() or codec.startswith(("utf-16", "utf-32")):
        codec = "utf-8"
    return CsvTable(max(tables, key=_regularity), codec)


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


def as_text(cell: str) -> str:
    """Keep a spreadsheet from reading a cell as anything but text, even one that splits at ";"."""
    cell = re.sub(r";(?=\s*[=+\-@])", ";'", printable(cell))
    return f"'{cell}" if _NOT_KEPT.fullmatch(cell) else cell


def unmarked(cell: str) -> str:
    """Take off the mark that makes a cell text."""
    return cell.strip().removeprefix("'")


def is_same(one: str, other: str) -> bool:
    """A spreadsheet may write a number anew, and drop the mark that made a cell text."""
    if one == other:
        return True
    number = number_in(one)
    if number is not None:
        return number == number_in(other)
    return _plain(one) == _plain(other)


def _plain(cell: str) -> list[str]:
    return unicodedata.normalize("NFC", unmarked(cell)).split()


def cell_at(row: Row, place: int | None) -> str:
    return row[place].strip() if place is not None and place < len(row) else ""


def place_of(headings: Row, *names: str) -> int | None:
    """Return the column with the first of these names that one has."""
    keys = [heading_key(cell) for cell in headings]
    for name in map(heading_key, names):
        if name in keys:
            return keys.index(name)
    return None


def heading_key(cell: str) -> str:
    return " ".join(name_key(cell).split())


def number_in(cell: str) -> float | None:
    """Read a number that may have a decimal comma or, beside its decimals, groups of thousands."""
    text = unmarked(unicodedata.normalize("NFKC", cell))
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        # It may be thousands, or decimals.
        return None
    grouped = re.fullmatch(r"\d{1,3}([., '])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+", text)
    digits = (text.replace(grouped[1], "") if grouped else text).replace(",", ".")
    return float(digits) if re.fullmatch(r"-?\d+(?:\.\d+)?(?:[eE][+-]?\d\d?)?", digits) else None

"""The one rule for outputs: only what harness wrote, and nobody has edited, is ever replaced.

The proof travels with the output, so that it holds in any clone and with any cache. A report, a
drawing or a statement carries a seal, which is a digest of the rest of it. A table has no room for
one, so a copy lies beside it. An export has its seal in problem.yaml, and a test set its manifest.
"""

import hashlib
import re
from enum import Enum, auto
from pathlib import Path

from harness.data.files import set_aside
from harness.errors import UsageError


class Standing(Enum):
    """What lies where an output is to go."""

    # Nothing, or an empty file such as mktemp makes.
    VACANT = auto()
    UNEDITED = auto()
    # Or written by a release that set no seal, so that an edit cannot be ruled out.
    EDITED = auto()
    FOREIGN = auto()


_BLANK_SEAL = b"harness sha256:"
_SEAL = re.compile(_BLANK_SEAL + rb"([0-9a-f]{64})")
# How the releases that set no seal began their JSON, JUnit, tables, reports and statements.
_UNSEALED_OUTPUT = re.compile(
    rb'\{\s+"format_version": \d+,\s+"(?!generator)'
    rb"|<\?xml [^>]*>\s*<testsuites"
    rb"|(?:\xef\xbb\xbf)?student[,;\t]verdict[,;\t]passed[,;\t]cases[,;\t]score"
    rb'|\s*<!doctype html>.*(?:: harness report</title>|content="harness statement")'
    rb"|%PDF-.*harness statement",
    re.DOTALL,
)


def sealed(content: bytes) -> bytes:
    """Add a seal to JSON, markup or a PDF, where no reader minds it. Other text has no room."""
    if content.startswith(b"{"):
        before = content.rstrip().removesuffix(b"}").rstrip() + b',\n "seal": "'
        after = b'"\n}\n'
    elif content.startswith(b"%PDF-"):
        # A comment here moves none of the objects, whose offsets the file lists.
        objects, keyword, end = content.rpartition(b"startxref")
        before = objects + b"% "
        after = b"\n" + keyword + end
    elif content.lstrip().startswith(b"<"):
        before = content.rstrip() + b"\n<!-- "
        after = b" -->\n"
    else:
        return content
    return before + _BLANK_SEAL + _digest(before + _BLANK_SEAL + after) + after


def _digest(content: bytes) -> bytes:
    """Line ends do not count, since git may change them."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest().encode()


def record_of(path: Path) -> Path:
    """Return where the copy of a table lies."""
    return path.with_name(f".{path.name}.judged")


def standing_of(path: Path) -> Standing:
    """Tell whose a single file is."""
    if not path.exists():
        return Standing.VACANT
    if not path.is_file():
        return Standing.FOREIGN
    content = path.read_bytes()
    if not content:
        return Standing.VACANT
    seals = list(_SEAL.finditer(content))
    if seals:
        # Any others are quoted, as from a program's output.
        start, end = seals[-1].span(1)
        is_intact = content[start:end] == _digest(content[:start] + content[end:])
        return Standing.UNEDITED if is_intact else Standing.EDITED
    record = record_of(path)
    if record.is_file():
        return Standing.UNEDITED if record.read_bytes() == content else Standing.EDITED
    return Standing.EDITED if _UNSEALED_OUTPUT.match(content) else Standing.FOREIGN


def require_ours(path: Path, standing: Standing) -> None:
    """Refuse, before any work is done, to put an output in place of someone else's file."""
    if standing is Standing.FOREIGN:
        cure = "move it away, or name another file"
        raise UsageError(f"{path} was not written by harness, and would be replaced: {cure}")


def make_room(path: Path, standing: Standing) -> Path | None:
    """Move away what may not be replaced, and return its new name."""
    if standing in (Standing.VACANT, Standing.UNEDITED):
        return None
    return set_aside(path.resolve() if path.is_symlink() else path)


def kept_message(path: Path, kept: Path) -> str:
    return f"{path} may have held edits of yours, so it is kept as {kept}"

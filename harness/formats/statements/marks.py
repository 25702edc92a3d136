"""The mark by which a built editorial is told from a statement, whatever its template."""

from pathlib import Path

_IN_A_PDF = b"% harness editorial\n"
_IN_A_PAGE = b'<meta name="generator" content="harness editorial">'


def marked_as_editorial(pdf: bytes) -> bytes:
    # A comment here moves none of the objects, whose offsets the file lists.
    objects, keyword, end = pdf.rpartition(b"startxref")
    return objects + _IN_A_PDF + keyword + end


def is_a_built_editorial(path: Path) -> bool:
    content = path.read_bytes()
    return _IN_A_PDF in content or _IN_A_PAGE in content

"""The pictures of a statement, known by their content, since a name may have the wrong ending."""

import re
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import MIB, digest
from harness.formats.statements.pandoc import PandocError

MAX_PICTURE_MIB = 16
PICTURE_ENDINGS = ("", ".pdf", ".png", ".jpg", ".jpeg", ".svg")
# By the ending that Typst wants: how the file begins, and its type in a page.
_KINDS = {
    "pdf": (rb"\s*%PDF-", "application/pdf"),
    "png": (rb"\x89PNG", "image/png"),
    "jpg": (rb"\xff\xd8\xff", "image/jpeg"),
    "gif": (rb"GIF8", "image/gif"),
    "webp": (rb"RIFF....WEBP", "image/webp"),
    "svg": (rb"(?:\xef\xbb\xbf)?\s*(?=<).*?<svg", "image/svg+xml"),
}


class Picture(NamedTuple):
    """Its content is read at once, since a package from a zip is gone when the pages are set."""

    name: str
    kind: str
    content: bytes

    @property
    def own_name(self) -> str:
        """What the tree calls it."""
        return f"picture-{digest(self.content)}.{self.kind}"

    @property
    def media_type(self) -> str:
        return _KINDS[self.kind][1]


def read_picture(path: Path) -> Picture:
    if path.stat().st_size > MAX_PICTURE_MIB * MIB:
        raise PandocError(f"the picture {path.name} is over the limit of {MAX_PICTURE_MIB} MiB")
    content = path.read_bytes()
    for kind, (start, _) in _KINDS.items():
        if re.match(start, content, re.DOTALL):
            return Picture(path.name, kind, content)
    raise PandocError(f"the picture {path.name} must be one of {', '.join(_KINDS)}")

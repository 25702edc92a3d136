"""The Typst template that lays a booklet out: ours, or one of the user's with its own files."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.data.files import shown
from harness.data.text import decode
from harness.errors import UsageError

OUR_TEMPLATE = Path(__file__).with_name("booklet.typ")
_PLACE = re.compile(r"┌─ (.+):(\d+):\d+")
_NOT_FOUND = re.compile(r"file not found \(searched at (.+)\)")


def require_template(path: Path) -> None:
    if path.suffix.lower() != ".typ" or not path.is_file():
        cure = "start one with `harness statement --print-template > mine.typ`"
        raise UsageError(f"the template {shown(path)} is no file that ends in .typ: {cure}")


def typeset(template: Path, folder: Path, warn: Callable[[str], object]) -> bytes:
    """Run a template in a folder that holds a booklet's data.

    A fault at a line of the user's is a UsageError. Any other is Typst's own RuntimeError.
    """
    import typst

    source = folder / template.name
    source.write_text(decode(template.read_bytes()), "utf-8", newline="")
    while True:
        try:
            # With no date in it, the same statement gives the same bytes.
            pdf, warnings = typst.compile_with_warnings(source, root=folder, timestamp=0)
            break
        except typst.TypstError as error:
            if _bring_missing_file(error.message, template.parent, folder):
                continue
            fault = _located(error, template, folder)
            if fault is None:
                raise
            raise UsageError(fault) from None
    for warning in warnings:
        remark = _located(warning, template, folder)
        if remark:
            warn(remark)
    return bytes(pdf)


def _bring_missing_file(message: str, home: Path, folder: Path) -> bool:
    """Typst sees one folder, and the template's own may be far too large to copy whole."""
    missing = _NOT_FOUND.search(message)
    if missing is None or not Path(missing[1]).is_relative_to(folder):
        return False
    target = Path(missing[1])
    own = home / target.relative_to(folder)
    if target.exists() or not own.is_file():
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(own, target)
    return True


def _located(remark: Any, template: Path, folder: Path) -> str | None:
    """Put Typst's error or warning at its line, if that is in one of the user's files."""
    place = _PLACE.search(remark.diagnostic)
    if place is None or template == OUR_TEMPLATE:
        return None
    _, _, inside = place[1].replace("\\", "/").rpartition(f"{folder.name}/")
    own = template.parent / inside
    if not own.is_file():
        return None
    message = "; ".join([remark.message, *remark.hints])
    return f"{shown(own)}:{place[2]}: {message.replace(str(folder), shown(template.parent))}"

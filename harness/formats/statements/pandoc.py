"""Running pandoc, which reads Markdown and LaTeX into a tree, and writes that in other formats."""

import json
import re
import subprocess
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from harness.errors import UsageError

# An element of pandoc's tree, as its JSON has it: the kind under "t", and the content under "c".
Element = dict[str, Any]

INSTALL = "install harness with its statement extra, as in `pip install '.[statement]'`"
# A macro that calls itself would run for ever.
_SECONDS, _HEAP = 20, "512m"
# With these left out, nothing in a statement can reach a page or Typst as code.
MARKDOWN = (
    "markdown-raw_html-raw_tex-raw_attribute-native_divs-native_spans-citations"
    "-yaml_metadata_block-pandoc_title_block+lists_without_preceding_blankline"
)


class PandocError(UsageError):
    pass


def is_installed() -> bool:
    return all(find_spec(module) for module in ("pypandoc", "typst"))


def require_installed() -> None:
    if not is_installed():
        raise UsageError(f"a statement needs pandoc and Typst: {INSTALL}")


def convert(text: str, *options: str) -> tuple[str, list[str]]:
    """Return what pandoc writes, and its remarks."""
    command = [_program(), "+RTS", f"-M{_HEAP}", "-RTS", "--sandbox", "--wrap=none", *options]
    try:
        done = subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise PandocError(f"pandoc did not finish it in {_SECONDS} s") from None
    remarks = [" ".join(remark.split()) for remark in re.split(r"(?m)^\[[A-Z]+\] ", done.stderr)]
    if done.returncode:
        raise PandocError(f"pandoc cannot read it: {remarks[-1]}")
    return done.stdout, [remark for remark in remarks if remark]


def write(blocks: list[Element], version: object, *options: str) -> tuple[str, list[str]]:
    tree = {"pandoc-api-version": version, "meta": {}, "blocks": blocks}
    return convert(json.dumps(tree), "--from=json", *options)


def word(text: str) -> Element:
    return {"t": "Str", "c": text}


def span(inlines: list[Element]) -> Element:
    return {"t": "Span", "c": [["", [], []], inlines]}


def raw(language: str, code: str) -> Element:
    return {"t": "RawInline", "c": [language, code]}


def plain_text(inlines: list[Element]) -> str:
    return " ".join(inline["c"] for inline in inlines if inline["t"] == "Str")


@cache
def _program() -> str:
    """Return the pandoc that the extra installs, and not whichever is on PATH."""
    require_installed()
    package = find_spec("pypandoc")
    assert package is not None
    assert package.origin is not None
    return str(Path(package.origin).with_name("files") / "pandoc")

"""A Jupyter notebook's cells as one script."""

import json
import re
from typing import NamedTuple

from harness.programs.modules import parse_python

# Magics that change nothing that a program computes or prints to be judged.
_IDLE_MAGIC = re.compile(
    r"(?m)^(?:%%?time|%matplotlib\b.*|%config\b.*|%autoreload\b.*|%load_ext autoreload)[ \t\r]*$"
)
_MAGIC = re.compile(r"(?m)^([ \t]*)((?:[\w, ]+=\s*)?[%!].*)")


class Script(NamedTuple):
    code: str
    # Each way in which it may differ from what the student ran.
    doubts: list[str]


def script_of(content: bytes) -> Script:
    """Raises ValueError if it is no notebook."""
    try:
        cells = [cell for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
        sources = ["".join(cell["source"]) for cell in cells]
        counts = [cell.get("execution_count") for cell in cells if "".join(cell["source"]).strip()]
        is_in_order = not any(counts) or (all(counts) and counts == sorted(counts))
    except (LookupError, TypeError, RecursionError) as error:
        raise ValueError(error) from None
    scripts = list(map(_of_cell, sources))
    doubts = [doubt for script in scripts for doubt in script.doubts]
    if not is_in_order:
        doubts.append("cells that were not run in order")
    return Script("\n".join(script.code for script in scripts) + "\n", doubts)


def _of_cell(source: str) -> Script:
    if parse_python(source) is None:
        source = _IDLE_MAGIC.sub("", source)
    if parse_python(source):
        uses_ipython = re.search(r"\b(?:get_ipython|display)\(", source)
        return Script(source, [f"IPython's {uses_ipython[0]})"] if uses_ipython else [])
    magic = _MAGIC.search(source)
    if magic is None:
        return Script("", ["a cell that is not Python"])
    rest = _MAGIC.sub(r"\1pass", source)
    is_whole_cell = magic[2].startswith("%%") or parse_python(rest) is None
    return Script("" if is_whole_cell else rest, [f"the magic `{magic[2].strip()[:60]}`"])

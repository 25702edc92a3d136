"""The places in a layout where the samples may have an empty line."""

import re
from collections.abc import Iterator
from itertools import combinations

from harness.spec.syntax.layout import BLANK

_MOST_PLACES = 2
_ON_ONE_LINE = re.compile(r"(?m)^( *)(.* times[^:]*:) +(.+)$")


def with_blanks(layout: str) -> Iterator[str]:
    """Yield the layout with a `blank` before one of its lines, and then before two."""
    for spelled in (layout, _ON_ONE_LINE.sub(r"\1\2\n\1    \3", layout)):
        lines = spelled.splitlines(keepends=True)
        for count in range(1, _MOST_PLACES + 1):
            for places in combinations(range(1, len(lines)), count):
                changed = list(lines)
                for place in places:
                    indent = lines[place].removesuffix(lines[place].lstrip())
                    changed[place] = f"{indent}{BLANK}\n{lines[place]}"
                yield "".join(changed)

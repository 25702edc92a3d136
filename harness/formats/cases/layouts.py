"""Pairing inputs with answers by their names, where they are not NAME.in beside NAME.out."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from harness.data.files import name_key

_ROLE = re.compile(
    r"(?<![a-z])(?:(inputs?|inp|in)|outputs?|out|answers?|ans|expected|exp)(?![a-z])"
)
_DATA = re.compile(r"(?:^|/)[^./]+$|\.(?:txt|dat|in|inp|input|out|output|ans|exp|expected|a|\d+)$")
_POLYGON = re.compile(r"\d(?:\.a)?$")


class Pair(NamedTuple):
    """The paths that may be a case's input, and those that may be its answer."""

    inputs: list[str]
    answers: list[str]

    @property
    def is_whole(self) -> bool:
        return bool(self.inputs and self.answers)


def pair_up(paths: Iterable[str]) -> list[Pair]:
    """Pair paths that differ only in words such as "input" and "output", or by ".a"."""
    names = {name_key(path): path for path in paths}
    pairs: dict[str, Pair] = defaultdict(lambda: Pair([], []))
    for name, path in names.items():
        stem = name.removesuffix(".a")
        # One for each word of a role. It is empty unless the word means an input.
        roles = _ROLE.findall(name)
        if _POLYGON.search(name) and stem in names and f"{stem}.a" in names:
            key = stem
            is_input = name == stem
        elif _DATA.search(name) and roles:
            # The part between a name and its extension is free: in/1.txt goes with out/1.out.
            key = re.sub(r"\.(?:txt|dat|\*)$", "", _ROLE.sub("*", name))
            is_input = bool(roles[-1])
        else:
            continue
        files = pairs[key].inputs if is_input else pairs[key].answers
        files.append(path)
    return list(pairs.values())


def case_name(path: str) -> str:
    return re.sub(r"(?i)\.(?:txt|dat|in)$", "", path)

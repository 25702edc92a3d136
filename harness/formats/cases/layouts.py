"""Pairing inputs with answers by their names, where they are not NAME.in beside NAME.out."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

_ROLE = re.compile(
    r"(?<![a-z])(?:(inputs?|inp|in)|outputs?|out|answers?|ans|expected|exp)(?![a-z])"
)
_DATA = re.compile(r"(?:^|/)[^./]+$|\.(?:txt|dat|in|inp|input|out|output|ans|exp|expected|a|\d+)$")
_POLYGON = re.compile(r"\d(?:\.a)?$")


class Pair(NamedTuple):
    """The paths that may be a case's input, and those that may be its answer."""

    inputs: list[str]
    answers: list[str]


def stem_key(stem: str) -> str:
    """macOS stores Hangul and accents decomposed, and most other systems do not."""
    return unicodedata.normalize("NFC", stem).casefold()


def pair_up(paths: Iterable[str]) -> list[Pair]:
    """Two paths pair up if they differ only in words such as "input" and "output", or by ".a"."""
    names = {stem_key(path): path for path in paths}
    pairs: dict[str, Pair] = defaultdict(lambda: Pair([], []))
    for name, path in names.items():
        if _POLYGON.search(name) and {stem := name.removesuffix(".a"), f"{stem}.a"} <= names.keys():
            pairs[stem][name.endswith(".a")].append(path)
        elif _DATA.search(name) and (roles := _ROLE.findall(name)):
            # The part between a name and its extension is free: in/1.txt goes with out/1.out.
            key = re.sub(r"\.(?:txt|dat|\*)$", "", _ROLE.sub("*", name))
            pairs[key][not roles[-1]].append(path)
    return list(pairs.values())


def case_name(path: str) -> str:
    return re.sub(r"(?i)\.(?:txt|dat|in)$", "", path)

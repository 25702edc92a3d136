"""Telling texts from numbers, and writing the pattern that some texts fit."""

import re
import string
from collections.abc import Collection, Sequence

INTEGER = re.compile(r"0|-?[1-9]\d{0,300}")
REAL = re.compile(r"-?(?:0|[1-9]\d{0,18})(?:\.\d{1,99})?")
CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}
_BITS = re.compile(r"[01]+")
# A round number has only zeros and ones too.
_MIXED_BITS = re.compile(r"1[01]{3,}1[01]*|1[01]*1[01]{3,}")
_LONGEST_WITH_PLACES = 12


def is_text(tokens: Sequence[str]) -> bool:
    if not all(INTEGER.fullmatch(token) or REAL.fullmatch(token) for token in tokens):
        return True
    return all(map(_BITS.fullmatch, tokens)) and any(map(_MIXED_BITS.fullmatch, tokens))


def letters_seen(letters: Collection[str]) -> str:
    """Return a class of just these letters, but of all of a kind if they go up to its last."""
    whole = []
    for name, members in CLASSES.items():
        seen = set(members).intersection(letters)
        if members[-1] in seen and len(seen) > 4:
            whole.append(name)
    return _class(letters, whole)


def letters_likely(letters: Collection[str]) -> str:
    """Return the class that a few samples suggest."""
    seen = set(letters)
    is_varied = len(seen) > 4 or (seen <= set(string.ascii_lowercase) and seen != {"o", "x"})
    whole = [name for name, members in CLASSES.items() if is_varied and seen & set(members)]
    return _class(letters, whole)


def _class(letters: Collection[str], whole: Sequence[str]) -> str:
    others = sorted(set(letters).difference(*(CLASSES[name] for name in whole)))
    escaped = (re.sub(r"[\\\]\[^-]", r"\\\g<0>", letter) for letter in others)
    return "[" + "".join([*whole, *escaped]) + "]"


def letters_by_place(texts: Sequence[str]) -> str | None:
    """Return a pattern for texts of one form, such as times of day."""
    if len(set(map(len, texts))) != 1 or len(texts[0]) > _LONGEST_WITH_PLACES:
        return None
    places = [set(letters) for letters in zip(*texts, strict=True)]
    has_a_separator = any(letters <= set(":-/.") and len(letters) == 1 for letters in places)
    if has_a_separator and any(map(str.isalnum, texts[0])):
        return "".join(map(letters_seen, places))
    return None

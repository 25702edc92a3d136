"""Telling texts from numbers, and writing the pattern that some texts fit."""

import re
import string
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

INTEGER = re.compile(r"0|-?[1-9]\d{0,300}")
REAL = re.compile(r"-?(?:0|[1-9]\d{0,18})(?:\.\d{1,99})?")
CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}
_BITS = re.compile(r"[01]+")
# A round number has only zeros and ones too.
_MIXED_BITS = re.compile(r"1[01]{3,}1[01]*|1[01]*1[01]{3,}")
_TEXTS_FOR_A_FORM, _LONGEST_WITH_A_FORM = 8, 20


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


def form_of(texts: Sequence[str]) -> str | None:
    """Return a pattern for short texts of one form, such as times of day or squares of a board."""
    different = sorted(set(texts))
    if len(different) < _TEXTS_FOR_A_FORM or max(map(len, different)) > _LONGEST_WITH_A_FORM:
        return None
    return _by_place(different) or _by_run(different, _case_of) or _by_run(different, _sort_of)


def _by_run(texts: Sequence[str], sort_of: Callable[[str], str]) -> str | None:
    """Letters, digits and signs each stand together, and in the same order in every text."""
    runs = [[(sort, "".join(run)) for sort, run in groupby(text, sort_of)] for text in texts]
    order = [sort for sort, _ in max(runs, key=len)]
    if len(order) < 2 or len(set(order)) < len(order):
        return None
    by_sort = [dict(own) for own in runs]
    for own, found in zip(runs, by_sort, strict=True):
        if [sort for sort, _ in own] != [sort for sort in order if sort in found]:
            return None
    pattern = ""
    for sort in order:
        pieces = [found.get(sort, "") for found in by_sort]
        shortest, longest = min(map(len, pieces)), max(map(len, pieces))
        if sort == "digits" and all(piece[:1] not in ("", "0") for piece in pieces) and longest > 1:
            pattern += f"[1-9][0-9]{{{shortest - 1},{longest - 1}}}"
        else:
            pattern += f"{letters_seen(set(''.join(pieces)))}{{{shortest},{longest}}}"
    return pattern


def _sort_of(letter: str) -> str:
    return "digits" if letter.isdigit() else "letters" if letter.isalpha() else "signs"


def _case_of(letter: str) -> str:
    return "capitals" if letter.isupper() else _sort_of(letter)


def _by_place(texts: Sequence[str]) -> str | None:
    if len(set(map(len, texts))) != 1:
        return None
    places = [set(letters) for letters in zip(*texts, strict=True)]
    has_a_separator = any(letters <= set(":-/.") and len(letters) == 1 for letters in places)
    if not (has_a_separator and any(map(str.isalnum, texts[0]))):
        return None
    pattern = ""
    for field in re.finditer(r"(?<!\d)\d\d(?!\d)|.", texts[0]):
        pieces = [text[field.start() : field.end()] for text in texts]
        if len(field[0]) == 2 and all(map(str.isdigit, pieces)):
            pattern += _two_digits(int(min(pieces)), int(max(pieces)))
        else:
            pattern += "".join(map(letters_seen, places[field.start() : field.end()]))
    return pattern


def _two_digits(low: int, high: int) -> str:
    """Return a pattern for such numbers as the hours from 00 to 23."""
    choices = []
    for tens, numbers in groupby(range(low, high + 1), lambda number: number // 10):
        ones = [number % 10 for number in numbers]
        choices.append(f"{tens}[{ones[0]}-{ones[-1]}]")
    return f"({'|'.join(choices)})"


def are_words(texts: Sequence[str]) -> bool:
    """Whether the texts have spaces, but only single ones between words."""
    return any(" " in text for text in texts) and all(all(text.split(" ")) for text in texts)

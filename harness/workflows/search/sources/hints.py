"""The numbers and words in a solution's source, at which its behaviour is likely to change."""

import re
from collections.abc import Iterator

_NUMBER = re.compile(
    r"(?<![\w.])(\d[\d_']{0,25})(?:\.0*)?[lLuU]{0,3}"
    r"(?:\s*(\*\*|<<|[eE]\+?)\s*(\d{1,2}))?(?:\s*\+\s*(\d{1,3})\b)?"
)
_WORD = re.compile(r"""(["'])([!#-&(-\[\]-~]{1,12})\1""")
_MAX_HINTS = 40


def numbers_in(source: str) -> tuple[int, ...]:
    """Return those above 2, which chance might not come upon. `10**9 + 7` counts as one."""
    found = dict.fromkeys(number for number in _numbers(source) if number > 2)
    return tuple(found)[-_MAX_HINTS:]


def _numbers(source: str) -> Iterator[int]:
    for digits, sign, exponent, added in _NUMBER.findall(source):
        number = int(re.sub("[_']", "", digits))
        if sign == "**":
            number **= int(exponent)
        elif sign:
            number *= (2 if sign == "<<" else 10) ** int(exponent)
        if number < 10**30:
            yield from (number, number + int(added or 0))


def words_in(source: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for _, word in _WORD.findall(source)))[-_MAX_HINTS:]

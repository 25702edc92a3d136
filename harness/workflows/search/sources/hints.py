"""The numbers and words in a solution's source, at which its behaviour is likely to change."""

import re
from collections.abc import Iterator

from harness.model.spec import Hints
from harness.programs.source import read_source
from harness.workflows.submit.submission import Submission

_NUMBER = re.compile(
    r"(?<![\w.])(\d[\d_']{0,25})(?:\.0*)?[lLuU]{0,3}"
    r"(?:\s*(\*\*|<<|[eE]\+?)\s*(\d{1,2}))?(?:\)?\s*([+-])\s*(\d{1,3})\b)?"
)
_HEXADECIMAL = re.compile(r"\b0[xX]([0-9a-fA-F]{1,16})")
_WORD = re.compile(r"""(["'])([!#-&(-\[\]-~]{1,12})\1""")
_MAX_HINTS = 40


def code_of(submission: Submission) -> str:
    if submission.source is not None:
        return submission.source.decode(errors="replace")
    source = None if submission.is_command else read_source(submission.name)
    return source.files[0].text if source else ""


def hints_in(source: str) -> Hints:
    return Hints(numbers_in(source), words_in(source), "unordered_" in source)


def numbers_in(source: str) -> tuple[int, ...]:
    """Return those above 2, which chance might not come upon. `10**9 + 7` counts as one."""
    found = dict.fromkeys(number for number in _numbers(source) if number > 2)
    return tuple(found)[-_MAX_HINTS:]


def _numbers(source: str) -> Iterator[int]:
    for digits, sign, exponent, operator, offset in _NUMBER.findall(source):
        number = int(re.sub("[_']", "", digits))
        if sign == "**":
            number **= int(exponent)
        elif sign:
            number *= (2 if sign == "<<" else 10) ** int(exponent)
        if number < 10**30:
            yield from (number, number + int(operator + offset or 0))
    for digits in _HEXADECIMAL.findall(source):
        yield int(digits, 16)


def words_in(source: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for _, word in _WORD.findall(source)))[-_MAX_HINTS:]

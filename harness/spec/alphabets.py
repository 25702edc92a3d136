"""What a text's pattern allows, in words."""

import re
from collections.abc import Callable, Sequence

from harness.model.statement import Phrase
from harness.spec.mathematics import NoNotation
from harness.spec.phrasing import code, listed, math, say, words

_PLAIN = re.compile(r"\[(?P<letters>[^]^\\]+)\](?:\{(?P<count>[^{}]+)\}|(?P<sign>[+*]))?")
_NUMBER = re.compile(r"(?P<zero>0\|)?\[1-9\]\[0-9\](?:\{0, *(?P<more>\d+)\}|\*)")
_RANGE_OR_LETTER = re.compile(r".-.|.")
_NAMED = {"a-z": "lowercase English letters", "A-Z": "uppercase English letters", "0-9": "digits"}


def pattern_in_words(pattern: str, names: Sequence[str], bound: Callable[[str], str]) -> Phrase:
    """The names are LaTeX, and `bound` makes LaTeX of a length that the pattern states."""
    subject = listed([math(name) for name in names])
    number = _NUMBER.fullmatch(pattern)
    if number:
        return _number(subject if len(names) == 1 else say("each of {}", subject), number)
    plain = _PLAIN.fullmatch(pattern)
    if plain is None:
        raise NoNotation
    verb = "consists" if len(names) == 1 else "consist"
    phrase = say(f"{{}} {verb} of {{}}", subject, _alphabet(plain["letters"]))
    if plain["sign"] == "*":
        return phrase
    lengths = ", ".join(rf"\lvert {name} \rvert" for name in names)
    count = "1," if plain["sign"] else plain["count"] or "1"
    ends = [bound(end) if end.strip() else "" for end in count.split(",")]
    if len(ends) == 1:
        length = f"{lengths} = {ends[0]}"
    elif not ends[1]:
        length = rf"{lengths} \ge {ends[0] or 0}"
    else:
        length = r" \le ".join(filter(None, [ends[0], lengths, ends[1]]))
    return say("{}, and {}", phrase, math(length))


def _number(subject: Phrase, number: re.Match[str]) -> Phrase:
    sign = "non-negative" if number["zero"] else "positive"
    phrase = say(f"{{}} is a {sign} integer with no leading zeros", subject)
    if number["more"] is None:
        return phrase
    return say("{}, and is less than {}", phrase, math(f"10^{{{int(number['more']) + 1}}}"))


def _alphabet(letters: str) -> Phrase:
    named = []
    others = []
    for part in _RANGE_OR_LETTER.findall(letters):
        if part in _NAMED or part == " ":
            named.append(words(_NAMED.get(part, "spaces")))
        elif len(part) == 1:
            others.append(code(part))
        else:
            others.append(say("{} to {}", code(part[0]), code(part[-1])))
    if others:
        noun = "character" if len(letters) == 1 else "characters"
        named.append(say(f"the {noun} {{}}", listed(others)))
    return listed(named)

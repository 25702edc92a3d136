"""A text's pattern, parsed so that texts can be made from it."""

from __future__ import annotations

import re
from typing import NamedTuple

from harness.spec.analysis import algebra
from harness.spec.syntax.description import Description
from harness.spec.syntax.expression import Expression, expression
from harness.spec.syntax.rules import PATTERN_PART, pattern_count, pattern_of
from harness.spec.syntax.source import SourceLine

_VISIBLE = "".join(map(chr, range(ord("!"), ord("~") + 1)))
_MAX_NESTING = 10
_ZERO, _ONE = expression("0"), expression("1")
_SIGNS = {"?": (_ZERO, _ONE), "*": (_ZERO, None), "+": (_ONE, None)}


class Piece(NamedTuple):
    """One of some letters, or a pattern in brackets, from `least` to `most` times."""

    unit: str | Pattern
    least: Expression = _ONE
    most: Expression | None = _ONE


class Pattern(NamedTuple):
    alternatives: list[list[Piece]]

    def length(self, longest: bool) -> Expression | None:
        """Return the least or the greatest length of a text. None means that there is no limit."""
        lengths = []
        for pieces in self.alternatives:
            terms = []
            for piece in pieces:
                times = piece.most if longest else piece.least
                unit = _ONE if isinstance(piece.unit, str) else piece.unit.length(longest)
                if times is None or unit is None:
                    return None
                terms.append(str(times) if unit is _ONE else f"{times} * {unit}")
            lengths.append(expression(" + ".join(terms) or "0"))
        return algebra.combined("max" if longest else "min", lengths)

    def letters(self) -> str:
        """Return every letter that a text may have."""
        units = (piece.unit for pieces in self.alternatives for piece in pieces)
        found = (unit if isinstance(unit, str) else unit.letters() for unit in units)
        return "".join(dict.fromkeys("".join(found)))

    def counts(self) -> list[Expression]:
        found: list[Expression] = []
        for piece in (piece for pieces in self.alternatives for piece in pieces):
            found += filter(None, (piece.least, piece.most))
            if isinstance(piece.unit, Pattern):
                found += piece.unit.counts()
        return found


def parse_pattern(rule: SourceLine, description: Description) -> Pattern:
    source = pattern_of(rule).removeprefix("^").replace("(?:", "(")
    # The patterns whose brackets are open.
    stack = [Pattern([[]])]
    for part in PATTERN_PART.finditer(source):
        text = part[0]
        pieces = stack[-1].alternatives[-1]
        if text == "(":
            stack.append(Pattern([[]]))
        elif text == ")" and len(stack) > 1:
            closed = stack.pop()
            stack[-1].alternatives[-1].append(Piece(closed))
        elif text == "|":
            stack[-1].alternatives.append([])
        elif part["count"] is not None and pieces:
            ends = [end.strip() for end in part["count"].split(",")]
            counts = [pattern_count(end, rule, description) if end else None for end in ends]
            pieces[-1] = Piece(pieces[-1].unit, counts[0] or _ZERO, counts[-1])
        elif text in _SIGNS and pieces:
            pieces[-1] = Piece(pieces[-1].unit, *_SIGNS[text])
        elif text != "$":
            pieces.append(Piece(_letters(text, rule)))
        if len(stack) > _MAX_NESTING:
            raise rule.error(f"the brackets of a pattern may nest {_MAX_NESTING} deep")
    return stack[0]


def _letters(atom: str, rule: SourceLine) -> str:
    candidates = dict.fromkeys(_VISIBLE + atom)
    try:
        letters = "".join(letter for letter in candidates if re.fullmatch(atom, letter))
    except re.error:
        letters = ""
    if not letters:
        known = "letters, [classes], (groups), | and counts"
        raise rule.error(f"cannot make text for `{atom}` in this pattern: use {known}")
    return letters

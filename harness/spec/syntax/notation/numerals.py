"""Numbers as statements print them, with commas or spaces between the thousands."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from decimal import Decimal

from harness.spec.syntax.notation.symbols import CLOSERS, OPENERS, RELATIONS
from harness.spec.syntax.notation.tokens import END, Kind, Token
from harness.spec.syntax.notation.tree import Unreadable

_LEADING_GROUP = re.compile(r"[1-9][0-9]{0,2}")
_GROUP = re.compile(r"[0-9]{3}(\.[0-9]+)?")
# What 10^4 to 10^18 become when they are copied from a page as plain text.
_FLATTENED_POWER = re.compile(r"10([4-9]|1[0-8])")
_PASTED_SIGNS = ("≤", "≦", "⩽", "×", "·", "⋅")


def with_whole_numbers(tokens: Sequence[Token], has_reals: bool) -> list[Token]:
    """Join the groups of digits of each number."""
    result: list[Token] = []
    start = 0
    while start < len(tokens):
        token = tokens[start]
        end = start + 1
        if token.kind is Kind.NUMBER:
            before = result[-1] if result else END
            if not before.means("^", "_") and _LEADING_GROUP.fullmatch(token.text):
                end = _end_of_number(tokens, start)
            digits = "".join(part.text for part in tokens[start:end] if part.kind is Kind.NUMBER)
            if end == start + 1:
                _require_plain(token.text, before, has_reals)
            token = token._replace(text=digits)
        result.append(token)
        start = end
    return result


def value_of(token: Token) -> ast.expr:
    try:
        value = ast.literal_eval(token.text)
    except (SyntaxError, ValueError):
        raise Unreadable(f"{token.written} is no {token.kind.value}") from None
    if token.kind is Kind.NUMBER and re.fullmatch("00+", token.text):
        raise Unreadable(f"{token.text} is no number: write each number without commas")
    if isinstance(value, float) and Decimal(repr(value)) != Decimal(token.text):
        raise Unreadable(f"{token.text} is too long for a decimal: write it with 10^k")
    return ast.Constant(value)


def _require_plain(number: str, before: Token, has_reals: bool) -> None:
    power = _FLATTENED_POWER.fullmatch(number)
    if power and before.written in _PASTED_SIGNS:
        cure = f"write 10^{power[1]}, or else `{before.text} {number}`"
        raise Unreadable(f"{number} may be a power that was copied as plain text: {cure}")
    if not has_reals and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]00", number):
        raise Unreadable(f"the point in {number} may mark the thousands: write it without")


def _end_of_number(tokens: Sequence[Token], start: int) -> int:
    padded = [*tokens, END, END]
    end = start + 1
    while True:
        if _is_group(padded[end]):
            end += 1
        elif padded[end].means(",") and _is_group(padded[end + 1]) and _is_tight(padded[end + 1]):
            end += 2
        else:
            break
    parts = tokens[start + 1 : end]
    # No number of a list begins with a zero.
    is_certain = any(part.text.startswith("0") for part in parts)
    if is_certain or all(part.written != "," for part in parts):
        return end
    return end if _commas_mark_thousands(tokens, start, end) else start + 1


def _is_group(token: Token) -> bool:
    return token.kind is Kind.NUMBER and _GROUP.fullmatch(token.text) is not None


def _is_tight(group: Token) -> bool:
    return group.gap in ("", r"\!") or group.text.startswith("0")


def _commas_mark_thousands(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Tell `n <= 262,144` and `min(n, 262,144)` from `n in (100,200)`."""
    written = "".join(token.text for token in tokens[start:end])
    doubt = Unreadable(
        f"{written} may be one number or several: leave out the comma, or add spaces"
    )
    before = tokens[start - 1] if start else END
    after = tokens[end] if end < len(tokens) else END
    if before.means("=", "!=") or (before.means(*RELATIONS) and after.means(*RELATIONS)):
        raise doubt
    if before.means(*RELATIONS) or after.means(*RELATIONS):
        return True
    opener = _opener_around(tokens, start)
    if opener is None:
        return True
    owner = tokens[opener - 1] if opener else END
    if owner.text in ("min", "max", "^", r"\frac"):
        return True
    if not owner.means(*RELATIONS):
        raise doubt
    for comma, following in zip(tokens[opener:], tokens[opener + 1 :]):
        if comma.means(*CLOSERS):
            break
        if comma.means(",") and following.gap:
            raise doubt
    return False


def _opener_around(tokens: Sequence[Token], place: int) -> int | None:
    opened = []
    for at, token in enumerate(tokens[:place]):
        if token.means(*OPENERS):
            opened.append(at)
        elif token.means(*CLOSERS) and opened:
            opened.pop()
    return opened[-1] if opened else None

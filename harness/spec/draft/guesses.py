"""Guessing the rules of a layout. A guess that a sample refutes is dropped by the caller."""

import re
import string
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from harness.spec.syntax.description import Description, Variable

INTEGER = re.compile(r"0|-?[1-9]\d{0,18}")
_REAL = re.compile(r"-?(?:0|[1-9]\d{0,18})(?:\.\d{1,18})?")
_CLASSES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}
# A rule about a whole list is only guessed from this many values. A tree is seldom an accident.
_EVIDENCE, _EVIDENCE_OF_A_TREE = 6, 3

# The alternatives for one rule. The first that the samples meet is taken.
Guess = list[str]


def is_text(tokens: Sequence[str]) -> bool:
    return not all(map(_REAL.fullmatch, tokens))


def types(variable: Variable, tokens: Sequence[str]) -> str | None:
    """Return the rule that a name needs before it can be read at all, if it is no integer."""
    if is_text(tokens):
        return f"{variable.name} matches {_alphabet(tokens)}+"
    if not all(map(INTEGER.fullmatch, tokens)):
        return (
            f"decimals({variable.name}) <= {max(len(token.partition('.')[2]) for token in tokens)}"
        )
    return None


def _alphabet(tokens: Sequence[str]) -> str:
    letters = set("".join(tokens))
    is_varied = len(letters) > 4 or (
        letters <= set(string.ascii_lowercase) and letters != {"o", "x"}
    )
    classes = [name for name, members in _CLASSES.items() if is_varied and letters & set(members)]
    others = sorted(letters.difference(*(_CLASSES[name] for name in classes)))
    return (
        "[" + "".join([*classes, *(re.sub(r"[\\\]\[^-]", r"\\\g<0>", one) for one in others)]) + "]"
    )


def _round_up(number: Decimal | int) -> str:
    exponent = len(str(max(int(number) - 1, 1)))
    return str(10**exponent) if exponent < 4 else f"10^{exponent}"


class Guesser:
    def __init__(self, description: Description, tokens: dict[str, list[str]]) -> None:
        self._description = description
        self._tokens = tokens
        self._counts = [
            name
            for name in description.variables
            if any(name in level.count.names for level in description.levels.values())
        ]

    def ranges(self, variable: Variable) -> Guess:
        name = variable.name
        tokens = self._tokens[name]
        singles = self._singles_before(variable)
        if is_text(tokens):
            lengths = set(map(len, tokens))
            counts = [*singles, *(f"{single} - 1" for single in singles)]
            if len(lengths) == 1 and len(tokens) > 2:
                counts.append(str(len(tokens[0])))
            counts.append(f"1,{_round_up(max(lengths))}")
            return [f"{name} matches {_alphabet(tokens)}{{{count}}}" for count in counts]
        numbers = list(map(Decimal, tokens)) or [Decimal(1)]
        high = _round_up(max(map(abs, numbers)))
        low = f"-{high}" if min(numbers) < 0 else "0" if min(numbers) < 1 else "1"
        if name in self._counts:
            least = min(int(min(numbers)), 2) if self._is_a_node_count(name) else low
            return [f"{least} <= {name} <= {high}"]
        highs = [single for single in singles if len(tokens) >= 3 and min(numbers) >= 0]
        highs.sort(key=lambda single: sum(map(int, self._tokens[single])))
        return [f"{low} <= {name} <= {limit}" for limit in (*highs, high)]

    def _is_a_node_count(self, name: str) -> bool:
        return any(
            level.count.source == f"{name} - 1" for level in self._description.levels.values()
        )

    def _singles_before(self, variable: Variable) -> list[str]:
        """Return the integers that are read before a name, and are single in each of its rows."""
        earlier = list(self._description.variables.values())
        earlier = earlier[: earlier.index(variable)]
        return [
            other.name
            for other in earlier
            if other.level.encloses(variable.level)
            and not (other.choices or other.is_implied or other.when)
            and all(map(INTEGER.fullmatch, self._tokens[other.name]))
            and (
                other.level is not variable.level
                or other.name in self._counts
                or is_text(self._tokens[variable.name])
            )
        ]

    def structures(self) -> Iterator[Guess]:
        numbers = [
            variable
            for variable in self._description.variables.values()
            if variable.level.parent
            and not variable.choices
            and len(self._tokens[variable.name]) >= _EVIDENCE_OF_A_TREE
            and not is_text(self._tokens[variable.name])
            and variable.name not in self._counts
        ]
        plentiful = [one for one in numbers if len(self._tokens[one.name]) >= _EVIDENCE]
        for variable in plentiful:
            name = variable.name
            yield [f"permutation({name})", f"increasing({name})", f"nondecreasing({name})"]
        for one, other in pairwise(numbers):
            if one.line is other.line and one.level is other.level:
                ends = f"{one.name}, {other.name}"
                if one in plentiful:
                    yield [f"{one.name} {sign} {other.name}" for sign in ("<", "<=", "!=")]
                for nodes in self._singles_before(one):
                    if one.level.count.source == f"{nodes} - 1":
                        yield [f"tree({nodes}, {ends})"]
                if one in plentiful and len(self._singles_before(one)) > 1:
                    yield [f"simple({ends})"]

"""The rules that a layout might have. The caller drops those that an input refutes."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from harness.spec.draft.evidence import Evidence
from harness.spec.syntax.description import Variable

# With only a few samples, a rule about a whole list needs this many values. A tree is seldom an
# accident, and nor is a limit.
_MANY_VALUES, _FEW_VALUES = 6, 3
_MOST_CHOICES, _USES_OF_A_CHOICE = 8, 8
_MOST_LETTERS = 12


class Rule(NamedTuple):
    text: str
    # If it limits one value by an earlier one: their names, the sign, and the limit as written.
    name: str = ""
    sign: str = ""
    limit: str = ""
    other: str = ""
    # Whether a few samples are reason enough to believe it.
    is_usual: bool = False
    # The `from` rule that builds its values, if drawing alone would seldom meet it.
    maker: str = ""


# The alternatives for one rule, from the strongest. The first that nothing refutes is taken.
Guess = list[Rule]


def label_of(variable: Variable) -> str:
    """Return how a rule names a value, which may be the length of a text."""
    text = variable.name.removeprefix("_len_")
    return variable.name if text == variable.name else f"len({text})"


def guesses(evidence: Evidence, with_a_form: Collection[str]) -> list[Guess]:
    """The pattern of a text `with_a_form` says all about its letters and its length."""
    guesser = _Guesser(evidence, with_a_form)
    found: list[Guess] = []
    for variable in guesser.numbers:
        found += guesser.limits(variable)
    for variable in guesser.numbers:
        found += guesser.of_single_values(variable)
    found += guesser.of_lists()
    found += guesser.of_pairs()
    found += guesser.of_texts()
    return found


def _plain(*texts: str, is_usual: bool = False) -> Guess:
    return [Rule(text, is_usual=is_usual) for text in texts]


class _Guesser:
    def __init__(self, evidence: Evidence, with_a_form: Collection[str]) -> None:
        self._with_a_form = with_a_form
        self._evidence = evidence
        self._variables = evidence.variables
        self._texts = [one for one in self._variables if one.pattern]
        numbers = [one for one in self._variables if not (one.is_text or one.choices)]
        self.numbers = [one for one in numbers if one.name.removeprefix("_len_") not in with_a_form]
        self._integers = [one for one in self.numbers if one.is_integer]
        self._values = {one.name: evidence.values(one.name) for one in self._variables}

    def _before(self, variable: Variable) -> list[Variable]:
        """Return the numbers that are read before a name, and are single in each of its rows."""
        earlier = self._variables[: self._variables.index(variable)]
        return [
            other
            for other in earlier
            if other in self.numbers
            and other.level.encloses(variable.level)
            and (other.when is None or other.line is variable.line)
        ]

    def _sizes_before(self, variable: Variable) -> list[Variable]:
        outer = [other for other in self._before(variable) if other.level is not variable.level]
        return [other for other in outer if other in self._integers]

    def _lists_before(self, variable: Variable) -> list[Variable]:
        earlier = self._variables[: self._variables.index(variable)]
        lists = self._listed([other for other in earlier if other in self._integers])
        return [other for other in lists if other.level.parent is variable.level]

    def limits(self, variable: Variable) -> Iterator[Guess]:
        values = self._values[variable.name]
        is_a_length = variable.name.startswith("_len_")
        if is_a_length and set(values) == {1}:
            return
        for other in self._before(variable):
            name = label_of(other)
            is_outer = other.level is not variable.level or self._evidence.is_a_size(other)
            is_plain = len(values) >= _FEW_VALUES and min(values) >= 0 and is_outer
            usual = [name] if is_plain and not self._evidence.is_a_size(variable) else []
            if is_a_length:
                lengths = [name, f"{name} - 1", f"{name} + 1", f"2*{name}"]
                yield _limits(variable, "==", other, lengths, usual=lengths[:2])
            uppers = [f"{name} - 1", name, f"{name} + 1", f"2*{name} - 1", f"2*{name}"]
            if self._evidence.is_a_size(variable) and variable.is_integer:
                uppers += [f"{name}*({name} - 1)//2", f"{name}*({name} - 1)", f"{name}*{name}"]
            yield _limits(variable, "<=", other, uppers, usual)
            lowers = [f"{name} + 1", name, f"{name} - 1"]
            if min(values, default=0) < 0:
                lowers += [f"1 - {name}", f"-{name}"]
            is_a_range = other.line is variable.line and len(values) >= _MANY_VALUES
            yield _limits(variable, ">=", other, lowers, lowers[:2] if is_a_range else ())
        if variable.level.parent and not variable.is_implied:
            yield _limits(variable, "<=", None, ["i - 1", "i", "i + 1"])
            yield _limits(variable, "!=", None, ["i"])
            yield _limits(variable, "!=", None, ["i - 1"])
        for listed in self._lists_before(variable):
            greatest, least = f"max({listed.name})", f"min({listed.name})"
            yield _limits(variable, ">=", None, [f"{greatest} + 1", greatest])
            yield _limits(variable, "<=", None, [f"{least} - 1", least])
            yield _limits(variable, "<=", None, [f"sum({listed.name})"])
        if self._evidence.is_a_size(variable) and not is_a_length:
            for one, other in combinations(self._before(variable), 2):
                yield _limits(variable, "<=", None, [f"{label_of(one)}*{label_of(other)}"])

    def of_single_values(self, variable: Variable) -> Iterator[Guess]:
        name, values = label_of(variable), self._values[variable.name]
        if not (values and variable.is_integer):
            return
        different = sorted(set(values))
        has_gaps = different[-1] - different[0] >= len(different)
        are_few = len(different) <= min(_MOST_CHOICES, len(values) // _USES_OF_A_CHOICE)
        if has_gaps and are_few and not self._evidence.is_a_size(variable):
            yield _plain(f"{name} in {tuple(different)}")
        if different[0] < 0 < different[-1]:
            yield _plain(f"{name} != 0")
        if len(different) >= _MANY_VALUES:
            step = math.gcd(*(value - different[0] for value in different))
            if step > 1:
                yield _plain(f"{name} % {step} == {different[0] % step}")
            if different[-1] < 10**24:
                yield _plain(f"prime({name})")
        for other in self._before(variable):
            if other.line is variable.line and other.is_integer:
                is_usual = len(values) >= _MANY_VALUES and variable.level.parent is not None
                yield _plain(f"{label_of(other)} != {name}", is_usual=is_usual)

    def _listed(self, variables: Sequence[Variable]) -> list[Variable]:
        inner = [one for one in variables if one.level.parent]
        return [one for one in inner if not self._evidence.is_a_size(one)]

    def of_lists(self) -> Iterator[Guess]:
        lists = self._listed(self.numbers)
        for variable in lists:
            name = variable.name
            is_usual = len(self._values[name]) >= _MANY_VALUES
            if variable.is_integer:
                yield _plain(f"permutation({name})", is_usual=is_usual)
            yield _plain(f"increasing({name})", f"nondecreasing({name})", is_usual=is_usual)
            yield _plain(f"decreasing({name})", f"nonincreasing({name})")
            yield _plain(f"distinct({name})")
            if variable.is_integer:
                yield _plain(f"parents({name})")
                yield _plain(f"sum({name}) == 0")
                yield _plain(f"sum({name} == 0) == 1")
                yield from self._of_the_ends(variable)
                yield from self._of_the_sum(variable)
            for size in map(label_of, self._sizes_before(variable)):
                yield _plain(f"sum({name}) == {size}", f"sum({name}) <= {size}")
                yield _plain(f"len(set({name})) == {size}")
                if variable.level.count.source == f"{size} - 1":
                    yield _plain(f"tree({size}, {name}, i)", f"tree({size}, {name}, i + 1)")
        for one, other in combinations(lists, 2):
            if one.level.parent is other.level.parent:
                sums = f"sum({other.name}) {{}} sum({one.name})"
                yield _plain(*(sums.format(sign) for sign in ("==", "<=", ">=")))
                yield _plain(f"distinct({one.name}, {other.name})")
        for kind in (one for one in self._variables if one.is_kind and one.level.parent):
            for choice in kind.choices:
                yield _plain(f"any({kind.name} == {choice!r})")

    def _of_the_ends(self, listed: Variable) -> Iterator[Guess]:
        """A list may begin or end with one and the same value, or with any but zero."""
        values = self._values[listed.name]
        if len(set(values)) > 1 and listed.level.count.names:
            for place, value in (("1", values[0]), (listed.level.count.source, values[-1])):
                end = f"{listed.name}[{place}]"
                yield _plain(f"{end} == {value}", *([f"{end} != 0"] if 0 in values else []))

    def _of_the_sum(self, listed: Variable) -> Iterator[Guess]:
        """A limit on a sum shows in that no list adds up to much more than one value may be."""
        columns = (example.columns[listed.name] for example in self._evidence.examples)
        most = max(sum(filter(None, column)) for column in columns)
        if _MANY_VALUES < most < 2 * max(self._values[listed.name]):
            yield _plain(f"sum({listed.name}) <= {most}")

    def of_pairs(self) -> Iterator[Guess]:
        lists = self._listed([one for one in self._variables if not one.is_kind])
        for one, other in pairwise(lists):
            if one.line is not other.line or one.level is not other.level:
                continue
            ends = f"{one.name}, {other.name}"
            if self._may_be_nodes(one, other):
                yield from self._of_edges(one, ends)
            yield _plain(f"distinct(({ends}))")

    def _may_be_nodes(self, one: Variable, other: Variable) -> bool:
        if not (one.is_integer and other.is_integer):
            return False
        low, high = sorted(max(self._values[end.name], default=0) for end in (one, other))
        return high <= 4 * low

    def _of_edges(self, start: Variable, ends: str) -> Iterator[Guess]:
        values = self._values[start.name]
        sizes = self._sizes_before(start)
        for nodes in map(label_of, sizes):
            if start.level.count.source == f"{nodes} - 1":
                yield _plain(f"tree({nodes}, {ends})", is_usual=len(values) >= _FEW_VALUES)
            yield _plain(f"connected({nodes}, {ends})")
        yield _plain(f"simple({ends})", is_usual=len(values) >= _MANY_VALUES and len(sizes) > 1)
        yield _plain(f"distinct((min({ends}), max({ends})))")
        yield _plain(f"acyclic({ends})")
        yield _plain(f"convex({ends})")

    def of_texts(self) -> Iterator[Guess]:
        for text in self._texts:
            name = text.name
            letters = Counter("".join(self._values[name]))
            if text.level.parent:
                yield _plain(f"increasing({name})", f"nondecreasing({name})")
                yield _plain(f"distinct({name})")
            if name in self._with_a_form:
                continue
            if max(map(len, self._values[name]), default=0) > 1:
                yield _plain(f"len(set({name})) == len({name})")
                yield from self._of_the_outer_letters(name, letters)
            if "(" in letters:
                yield _plain(f"balanced({name})")
            for letter in sorted(letters) if 1 < len(letters) <= _MOST_LETTERS else ():
                times = f"{name}.count({letter!r})"
                times = f"sum({times})" if text.level.parent else times
                yield _plain(f"{times} == 1", f"{times} >= 1")

    def _of_the_outer_letters(self, name: str, letters: Collection[str]) -> Iterator[Guess]:
        text = max(self._values[name], key=len)
        for place in (0, -1) if len(letters) > 1 else ():
            never = [f"{name}[{place}] != {letter!r}" for letter in " 0" if letter in letters]
            yield _plain(f"{name}[{place}] == {text[place]!r}", *never)


def _limits(
    variable: Variable,
    sign: str,
    other: Variable | None,
    limits: Sequence[str],
    usual: Sequence[str] = (),
) -> Guess:
    rules = []
    for limit in limits:
        text = f"{label_of(variable)} {sign} {limit}"
        by = other.name if other else ""
        rules.append(Rule(text, variable.name, sign, limit, by, is_usual=limit in usual))
    return rules

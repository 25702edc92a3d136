"""The narrowest rules that all the evidence meets, and the spec that says them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from harness.spec.check.table import Table
from harness.spec.check.validator import first_broken_row
from harness.spec.draft import alphabets
from harness.spec.draft.evidence import Evidence, Example
from harness.spec.draft.guesses import Guess, Rule, guesses, label_of
from harness.spec.draw.generator import Generator
from harness.spec.syntax.description import Description, Variable
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError

Number = int | Decimal

# With fewer inputs than this, and no validator, only the usual rules are believed.
_ENOUGH_INPUTS = 8
_SMALL_BYTES = 40_000
# The limits of a real number have at most so many digits after the point.
REAL_PLACES = 6


class Range(NamedTuple):
    low: Number
    high: Number


class Hypothesis:
    def __init__(self, evidence: Evidence, has_a_validator: bool) -> None:
        self.evidence = evidence
        self._is_from_samples = not has_a_validator and len(evidence.examples) < _ENOUGH_INPUTS
        self.numbers = [one for one in evidence.variables if not (one.is_text or one.choices)]
        self.ranges: dict[str, Range] = {}
        for example in evidence.examples:
            self._widen(example)
        for variable in self.numbers:
            self.ranges.setdefault(variable.name, Range(1, 1))
        self._descriptions: dict[str, Description | None] = {}
        self._forms: dict[str, str] = {}
        for text in evidence.variables:
            form = text.pattern and alphabets.form_of(evidence.values(text.name))
            if form and not self._is_from_samples:
                self._forms[text.name] = form
        self._guesses = guesses(evidence, self._forms)
        if self._is_from_samples:
            self._guesses = [[rule for rule in guess if rule.is_usual] for guess in self._guesses]
        for guess in self._guesses:
            self._settle(guess, self._small)
        # By name and sign: the limits that need no number beside them.
        self._follows: dict[tuple[str, str], Rule] = {}

    @property
    def rules(self) -> list[Rule]:
        return [guess[0] for guess in self._guesses if guess]

    @property
    def _small(self) -> list[Example]:
        examples = self.evidence.examples
        return [one for one in examples if one.size <= _SMALL_BYTES] or examples[:1]

    def meet_the_large(self) -> None:
        """Large examples take long to check, so that waits until few rules are left."""
        for guess in self._guesses:
            while guess and not all(self.holds(guess[0], one) for one in self.evidence.examples):
                del guess[0]

    def learn(self, example: Example) -> None:
        """Take note of one more valid input."""
        self.evidence.add(example)
        self._widen(example)
        for guess in self._guesses:
            self._settle(guess, [example])

    def drop(self, rules: Sequence[Rule]) -> None:
        """Give up these rules. A weaker one that is usual may take the place of each."""
        for guess in self._guesses:
            if guess and guess[0] in rules and guess[0] not in self._follows.values():
                guess[:] = [rule for rule in guess[1:] if rule.is_usual]
                self._settle(guess, self._small)

    def is_a_reached_limit(self, rule: Rule) -> bool:
        """Whether it is a limit of a size, or the only one of a value, that some input reaches."""
        if rule in self._follows.values():
            return True
        variable = self.evidence.description.variables.get(rule.name)
        if variable is None or not self.evidence.is_a_size(variable):
            return False
        strict = Rule(rule.text.replace("<=", "<").replace(">=", ">"))
        return not all(self.holds(strict, example) for example in self._small)

    def _widen(self, example: Example) -> None:
        for variable in self.numbers:
            values = [value for value in example.columns[variable.name] if value is not None]
            values += self.ranges.get(variable.name, ())
            if values:
                self.ranges[variable.name] = _outward(min(values), max(values))

    def _settle(self, guess: Guess, examples: Sequence[Example]) -> None:
        """Remove the strongest alternatives, until one is left that the evidence meets."""
        while guess and not all(self.holds(guess[0], example) for example in examples):
            del guess[0]
            examples = self._small

    def holds(self, rule: Rule, example: Example) -> bool:
        """A rule that cannot be said of this layout never holds."""
        description = self._description_of(rule)
        if description is None:
            return False
        table = Table(description, example.columns)
        own = (one for one in description.conditions if one.rule.text == rule.text)
        try:
            return all(first_broken_row(table, condition) is None for condition in own)
        except SpecError:
            return False

    def _description_of(self, rule: Rule) -> Description | None:
        if rule.text not in self._descriptions:
            try:
                self._descriptions[rule.text] = parse(self.spec_of(rule), "the draft")
            except SpecError:
                self._descriptions[rule.text] = None
        return self._descriptions[rule.text]

    def spec_of(self, rule: Rule) -> str:
        """Return a spec that says no more than this rule needs."""
        # These say where the nodes of a graph, or a permutation, begin.
        zeros = [f"0 <= {label_of(one)}" for one in self.numbers if self._begins_at_zero(one)]
        rules = [*self.evidence.types.values(), *(zeros if "(" in rule.text else ()), rule.text]
        return "\n".join([f"{self.evidence.layout}where", *rules])

    def _begins_at_zero(self, variable: Variable) -> bool:
        return self.ranges[variable.name].low == 0 and not self.evidence.is_a_size(variable)

    def let_limits_stand_alone(self) -> None:
        """Where the evidence comes near a limit such as `n`, do without a number beside it."""
        for rule in self.rules:
            if not rule.other or rule.sign == "!=" or f"{rule.other}*" in rule.limit:
                continue
            own, other = self.ranges[rule.name], self.ranges[rule.other]
            is_near = self._is_from_samples or self._comes_near(rule)
            if rule.sign == "==" or (rule.sign == "<=" and is_near):
                earlier = self.follows(rule.name, "<=")
                if earlier is None or self._is_tighter(rule, earlier):
                    self._follows[rule.name, "<="] = rule
            elif rule.sign == ">=" and "-" in rule.limit[:3] and -2 * own.low >= other.high:
                self._follows[rule.name, ">="] = self.follows(rule.name, ">=") or rule

    def _comes_near(self, rule: Rule) -> bool:
        """Whether a name has its greatest value where the one that limits it is not far above."""
        high = self.ranges[rule.name].high
        for example in self.evidence.examples:
            limits = filter(None, example.columns[rule.other])
            if 2 * high >= max(limits, default=0) and high in example.columns[rule.name]:
                return 10 * high >= self.ranges[rule.other].high
        return False

    def _is_tighter(self, rule: Rule, than: Rule) -> bool:
        if "==" in (rule.sign, than.sign):
            return than.sign != "=="
        return self.ranges[rule.other].high < self.ranges[than.other].high

    def follows(self, name: str, sign: str) -> Rule | None:
        rule = self._follows.get((name, sign))
        return rule if rule in self.rules else None

    def lines(self, rules: Iterable[Rule], ranges: dict[str, Range] | None = None) -> list[str]:
        """Return the rules of a spec: one for the range of each name, and then these."""
        ranges = self.ranges | (ranges or {})
        rules = list(rules)
        lines = []
        for variable in self.evidence.variables:
            if variable.pattern:
                lines.append(self._pattern(variable, ranges[variable.length], rules))
                continue
            if variable in self.numbers and not variable.name.startswith("_len_"):
                low, high = self._ends(variable.name, ranges[variable.name], rules)
                lines.append(f"{low} <= {variable.name} <= {high}")
            if variable.name in self.evidence.types:
                lines.append(self.evidence.types[variable.name].replace(",)", ")"))
        return lines + [rule.text for rule in rules]

    def _ends(self, name: str, seen: Range, rules: list[Rule]) -> tuple[str, str]:
        """A limit that takes the place of a number is removed from the `rules`."""
        if self._is_from_samples:
            seen = self._likely(name, seen)
        ends = []
        for sign, number in ((">=", seen.low), ("<=", seen.high)):
            rule = self._follows.get((name, sign))
            if rule and rule in rules:
                rules.remove(rule)
                ends.append(rule.limit)
            else:
                ends.append(written(number))
        return ends[0], ends[1]

    def _likely(self, name: str, seen: Range) -> Range:
        high = 10 ** len(str(max(int(max(-seen.low, seen.high)) - 1, 1)))
        levels = self.evidence.description.levels.values()
        if any(level.count.source == f"{name} - 1" for level in levels):
            return Range(min(seen.low, 2), high)
        return Range(-high if seen.low < 0 else min(int(seen.low), 1), high)

    def _pattern(self, text: Variable, lengths: Range, rules: list[Rule]) -> str:
        texts = self.evidence.values(text.name)
        if text.name in self._forms:
            return f"{text.name} matches {self._forms[text.name]}"
        letters = set("".join(texts))
        spell = alphabets.letters_likely if self._is_from_samples else alphabets.letters_seen
        rule = self._follows.get((text.length, "<="))
        if rule and rule.sign == "==" and rule in rules:
            rules[:] = [other for other in rules if other.name != text.length]
            count = rule.limit
        elif lengths.low == lengths.high and len(texts) > 2:
            count = str(lengths.high)
        else:
            count = ",".join(self._ends(text.length, lengths, rules))
        return f"{text.name} matches {spell(letters)}{{{count}}}"

    def totals(self) -> Iterator[str]:
        """Yield limits on sizes that multiply, where the evidence stays far below their product."""
        if self._is_from_samples:
            return
        for variable in filter(self.evidence.is_a_size, self.numbers):
            yield from self._total_of(variable)

    def _total_of(self, size: Variable) -> Iterator[str]:
        high = self.ranges[size.name].high
        if size.level.parent and not self.follows(size.name, "<="):
            total = label_of(size)
            for _ in size.level.path[1:]:
                total = f"sum({total})"
            most = max(sum(filter(None, one.columns[size.name])) for one in self.evidence.examples)
            rows = max(len(one.columns[size.name]) for one in self.evidence.examples)
            if 2 * most < high * rows:
                yield f"{total} <= {written(most)}"
        for other in self._crossed_with(size):
            pairs = [(one.columns[other], one.columns[size.name]) for one in self.evidence.examples]
            most = max(a * b for pair in pairs for a, b in zip(*pair, strict=True))
            if 2 * most < high * self.ranges[other].high:
                yield f"{other}*{size.name} <= {written(most)}"

    def _crossed_with(self, width: Variable) -> set[str]:
        """Return the heights of the grids that have this width."""
        description = self.evidence.description
        grids = [level for level in description.levels.values() if width.name in level.count.names]
        grids = [level.outer for level in grids]
        for rule in self.rules:
            if rule.sign == "==" and rule.other == width.name:
                grids.append(description.level_of(rule.name))
        heights = {name for level in grids for name in level.count.names} - {width.name}
        return {name for name in heights if description.level_of(name) is width.level}

    def generator(self, lines: Sequence[str]) -> Generator | None:
        """Return None if these rules cannot stand together."""
        try:
            return Generator(parse(self.evidence.layout, "the draft", lines))
        except SpecError:
            return None


def _outward(low: Number, high: Number) -> Range:
    """The last digits of a real number are chance, and say nothing of its limits."""
    if isinstance(low, int) and isinstance(high, int):
        return Range(low, high)
    scale = 10**REAL_PLACES
    return Range(Decimal(math.floor(low * scale)) / scale, Decimal(math.ceil(high * scale)) / scale)


def written(number: Number) -> str:
    """Write a round number as a statement does."""
    if isinstance(number, Decimal):
        return format(number.normalize(), "f")
    digits = str(abs(number))
    first = digits.rstrip("0")
    if len(digits) < 5 or len(first) > 1:
        return str(number)
    factor = "" if first == "1" else f"{first}*"
    return f"{'-' if number < 0 else ''}{factor}10^{len(digits) - 1}"

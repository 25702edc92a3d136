"""The narrowest rules that all the evidence meets."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from harness.spec.check.table import Column, Table
from harness.spec.check.validator import first_broken_row
from harness.spec.draft import alphabets
from harness.spec.draft.evidence import Evidence, Example
from harness.spec.draft.guesses import Guess, Rule, guesses, label_of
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
        self.is_from_samples = not has_a_validator and len(evidence.examples) < _ENOUGH_INPUTS
        self.numbers = [one for one in evidence.variables if not (one.is_text or one.choices)]
        self.ranges: dict[str, Range] = {}
        for example in evidence.examples:
            self._widen(example)
        for variable in self.numbers:
            self.ranges.setdefault(variable.name, Range(1, 1))
        self._descriptions: dict[str, Description | None] = {}
        # The patterns of the texts that have one form.
        self.forms: dict[str, str] = {}
        for text in evidence.variables:
            form = text.pattern and alphabets.form_of(evidence.values(text.name))
            if form and not self.is_from_samples:
                self.forms[text.name] = form
        self._guesses = guesses(evidence, self.forms)
        if self.is_from_samples:
            self._guesses = [[rule for rule in guess if rule.is_usual] for guess in self._guesses]
        for guess in self._guesses:
            self._settle(guess, self._small)
        # Those that nothing has refuted so far. Some may be given up for lack of time.
        self.first_guesses = [rule for guess in self._guesses for rule in guess]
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
            while guess and not self.always_holds(guess[0]):
                del guess[0]

    def learn(self, example: Example) -> None:
        """Take note of one more valid input."""
        self.evidence.add(example)
        self._widen(example)
        for guess in self._guesses:
            self._settle(guess, [example])

    def adopt(self, rule: Rule) -> None:
        self._guesses.append([rule])

    def always_holds(self, rule: Rule) -> bool:
        return all(self.holds(rule, example) for example in self.evidence.examples)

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
        return description is not None and meets(description, rule.text, example.columns)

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
            is_a_product = "*" in rule.limit.removeprefix("2*")
            if not rule.other or rule.sign == "!=" or is_a_product:
                continue
            own, other = self.ranges[rule.name], self.ranges[rule.other]
            is_near = self.is_from_samples or self._comes_near(rule)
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
        """Return the limit of a name that needs no number beside it, if it has one."""
        rule = self._follows.get((name, sign))
        return rule if rule in self.rules else None


def meets(description: Description, rule: str, columns: dict[str, Column]) -> bool:
    """Whether an input meets one of the rules of a spec, whatever it makes of the others."""
    table = Table(description, columns)
    own = (one for one in description.conditions if one.rule.text == rule)
    try:
        return all(first_broken_row(table, condition) is None for condition in own)
    except SpecError:
        return False


def _outward(low: Number, high: Number) -> Range:
    """The last digits of a real number are chance, and say nothing of its limits."""
    if isinstance(low, int) and isinstance(high, int):
        return Range(low, high)
    scale = 10**REAL_PLACES
    return Range(Decimal(math.floor(low * scale)) / scale, Decimal(math.ceil(high * scale)) / scale)

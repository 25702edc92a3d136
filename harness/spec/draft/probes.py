"""Inputs that go just beyond a hypothesis. One that the validator accepts corrects it."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import islice

from harness.authoring.rng import Rng
from harness.spec.analysis.needs import Bound, Unmet
from harness.spec.check.table import Table
from harness.spec.check.writer import write
from harness.spec.draft import alphabets
from harness.spec.draft.breaches import breaches
from harness.spec.draft.evidence import Example
from harness.spec.draft.guesses import Rule, label_of
from harness.spec.draft.hypothesis import REAL_PLACES, Hypothesis, Number, Range
from harness.spec.draft.lines import generator_of, rule_lines, written
from harness.spec.draft.refusals import explanations, varied_draws
from harness.spec.draw.generator import RarelyMet
from harness.spec.draw.recipe import Recipe
from harness.spec.syntax.description import Variable
from harness.spec.syntax.source import SpecError
from harness.spec.traits.trait import Size

# It returns the first of some inputs that the validator accepts.
Ask = Callable[[Sequence[bytes]], Awaitable[bytes | None]]

# How many inputs are put to the validator for one question, and made in the search for those.
_PROBES, _TRIES = 4, 60
_MOST_EXPLANATIONS, _RULES_FOR_A_REFUSAL = 8, 6
_EDITED_BYTES = 100_000
# A value that may be this large, or a size that may, seems to have no limit.
_HUGE_VALUE, _HUGE_SIZE = 2**63 - 1, 10**6 + 1
_MOST_VALUES = 4 * 10**6
# Beyond this, an exact size is not worth the time, and one probe must do.
_CHEAP_SIZE = 3000
# This part of the time is kept for the ranges, however many rules there are to test.
_FOR_THE_RANGES = 0.4
_RECIPES = tuple(map(Recipe, (Size.TINY, Size.LEAST, Size.SMALL, Size.TINY)))


class Prober:
    def __init__(self, hypothesis: Hypothesis, ask: Ask, time_left: Callable[[], float]) -> None:
        """`time_left` gives the part of the time that is left, from 1 down to 0."""
        self._hypothesis = hypothesis
        self._evidence = hypothesis.evidence
        self._ask = ask
        self._time_left = time_left
        self._rng = Rng("probes")
        self._confirmed: set[Rule] = set()
        # Those that have been tried as the cause of some refusals.
        self._explained: set[Rule] = set()
        # For each name: the values with which the validator has refused every probe.
        self._refused: defaultdict[str, list[Number]] = defaultdict(list)
        # Inputs that the validator accepts with an absurd value, by what they show.
        self.unbounded: dict[str, bytes] = {}

    async def correct(self) -> None:
        """A wider range may let a rule be tested, and a rule that falls may let a range widen."""
        await self._test_rules(until=_FOR_THE_RANGES)
        self._hypothesis.meet_the_large()
        for text in self._evidence.variables:
            if text.pattern:
                await self._widen_letters(text)
        await self._explain_refusals(until=_FOR_THE_RANGES)
        await self._widen_all()
        rules = self._hypothesis.rules
        await self._test_rules(until=0)
        await self._explain_refusals(until=0)
        if rules != self._hypothesis.rules:
            await self._widen_all()
            self._hypothesis.meet_the_large()
        self._hypothesis.let_limits_stand_alone()

    @property
    def untested(self) -> list[Rule]:
        """The rules that no input was found to break alone. Most follow from the others."""
        return [rule for rule in self._hypothesis.rules if rule not in self._confirmed]

    def is_firm(self, bound: Bound) -> bool:
        """Whether the validator has refused what lies just beyond a bound of the learnt spec."""
        name = bound.variable.name
        if bound.limit.names:
            names = {name, *bound.limit.names}
            return any({rule.name, rule.other} == names for rule in self._confirmed)
        limit = bound.limit.function()
        if limit % 1:
            # It may stand for a strict limit, which no input can reach.
            return False
        beyond = [
            abs(value - limit) for value in self._refused[name] if (value > limit) == bound.upper
        ]
        # Beyond a large size, only the next round number is asked about.
        is_large = self._evidence.is_a_size(bound.variable) and limit > _CHEAP_SIZE
        return any(0 < distance <= (limit if is_large else 1) for distance in beyond)

    async def _widen_all(self) -> None:
        self._hypothesis.let_limits_stand_alone()
        # What is quick comes first, in case the time runs out.
        for variable in sorted(self._hypothesis.numbers, key=self._evidence.is_a_size):
            for sign in (">=", "<="):
                if self._time_left() and not self._is_settled(variable, sign):
                    await self._widen(variable, sign)

    def _is_settled(self, variable: Variable, sign: str) -> bool:
        upper = self._hypothesis.follows(variable.name, "<=")
        return bool(self._hypothesis.follows(variable.name, sign) or (upper and upper.sign == "=="))

    def _learn(self, data: bytes | None) -> bool:
        example = self._evidence.read(data) if data else None
        if example:
            self._hypothesis.learn(example)
        return example is not None

    async def _test_rules(self, until: float) -> None:
        """Put each rule to the test of inputs that break it, and if they can, no other."""
        hypothesis = self._hypothesis
        tried: set[Rule] = set()
        while untried := [rule for rule in self.untested if rule not in tried]:
            if self._time_left() <= until:
                # A spec that is too wide wastes draws, and one that is too narrow hides mistakes.
                hypothesis.drop([rule for rule in untried if not rule.is_usual])
                return
            rule = untried[0]
            tried.add(rule)
            others = [other for other in hypothesis.rules if other != rule]
            probes = list(islice(breaches(hypothesis, rule, others), _PROBES))
            if probes:
                if not self._learn(await self._ask(probes)) and self._time_left():
                    self._confirmed.add(rule)
                continue
            # Rules that are accidents of the evidence may shield each other.
            sure = [one for one in others if one in self._confirmed or one.sign == "=="]
            self._learn(await self._ask(list(islice(breaches(hypothesis, rule, sure), _PROBES))))

    async def _explain_refusals(self, until: float) -> None:
        """While the validator refuses what the hypothesis draws, add the rule that says why."""
        refused = await self._refused_draws(until) or []
        at_first = len(refused)
        added: list[Rule] = []
        while refused and len(added) < _MOST_EXPLANATIONS:
            rule = await self._cause_of(refused)
            if rule is None:
                break
            self._hypothesis.adopt(rule)
            self._confirmed.add(rule)
            added.append(rule)
            still_refused = await self._refused_draws(until)
            if still_refused is None:
                break
            refused = still_refused
        # Where the true rule is none that we know, accidents take its place, and hide mistakes.
        if 2 * len(refused) > at_first:
            self._hypothesis.drop(added)

    async def _cause_of(self, refused: Sequence[Example]) -> Rule | None:
        hypothesis = self._hypothesis
        rules = explanations(hypothesis, refused, self._explained)
        for rule in islice(rules, _RULES_FOR_A_REFUSAL):
            self._explained.add(rule)
            probes = list(islice(breaches(hypothesis, rule, hypothesis.rules), _PROBES))
            if probes and not self._learn(await self._ask(probes)) and self._time_left():
                return rule
        return None

    async def _refused_draws(self, until: float) -> list[Example] | None:
        """Return None if the time ran out."""
        refused = []
        for data in varied_draws(self._hypothesis):
            example = self._evidence.read(data)
            is_accepted = self._time_left() > until and self._learn(await self._ask([data]))
            if self._time_left() <= until:
                return None
            if example and not is_accepted:
                refused.append(example)
        return refused

    async def _widen_letters(self, text: Variable) -> None:
        """Where many letters of a kind occur, ask about the last of that kind."""
        letters = set("".join(self._evidence.values(text.name)))
        for members in alphabets.CLASSES.values():
            if members[-1] not in letters and len(letters.intersection(members)) > 1:
                probes = self._edits(text, lambda old, last=members[-1]: old[:-1] + last)
                self._learn(await self._ask(list(islice(probes, _PROBES))))

    async def _widen(self, variable: Variable, sign: str) -> None:
        """Find how far a value may go. Where the validator sets no limit, the evidence does."""
        direction = 1 if sign == "<=" else -1
        seen = self._hypothesis.ranges[variable.name]
        places = min(variable.decimals or 0, REAL_PLACES)
        step: Number = Decimal(direction).scaleb(-places) if places else direction
        good = (seen.high if direction > 0 else seen.low) + step
        is_a_size = self._shapes_the_input(variable, good)
        input_with = partial(self._of_a_size if is_a_size else self._edited_to, variable)
        accepted = await input_with(good)
        if accepted is None:
            return
        further = _round_numbers(good, direction, is_a_size)
        has_a_limit = is_a_size and direction < 0
        while further and self._time_left():
            # A size grows by steps, since a probe far beyond its limit is slow.
            place = min(3, len(further) - 1) if is_a_size else len(further) // 2
            probe = await input_with(further[place])
            if probe is None:
                has_a_limit = True
                further = further[:place]
            else:
                good, accepted = further[place], probe
                further = further[place + 1 :]
        if not has_a_limit:
            if not further:
                self.unbounded[f"{label_of(variable)} = {written(good)}"] = accepted
        elif is_a_size and good > _CHEAP_SIZE:
            self._learn(accepted)
        else:
            self._learn(await self._at_the_limit(input_with, good, step) or accepted)

    def _shapes_the_input(self, variable: Variable, value: Number) -> bool:
        """Whether other values must change with it, as with the width of a grid."""
        if self._evidence.is_a_size(variable):
            return True
        is_single = variable.level.parent is None and variable.is_integer
        is_small = 0 <= value < _HUGE_SIZE
        return is_single and is_small and not any(self._edits(variable, lambda _: value))

    async def _at_the_limit(
        self, input_with: Callable[[Number], Awaitable[bytes | None]], good: Number, step: Number
    ) -> bytes | None:
        """Return an input at the limit, if that lies beyond the round number `good`."""
        accepted = None
        stride, is_growing = 1, True
        while stride and self._time_left():
            probe = await input_with(good + stride * step)
            if probe:
                good, accepted = good + stride * step, probe
            is_growing = is_growing and probe is not None
            stride = 2 * stride if is_growing else stride // 2
        return accepted

    async def _edited_to(self, variable: Variable, value: Number) -> bytes | None:
        probes = self._edits(variable, lambda _: value)
        return await self._ask_about(variable, value, list(islice(probes, _PROBES)))

    async def _of_a_size(self, variable: Variable, value: Number) -> bytes | None:
        probes = self._drawn_with(variable, int(value)) if value >= 0 else ()
        count = _PROBES if value <= _CHEAP_SIZE else 1
        return await self._ask_about(variable, value, list(islice(probes, count)))

    async def _ask_about(
        self, variable: Variable, value: Number, probes: Sequence[bytes]
    ) -> bytes | None:
        accepted = await self._ask(probes)
        if probes and accepted is None and self._time_left():
            self._refused[variable.name].append(value)
        return accepted

    def _edits(self, variable: Variable, change: Callable[..., object]) -> Iterator[bytes]:
        """Yield the evidence with one value changed, where that breaks no rule."""
        hypothesis = self._hypothesis
        examples = [one for one in self._evidence.examples if one.size <= _EDITED_BYTES]
        # The middling ones leave more room than the least.
        for example in [*examples[len(examples) // 4 :: 3], *examples][:_TRIES]:
            column = example.columns[variable.name]
            rows = [row for row, value in enumerate(column) if value is not None]
            ends = [pick(rows, key=column.__getitem__) for pick in (max, min) if rows]
            for row in dict.fromkeys(ends):
                changed = [*column[:row], change(column[row]), *column[row + 1 :]]
                edited = Example(example.size, example.columns | {variable.name: changed})
                if all(hypothesis.holds(rule, edited) for rule in hypothesis.rules):
                    yield write(Table(self._evidence.description, edited.columns))
                    break

    def _drawn_with(self, size: Variable, value: int) -> Iterator[bytes]:
        """Yield inputs in which all else is small, but may go as far as this size needs."""
        hypothesis = self._hypothesis
        ranges = {}
        for variable in filter(self._evidence.is_a_size, hypothesis.numbers):
            low, high = hypothesis.ranges[variable.name]
            if value > hypothesis.ranges[size.name].high:
                ranges[variable.name] = Range(low, max(high, 2 * value))
            else:
                ranges[variable.name] = Range(min(low, max(value - 1, 0)), high)
        ranges[size.name] = Range(value, value)
        generator = generator_of(hypothesis, rule_lines(hypothesis, hypothesis.rules, ranges))
        for recipe in _RECIPES if value <= _CHEAP_SIZE else _RECIPES[:2]:
            with suppress(RarelyMet, SpecError, Unmet):
                if generator and generator.sizes_only(recipe).values <= _MOST_VALUES:
                    data, table = generator.make(recipe, self._rng, is_hasty=True)
                    if value in table.columns[size.name]:
                        yield data


def _round_numbers(start: Number, direction: int, is_a_size: bool) -> list[int]:
    """List the likely limits beyond a number, from the nearest."""
    huge = _HUGE_SIZE if is_a_size else _HUGE_VALUE
    numbers = {0, huge, *(factor * 10**power for factor in (1, 2, 3, 5) for power in range(19))}
    if not is_a_size:
        numbers.update(2**power - less for power in (30, 31, 32, 60, 62) for less in (0, 1))
        numbers.update([-number for number in numbers])
    beyond = [one for one in numbers if abs(one) <= huge and (one - start) * direction > 0]
    return sorted(beyond, reverse=direction < 0)

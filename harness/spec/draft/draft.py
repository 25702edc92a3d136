"""A spec that accepts some inputs and, if there is a validator, agrees with that."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from harness.authoring.reader import InvalidInput
from harness.model.spec import Learnt, NoSpec
from harness.spec.analysis.bounds import label_of
from harness.spec.check.reader import read
from harness.spec.draft.breaches import without_needless
from harness.spec.draft.evidence import evidence_of
from harness.spec.draft.guesses import Rule
from harness.spec.draft.hypothesis import Hypothesis, meets
from harness.spec.draft.lines import generator_of, rule_lines, totals_of
from harness.spec.draft.probes import Ask, Prober
from harness.spec.draw.catalogue import Catalogue
from harness.spec.samples import require_valid_sample
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError

GUESSED = "# guessed"
_DRAFTED = "# Drafted from the samples. Check each rule against the statement, and remove its mark."
_LEARNT = "# Learnt from the cases and the validator, which may have more rules."
_STRUCTURE = re.compile(
    r"(?:distinct|simple|connected|tree|acyclic|permutation|convex|balanced)\(|sum\(.*\) == 1$"
)
_CASES_FOR_A_HABIT = 10


def draft(samples: Sequence[bytes], others: Iterable[bytes] = ()) -> str:
    """Raises NoSpec. The `others` are valid too, and are only read to correct the spec."""
    hypothesis = Hypothesis(evidence_of(samples), has_a_validator=False)
    hypothesis.meet_the_large()
    hypothesis.let_limits_stand_alone()
    lines = _lines_for(hypothesis, hypothesis.rules, others)
    width = max(map(len, lines), default=0)
    marked = "".join(f"{line:{width}}  {GUESSED}\n" for line in lines)
    return f"{_DRAFTED}\n{hypothesis.evidence.layout}where\n{marked}"


async def learn(
    inputs: Sequence[bytes], ask: Ask, time_left: Callable[[], float], others: Iterable[bytes] = ()
) -> Learnt:
    """As `draft`. When the time is up, what has not been asked stays as the inputs show it."""
    hypothesis = Hypothesis(evidence_of(inputs), has_a_validator=True)
    prober = Prober(hypothesis, ask, time_left)
    structures = [rule for rule in hypothesis.rules if _STRUCTURE.match(rule.text)]
    habits = {rule: hypothesis.spec_of(rule) for rule in structures}
    stored = list(hypothesis.evidence.examples)
    await prober.correct()
    lines = _lines_for(hypothesis, prober.untested if time_left() else (), others)
    unsaid = {
        rule.text: text
        for rule, text in habits.items()
        if rule.text not in lines and all(hypothesis.holds(rule, one) for one in stored)
    }
    generator = generator_of(hypothesis, lines)
    assert generator is not None
    firm = filter(prober.is_firm, generator.blueprint.bounds)
    return Learnt(
        "\n".join([_LEARNT, f"{hypothesis.evidence.layout}where", *lines, ""]),
        prober.unbounded,
        frozenset(label_of(generator.blueprint.description, bound) for bound in firm),
        unsaid if len(inputs) >= _CASES_FOR_A_HABIT else {},
    )


def _lines_for(
    hypothesis: Hypothesis, doubtful: Sequence[Rule], valid: Iterable[bytes]
) -> list[str]:
    """Return the rules of the spec, widened until they accept these inputs too."""
    lines = _usable_lines(hypothesis, doubtful)
    for data in valid:
        example = None if _accepts(hypothesis, lines, data) else hypothesis.evidence.read(data)
        if example:
            hypothesis.learn(example)
            lines = _usable_lines(hypothesis, doubtful)
    return lines


def _accepts(hypothesis: Hypothesis, lines: Sequence[str], data: bytes) -> bool:
    try:
        require_valid_sample(parse(hypothesis.evidence.layout, "the draft", lines), data)
    except InvalidInput:
        return False
    return True


def broken_habit(learnt: Learnt, data: bytes) -> str | None:
    """Return a structure that all the cases have, and that this input lacks."""
    for rule, text in learnt.habits.items():
        description = parse(text, "a habit")
        with suppress(InvalidInput):
            if not meets(description, rule, read(description, data)):
                return rule
    return None


def _usable_lines(hypothesis: Hypothesis, doubtful: Sequence[Rule]) -> list[str]:
    """Leave out the rules that say nothing new, and those by which no input can be drawn."""
    totals = list(totals_of(hypothesis))

    def lines_with(rules: Sequence[Rule]) -> list[str]:
        return [*rule_lines(hypothesis, rules), *totals]

    def can_draw(rules: Sequence[Rule]) -> bool:
        generator = generator_of(hypothesis, lines_with(rules))
        try:
            return bool(generator and Catalogue(generator) and generator.example())
        except SpecError:
            return False

    rules = without_needless(hypothesis, doubtful)
    if can_draw(rules):
        return lines_with(rules)
    kept = [rule for rule in rules if hypothesis.follows(rule.name, rule.sign.replace("==", "<="))]
    if not can_draw(kept):
        cure = "write input.spec by hand"
        raise NoSpec(f"no input can be drawn by the rules that the cases suggest: {cure}")
    for rule in rules:
        if rule not in kept and can_draw([*kept, rule]):
            kept.append(rule)
    return lines_with(kept)

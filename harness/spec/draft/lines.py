"""Writing a hypothesis as the rules of a spec."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from operator import mul

from harness.spec.draft import alphabets
from harness.spec.draft.guesses import Rule, label_of
from harness.spec.draft.hypothesis import Hypothesis, Number, Range
from harness.spec.draw.generator import Generator
from harness.spec.syntax.description import Variable
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError

# Sizes that multiply to no more than this need no limit together. Weak cases would give a low one.
_MOST_UNLIMITED = 2 * 10**6


def rule_lines(
    hypothesis: Hypothesis, rules: Iterable[Rule], ranges: dict[str, Range] | None = None
) -> list[str]:
    """Return the rules of a spec: one for the range of each name, and then these."""
    ranges = hypothesis.ranges | (ranges or {})
    rules = list(rules)
    lines = []
    for variable in hypothesis.evidence.variables:
        if variable.pattern:
            lines += _of_a_text(hypothesis, variable, ranges[variable.length], rules)
            continue
        if variable in hypothesis.numbers and not variable.name.startswith("_len_"):
            low, high = _ends(hypothesis, variable.name, ranges[variable.name], rules)
            lines.append(f"{low} <= {variable.name} <= {high}")
        if variable.name in hypothesis.evidence.types:
            lines.append(hypothesis.evidence.types[variable.name].replace(",)", ")"))
    return lines + [line for rule in rules for line in (rule.text, rule.maker) if line]


def _ends(hypothesis: Hypothesis, name: str, seen: Range, rules: list[Rule]) -> tuple[str, str]:
    """A limit that takes the place of a number is removed from the `rules`."""
    if hypothesis.is_from_samples:
        seen = _likely(hypothesis, name, seen)
    ends = []
    for sign, number in ((">=", seen.low), ("<=", seen.high)):
        rule = hypothesis.follows(name, sign)
        if rule and rule in rules:
            rules.remove(rule)
            ends.append(rule.limit)
        else:
            ends.append(written(number))
    return ends[0], ends[1]


def _likely(hypothesis: Hypothesis, name: str, seen: Range) -> Range:
    high = 10 ** len(str(max(int(max(-seen.low, seen.high)) - 1, 1)))
    levels = hypothesis.evidence.description.levels.values()
    if any(level.count.source == f"{name} - 1" for level in levels):
        return Range(min(seen.low, 2), high)
    return Range(-high if seen.low < 0 else min(int(seen.low), 1), high)


def _of_a_text(
    hypothesis: Hypothesis, text: Variable, lengths: Range, rules: list[Rule]
) -> list[str]:
    name = text.name
    if name in hypothesis.forms:
        return [f"{name} matches {hypothesis.forms[name]}"]
    texts = hypothesis.evidence.values(name)
    letters = set("".join(texts))
    spell = alphabets.letters_likely if hypothesis.is_from_samples else alphabets.letters_seen
    rule = hypothesis.follows(text.length, "<=")
    if rule and rule.sign == "==" and rule in rules:
        rules[:] = [other for other in rules if other.name != text.length]
        count = rule.limit
    elif lengths.low == lengths.high and len(texts) > 2:
        count = str(lengths.high)
    else:
        low, high = _ends(hypothesis, text.length, lengths, rules)
        if alphabets.are_words(texts) and not hypothesis.is_from_samples:
            letter = spell(letters - {" "})
            return [f"{name} matches {letter}( ?{letter})*", f"{low} <= len({name}) <= {high}"]
        count = f"{low},{high}"
    return [f"{name} matches {spell(letters)}{{{count}}}"]


def totals_of(hypothesis: Hypothesis) -> Iterator[str]:
    """Yield limits on sizes that multiply, where the evidence stays far below their product."""
    if hypothesis.is_from_samples:
        return
    for variable in hypothesis.numbers:
        if variable.level.parent and hypothesis.evidence.is_a_size(variable):
            yield from _sum_of(hypothesis, variable)
        yield from _areas_with(hypothesis, variable)


def _sum_of(hypothesis: Hypothesis, size: Variable) -> Iterator[str]:
    limit = hypothesis.follows(size.name, "<=")
    if limit and limit.sign == "==":
        return
    total = label_of(size)
    for _ in size.level.path[1:]:
        total = f"sum({total})"
    columns = [example.columns[size.name] for example in hypothesis.evidence.examples]
    most = max(sum(filter(None, column)) for column in columns)
    high = hypothesis.ranges[size.name].high
    possible = high * max(map(len, columns))
    if 2 * most < possible and (limit is None or possible > _MOST_UNLIMITED):
        yield f"{total} <= {written(most)}"


def _areas_with(hypothesis: Hypothesis, width: Variable) -> Iterator[str]:
    for height in sorted(_crossed_with(hypothesis, width)):
        areas: list[int] = []
        for example in hypothesis.evidence.examples:
            areas += map(mul, example.columns[height], example.columns[width.name])
        possible = hypothesis.ranges[width.name].high * hypothesis.ranges[height].high
        if possible > max(2 * max(areas), _MOST_UNLIMITED):
            yield f"{height}*{width.name} <= {written(max(areas))}"


def _crossed_with(hypothesis: Hypothesis, width: Variable) -> set[str]:
    """Return the heights of the grids that have this width."""
    description = hypothesis.evidence.description
    grids = [level for level in description.levels.values() if width.name in level.count.names]
    grids = [level.outer for level in grids]
    for rule in hypothesis.rules:
        if rule.sign == "==" and rule.other == width.name:
            grids.append(description.level_of(rule.name))
    heights = {name for level in grids for name in level.count.names} - {width.name}
    return {name for name in heights if description.level_of(name) is width.level}


def generator_of(hypothesis: Hypothesis, lines: Sequence[str]) -> Generator | None:
    """Return None if these rules cannot stand together."""
    try:
        return Generator(parse(hypothesis.evidence.layout, "the draft", lines))
    except SpecError:
        return None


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

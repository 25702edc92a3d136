"""A first spec that accepts all the samples."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice

from harness.authoring.reader import InvalidInput
from harness.errors import UsageError
from harness.spec.check.spellings import lines_of
from harness.spec.draft import guesses
from harness.spec.draft.guesses import Guess, Guesser
from harness.spec.draft.layouts import layouts, with_blanks
from harness.spec.draw.generator import Generator
from harness.spec.samples import require_valid_sample, scanned
from harness.spec.syntax.description import Description, Variable
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError

GUESSED = "# guessed"
_LAYOUTS_WITH_BLANKS = 30
_HEADING = (
    "# Drafted from the samples. Check each rule against the statement, and remove its mark.\n"
)


def draft(samples: Sequence[bytes]) -> str:
    for numbered in _layouts(samples):
        tokens = _tokens(numbered, samples)
        if tokens:
            layout = _named(numbered, *tokens)
            rules = _rules(layout, samples)
            if rules is not None:
                width = max(map(len, rules), default=0)
                marked = "".join(f"{rule:{width}}  {GUESSED}\n" for rule in rules)
                return f"{_HEADING}{layout}where\n{marked}"
    cure = "check that they are all of one problem, or write input.spec by hand"
    raise UsageError(f"no layout was found that fits all the samples: {cure}")


def _layouts(samples: Sequence[bytes]) -> Iterator[str]:
    lines = [lines_of(sample) for sample in samples]
    compact = [list(filter(None, sample)) for sample in lines]
    if compact != lines:
        for layout in islice(layouts(compact), _LAYOUTS_WITH_BLANKS):
            yield from with_blanks(layout)
    yield from layouts(lines)


def _tokens(
    layout: str, samples: Sequence[bytes]
) -> tuple[Description, dict[str, list[str]]] | None:
    """Return the tokens that each name has in all the samples, or None if one does not fit."""
    try:
        description = parse(layout, "the draft")
    except SpecError:
        return None
    tokens: dict[str, list[str]] = {name: [] for name in description.variables}
    for sample in samples:
        gathered = scanned(description, sample)
        if gathered is None:
            return None
        for name, found in gathered.tokens.items():
            tokens[name] += [str(token) for token in found if token is not None]
    return description, tokens


def _named(layout: str, description: Description, tokens: dict[str, list[str]]) -> str:
    """Replace the numbered names with the letters that statements use for such values."""
    names: dict[str, str] = {}
    for variable in description.variables.values():
        if variable.name.startswith("v"):
            usual = _usual_letters(variable, description, guesses.is_text(tokens[variable.name]))
            spare = (f"{usual[0]}{number}" for number in count(2))
            names[variable.name] = next(
                name for name in chain(usual, spare) if name not in names.values()
            )
    return re.sub(r"(?<![\w'])v\d+\b", lambda match: names[match[0]], layout)


def _usual_letters(variable: Variable, description: Description, is_text: bool) -> str:
    levels = description.levels.values()
    heads = [level.line.text for level in levels if variable.name in level.count.names]
    neighbours = [
        other for other in description.variables.values() if other.level is variable.level
    ]
    is_repeated = variable.level.parent and variable.level.line.place == variable.line.place
    if is_text:
        return "stuw"
    if any(head.endswith(":") for head in heads):
        return "qt" if any("one of" in head for head in heads) else "tq"
    if heads:
        return "nmkqhw"
    if f"{variable.name}[" in variable.line.text:
        return "abcdef"
    if is_repeated or variable.when:
        return "xyzwuv"
    return "nmk" if variable is neighbours[0] else "kabcdefg"


def _rules(layout: str, samples: Sequence[bytes]) -> list[str] | None:
    found = _tokens(layout, samples)
    assert found is not None
    description, tokens = found
    variables = [variable for variable in description.variables.values() if not variable.choices]
    guesser = Guesser(description, tokens)
    # For each name: what makes it readable, until its range takes that place.
    types = {
        variable.name: guesses.types(variable, tokens[variable.name]) for variable in variables
    }

    def first_true(guess: Guess, others: Sequence[str | None]) -> str | None:
        known = list(filter(None, others))
        return next((rule for rule in guess if _accepts(layout, [*known, rule], samples)), None)

    rules = []
    for variable in variables:
        rule = first_true(guesser.ranges(variable), list(types.values()))
        if rule is None:
            return None
        rules.append(rule)
        if types[variable.name] and "matches" not in rule:
            rules.append(str(types[variable.name]))
    for guess in guesser.structures():
        rule = first_true(guess, rules)
        if rule and _can_be_made(layout, [*rules, rule]):
            rules.append(rule)
    return rules


def _accepts(layout: str, rules: Sequence[str], samples: Sequence[bytes]) -> bool:
    try:
        description = parse(layout, "the draft", rules)
        for sample in samples:
            require_valid_sample(description, sample)
    except (SpecError, InvalidInput):
        return False
    return True


def _can_be_made(layout: str, rules: Sequence[str]) -> bool:
    try:
        Generator(parse(layout, "the draft", rules)).example()
    except SpecError:
        return False
    return True

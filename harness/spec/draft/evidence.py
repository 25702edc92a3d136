"""Inputs that are known to be valid, read by the one layout that fits them all."""

import re
from bisect import insort
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from harness.authoring.reader import InvalidInput
from harness.model.spec import NoSpec
from harness.spec.check.spellings import lines_of
from harness.spec.check.table import Column, Table
from harness.spec.draft import alphabets
from harness.spec.draft.layouts import layouts
from harness.spec.draft.naming import letters_for, renamed
from harness.spec.draft.parts import names_of_words
from harness.spec.samples import scanned
from harness.spec.syntax.description import Description, Variable
from harness.spec.syntax.parser import parse
from harness.spec.syntax.source import SpecError

# The search for a layout goes by so many inputs, and by short ones if there are some.
_GUIDES, _GUIDE_BYTES = 12, 1500
_MOST_SEARCHES = 8
_WORD = re.compile(r"(?=.*[A-Za-z])[\w+-]{2,20}", re.ASCII)
_MOST_CHOICES, _USES_OF_A_CHOICE = 24, 4
# The shortest row of digits that is taken for a text because a count gives its length.
_SHORTEST_COUNTED = 4
_NO_LAYOUT = (
    "no layout was found that fits all the samples: "
    "check that they are of one problem, or write input.spec by hand"
)


class Example(NamedTuple):
    size: int
    columns: dict[str, Column]


class Evidence:
    """`types` has the rule that a name needs before it can be read at all, if it is no integer."""

    def __init__(self, layout: str, types: dict[str, str]) -> None:
        self.layout = layout
        self.types = types
        self.description = parse(layout, "the draft", list(types.values()))
        # From the smallest up.
        self.examples: list[Example] = []

    def read(self, data: bytes) -> Example | None:
        gathered = scanned(self.description, data)
        with suppress(InvalidInput):
            return Example(len(data), gathered.columns()) if gathered else None
        return None

    def add(self, example: Example) -> None:
        insort(self.examples, example, key=lambda one: one.size)

    def values(self, name: str) -> list[Any]:
        found = [value for example in self.examples for value in example.columns[name]]
        return [value for value in found if value is not None]

    @property
    def variables(self) -> list[Variable]:
        return list(self.description.variables.values())

    def is_a_size(self, variable: Variable) -> bool:
        levels = self.description.levels.values()
        return variable.is_implied or any(variable.name in level.count.names for level in levels)


def evidence_of(inputs: Sequence[bytes]) -> Evidence:
    """Raises NoSpec."""
    by_size = sorted(inputs, key=len)
    short = [data for data in by_size if len(data) <= _GUIDE_BYTES] or by_size[:1]
    guides = short[:: -(len(short) // _GUIDES + 1)]
    for _ in range(_MOST_SEARCHES):
        parts = next(layouts(list(map(lines_of, guides))), None)
        if parts is None:
            break
        layout = "".join(f"{line}\n" for part in parts for line in part.text())
        spaced = [f"{name} matches [a-z ]+" for name in sorted(names_of_words(parts))]
        try:
            tables = list(_tokens(parse(layout, "the draft", spaced), by_size))
        except SpecError:
            break
        if len(tables) == len(by_size):
            return _typed(layout, tables, by_size)
        misfit = by_size[len(tables)]
        if misfit in guides:
            break
        guides.append(misfit)
    raise NoSpec(_NO_LAYOUT)


def _tokens(description: Description, inputs: Sequence[bytes]) -> Iterator[Table]:
    """Yield the tokens of each input, up to the first that has another layout."""
    for data in inputs:
        gathered = scanned(description, data)
        if gathered is None:
            return
        yield Table(description, gathered.tokens)


def _typed(layout: str, tables: Sequence[Table], inputs: Sequence[bytes]) -> Evidence:
    description = tables[0].description
    types = {}
    for name, variable in description.variables.items():
        rule = None if variable.is_kind or variable.is_implied else _type_of(variable, tables)
        if rule:
            types[name] = rule
    texts = [name for name, rule in types.items() if not rule.startswith("decimals")]
    letters = letters_for(description, texts)
    named = {letters[name]: rule.replace(name, letters[name], 1) for name, rule in types.items()}
    evidence = Evidence(renamed(layout, letters), named)
    for data in inputs:
        example = evidence.read(data)
        if example is None:
            raise NoSpec(_NO_LAYOUT)
        evidence.add(example)
    return evidence


def _type_of(variable: Variable, tables: Sequence[Table]) -> str | None:
    name = variable.name
    tokens = [token for table in tables for token in table.columns[name] if token is not None]
    different = sorted(set(tokens))
    if alphabets.is_text(different) or _has_a_counted_length(variable, tables):
        are_few = len(different) <= min(_MOST_CHOICES, len(tokens) // _USES_OF_A_CHOICE)
        if are_few and all(map(_WORD.fullmatch, different)):
            return f"{name} in ({', '.join(map(repr, different))},)"
        return f"{name} matches {alphabets.letters_seen(set(''.join(different)))}+"
    places = max((len(token.partition(".")[2]) for token in different), default=0)
    return f"decimals({name}) <= {places}" if places else None


def _has_a_counted_length(variable: Variable, tables: Sequence[Table]) -> bool:
    """Whether a single value at the input's start is always the number of its digits."""
    columns = [table.columns[variable.name] for table in tables]
    lengths = [{str(len(token)) for token in column if token} for column in columns]
    different = set().union(*lengths)
    if len(different) < 2 or max(map(int, different)) < _SHORTEST_COUNTED:
        return False
    for name, other in tables[0].description.variables.items():
        if other is variable:
            break
        pairs = zip(lengths, tables, strict=True)
        if all(own == set(table.columns[name]) for own, table in pairs):
            return True
    return False

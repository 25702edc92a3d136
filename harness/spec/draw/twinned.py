"""Recipes for inputs whose texts or lists are made of twins, which a hash takes for equal.

Each text is a row of blocks, and each block is one of the two twins. Positions in the input fall on
the edges of blocks. So the twins meet wherever a solution compares whole texts, searches for one in
another, counts different pieces, or answers queries on ranges.
"""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from harness.authoring.rng import Rng
from harness.spec.analysis.needs import Unmet
from harness.spec.draw.generator import Generator
from harness.spec.draw.recipe import Recipe, Split
from harness.spec.syntax.description import Variable
from harness.spec.traits import values
from harness.spec.traits.orders import Order
from harness.spec.traits.roles import roles_of
from harness.spec.traits.trait import Role, Size, Trait
from harness.spec.traits.twins import Twins
from harness.spec.traits.values import Context, Picker, Style

# No twins need a longer text, or more different numbers.
_LONGEST, _MAX_NUMBERS = 10_000, 26
_TEXTS_IN_A_LIST, _QUERIES = 4, 100


class Twinned:
    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._blueprint = generator.blueprint
        self._variables = self._blueprint.description.variables
        texts = [variable for variable in self._variables.values() if variable.pattern]
        # The names that could be hashed, each with the letters or numbers that it can take.
        self._symbols: dict[Variable, list[Any]] = {}
        for variable in texts or self._variables.values():
            symbols = self._symbols_of(variable)
            if len(symbols) > 1:
                self._symbols[variable] = symbols
        self.sequences = list(self._symbols)
        self._rooms = self._greatest_lengths() if self.sequences else {}

    def room(self, sequence: Variable) -> int:
        """Return how long a twin may be. A text that is the only one must hold both."""
        is_alone = len(self.sequences) == 1 and self._holder(sequence) == 0
        return self._rooms.get(sequence, 0) // (2 if is_alone else 1)

    def symbols(self, sequence: Variable) -> list[Any]:
        """Return what the digits of a twin stand for. Other names share them, if they can."""
        shared = self._symbols[sequence]
        for others in self._symbols.values():
            common = [symbol for symbol in shared if symbol in others]
            if len(common) > 1:
                shared = common
        return _consecutive(shared) if sequence.pattern else shared

    def recipe(self, twins: Twins, symbols: list[Any], blocks: Sequence[int]) -> Recipe:
        """Return one for a single input. `blocks` says how many each sequence is to have."""
        step = len(twins[0])
        lengths = {}
        for sequence, times in zip(self.sequences, blocks, strict=True):
            lengths[sequence] = step * max(min(times, self._rooms[sequence] // step), 1)
        by_name = self._sizes(lengths)
        order = _in_blocks(twins, symbols)
        for name, variable in self._variables.items():
            if set(symbols) <= set(self._symbols.get(variable, ())):
                by_name[name] = Trait("made of twins", style=values.least, order=order)
            elif self._is_a_position(variable):
                style = _on_an_edge(step, self._is_an_end(variable))
                by_name[name] = Trait("at the edge of a block", style=style)
        return Recipe(Size.MEDIUM, by_name=by_name, split=Split.ONE)

    def _symbols_of(self, variable: Variable) -> list[Any]:
        if variable.pattern:
            return sorted(self._blueprint.patterns[variable.name].letters().replace(" ", ""))
        is_free = Role.REPEATING_NUMBERS in roles_of(self._blueprint, variable)
        if not (is_free and variable.is_integer) or variable.when:
            return []
        needs = self._blueprint.needs[variable.name]
        lows = [low.value.function() for low in needs.lows if not low.value.names]
        highs = [high.value.function() for high in needs.highs if not high.value.names]
        if not (lows and highs) or self._blueprint.is_index(variable):
            return []
        low, high = values.window(int(max(lows)), int(min(highs)), _MAX_NUMBERS)
        return list(range(low, high + 1))

    def _holder(self, sequence: Variable) -> int:
        """Return how many lists and repetitions lie around a text or a list."""
        return len(sequence.level.path) - (1 if sequence.pattern else 2)

    def _length_names(self, sequence: Variable) -> list[str]:
        """Return the sizes that decide how long a text or a list is."""
        if not sequence.pattern:
            names = list(sequence.level.count.names)
        else:
            names = [sequence.length]
            for high in self._blueprint.needs[sequence.length].highs:
                names += high.value.names
        return [name for name in names if name in self._blueprint.sizes]

    def _sizes(self, lengths: dict[Variable, int]) -> dict[str, Trait]:
        wanted = {}
        for name in self._variables:
            if name in self._blueprint.sizes:
                wanted[name] = _QUERIES
        for sequence in lengths:
            for level in sequence.level.path:
                wanted.update(dict.fromkeys(level.count.names, _TEXTS_IN_A_LIST))
        # A size that bounds several lengths must make room for the longest.
        for sequence in sorted(lengths, key=lengths.__getitem__):
            wanted.update(dict.fromkeys(self._length_names(sequence), lengths[sequence]))
        return {name: Trait(str(size), style=_near(size)) for name, size in wanted.items()}

    def _greatest_lengths(self) -> dict[Variable, int]:
        by_name = self._sizes(dict.fromkeys(self.sequences, _LONGEST))
        recipe = Recipe(Size.MEDIUM, by_name=by_name, split=Split.ONE)
        try:
            table = self._generator.sizes_only(recipe).table
        except Unmet:
            return dict.fromkeys(self.sequences, 0)
        rooms = {}
        for sequence in self.sequences:
            if sequence.pattern:
                lengths = table.columns.get(sequence.length, [])
            else:
                lengths = table.counts(sequence.level)
            rooms[sequence] = max(filter(None, lengths), default=0)
        return rooms

    def _is_a_position(self, variable: Variable) -> bool:
        """Whether it is an integer that may go as far as some text or list does."""
        if not variable.is_integer or variable.name in self._blueprint.sizes:
            return False
        lengths = {name for sequence in self.sequences for name in self._length_names(sequence)}
        highs = self._blueprint.needs[variable.name].highs
        return any(lengths.intersection(high.value.names) for high in highs)

    def _is_an_end(self, index: Variable) -> bool:
        """Whether it follows another position, as `r` does in `l <= r`."""
        return any(low.value.names for low in self._blueprint.needs[index.name].lows)


def _consecutive(letters: list[str]) -> list[str]:
    """Return the longest run in the alphabet. Any two letters will do, whatever they count as."""
    longest = letters[:2]
    run: list[str] = []
    for letter in letters:
        run = [*run, letter] if run and ord(letter) == ord(run[-1]) + 1 else [letter]
        longest = max(longest, run, key=len)
    return longest


def _near(size: int) -> Style:
    return lambda context: lambda low, high: size


def _in_blocks(twins: Twins, symbols: list[Any]) -> Order:
    """Texts begin with the two twins in turn, and each has the other one next."""
    turns = count()

    def arrange(rng: Rng, items: list[Any]) -> list[Any]:
        first = next(turns) % 2
        digits = [*twins[first], *twins[1 - first]]
        while len(digits) < len(items):
            digits += rng.choice(twins)
        return [symbols[digit] for digit in digits[: len(items)]]

    return arrange


def _on_an_edge(step: int, is_an_end: bool) -> Callable[[Context], Picker]:
    """A start lies whole blocks past its least value, and an end or a length one short of that."""
    # A name that is no end may be a length. An end whose least is `l + 1` may still be included.
    shortfalls = (1, 1, 1, 2) if is_an_end else (0, 0, 1)

    def style(context: Context) -> Picker:
        def pick(low: int, high: int) -> int:
            shortfall = context.rng.choice(shortfalls)
            most = max((high - low + 2) // step, 1)
            blocks = context.rng.between(1, context.rng.between(1, most))
            if shortfall:
                return low + blocks * step - shortfall
            return low + context.rng.between(0, most - 1) * step

        return pick

    return style

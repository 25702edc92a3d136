"""Making the inputs that are aimed at one program, by what its source mentions."""

from contextlib import suppress
from functools import cached_property

from harness.authoring.reader import InvalidInput
from harness.authoring.rng import Rng
from harness.model.spec import Hints
from harness.spec.check.spellings import spellings
from harness.spec.check.validator import validate
from harness.spec.draw.generator import Drawn, Generator, RarelyMet
from harness.spec.draw.recipe import Recipe
from harness.spec.draw.twinned import Twinned
from harness.spec.edit.nearby import Editor
from harness.spec.traits import twins
from harness.spec.traits.reserved import reserved_traits
from harness.spec.traits.trait import Size
from harness.spec.traits.twins import Twins

_BLOCKS = (1, 1, 1, 2, 2, 2, 3, 4, 6)
# Long twins in many blocks would be too much for a brute force.
_MAX_LENGTH = 5000


def edited_input(generator: Generator, original: bytes, rng: Rng, hints: Hints) -> bytes:
    """Return a valid input that is like this one, or else any small one.

    The original may be a sample, which can have stray spaces, or break a rule of `--where`.
    """
    blueprint = generator.blueprint
    drawn = None
    for spelling in spellings(original):
        with suppress(InvalidInput):
            table = validate(blueprint.description, spelling)
            drawn = Editor(blueprint, rng, hints).edited(table)
            break
    return (drawn or generator.make(Recipe(Size.SMALL), rng, hints)).data


class Aimed:
    """Each maker here has the form of `Generator.make`.

    Where the rules leave no room for its aim, it draws its recipe as it is.
    """

    def __init__(self, generator: Generator) -> None:
        self._generator = generator
        self._blueprint = generator.blueprint

    @cached_property
    def twinned(self) -> Twinned:
        return Twinned(self._generator)

    def has_room(self, length: int) -> bool:
        """Whether some text or list can hold twins of this length."""
        return any(self.twinned.room(sequence) >= length for sequence in self.twinned.sequences)

    def allows_thue_morse(self, blocks: list[int]) -> bool:
        """Whether `thue_morse_in` works. A rule may have the texts drawn in another way."""
        if not self.has_room(twins.THUE_MORSE_LENGTH):
            return False
        pair, symbols = self._longest_thue_morse()
        word = "".join(symbols[digit] for digit in pair[0])
        try:
            drawn = self._generator.make(self.twinned.recipe(pair, symbols, blocks), Rng("trial"))
        except RarelyMet:
            return False
        return word.encode() in drawn.data

    def thue_morse_in(self, blocks: list[int], recipe: Recipe, rng: Rng, hints: Hints) -> Drawn:
        """Make a case for a test set, in which each text has so many Thue-Morse words."""
        pair, symbols = self._longest_thue_morse()
        return self._generator.make(self.twinned.recipe(pair, symbols, blocks), rng, hints)

    def _longest_thue_morse(self) -> tuple[Twins, list[str]]:
        sequence = max(self.twinned.sequences, key=self.twinned.room)
        pair = twins.thue_morse(self.twinned.room(sequence))
        assert pair is not None
        return pair, self.twinned.symbols(sequence)[:2]

    def colliding(self, recipe: Recipe, rng: Rng, hints: Hints) -> Drawn:
        """Use twins for a base and a modulus among the numbers of the source."""
        sequence = rng.choice(self.twinned.sequences)
        symbols = self.twinned.symbols(sequence)
        hashes = twins.suspected(rng, hints.numbers)
        room = self.twinned.room(sequence)
        found = twins.colliding(rng, hashes, len(symbols), room)
        if found is None:
            # There may be too few letters for a double hash, and yet enough for one.
            found = twins.colliding(rng, (rng.choice(hashes),), len(symbols), room)
        return self._made_of(found, symbols, recipe, rng, hints)

    def thue_morse(self, recipe: Recipe, rng: Rng, hints: Hints) -> Drawn:
        sequence = rng.choice(self.twinned.sequences)
        room = self.twinned.room(sequence)
        if rng.fraction() < 0.7:
            room = min(room, twins.THUE_MORSE_LENGTH)
        symbols = self.twinned.symbols(sequence)[:2]
        return self._made_of(twins.thue_morse(room), symbols, recipe, rng, hints)

    def _made_of(
        self, pair: Twins | None, symbols: list[object], recipe: Recipe, rng: Rng, hints: Hints
    ) -> Drawn:
        if pair:
            counts = [times for times in _BLOCKS if times * len(pair[0]) <= _MAX_LENGTH]
            blocks = [rng.choice(counts) for _ in self.twinned.sequences]
            if rng.fraction() < 0.4:
                blocks = blocks[:1] * len(blocks)
            with suppress(RarelyMet):
                return self._generator.make(self.twinned.recipe(pair, symbols, blocks), rng, hints)
        return self._generator.make(recipe, rng, hints)

    def tied(self, recipe: Recipe, rng: Rng, hints: Hints) -> Drawn:
        drawn = self._generator.make(recipe, rng, hints)
        if self._blueprint.description.makers:
            return drawn
        return Editor(self._blueprint, rng, hints).tied(drawn.table) or drawn

    def against_reserved(self, recipe: Recipe, rng: Rng, hints: Hints) -> Drawn:
        by_name = {}
        for name, variable in self._blueprint.description.variables.items():
            traits = reserved_traits(self._blueprint, variable, hints)
            if traits:
                # The likeliest stand first.
                by_name[name] = traits[rng.between(0, rng.between(0, len(traits) - 1))]
        with suppress(RarelyMet):
            return self._generator.make(recipe._replace(by_name=by_name), rng, hints)
        return self._generator.make(recipe, rng, hints)

"""Styles of text."""

from collections.abc import Sequence

from harness.authoring.rng import Rng
from harness.spec.traits import orders, values
from harness.spec.traits.trait import Trait

# For each alphabet: the letters to draw from.
Bags = dict[str, str]

_CLASSES = (str.isdigit, str.isupper, str.islower)
_PAIRS = ("()", "[]", "{}", "<>")
_OPENING: dict[orders.Order | None, float] = {orders.ascending: 1, orders.alternating: 0}


class TextStyle:
    """Which letters the texts of one list use, how often, and in what order."""

    def __init__(
        self, rng: Rng, trait: Trait, words: Sequence[str], shared: Bags | None = None
    ) -> None:
        self._rng = rng
        self._style = trait.style
        self._order = trait.order or rng.choice(orders.ORDERS)
        self._letters = trait.letters
        # How likely a bracket is to open, if the trait says.
        self.opening = _OPENING.get(trait.order)
        is_open = not (trait.style or trait.order)
        self.copies = is_open and rng.fraction() < 0.3
        self._words = words if is_open and rng.fraction() < 0.4 else ()
        self._has_classes = is_open and rng.fraction() < 0.3
        self._bags = shared if shared is not None and rng.fraction() < 0.85 else {}

    def letters(self, alphabet: str, length: int) -> list[str]:
        if alphabet not in self._bags:
            self._bags[alphabet] = self._bag(alphabet)
        asked = "".join(letter for letter in self._letters if letter in alphabet)
        bag = asked or self._bags[alphabet]
        fraction, size = self._rng.fraction, len(bag)
        letters = [bag[int(fraction() * size)] for _ in range(length)]
        if length < 2:
            return letters
        if self._has_classes:
            self._sort_into_classes(letters, alphabet)
        letters = self._order(self._rng, letters)
        self._plant_words(letters, alphabet)
        return letters

    def _sort_into_classes(self, letters: list[str], alphabet: str) -> None:
        """Draw the first letter, the middle and the last each from one class, as in A123456Z."""
        classes = ["".join(filter(test, alphabet)) for test in _CLASSES]
        classes = [members for members in classes if members]
        if len(classes) < 2:
            return
        first, middle, last = (self._rng.choice(classes) for _ in range(3))
        letters[:] = self._rng.string(len(letters), middle)
        letters[0] = self._rng.choice(first)
        letters[-1] = self._rng.choice(last)

    def _plant_words(self, letters: list[str], alphabet: str) -> None:
        """Write words of the solution's source over some of the letters."""
        length = len(letters)
        short = [word for word in self._words if len(word) <= length]
        fitting = [word for word in short if set(word) <= set(alphabet)]
        if not fitting:
            return
        for _ in range(self._rng.between(1, min(length // 2, 20))):
            word = self._rng.choice(fitting)
            start = self._rng.between(0, length - len(word))
            letters[start : start + len(word)] = word

    def _bag(self, alphabet: str) -> str:
        """Return the letters to draw from. One that stands several times is drawn more often."""
        rng = self._rng
        some = "".join(rng.sample(alphabet, min(len(alphabet), 3)))
        ends = alphabet[0] + alphabet[-1]
        asked = {
            values.uniform: alphabet,
            values.least: alphabet[0],
            values.greatest: alphabet[-1],
            values.extremes: ends,
            values.equal: some[0],
            values.few: some[:2],
        }
        if self._style in asked:
            return asked[self._style]
        mentioned = "".join(letter for word in self._words for letter in word if letter in alphabet)
        if len(set(mentioned)) > 1 and rng.fraction() < 0.6:
            return mentioned + rng.choice(("", some[0]))
        skewed = alphabet + some[0] * len(alphabet) * rng.choice((1, 3, 10))
        bags = (alphabet, alphabet, alphabet, alphabet[:2], alphabet[:3], some, some[:2], ends)
        return rng.choice((*bags, skewed, skewed, some[0], mentioned or alphabet))


def brackets(rng: Rng, alphabet: str, length: int, style: TextStyle) -> str:
    """Draw balanced brackets, with any other letters of the alphabet among them."""
    pairs = [pair for pair in _PAIRS if set(pair) <= set(alphabet)]
    others = "".join(letter for letter in alphabet if letter not in "".join(_PAIRS))
    if not others:
        return _nested(rng, pairs, length, style.opening) if pairs else rng.string(length, alphabet)
    most = length // 2 if pairs else 0
    pair_count = rng.choice((most, rng.between(0, most), rng.between(0, most)))
    nested = _nested(rng, pairs, 2 * pair_count, style.opening)
    places = sorted(rng.distinct(len(nested), 0, length - 1))
    text = style.letters(others, length)
    for place, bracket in zip(places, nested, strict=True):
        text[place] = bracket
    return "".join(text)


def _nested(rng: Rng, pairs: list[str], length: int, opening: float | None) -> str:
    """Draw nothing but brackets: flat, deeply nested, or in between."""
    if opening is None:
        opening = rng.choice((0, 0.5, 0.5, 0.5, 0.7, 1))
    text: list[str] = []
    awaited: list[str] = []
    for place in range(length):
        has_room = len(awaited) + 2 <= length - place
        if not awaited or (has_room and rng.fraction() < opening):
            pair = rng.choice(pairs)
            text.append(pair[0])
            awaited.append(pair[1])
        else:
            text.append(awaited.pop())
    return "".join(text)

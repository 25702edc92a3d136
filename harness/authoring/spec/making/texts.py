"""Drawing the column of a name that has a pattern."""

from collections import Counter
from collections.abc import Sequence

from harness.authoring.rng import Rng
from harness.authoring.spec.checking.table import Column, Table
from harness.authoring.spec.making import algebra, orders, values
from harness.authoring.spec.making.blueprint import Blueprint
from harness.authoring.spec.making.needs import Total, Unmet
from harness.authoring.spec.making.patterns import Pattern, Piece
from harness.authoring.spec.making.recipe import Hints, Recipe, Size
from harness.authoring.spec.making.space import RowFunction
from harness.authoring.spec.syntax.description import Variable
from harness.authoring.spec.syntax.expression import called, expression

_TRIES = 60
# Each of the first tests gets a style of its own. The later ones share them.
_STYLED_GROUPS = 50

# For each alphabet: the letters to draw from.
Bags = dict[str, str]


class TextStyle:
    """Which letters the texts of one list use, how often, and in what order."""

    def __init__(
        self, rng: Rng, recipe: Recipe | None, words: Sequence[str], shared: Bags | None = None
    ) -> None:
        self._rng = rng
        self._style = recipe.style if recipe else values.uniform
        self.order = (recipe.order or rng.choice(orders.ORDERS)) if recipe else orders.as_drawn
        is_open = recipe is not None and not (recipe.style or recipe.order)
        self.copies = is_open and rng.fraction() < 0.3
        self._words = words if is_open and rng.fraction() < 0.4 else ()
        self._bags = shared if shared is not None and rng.fraction() < 0.85 else {}

    def letters(self, alphabet: str, length: int) -> list[str]:
        if alphabet not in self._bags:
            self._bags[alphabet] = self._bag(alphabet)
        bag = self._bags[alphabet]
        fraction, size = self._rng.fraction, len(bag)
        letters = [bag[int(fraction() * size)] for _ in range(length)]
        if length < 2:
            return letters
        letters = self.order(self._rng, letters)
        fitting = [
            word for word in self._words if len(word) <= length and set(word) <= set(alphabet)
        ]
        for _ in range(self._rng.between(1, min(length // 2, 20)) if fitting else 0):
            word = self._rng.choice(fitting)
            start = self._rng.between(0, length - len(word))
            letters[start : start + len(word)] = word
        return letters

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
        skewed = alphabet + some[0] * len(alphabet) * rng.choice((1, 3, 10))
        bags = (alphabet, alphabet, alphabet, alphabet[:2], alphabet[:3], some, some[:2], ends)
        return rng.choice((*bags, skewed, skewed, some[0], mentioned or alphabet))


class Texts:
    def __init__(
        self, blueprint: Blueprint, table: Table, variable: Variable, rng: Rng, hints: Hints
    ) -> None:
        self._table = table
        self._variable = variable
        self._rng = rng
        self._needs = blueprint.needs[variable.name]
        self._pattern = blueprint.patterns[variable.name]
        self._words = hints.words
        level = variable.level
        self._lengths = table.columns[variable.length]
        self._counts = {count: table.evaluate(count, level) for count in self._pattern.counts()}
        self._tests = [
            (RowFunction(table, test, level, [variable.name]), rule)
            for test, rule in self._needs.tests
        ]
        self._functions = {called(test.tree) for test, _ in self._needs.tests}
        # The letters of a pattern that has only one kind, which can be swapped freely.
        [first, *others] = self._pattern.alternatives
        is_plain = not others and len(first) == 1 and isinstance(first[0].unit, str)
        self._alphabet = str(first[0].unit) if is_plain else ""
        self._models = [
            text for name in blueprint.patterns for text in table.columns.get(name, ())[:20] if text
        ]

    def draw(self, recipe: Recipe, bags: dict[int, Bags]) -> Column:
        """`bags` has those that earlier names have used, for each test."""
        level = self._variable.level
        groups = self._table.groups(level, level.outer)
        styles = [
            TextStyle(self._rng, recipe, self._words, bags.setdefault(place, {}))
            for place in range(min(len(groups), _STYLED_GROUPS))
        ]
        texts: Column = []
        for place, rows in enumerate(groups):
            style = styles[place % _STYLED_GROUPS]
            for row in rows:
                if self._lengths[row] is None:
                    texts.append(None)
                    continue
                texts.append(self._text(row, style))
                if style.copies and texts[-1] and len(self._models) < 100:
                    self._models.append(texts[-1])
        for total in self._needs.totals:
            self._meet_total(texts, total)
        self._meet_tests(texts)
        if self._needs.order:
            for rows in groups:
                reverse = self._needs.order == "nonincreasing"
                texts[rows.start : rows.stop] = sorted(
                    texts[rows.start : rows.stop], reverse=reverse
                )
        return texts

    def _text(self, row: int, style: TextStyle) -> str:
        rng = self._rng
        length = self._lengths[row]
        if "balanced" in self._functions and self._alphabet:
            return _brackets(rng, self._alphabet, length)
        if "distinct" in self._functions and length <= len(self._alphabet):
            return "".join(rng.sample(self._alphabet, length))
        if not self._alphabet:
            return self._expanded(self._pattern, row, length, style)
        letters = style.letters(self._alphabet, length)
        if style.copies and self._models and letters:
            model = rng.choice(self._models)
            if set(model) <= set(self._alphabet):
                letters = orders.edited(rng, list(model), letters)
        return "".join(letters)

    def _expanded(self, pattern: Pattern, row: int, length: int, style: TextStyle) -> str:
        """Make a text of about this length. Only where each unit is one letter is it exact."""
        rng = self._rng
        pieces = rng.choice(pattern.alternatives)
        times = [self._counts[piece.least][row] for piece in pieces]
        spare = length - sum(times)
        parts = [""] * len(pieces)
        for place in rng.shuffled(range(len(pieces))):
            piece = pieces[place]
            most = length if piece.most is None else self._counts[piece.most][row]
            extra = max(min(most - times[place], spare), 0)
            parts[place] = self._repeated(piece, row, times[place], extra, style)
            spare -= len(parts[place]) - times[place]
        return "".join(parts)

    def _repeated(self, piece: Piece, row: int, least: int, extra: int, style: TextStyle) -> str:
        if isinstance(piece.unit, str):
            return "".join(style.letters(piece.unit, least + extra))
        turns: list[str] = []
        room = least + extra
        while len(turns) < least or (room > 0 and len(turns) < least + extra):
            share = (
                room if piece.most is piece.least else self._rng.between(1, max(min(room, 9), 1))
            )
            turns.append(self._expanded(piece.unit, row, share, style))
            room -= len(turns[-1])
        if room < 0 and len(turns) > least:
            turns.pop()
        return "".join(turns)

    def _meet_total(self, texts: Column, total: Total) -> None:
        """Add or take away a letter that a rule counts, as in `sum(row.count('S')) == 1`."""
        words = [word for word in algebra.literals(total.term) if isinstance(word, str)]
        counting = [f"{self._variable.name}.count({word!r})" for word in words]
        finding = [f"{word!r} in {self._variable.name}" for word in words]
        if len(words) != 1 or total.term.source not in (*counting, *finding):
            return
        [word] = words
        others = self._alphabet.replace(word, "")
        # The other letters that rules count are left alone.
        counted = [word for rule in self._needs.totals for word in algebra.literals(rule.term)]
        others = "".join(letter for letter in others if letter not in counted) or others
        limits = self._table.evaluate(total.limit, total.outer)
        groups = self._table.groups(self._variable.level, total.outer)
        for rows, limit in zip(groups, limits, strict=True):
            letters = {row: list(texts[row]) for row in rows if texts[row]}
            found = sum(texts[row].count(word) for row in letters)
            excess = found - limit if total.upper else limit - found
            if excess <= 0 or not others:
                continue
            places = [
                (row, place)
                for row, text in letters.items()
                for place in range(len(text) - len(word) + 1)
                if (texts[row].startswith(word, place) if total.upper else text[place] in others)
            ]
            for row, place in self._rng.sample(places, min(int(excess), len(places))):
                new = self._rng.choice(others) if total.upper else word
                letters[row][place : place + len(new)] = new
            for row, text in letters.items():
                texts[row] = "".join(text)

    def _meet_tests(self, texts: Column) -> None:
        """Draw again each text that fails a condition, or that repeats where it must not."""
        level = self._variable.level
        distinct = self._needs.distinct[0] if self._needs.distinct else None
        if not (self._tests or distinct):
            return
        outer = distinct.outer if distinct else level.outer
        earlier = (
            [name for name in distinct.names if name in self._table.columns] if distinct else []
        )
        taken = [self._table.lists(expression(name), outer) for name in earlier]
        allowed = self._table.evaluate(distinct.times, outer) if distinct else []
        plain = TextStyle(self._rng, None, ())
        for group, rows in enumerate(self._table.groups(level, outer)):
            uses = Counter(text for lists in taken for text in lists[group])
            for row in (row for row in rows if texts[row] is not None):
                for attempt in range(_TRIES):
                    broken = next(
                        (rule for test, rule in self._tests if not test(row, texts[row])), None
                    )
                    if distinct and uses[texts[row]] >= allowed[group]:
                        broken = distinct.rule
                        self._lengthen(row, attempt)
                    if broken is None:
                        break
                    style = plain if attempt % 2 else TextStyle(self._rng, _ANY, self._planted())
                    texts[row] = self._text(row, style)
                else:
                    assert broken is not None
                    raise Unmet(broken)
                uses[texts[row]] += 1

    def _lengthen(self, row: int, attempt: int) -> None:
        """There may be no free text as short as this one, so let it grow if its pattern allows."""
        most = self._pattern.alternatives[0][0].most
        if (
            self._alphabet
            and attempt > 3
            and (most is None or self._lengths[row] < self._counts[most][row])
        ):
            self._lengths[row] += 1

    def _planted(self) -> list[str]:
        literals = (word for test, _ in self._needs.tests for word in algebra.literals(test))
        return [word for word in literals if isinstance(word, str) and word]


_ANY = Recipe(Size.SMALL)


def _brackets(rng: Rng, alphabet: str, length: int) -> str:
    """Draw balanced brackets: flat, deeply nested, or in between."""
    pairs = [pair for pair in ("()", "[]", "{}", "<>") if set(pair) <= set(alphabet)]
    if not pairs:
        return rng.string(length, alphabet)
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

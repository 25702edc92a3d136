"""Drawing the column of a name that has a pattern."""

from collections import Counter

from harness.authoring.rng import Rng
from harness.model.spec import Hints
from harness.spec.analysis import algebra
from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Total, Unmet
from harness.spec.analysis.patterns import Pattern, Piece
from harness.spec.analysis.space import RowFunction
from harness.spec.check.table import Column, Table
from harness.spec.draw.letters import Bags, TextStyle, brackets
from harness.spec.draw.recipe import STYLED_GROUPS
from harness.spec.syntax.description import Variable
from harness.spec.syntax.expression import called, expression
from harness.spec.traits import orders, values
from harness.spec.traits.trait import ANY, Trait

_TRIES = 60
# Most turns of a repeated group, such as the words of a sentence, are no longer than this.
_USUAL_TURN = 9
_PLAIN = Trait("plain", style=values.uniform, order=orders.as_drawn)


class Texts:
    def __init__(
        self, blueprint: Blueprint, table: Table, variable: Variable, rng: Rng, hints: Hints
    ) -> None:
        self._table = table
        self._variable = variable
        self._rng = rng
        self._needs = blueprint.needs[variable.name]
        self._pattern = blueprint.patterns[variable.name]
        # A text of digits may be read as a number.
        self._words = (*hints.words, *map(str, hints.numbers))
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

    def draw(self, trait: Trait, bags: dict[int, Bags]) -> Column:
        """`bags` has those that earlier names have used, for each test."""
        level = self._variable.level
        groups = self._table.groups(level, level.outer)
        styles = [
            TextStyle(self._rng, trait, self._words, bags.setdefault(place, {}))
            for place in range(min(len(groups), STYLED_GROUPS))
        ]
        texts: Column = []
        for place, rows in enumerate(groups):
            style = styles[place % STYLED_GROUPS]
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
                own = slice(rows.start, rows.stop)
                texts[own] = sorted(texts[own], reverse=reverse)
        return texts

    def _text(self, row: int, style: TextStyle) -> str:
        rng = self._rng
        length = self._lengths[row]
        if "balanced" in self._functions and self._alphabet:
            return brackets(rng, self._alphabet, length, style)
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
        shortest = [self._span(piece, row, length, longest=False) for piece in pieces]
        spare = length - sum(shortest)
        # How many more letters each piece can hold.
        rooms = []
        for piece, least in zip(pieces, shortest, strict=True):
            rooms.append(max(self._span(piece, row, length, longest=True) - least, 0))
        parts = [""] * len(pieces)
        for place in rng.shuffled(range(len(pieces))):
            extra = max(min(rooms[place], spare), 0)
            rooms[place] = 0
            # A piece takes all that it can, or leaves the later ones some that they have room for.
            if rng.fraction() < 0.5:
                extra = rng.between(min(max(spare - sum(rooms), 0), extra), extra)
            parts[place] = self._repeated(pieces[place], row, shortest[place] + extra, style)
            spare -= len(parts[place]) - shortest[place]
        return "".join(parts)

    def _span(self, piece: Piece, row: int, length: int, longest: bool) -> int:
        """Return the least or the most letters of a piece. `length` stands in for no limit."""
        count = piece.most if longest else piece.least
        if count is None:
            return length
        times: int = self._counts[count][row]
        if isinstance(piece.unit, str):
            return times
        spans = []
        for pieces in piece.unit.alternatives:
            spans.append(sum(self._span(inner, row, length, longest) for inner in pieces))
        return times * (max(spans) if longest else min(spans))

    def _repeated(self, piece: Piece, row: int, room: int, style: TextStyle) -> str:
        """Repeat a piece as often as it must be, and then until it has about so many letters."""
        if isinstance(piece.unit, str):
            return "".join(style.letters(piece.unit, room))
        least = self._counts[piece.least][row]
        most = max(room, least) if piece.most is None else self._counts[piece.most][row]
        longest = self._rng.choice((_USUAL_TURN, _USUAL_TURN, room))
        turns: list[str] = []
        while len(turns) < least or (room > 0 and len(turns) < most):
            # Each of the turns that are left must take its part, if the room is to be filled.
            part = max(room // (most - len(turns)), 1)
            share = self._rng.between(part, max(min(room, longest), part))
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
        table, level = self._table, self._variable.level
        if not self._needs.distinct:
            for row, text in enumerate(texts):
                if self._tests and text is not None:
                    texts[row] = self._redrawn(row, text, set())
            return
        distinct = self._needs.distinct[0]
        earlier = [name for name in distinct.names if name in table.columns]
        taken = [table.lists(expression(name), distinct.outer) for name in earlier]
        allowed = table.evaluate(distinct.times, distinct.outer)
        for group, rows in enumerate(table.groups(level, distinct.outer)):
            used_up = {text for lists in taken for text in lists[group]}
            uses: Counter[str] = Counter()
            for row in rows:
                if texts[row] is None:
                    continue
                text = self._redrawn(row, texts[row], used_up)
                texts[row] = text
                uses[text] += 1
                if uses[text] >= allowed[group]:
                    used_up.add(text)

    def _redrawn(self, row: int, text: str, used_up: set[str]) -> str:
        for attempt in range(_TRIES):
            broken = next((rule for test, rule in self._tests if not test(row, text)), None)
            if text in used_up:
                broken = self._needs.distinct[0].rule
                self._lengthen(row, attempt)
            if broken is None:
                return text
            trait = _PLAIN if attempt % 2 else ANY
            text = self._text(row, TextStyle(self._rng, trait, self._planted()))
        assert broken is not None
        raise Unmet(broken)

    def _lengthen(self, row: int, attempt: int) -> None:
        """There may be no free text as short as this one, so let it grow if its pattern allows."""
        most = self._pattern.alternatives[0][0].most
        has_room = most is None or self._lengths[row] < self._counts[most][row]
        if self._alphabet and has_room and attempt > 3:
            self._lengths[row] += 1

    def _planted(self) -> list[str]:
        literals = (word for test, _ in self._needs.tests for word in algebra.literals(test))
        return [word for word in literals if isinstance(word, str) and word]

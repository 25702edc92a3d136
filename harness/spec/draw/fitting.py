"""Choosing the values that a block of code is about to see, by what its asserts wish for."""

from collections.abc import Mapping, Sequence
from types import CodeType
from typing import Any

from harness.authoring.rng import Rng
from harness.spec.analysis.wishes import Among, Wishes
from harness.spec.draw.cells import Cells
from harness.spec.draw.members import Members, NoMember
from harness.spec.draw.recipe import Recipe
from harness.spec.traits import recalls, values
from harness.spec.traits.recalls import ANYWHERE, Recall

_COMEBACKS = (0, 0, 0.3, 0.9)


class Memory:
    """What the fittings of one input share."""

    def __init__(self, rng: Rng, recall: Recall, comeback: float) -> None:
        self.rng = rng
        self.members = Members(rng)
        self.recall = recall
        # How often a new value is one that was taken from the state before, and those that were.
        self.comeback = comeback
        self.taken: list[tuple[Any, ...]] = []
        # The names that a shape gives a style. Their drawn values stay, where the asserts allow.
        self.styled: set[str] = set()


def memory_for(recipe: Recipe, rng: Rng) -> Memory:
    if not recipe.by_name and recipe.trait.style is not values.uniform:
        return Memory(rng, rng.choice(recalls.RECALLS), rng.choice(_COMEBACKS))
    memory = Memory(rng, recalls.any_member, 0)
    for name, trait in recipe.by_name.items():
        if trait.recall:
            memory.recall = trait.recall
            memory.comeback = trait.comeback
        elif trait.order or trait.style is not values.uniform:
            memory.styled.add(name)
    return memory


class Fitting:
    """Of some single values of one turn. It sets them in the table, and among the code's names."""

    def __init__(
        self,
        cells: Sequence[Cells],
        wishes: Mapping[str, Wishes],
        names: dict[str, Any],
        memory: Memory,
    ) -> None:
        self._parts = [(each.variable.name, each, wishes[each.variable.name]) for each in cells]
        self._cells = {each.variable.name: each for each in cells}
        self._names = names
        self._memory = memory
        takes_members = any(wish.among for wish in wishes.values())
        self._comeback = 0 if takes_members else memory.comeback
        # Whether the values that were drawn for the whole column can first be tried as they are.
        self.is_idle = not (
            self._comeback or any(one.among or one.limits for one in wishes.values())
        )

    def fit(self, row: int, is_a_retry: bool) -> bool:
        """Return False if these values are sure to fail."""
        if self._comeback and not is_a_retry:
            self._come_back(row)
        settled: tuple[str, ...] = ()
        for name, cells, wishes in self._parts:
            if wishes.among and (is_a_retry or name not in self._memory.styled):
                members = self._take_a_member(row, wishes.among, is_a_retry)
                if members is None:
                    return False
                settled += members
            if name not in settled:
                limits = [
                    (self._worked_out(one.value), one.upper, one.strict) for one in wishes.limits
                ]
                if not cells.settle(row, is_a_retry, limits):
                    return False
            value = cells.column[row]
            self._names[name] = value if cells.variable.decimals is None else float(value)
        return True

    def note_ages(self, row: int) -> None:
        members = self._memory.members
        own = [cells.column[row] for _, cells, _ in self._parts]
        for key in (*own, tuple(own), tuple(reversed(own))):
            members.read_in[key] = members.turn

    def _worked_out(self, formula: CodeType) -> Any:
        try:
            return eval(formula, self._names)
        except Exception:
            # It is worked out ahead of its block, where it may make no sense yet.
            return None

    def _come_back(self, row: int) -> None:
        """Read again what was last taken from the state, and so has likely left it."""
        memory = self._memory
        if not memory.taken or memory.rng.fraction() >= self._comeback:
            return
        for (_, cells, _), value in zip(self._parts, memory.taken.pop(), strict=False):
            cells.takes(row, value)

    def _take_a_member(
        self, row: int, wishes: Sequence[Among], is_a_retry: bool
    ) -> tuple[str, ...] | None:
        """Return the names that have got their values so, or None if the rules refuse those."""
        memory = self._memory
        for among in wishes:
            collection = self._worked_out(among.collection)
            if collection is None:
                continue
            end = ANYWHERE if is_a_retry else memory.recall(memory.rng)
            try:
                member = memory.members.draw(collection, among.is_counted, end)
            except NoMember:
                return None
            except TypeError:
                # It is no collection that can be listed.
                continue
            if len(among.names) > 1:
                return self._take_apart(row, member, among)
            if memory.comeback:
                memory.taken.append((member,))
            return among.names if self._cells[among.names[0]].takes(row, member) else None
        return ()

    def _take_apart(self, row: int, member: Any, among: Among) -> tuple[str, ...] | None:
        if not isinstance(member, tuple | list | frozenset) or len(member) != len(among.names):
            return ()
        parts = sorted(member) if isinstance(member, frozenset) else member
        if among.in_any_order:
            parts = self._memory.rng.shuffled(parts)
        for name, value in zip(among.names, parts, strict=True):
            if not self._cells[name].takes(row, value):
                return None
        self._memory.taken.append(tuple(parts))
        return among.names

"""Drawing from a collection that a spec's code keeps, in constant time on the whole."""

from collections import deque
from collections.abc import Collection, Hashable, Mapping
from typing import Any

from harness.authoring.rng import Rng
from harness.spec.traits.recalls import ANYWHERE, NEWEST, OLDEST, End

# A set is listed again after a third as many turns as it has ever had members, which are what a
# pass over it costs. If none of the listed ones is left, that is done much sooner.
_USUAL_WAIT, _WAIT_IF_EMPTY = 3, 1000
# One of up to so many members is listed for each draw.
_SMALL = 16
_MAX_MISSES = 8
_MAX_LISTS = 2000
_SEQUENCES = (list, tuple, range, deque, str)


class NoMember(Exception):
    pass


class Members:
    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self.turn = 0
        # In which turn each value was last read, which gives the members of a set their ages.
        self.read_in: dict[Hashable, int] = {}
        self._listings: dict[tuple[int, bool], _Listing] = {}

    def forget(self) -> None:
        self._listings.clear()

    def draw(self, collection: Any, is_counted: bool, end: End) -> Any:
        """Return a member, or with `is_counted` a key whose value is not zero. Raises NoMember."""
        if not collection:
            raise NoMember
        listing = self._listings.get((id(collection), is_counted))
        if listing:
            return listing.draw(self._rng, end)
        if isinstance(collection, _SEQUENCES) and not is_counted:
            if end is ANYWHERE:
                return self._rng.choice(collection)
            return collection[0 if end is OLDEST else -1]
        if len(self._listings) > _MAX_LISTS:
            self.forget()
        listing = self._listings[id(collection), is_counted] = _Listing(
            self, collection, is_counted
        )
        return listing.draw(self._rng, end)


class _Listing:
    """The members as they were a while ago, the oldest first. Some may have left since."""

    def __init__(self, members: Members, collection: Collection[Any], is_counted: bool) -> None:
        self._members = members
        self._collection = collection
        self._is_counted = is_counted
        self._has = self._is_above_zero if is_counted else collection.__contains__
        self._listed: list[Any] = []
        self._first = 0
        self._most = 0
        # The turns in which it was last listed, and is to be again.
        self._renewed = 0
        self._due = 0
        self._renew()

    def draw(self, rng: Rng, end: End) -> Any:
        if self._members.turn >= self._due:
            self._renew()
        try:
            return self._draw_listed(rng, end)
        except NoMember:
            if self._members.turn - self._renewed <= self._most // _WAIT_IF_EMPTY:
                raise
        self._renew()
        return self._draw_listed(rng, end)

    def _draw_listed(self, rng: Rng, end: End) -> Any:
        listed = self._listed
        misses = 0
        while self._first < len(listed) and misses < _MAX_MISSES:
            if end is ANYWHERE:
                member = listed[rng.between(self._first, len(listed) - 1)]
            else:
                member = listed[self._first if end is OLDEST else -1]
            if self._has(member):
                return member
            if end is OLDEST:
                self._first += 1
            elif end is NEWEST:
                listed.pop()
            else:
                misses += 1
        raise NoMember

    def _is_above_zero(self, key: Any) -> bool:
        counts: Any = self._collection
        if isinstance(counts, Mapping):
            return bool(counts.get(key))
        return key < len(counts) and bool(counts[key])

    def _renew(self) -> None:
        collection: Any = self._collection
        if not self._is_counted:
            present = set(collection)
        elif isinstance(collection, Mapping):
            present = {key for key, count in collection.items() if count}
        else:
            present = {key for key, count in enumerate(collection) if count}
        kept = list(filter(present.__contains__, self._listed[self._first :]))
        # The order of a set may differ between machines.
        new = list(present.difference(kept))
        new.sort(key=sorted if new and isinstance(new[0], frozenset) else None)
        read_in = self._members.read_in
        if read_in:
            new.sort(key=lambda member: read_in.get(member, 0))
        self._listed = kept + new
        self._first = 0
        self._most = max(self._most, len(collection))
        self._renewed = self._members.turn
        wait = 0 if self._most <= _SMALL else self._most // _USUAL_WAIT
        self._due = self._renewed + wait

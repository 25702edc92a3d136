"""An amount of time, by a clock that tests can set."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from harness.process.executor import Executor
from harness.process.tasks import Work

T = TypeVar("T")
Clock = Callable[[], float]

# What a search gets however long its preparation took, and what is done with its find.
_LEAST_FOR_A_SEARCH, _LEAST_FOR_A_FIND = 1, 10


class Budget:
    def __init__(self, seconds: float, clock: Clock = time.monotonic) -> None:
        self.seconds = seconds
        self._clock = clock
        self._end = clock() + seconds

    @property
    def left(self) -> float:
        return max(self._end - self._clock(), 0)

    @property
    def overdue(self) -> float:
        return max(self._clock() - self._end, 0)

    def share(self, fraction: float) -> Budget:
        """Return a budget of this part of what is left."""
        return Budget(self.left * fraction, self._clock)

    def at_least(self, seconds: float) -> Budget:
        return Budget(max(self.left, seconds), self._clock)

    def at_most(self, seconds: float) -> Budget:
        return Budget(min(self.left, seconds), self._clock)

    def for_the_search(self) -> Budget:
        return self.at_least(min(self.seconds, _LEAST_FOR_A_SEARCH))

    def for_the_find(self) -> Budget:
        """Return the time for shrinking a failure, or for measuring it."""
        return self.at_least(_LEAST_FOR_A_FIND)

    async def within(self, executor: Executor, work: Work[T]) -> T | None:
        """Do some work, but stop it and return None when the time is up."""
        return await executor.until(lambda: not self.left, work)

    def spend_on(self, items: Iterable[T]) -> Iterator[T]:
        """Yield the items, until the time is up."""
        for item in items:
            if not self.left:
                return
            yield item

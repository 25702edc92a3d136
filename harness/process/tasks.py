"""Coroutines that take turns in one thread.

asyncio would do, but importing it takes as long as judging sixty cases, and it cannot be used from
a script that already runs a loop of its own.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Coroutine, Generator, Hashable, Iterable
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")
Work = Coroutine[Any, Any, T]


class Future(Generic[T]):
    def __init__(self) -> None:
        self.done = False
        self.callbacks: list[Callable[[], object]] = []
        self._value: T
        self._error: Exception | None = None

    def succeed(self, value: T) -> None:
        self._value = value
        self._settle()

    def fail(self, error: Exception) -> None:
        self._error = error
        self._settle()

    def _settle(self) -> None:
        self.done = True
        callbacks, self.callbacks = self.callbacks, []
        for callback in callbacks:
            callback()

    def result(self) -> T:
        if self._error:
            raise self._error
        return self._value

    def __await__(self) -> Generator[Self, None, T]:
        if not self.done:
            yield self
        return self.result()


class Task(Future[T]):
    def __init__(self, loop: Loop, work: Work[T]) -> None:
        super().__init__()
        self._ready = loop.ready
        self._work = work
        self._wake()

    def _wake(self) -> None:
        self._ready.append(self._step)

    def _step(self) -> None:
        if self.done:
            return
        try:
            self._work.send(None).callbacks.append(self._wake)
        except StopIteration as stop:
            self.succeed(stop.value)
        except Exception as error:
            self.fail(error)

    def cancel(self) -> None:
        """Stop the task, whose `finally` blocks run at once. Nothing may be waiting for it."""
        self.done = True
        self._work.close()


class Loop:
    """Runs tasks. `wait` blocks until some future may have been settled."""

    def __init__(self, wait: Callable[[], object]) -> None:
        self.ready: deque[Callable[[], object]] = deque()
        self._wait = wait
        self._detached: set[Task[Any]] = set()
        self._shared: dict[Hashable, Task[Any]] = {}

    def finish(self, work: Work[T]) -> T:
        task = Task(self, work)
        try:
            while True:
                while self.ready:
                    self.ready.popleft()()
                if task.done:
                    return task.result()
                self._wait()
        finally:
            task.cancel()

    def start(self, work: Work[T]) -> Task[T]:
        """Start a task that goes on even if whoever waits for it is cancelled."""
        task = Task(self, work)
        self._detached.add(task)
        task.callbacks.append(lambda: self._detached.remove(task))
        return task

    def once(self, key: Hashable, start: Callable[[], Work[T]]) -> Task[T]:
        """Start one task for all who ask with this key."""
        if key not in self._shared:
            self._shared[key] = self.start(start())
        return self._shared[key]

    def close(self) -> None:
        for task in self._detached:
            task.cancel()


class InOrder(Generic[T]):
    """Runs work side by side, and gives the results in order. Leaving it cancels the rest.

    `work` is read only as there is room: for `width()` tasks, and `lead` results that wait.
    """

    def __init__(
        self, loop: Loop, work: Iterable[Work[T]], width: Callable[[], int], lead: int
    ) -> None:
        self._loop = loop
        self._work = iter(work)
        self._width = width
        self._lead = lead
        self._tasks: deque[Task[T]] = deque()
        self._unfinished = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._work = iter(())
        while self._tasks:
            self._tasks.pop().cancel()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        self._fill()
        if not self._tasks:
            raise StopAsyncIteration
        result = await self._tasks[0]
        self._tasks.popleft()
        return result

    def skip(self) -> None:
        """Cancel the work whose result would come next."""
        task = self._tasks.popleft()
        if not task.done:
            self._unfinished -= 1
            task.cancel()

    def _fill(self) -> None:
        width = self._width()
        while self._unfinished < width and len(self._tasks) < width + self._lead:
            work = next(self._work, None)
            if work is None:
                return
            task = Task(self._loop, work)
            self._tasks.append(task)
            self._unfinished += 1
            task.callbacks.append(self._on_finish)

    def _on_finish(self) -> None:
        self._unfinished -= 1
        self._loop.ready.append(self._fill)

"""A worker's one executor, in a thread of its own. All of Dask's threads hand their work to it.

They thereby share the worker's cores, and a borderline time can be measured with nothing beside it.
"""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from harness import system
from harness.process.executor import Executor
from harness.process.tasks import Future, Task, Work
from harness.process.workspace import Workspace
from harness.programs import places
from harness.tools.toolset import Toolset

T = TypeVar("T")
_IDLE_SECONDS = 30
_POLL_SECONDS = 0.2


class Service:
    _lock: ClassVar = threading.Lock()
    _current: ClassVar[Service | None] = None

    def __init__(self, cores: int) -> None:
        # All the workers of a machine work in one folder, so that each can hide the others.
        self.home = places.cache_folder() / "workers"
        self.executor = Executor(cores, Workspace(self.home, always_there=True))
        # By the digest of each problem: its toolset, and the mirror of its files.
        self.problems: dict[str, tuple[Toolset, Path]] = {}
        self._inbox: deque[Callable[[], object]] = deque()
        self._wake_reader, self._wake_writer = system.socket_pair()
        self._stop: Future[None] = Future()
        self._ended: futures.Future[None] = futures.Future()
        self._users = 0
        self._timer: threading.Timer | None = None
        threading.Thread(target=self._serve, daemon=True).start()

    @classmethod
    @contextmanager
    def shared(cls, cores: int) -> Iterator[Service]:
        """Use the service. It starts when needed, and removes its files once it has been idle."""
        with cls._lock:
            if cls._current is None or cls._current._ended.done():
                cls._current = cls(cores)
            service = cls._current
            service._users += 1
            if service._timer:
                service._timer.cancel()
        try:
            yield service
        finally:
            with cls._lock:
                service._users -= 1
                if not service._users:
                    service._timer = threading.Timer(_IDLE_SECONDS, service._retire)
                    service._timer.daemon = True
                    service._timer.start()

    def perform(self, start: Callable[[], Work[T]], is_wanted: Callable[[], bool]) -> T | None:
        """Do work for another thread. Returns None if it was given up, as nobody wanted it."""
        outcome: futures.Future[Task[T]] = futures.Future()
        tasks: list[Task[T]] = []

        def begin() -> None:
            task = Task(self.executor.loop, start())
            tasks.append(task)
            task.callbacks.append(lambda: outcome.set_result(task))

        self._post(begin)
        either: list[futures.Future[Any]] = [outcome, self._ended]
        while not futures.wait(either, _POLL_SECONDS, futures.FIRST_COMPLETED).done:
            if not is_wanted():
                self._post(lambda: tasks[0].cancel())
                return None
        if not outcome.done():
            self._ended.result()
        return outcome.result().result()

    def _post(self, action: Callable[[], object]) -> None:
        self._inbox.append(action)
        with suppress(BrokenPipeError):
            self._wake_writer.send(b"!")

    def _take(self) -> None:
        self._wake_reader.recv(1 << 16)
        while self._inbox:
            self._inbox.popleft()()

    def _serve(self) -> None:
        async def until_stopped() -> None:
            await self._stop

        try:
            with closing(self.executor.workspace), closing(self.executor):
                self.executor.listeners[self._wake_reader.fileno()] = self._take
                self.executor.loop.finish(until_stopped())
        except Exception as error:
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)
        finally:
            self._wake_reader.close()

    def _retire(self) -> None:
        with self._lock:
            if self._users or threading.current_thread() is not self._timer:
                return
            if Service._current is self:
                Service._current = None
            self._post(lambda: self._stop.succeed(None))
            self._wake_writer.close()

"""Everything that a judge runs goes through one executor, and so shares one `-j`."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from harness.process.tasks import Future, InOrder, Loop, Task, Work
from harness.process.worker import Request, Ticket, Worker, WorkerPool
from harness.process.workspace import Workspace
from harness.system import readable

T = TypeVar("T")

# How many results may wait behind a slow one.
_LEAD = 32
_OUTER_LEAD = 1000
_LONG_STREAK = 500
_IDLE_WORKERS_A_JOB = 4
_DEADLINE_POLL_SECONDS = 0.1


class Executor:
    """Keeps at most `size` workers busy. Workers start when first needed, and are used again."""

    def __init__(self, size: int, workspace: Workspace) -> None:
        self.size = size
        self.workspace = workspace
        self.loop = Loop(self._wait)
        # The one that was used last comes last.
        self._workers: list[Worker] = []
        self._retired: list[Worker] = []
        self._waiting: deque[Ticket[Any]] = deque()
        # How many `in_order` blocks are open.
        self._sequences = 0
        # How many requests in a row have been quick.
        self._quick_streak = 0
        self._deadlines: dict[Future[None], Callable[[], bool]] = {}
        # Further descriptors to wake up for, each with what to do then.
        self.listeners: dict[int, Callable[[], object]] = {}

    def close(self) -> None:
        """Stop whatever is running, and wait until it and its scratch folder are gone."""
        self.loop.close()
        for worker in self._workers[:]:
            self._retire(worker)
        for worker in self._retired:
            worker.wait()

    async def run(self, pool: WorkerPool, request: Request[T], *, alone: bool = False) -> T:
        """Carry out a request. With `alone`, nothing runs beside it, and timed runs make way."""
        ticket = Ticket(pool, request, alone)
        if alone:
            self._waiting.appendleft(ticket)
        else:
            self._waiting.append(ticket)
        try:
            return await ticket
        finally:
            ticket.abandon_unless_done()

    async def run_together(
        self,
        requests: Sequence[tuple[WorkerPool, Request[T]]],
        sent: Callable[[], object],
        *,
        alone: bool = False,
    ) -> list[T]:
        """Carry out two requests that take turns, and so start at once and count as one job."""
        first, second = tickets = [Ticket(pool, request, alone) for pool, request in requests]
        second.joined = sent
        if alone:
            self._waiting.extendleft((second, first))
        else:
            self._waiting += tickets
        try:
            return [await first, await second]
        finally:
            for ticket in tickets:
                ticket.abandon_unless_done()

    async def until(self, is_over: Callable[[], bool], work: Work[T]) -> T | None:
        """Do some work, but cancel it and return None once `is_over`."""
        task = Task(self.loop, work)
        ended: Future[None] = Future()
        task.callbacks.append(lambda: ended.succeed(None))
        self._deadlines[ended] = is_over
        try:
            await ended
            return task.result() if task.done else None
        finally:
            del self._deadlines[ended]
            task.cancel()

    @contextmanager
    def in_order(self, work: Iterable[Work[T]]) -> Iterator[InOrder[T]]:
        """Run work that needs one job at a time. All the open sequences share the jobs alike."""

        def width() -> int:
            share = math.ceil(self.size / max(self._sequences, 1))
            return share * self._depth

        self._sequences += 1
        try:
            with InOrder(self.loop, work, width, _LEAD) as results:
                yield results
        finally:
            self._sequences -= 1

    @property
    def _depth(self) -> int:
        """How much work to start for each job. It is in vain if a slow request holds it up.

        A second request in its queue saves a worker the wait for the judge. Work that goes from
        one worker to another needs still more under way to keep the queues filled.
        """
        if self._quick_streak >= _LONG_STREAK:
            return 20
        return 3 if self._quick_streak else 1

    def nested(self, work: Iterable[Work[T]], at_once: int | None = None) -> InOrder[T]:
        """Run work that opens a sequence of its own, as a solution does for its cases."""
        return InOrder(self.loop, work, lambda: at_once or self.size, _OUTER_LEAD)

    async def gather(self, work: Iterable[Work[T]], *, nested: bool = False) -> list[T]:
        with self.nested(work) if nested else self.in_order(work) as results:
            return [result async for result in results]

    def warm_up(self, pool: WorkerPool, jobs: int) -> None:
        """Start as many workers as this many jobs can use, so that they boot side by side."""
        while sum(worker.pool is pool for worker in self._workers) < min(self.size, jobs):
            self._workers.append(pool.start(self.workspace))

    def _wait(self) -> None:
        for ended, is_over in self._deadlines.items():
            if is_over():
                ended.succeed(None)
                return
        self._dispatch()
        busy = [worker for worker in self._workers if worker.tickets]
        if len(busy) > 1 and _jobs_of(busy) > 1:
            for worker in busy:
                worker.tickets[0].crowded = True
        assert busy or self.listeners, "a task is waiting, but not for any job"
        polls = [worker.poll_seconds for worker in busy if worker.poll_seconds]
        timeout = min(polls, default=_DEADLINE_POLL_SECONDS if self._deadlines else None)
        ready = readable([worker.fileno() for worker in busy] + list(self.listeners), timeout)
        for worker in busy:
            if worker.fileno() in ready:
                self._waiting += worker.receive()
                self._quick_streak = self._quick_streak + 1 if worker.quick else 0
            else:
                worker.watch()
            if not worker.alive:
                self._waiting += worker.tickets
                self._retire(worker)
        for descriptor in self.listeners.keys() & ready:
            self.listeners[descriptor]()

    def _dispatch(self) -> None:
        while self._waiting:
            ticket = self._waiting[0]
            if not ticket.abandoned:
                worker = self._worker_for(ticket)
                if worker is None:
                    self._fill_queues()
                    return
                self._workers.remove(worker)
                self._workers.append(worker)
                worker.send(ticket)
                if ticket.joined:
                    ticket.joined()
            self._waiting.popleft()

    def _fill_queues(self) -> None:
        """While all is quick, a ticket that a busy worker can queue may pass those before it."""
        if self._quick_streak < _LONG_STREAK:
            return
        if any(ticket.alone for ticket in self._waiting):
            return
        for worker in self._workers:
            if len(worker.tickets) != 1 or worker.tickets[0].alone:
                continue
            wanted = (ticket for ticket in self._waiting if not ticket.abandoned)
            ticket = next(filter(worker.can_queue, wanted), None)
            if ticket:
                self._waiting.remove(ticket)
                worker.send(ticket)

    def _worker_for(self, ticket: Ticket[Any]) -> Worker | None:
        busy = [worker for worker in self._workers if worker.tickets]
        if ticket.joined:
            return self._idle_worker_for(ticket)
        if any(worker.tickets[0].alone for worker in busy):
            return None
        if ticket.alone and busy:
            for worker in busy:
                worker.make_way()
            return None
        if _jobs_of(busy) >= self.size:
            return next((worker for worker in busy if worker.can_queue(ticket)), None)
        return self._idle_worker_for(ticket)

    def _idle_worker_for(self, ticket: Ticket[Any]) -> Worker:
        idle = [worker for worker in reversed(self._workers) if not worker.tickets]
        for worker in idle:
            if worker.can_serve(ticket):
                return worker
        for worker in idle[_IDLE_WORKERS_A_JOB * self.size :]:
            self._retire(worker)
        self._workers.append(ticket.pool.start(self.workspace))
        return self._workers[-1]

    def _retire(self, worker: Worker) -> None:
        self._workers.remove(worker)
        self._retired = [retired for retired in self._retired if not retired.gone] + [worker]
        worker.hang_up()


def _jobs_of(busy: list[Worker]) -> int:
    """Count the jobs under way. The two sides of an interaction are one."""
    return sum(not worker.tickets[0].joined for worker in busy)

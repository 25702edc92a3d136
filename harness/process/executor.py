"""Everything that a judge runs goes through one executor, and so shares one `-j`."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from harness.launcher.wake import readable
from harness.process.tasks import InOrder, Loop, Work
from harness.process.worker import Crew, Order, Ticket, Worker
from harness.process.workspace import Workspace

T = TypeVar("T")

# How many results may wait behind a slow one.
_LEAD = 32
_OUTER_LEAD = 1000
_IDLE_WORKERS_A_JOB = 4


class Executor:
    """Keeps at most `size` workers busy. Workers start when first needed, and are used again."""

    def __init__(self, size: int, workspace: Workspace) -> None:
        self.size, self.workspace = size, workspace
        self.loop = Loop(self._wait)
        # The one that was used last comes last.
        self._workers: list[Worker] = []
        self._retired: list[Worker] = []
        self._waiting: deque[Ticket[Any]] = deque()
        self._lines = 0
        self._quick = False
        # Further descriptors to wake up for, each with what to do then.
        self.bells: dict[int, Callable[[], object]] = {}

    def close(self) -> None:
        """Stop whatever is running, and wait until it and its scratch folder are gone."""
        self.loop.close()
        for worker in self._workers[:]:
            self._retire(worker)
        for worker in self._retired:
            worker.wait()

    async def run(self, crew: Crew, order: Order[T], *, alone: bool = False) -> T:
        """With `alone`, nothing runs beside it. Timed runs that are in its way start again."""
        ticket = Ticket(crew, order, alone)
        self._waiting.insert(0 if alone else len(self._waiting), ticket)
        try:
            return await ticket
        finally:
            ticket.abandon_unless_done()

    async def run_together(
        self,
        orders: Sequence[tuple[Crew, Order[T]]],
        sent: Callable[[], object],
        *,
        alone: bool = False,
    ) -> list[T]:
        """Two orders that take turns, and so start at once and count as one job."""
        first, second = tickets = [Ticket(crew, order, alone) for crew, order in orders]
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

    @contextmanager
    def in_order(self, work: Iterable[Work[T]]) -> Iterator[InOrder[T]]:
        """For work that runs one job at a time. All the open lines share the jobs alike."""

        def width() -> int:
            # A second job in its queue saves a worker the wait for the judge between quick runs.
            return -(-self.size // max(self._lines, 1)) * (3 if self._quick else 1)

        self._lines += 1
        try:
            with InOrder(self.loop, work, width, _LEAD) as results:
                yield results
        finally:
            self._lines -= 1

    def nested(self, work: Iterable[Work[T]]) -> InOrder[T]:
        """For work that opens a line of its own, as a solution does for its cases."""
        return InOrder(self.loop, work, lambda: self.size, _OUTER_LEAD)

    async def gather(self, work: Iterable[Work[T]], *, nested: bool = False) -> list[T]:
        with self.nested(work) if nested else self.in_order(work) as results:
            return [result async for result in results]

    def warm_up(self, crew: Crew, jobs: int) -> None:
        """Start as many workers as this many jobs can use, so that they boot side by side."""
        while sum(worker.crew is crew for worker in self._workers) < min(self.size, jobs):
            self._workers.append(crew.start(self.workspace))

    def _wait(self) -> None:
        self._dispatch()
        busy = [worker for worker in self._workers if worker.tickets]
        if len(busy) > 1 and sum(not worker.tickets[0].joined for worker in busy) > 1:
            for worker in busy:
                worker.tickets[0].crowded = True
        assert busy or self.bells, "a task is waiting, but not for any job"
        patience = min((each.poll_seconds for each in busy if each.poll_seconds), default=None)
        ready = readable([worker.fileno() for worker in busy] + list(self.bells), patience)
        for worker in busy:
            if worker.fileno() in ready:
                self._waiting += worker.receive()
                self._quick = worker.quick
            else:
                worker.watch()
            if not worker.alive:
                self._waiting += worker.tickets
                self._retire(worker)
        for bell in self.bells.keys() & ready:
            self.bells[bell]()

    def _dispatch(self) -> None:
        while self._waiting:
            ticket = self._waiting[0]
            if not ticket.abandoned:
                if (worker := self._worker_for(ticket)) is None:
                    return
                self._workers.append(self._workers.pop(self._workers.index(worker)))
                worker.send(ticket)
                if ticket.joined:
                    ticket.joined()
            self._waiting.popleft()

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
        if sum(not worker.tickets[0].joined for worker in busy) >= self.size:
            return next((worker for worker in busy if worker.can_queue(ticket)), None)
        return self._idle_worker_for(ticket)

    def _idle_worker_for(self, ticket: Ticket[Any]) -> Worker:
        idle = [worker for worker in reversed(self._workers) if not worker.tickets]
        if fit := next((worker for worker in idle if worker.can_serve(ticket)), None):
            return fit
        for worker in idle[_IDLE_WORKERS_A_JOB * self.size :]:
            self._retire(worker)
        self._workers.append(ticket.crew.start(self.workspace))
        return self._workers[-1]

    def _retire(self, worker: Worker) -> None:
        self._workers.remove(worker)
        self._retired = [each for each in self._retired if not each.gone] + [worker]
        worker.hang_up()


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""Running many jobs side by side, with the results in order."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Generator, Iterable
from typing import Self, TypeVar

from harness.launcher.wake import readable
from harness.process.job import Job, Run
from harness.process.sandbox import Protections, Sandbox
from harness.process.worker import Ticket, Worker
from harness.process.workspace import Workspace

Tag = TypeVar("Tag")

# How far the workers may get ahead of a slow job, in jobs and in bytes of input.
_LEAD = 32
_LEAD_BYTES = 32 << 20
_QUICK_SECONDS = 0.05


class Pool:
    """Up to `size` launchers, started when first needed. One `map` may be open at a time."""

    def __init__(self, sandbox: Sandbox, size: int, workspace: Workspace) -> None:
        self.size = size
        self._sandbox, self._workspace = sandbox, workspace
        self._workers: list[Worker] = []
        self._cancelled, self._cancel = os.pipe()
        self._quick = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop whatever is running, and wait until it and its scratch folder are gone."""
        os.close(self._cancel)
        os.close(self._cancelled)
        workers, self._workers = self._workers, []
        for worker in workers:
            worker.hang_up()
        for worker in workers:
            worker.wait()

    @property
    def is_parallel(self) -> bool:
        return len(self._workers) > 1

    def warm_up(self, jobs: int) -> None:
        """Start as many launchers as this many jobs can use, so that they boot side by side."""
        while len(self._workers) < min(self.size, jobs):
            self._start_worker()

    def protections(self) -> Protections:
        self.warm_up(1)
        worker = self._workers[0]
        while worker.protections is None:
            worker.receive()
        return worker.protections

    def map(self, jobs: Iterable[tuple[Tag, Job]]) -> Generator[tuple[Tag, Job, Run]]:
        """Each job's run, in the order given. Closing the iterator stops those under way."""
        waiting = iter(jobs)
        line: deque[tuple[Tag, Ticket]] = deque()
        try:
            while True:
                for _, ticket in line:
                    if ticket.output is None and (worker := self._free_worker(ticket.job)):
                        worker.send(ticket)
                while self._has_room(line) and (entry := next(waiting, None)):
                    line.append((entry[0], ticket := Ticket(entry[1])))
                    if worker := self._free_worker(ticket.job):
                        worker.send(ticket)
                if not line:
                    return
                tag, ticket = line[0]
                if ticket.reply is None:
                    self._receive()
                else:
                    line.popleft()
                    run = ticket.collect()
                    self._quick = run.wall_seconds < _QUICK_SECONDS
                    yield tag, ticket.job, run
        except GeneratorExit:
            self._stop_running_jobs()
            raise
        finally:
            for _, ticket in line:
                ticket.discard()

    def alone(self, job: Job) -> Run:
        """Run a job with nothing beside it. An open `map` starts its interrupted jobs again."""
        self._stop_running_jobs()
        [(_, _, run)] = self.map([(None, job)])
        return run

    def _has_room(self, line: deque[tuple[Tag, Ticket]]) -> bool:
        unfinished = sum(ticket.reply is None for _, ticket in line)
        if unfinished >= self.size * (2 if self._quick else 1) or len(line) >= self.size + _LEAD:
            return False
        return sum(len(ticket.job.stdin) for _, ticket in line) < _LEAD_BYTES * self.size

    def _free_worker(self, job: Job) -> Worker | None:
        idlest = min(self._workers, key=lambda worker: len(worker.tickets), default=None)
        if idlest and not idlest.tickets:
            return idlest
        if len(self._workers) < self.size:
            return self._start_worker()
        # A second job in its queue saves a launcher the wait for the judge between quick runs.
        queues = self._quick and not job.files
        return idlest if queues and idlest and len(idlest.tickets) < 2 else None

    def _start_worker(self) -> Worker:
        self._workers.append(Worker(self._sandbox, self._workspace, self._cancelled))
        return self._workers[-1]

    def _receive(self) -> None:
        busy = [worker for worker in self._workers if worker.tickets]
        ready = readable([worker.fileno() for worker in busy], None)
        for worker in [worker for worker in busy if worker.fileno() in ready]:
            worker.receive()
            if not worker.alive:
                self._workers.remove(worker)
                worker.hang_up()
                worker.wait()

    def _stop_running_jobs(self) -> None:
        if any(worker.tickets for worker in self._workers):
            os.write(self._cancel, b".")
            while any(worker.tickets for worker in self._workers):
                self._receive()
            os.read(self._cancelled, 1)
        self._quick = False


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

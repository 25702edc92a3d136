"""The judge's end of a process that takes requests: a launcher, a host, and their like."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from time import monotonic
from typing import Any, Generic, Protocol, TypeVar

from harness.launcher import wire
from harness.process.boot import Connected
from harness.process.tasks import Future
from harness.process.workspace import Workspace

T = TypeVar("T")
_QUICK_SECONDS = 0.05


class Request(Generic[T]):
    """Something for a worker to do, with an outcome of type T."""

    # A run that is only there to be timed can be stopped and started again.
    timed: bool = False

    @property
    def kind(self) -> Hashable:
        """Requests of one kind are expected to take about as long. None is like no other."""
        return None


class WorkerPool(Protocol):
    """Workers that are set up alike, and can stand in for one another."""

    def start(self, workspace: Workspace) -> Worker: ...


class Ticket(Future[T]):
    """One request on its way."""

    def __init__(self, pool: WorkerPool, request: Request[T], alone: bool) -> None:
        super().__init__()
        self.pool = pool
        self.request = request
        self.alone = alone
        self.worker: Worker | None = None
        # Nobody waits for it any more.
        self.abandoned = False
        # Something else has run beside it.
        self.crowded = False
        # It is to be stopped and sent again, so that another can run alone.
        self.in_the_way = False
        # Set if it starts along with the ticket before it, and shares that one's job. It is called
        # once both have been sent.
        self.joined: Callable[[], object] | None = None

    def abandon_unless_done(self) -> None:
        self.abandoned = not self.done
        if self.abandoned and self.worker:
            self.worker.interrupt_unwanted()


class Worker(ABC):
    # How often to `watch` it while it is busy, if at all.
    poll_seconds = 0.0

    def __init__(self, pool: WorkerPool, connected: Connected) -> None:
        self.pool = pool
        self.tickets: deque[Ticket[Any]] = deque()
        self.alive = True
        # Whether its last request was quick, and the last of each kind.
        self.quick = False
        self._was_quick: dict[Hashable, bool] = {}
        self._started = 0.0
        self._unsent = b""
        self._channel, self.process = connected

    def fileno(self) -> int:
        return self._channel.fileno()

    def can_serve(self, ticket: Ticket[Any]) -> bool:
        return ticket.pool is self.pool

    def can_queue(self, ticket: Ticket[Any]) -> bool:
        """Whether a ticket may wait behind the one at hand: only if both are likely to be quick."""
        if len(self.tickets) != 1 or not self.can_serve(ticket):
            return False
        kinds = self.tickets[0].request.kind, ticket.request.kind
        return all(self._was_quick.get(kind) for kind in kinds)

    def send(self, ticket: Ticket[Any]) -> None:
        if not self.tickets:
            self._started = monotonic()
        ticket.worker = self
        ticket.in_the_way = ticket.crowded = False
        self.tickets.append(ticket)
        try:
            self._send(ticket)
        except ConnectionError:
            return  # `receive` finds out that the process has died.

    def _post(self, packet: bytes) -> None:
        """Never wait for a busy worker to read: it may itself be waiting for us to read a reply."""
        if len(self.tickets) == 1:
            self._channel.sendall(packet)
            return
        self._channel.setblocking(False)
        try:
            self._unsent = packet[self._channel.send(packet) :]
        except BlockingIOError:
            self._unsent = packet
        finally:
            self._channel.setblocking(True)

    def receive(self) -> list[Ticket[Any]]:
        """Take one message. Returns the tickets that have to be sent again."""
        try:
            message = self._next_message()
        except EOFError:
            self.alive = False
            self._on_death(self.tickets.popleft())
            return []
        if "greeting" in message:
            self._on_greeting(message["greeting"])
            return []
        ticket = self.tickets.popleft()
        if self._unsent:
            with suppress(ConnectionError):
                self._channel.sendall(self._unsent)
            self._unsent = b""
        now = monotonic()
        self.quick = now - self._started < _QUICK_SECONDS
        self._was_quick[ticket.request.kind] = self.quick and ticket.request.kind is not None
        self._started = now
        self._on_reply(ticket, message)
        self.interrupt_unwanted()
        return [] if ticket.done else [ticket]

    def _next_message(self) -> wire.Message:
        return wire.receive(self._channel)

    def make_way(self) -> None:
        for ticket in self.tickets:
            ticket.in_the_way = ticket.request.timed
        self.interrupt_unwanted()

    def hang_up(self) -> None:
        self._channel.close()

    @property
    def gone(self) -> bool:
        return self.process.poll() is not None

    def wait(self) -> None:
        self.process.wait()

    @abstractmethod
    def _send(self, ticket: Ticket[Any]) -> None: ...

    def _on_greeting(self, greeting: wire.Message) -> None:
        raise AssertionError("only a launcher sends a greeting")

    @abstractmethod
    def _on_reply(self, ticket: Ticket[Any], reply: wire.Message) -> None:
        """Settle the ticket, unless its request was interrupted."""

    @abstractmethod
    def _on_death(self, ticket: Ticket[Any]) -> None: ...

    @abstractmethod
    def interrupt_unwanted(self) -> None:
        """Stop the request at hand, if it is abandoned or in the way, and can be stopped."""

    @abstractmethod
    def watch(self) -> None:
        """Enforce the limits of the request at hand, unless the process does that itself."""

"""The two sides of an interaction, each watched by a launcher of its own.

The programs are joined by two pipes, and their launchers by a `line`. On it each launcher tells the
other what its program is doing, so that neither is charged for waiting on the other. The line ends
when a run does, with a last word if that was a good end.

Who failed first must not depend on who was scheduled first. So each launcher also holds the other
program's ends of the pipes: no program gets SIGPIPE, or sees the end of one that has failed. The
interactor gets to read all that a failed solution has said, and is stopped once it waits for more.
"""

from __future__ import annotations

import _socket
import os
from collections import deque
from time import monotonic

from . import CONVERSATION_KEPT
from .processes import ASLEEP, BLOCKED, BUSY, ProcessTree
from .wake import readable
from .watch import CHUNK, Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .wire import Message

# Besides its program's state, a launcher may say that it ended well, or has closed its output.
_ENDED_WELL, _SAID_ALL = b"0", b"."
# After this long, the other launcher's last word tells nothing: it may be starved.
_STALE_SECONDS = 0.1
# An idle JVM or Go runtime still wakes now and then.
_IDLE_SHARE = 0.02
# Of 10 ms each. A sample of progress undoes several.
_DEADLOCK_SAMPLES, _UNDONE = 100, 4
_UNHEARD_SAMPLES = 5


class _Side(Watch):
    def __init__(
        self, job: Message, streams: dict[str, int], tree: ProcessTree, cancel: int
    ) -> None:
        super().__init__(job, streams, tree, cancel)
        self._line = streams["line"]
        self._others = [self._line]
        self._heard, self._heard_at = BUSY, 0.0
        self._before = 0.0, 0.0
        self._quiet = 0
        # Whether the program's input has come to its end.
        self._released = False
        # Our copy of the program's standard output, for as long as the program has that open.
        self._stdout: int | None = None

    @property
    def _peer_is_gone(self) -> bool:
        return self._line not in self._others

    @property
    def _peer(self) -> bytes:
        return self._heard if monotonic() - self._heard_at < _STALE_SECONDS else BUSY

    def _attend(self, ready: list[int]) -> str | None:
        if self._line in ready:
            try:
                said = os.read(self._line, CHUNK)
            except ConnectionError:
                return None  # It left some of ours unread. What it said is still to come.
            if _SAID_ALL in said:
                self._let_go(self._streams["peer_stdout"])
            if said:
                self._heard, self._heard_at = said[-1:], monotonic()
            else:
                self._others.remove(self._line)
                if self._heard == _ENDED_WELL:
                    self._released = True
                    self._let_go(self._streams["peer_stdout"])
        return None

    def _let_go(self, descriptor: int) -> None:
        """Close a pipe's end, but leave a file under its number for whoever will close that."""
        os.dup2(self._output, descriptor, inheritable=False)

    def _tell(self, word: bytes, flags: int = _socket.MSG_DONTWAIT) -> None:
        line = _socket.socket(fileno=self._line)
        try:
            line.send(word, flags | _socket.MSG_NOSIGNAL)
        except OSError:
            pass
        finally:
            line.detach()

    def _standard_streams(self) -> tuple[int, int]:
        stdin, self._stdout = super()._standard_streams()
        return stdin, self._stdout

    def _sample(self, elapsed: float, awake: bool) -> tuple[bytes, bytes]:
        """Return what the program is doing now, and what it has done since the last sample."""
        now = BUSY if awake else self._tree.sleep()
        elapsed_before, cpu_before = self._before
        self._before = elapsed, self._sampled_cpu
        worked = self._sampled_cpu - cpu_before > (elapsed - elapsed_before) * _IDLE_SHARE
        lately = BUSY if worked else now
        self._tell(lately)
        if lately == BLOCKED:
            self._notice_closed_output()
        return now, lately

    def _notice_closed_output(self) -> None:
        """Let the other side read to the end, if this one has closed its output and reads on."""
        if self._stdout is None or self._tree.has_open(self._stdout):
            return
        # A program that has just crashed has closed it too, but waits for nothing.
        if self._tree.sleep() == BLOCKED:
            self._let_go(self._stdout)
            self._stdout = None
            self._tell(_SAID_ALL, 0)

    def _ended(self, stopped: str | None) -> None:
        if not stopped and self._exit_code in self._job["good_exits"]:
            self._tell(_ENDED_WELL, 0)


class Solution(_Side):
    _left_unread = False

    def run(self) -> Message:
        reply = super().run()
        reply["left_unread"] = self._left_unread
        return reply

    def _attend(self, ready: list[int]) -> str | None:
        super()._attend(ready)
        return "peer" if self._peer_is_gone and not self._released else None

    def _idle(self, elapsed: float, awake: bool) -> str | None:
        now, lately = self._sample(elapsed, awake)
        stuck = lately == BLOCKED == self._peer
        self._quiet = self._quiet + 1 if stuck else max(self._quiet - _UNDONE, 0)
        if stuck:
            self._left_unread = bool(readable([self._streams["stdin"]], 0))
        if self._quiet >= _DEADLOCK_SAMPLES:
            return "deadlock"
        at_work = self._heard != _ENDED_WELL and self._peer in (BUSY, ASLEEP)
        kept_waiting = at_work and now != ASLEEP
        stopped = super()._idle(elapsed, awake or kept_waiting)
        return "deadlock" if stopped == "wall" and self._quiet else stopped


class Interactor(_Side):
    """The interactor's side. With `relay`, that many turns pass through here, and are kept."""

    def __init__(
        self, job: Message, streams: dict[str, int], tree: ProcessTree, cancel: int
    ) -> None:
        super().__init__(job, streams, tree, cancel)
        self._relays: list[_Relay] = []
        self._own: list[int] = []
        self._said: deque[tuple[bool, bytes]] = deque()
        self._kept = self._turns = 0
        self._relayed = False

    def run(self) -> Message:
        try:
            reply = super().run()
        finally:
            for descriptor in self._own:
                os.close(descriptor)
        reply["heard_the_end"] = self._released
        if self._relays:
            reply["conversation"] = list(self._said)
        return reply

    def _standard_streams(self) -> tuple[int, int]:
        heard, said = super()._standard_streams()
        if not self._job["relay"]:
            return heard, said
        self._own = [*os.pipe(), *os.pipe()]
        stdin, to_program, from_program, self._stdout = self._own
        self._relays = [_Relay(heard, to_program), _Relay(from_program, said)]
        self._others += [heard, from_program]
        return stdin, self._stdout

    def _attend(self, ready: list[int]) -> str | None:
        was_there = not self._peer_is_gone
        super()._attend(ready)
        drain = self._streams["peer_stdin"]
        if was_there and self._peer_is_gone:
            self._others.append(drain)
        if drain in ready:
            os.read(drain, CHUNK)
        return self._relay(ready) if self._relays else None

    def _relay(self, ready: list[int]) -> str | None:
        for from_solution, relay in zip((True, False), self._relays, strict=True):
            if relay.source in ready:
                self._keep_said(from_solution, relay.take())
                self._others.remove(relay.source)
                if relay.ended:
                    self._let_go(relay.target)
            if relay.held and relay.give():
                self._relayed = True
                if not relay.held:
                    self._others.append(relay.source)
        self._stalled = [relay.target for relay in self._relays if relay.held]
        if self._relays[0].total > self._job["peer_bytes"]:
            return "flooded"
        return "talkative" if self._turns > self._job["relay"] else None

    def _keep_said(self, from_solution: bool, chunk: bytes) -> None:
        if not chunk:
            return
        if not self._said or self._said[-1][0] != from_solution:
            self._turns += 1
        self._said.append((from_solution, chunk))
        self._kept += len(chunk)
        while self._kept > CONVERSATION_KEPT:
            _, oldest = self._said.popleft()
            self._kept -= len(oldest)

    def _idle(self, elapsed: float, awake: bool) -> str | None:
        now, lately = self._sample(elapsed, awake or self._relayed)
        self._relayed = False
        waits = now != ASLEEP and not self._released
        self._quiet = self._quiet + 1 if waits and lately != BUSY and self._peer_is_gone else 0
        if self._quiet >= _UNHEARD_SAMPLES:
            return "peer"
        return super()._idle(elapsed, awake or waits)

    def _ended(self, stopped: str | None) -> None:
        """Keep what the interactor said last and, if the solution goes on, pass it on."""
        super()._ended(stopped)
        if not self._relays:
            return
        outwards = self._relays[1]
        goes_on = not stopped and self._exit_code in self._job["good_exits"]
        while not (goes_on and self._peer_is_gone and outwards.held):
            if outwards.held and goes_on:
                super()._attend(readable([self._line], None, [outwards.target]))
                outwards.give()
            elif not outwards.ended and readable([outwards.source], 0):
                self._keep_said(False, outwards.take())
            else:
                return


class _Relay:
    """One way of a conversation. It reads no more until what it holds has been taken."""

    def __init__(self, source: int, target: int) -> None:
        self.source, self.target = source, target
        self.held, self.total, self.ended = b"", 0, False
        os.set_blocking(target, False)

    def take(self) -> bytes:
        self.held = os.read(self.source, CHUNK)
        self.total += len(self.held)
        self.ended = not self.held
        return self.held

    def give(self) -> bool:
        try:
            self.held = self.held[os.write(self.target, self.held) :]
        except BlockingIOError:
            return False
        return True


SIDES = {"solution": Solution, "interactor": Interactor}

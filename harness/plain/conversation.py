"""Running a solution and an interactor, with all that they say passing through here.

The rules are those of launcher/interaction.py. No program gets SIGPIPE, or sees the end of one that
has failed. The interactor gets to read all that a failed solution has said, and is stopped once it
waits for more.
"""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from subprocess import PIPE
from typing import TYPE_CHECKING

from harness.launcher import CONVERSATION_KEPT
from harness.launcher.samples import DOZE_SECONDS
from harness.plain.line_ends import as_on_linux
from harness.plain.program import POLL_SECONDS, Program

if TYPE_CHECKING:
    from harness.launcher.wire import Message


class _Transcript:
    """The last of what was said, each piece with whether the solution said it."""

    def __init__(self) -> None:
        self.pieces: deque[tuple[bool, bytes]] = deque()
        self.last_heard = time.monotonic()
        self._size = 0
        self._lock = threading.Lock()

    def add(self, by_solution: bool, chunk: bytes) -> None:
        with self._lock:
            self.last_heard = time.monotonic()
            self.pieces.append((by_solution, chunk))
            self._size += len(chunk)
            while self._size > CONVERSATION_KEPT:
                self._size -= len(self.pieces.popleft()[1])


class _Side:
    def __init__(self, job: Message, transcript: _Transcript) -> None:
        self.job = job
        self.program = Program(job, PIPE, PIPE)
        self._transcript = transcript
        # The facts of its run, once that is over.
        self.facts: Message = {}
        self.bytes_said = 0
        self.has_said_all = self.has_heard_the_end = self.is_being_told = False

    def talk_to(self, other: _Side) -> None:
        def relay(chunks: Iterator[bytes]) -> None:
            for text in filter(None, as_on_linux(chunks)):
                self.bytes_said += len(text)
                self._transcript.add(self.job["side"] == "solution", text)
                other._tell(text)
            self.has_said_all = True

        assert self.program.group.stdout is not None
        self.program.read_in_the_background(self.program.group.stdout, relay)

    def _tell(self, text: bytes) -> None:
        """What is said to a program that has ended is lost."""
        pipe = self.program.group.stdin
        assert pipe is not None
        self.is_being_told = True
        with suppress(OSError):
            while text:
                text = text[pipe.write(text) :]
        self.is_being_told = False

    def close_input(self) -> None:
        assert self.program.group.stdin is not None
        self.has_heard_the_end = not self.facts
        with suppress(OSError):
            self.program.group.stdin.close()

    def end(self, stopped: str | None) -> None:
        if not self.facts:
            self.facts = {"left_unread": self.is_being_told} | self.program.end(stopped)

    @property
    def has_failed(self) -> bool:
        facts = self.facts
        return bool(
            facts and (facts["stopped"] or facts["exit_code"] not in self.job["good_exits"])
        )

    @property
    def is_at_work(self) -> bool:
        return not self.facts and self.program.is_awake


def run_conversation(jobs: list[Message], is_cancelled: Callable[[], bool]) -> list[Message]:
    transcript = _Transcript()
    sides: list[_Side] = []
    try:
        for job in jobs:
            sides.append(_Side(job, transcript))
        solution, interactor = sides
        solution.talk_to(interactor)
        interactor.talk_to(solution)
        while not ((solution.facts and interactor.facts) or is_cancelled()):
            waited_for = interactor if solution.facts else solution
            waited_for.program.group.has_ended(POLL_SECONDS)
            is_lively = time.monotonic() - transcript.last_heard < DOZE_SECONDS
            _watch(interactor, solution, is_lively)
            _watch(solution, interactor, is_lively)
            _stop_what_is_in_vain(solution, interactor, is_lively)
    except OSError as error:
        unstarted = {"errno": error.errno, "error": error.strerror}
        return [unstarted if at == len(sides) else {"stopped": "peer"} for at in range(2)]
    finally:
        for side in sides:
            side.end("cancelled")
    replies = [side.facts | {"stderr": side.program.stderr()} for side in sides]
    replies[1]["heard_the_end"] = interactor.has_heard_the_end
    replies[1]["conversation"] = list(transcript.pieces) if jobs[1]["relay"] else None
    for side in sides:
        side.close_input()
    return replies


def _watch(side: _Side, other: _Side, is_lively: bool) -> None:
    if side.facts:
        return
    if side.program.group.has_ended(0):
        side.end(None)
        return
    # One that has crashed has closed its output too, but is not left waiting.
    is_done = not other.has_failed if other.facts else not other.program.is_awake
    if other.has_said_all and is_done and not side.has_heard_the_end:
        side.close_input()
    is_interactor = side.job["side"] == "interactor"
    waits_for_a_reply = is_interactor and not (side.has_heard_the_end or other.facts)
    stopped = side.program.passed_limit(is_lively or other.is_at_work or waits_for_a_reply)
    if stopped == "wall" and not (is_interactor or other.facts):
        stopped = "deadlock"
    if stopped:
        side.end(stopped)


def _stop_what_is_in_vain(solution: _Side, interactor: _Side, is_lively: bool) -> None:
    if solution.bytes_said > interactor.job["peer_bytes"]:
        interactor.end("flooded")
    if interactor.has_failed:
        solution.end("peer")
    if solution.has_failed and not (is_lively or interactor.is_at_work):
        interactor.end("peer")

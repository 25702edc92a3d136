"""One call of a problem's tool, and what came of it. The tool may be a program or a function."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from harness.data.blob import Blob
from harness.data.text import cut, one_line
from harness.errors import HarnessError
from harness.model.limits import Limits
from harness.model.spec import OfSpec
from harness.model.tools import Function, Tool
from harness.process.job import Run
from harness.programs.runnable import Runnable

_QUOTED_BYTES = 200
_LAST_WORDS_BYTES = 300
# All of a Python traceback but its innermost frame, and the marks under that frame's line.
_OUTER_FRAMES = re.compile(rb'(?s)Traceback \(most recent.*(?=File ")|\n *[~^]+(?=\n)')


class Complaint(NamedTuple):
    """What a validator has against an input. `line` is 0 if it did not say."""

    line: int
    message: str

    def __str__(self) -> str:
        """In the form that follows a file name."""
        return f":{self.line}: {self.message}" if self.line else f": {self.message}"


class FailedOnInput(HarnessError):
    """The message may quote only the beginning of the input."""

    def __init__(self, message: str, data: Blob = b"") -> None:
        super().__init__(message)
        self.input = data

    @property
    def is_quoted_whole(self) -> bool:
        return len(self.input) <= _QUOTED_BYTES


class ToolCall(NamedTuple):
    tool: Tool
    # What it is to the problem, such as "validator".
    role: str
    input: Blob = b""
    # A program gets these before its own arguments, and a function after the input.
    arguments: tuple[Any, ...] = ()
    # In place of the tool's own, or of the problem's.
    limits: Limits | None = None

    # A program finds these in its folder, and a function gets them as its last argument.
    files: Mapping[str, Blob] = {}
    # For a program: what to bring back from its folder.
    collect: Sequence[str] = ()
    # A file that is its value, if it writes it. Otherwise that is what it prints.
    may_write: str = ""
    good_exits: tuple[int, ...] = (0,)
    # A build of it to run in place of the usual one.
    build: Runnable | None = None
    may_scout: bool = False

    # Whether its value may come from the cache and go there.
    cached: bool = False
    # Set if it repeats an earlier call as a test, and so needs a process and a cache entry anew.
    repeat: bool = False


class ToolResult(NamedTuple):
    call: ToolCall
    # What the function returned, or the program printed. None if the tool failed.
    value: Any = None
    # How the program ended, or the function's host if it died.
    run: Run | None = None
    exception: str | None = None
    # The ValueError that the function raised.
    complaint: Complaint | None = None
    # The function changed something that later calls in the same process can see.
    stateful: bool = False

    @property
    def was_stopped(self) -> bool:
        """Whether it passed a limit, and did not fail by itself."""
        return self.run is not None and self.run.stopped is not None

    def require(self, about: str) -> Any:
        """Return the value, or raise an error that names the tool and what it was working on."""
        if self.value is None:
            raise self.error(about)
        return self.value

    def require_on(self, name: str) -> Any:
        """Return the value, or raise an error that quotes the input, which has this name."""
        if self.value is None:
            error = self.error(on_input(name, self.call.input))
            raise FailedOnInput(str(error), self.call.input)
        return self.value

    def error(self, about: str) -> HarnessError:
        tool = self.call.tool
        if self.run is None:
            assert isinstance(tool, Function)
            return HarnessError(f"{self.exception}, in {tool.name} {about}")
        if isinstance(tool, Function):
            message = f"{tool.name} {self.run.ending} {about}"
            if self.run.stopped in ("cpu", "memory") and not isinstance(tool.question, OfSpec):
                message += ": raise tool_limits in PROBLEM if it needs more"
            return tool.blame(message)
        message = f"the {self.call.role} {tool.path} {self.run.ending} {about}"
        if self.run.stderr.strip():
            message += f": {last_words(self.run.stderr)}"
        return HarnessError(message)


def on_input(name: str, data: Blob) -> str:
    """Say which input a tool was working on."""
    start = cut(data, 0, _QUOTED_BYTES).decode(errors="replace")
    more = f"… ({len(data):,} bytes)" if len(data) > _QUOTED_BYTES else ""
    return f"on {name}, the input {start!r}{more}"


def last_words(said: bytes) -> str:
    """Return the end of what a tool said, on one line."""
    said = _OUTER_FRAMES.sub(b"", said)
    return one_line(cut(said, len(said) - _LAST_WORDS_BYTES, len(said)), len(said))

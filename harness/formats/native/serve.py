"""The process that hosts a problem's code: take a call, make it, reply."""

import _socket
import _thread
import os
import pickle
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from harness import system
from harness.data.blob import CHUNK
from harness.formats.native.functions import Functions
from harness.formats.native.modules import described
from harness.formats.native.tracker import Tracker
from harness.launcher import wire


def main() -> None:
    descriptor, lifeline, root, scratch, writes_bytecode, is_contained = sys.argv[1:]
    sys.dont_write_bytecode |= writes_bytecode == "0"
    channel = system.inherited_socket(descriptor)
    _thread.start_new_thread(_die_with_the_judge, (system.inherited_socket(lifeline),))
    functions = Functions(Path(root))
    # Hypothesis keeps caches, which must not appear in the user's folder.
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
    tracker = Tracker(Path(root))
    if is_contained == "1":
        with tracker.paused():
            _contain(Path(scratch).parent)
    try:
        while True:
            call = wire.receive(channel)
            wire.send(channel, _answer(functions, tracker, call))
    except (EOFError, ConnectionError):
        os._exit(0)


def _contain(writable: Path) -> None:
    """Keep a spec's code from changing files, and from TCP and signals, if the system can."""
    # Bytecode can only be written until now.
    import harness.formats.native.spec_tools  # noqa: F401

    if "landlock" not in os.environ.get("HARNESS_DISABLE", ""):
        system.confine(str(writable))


def _die_with_the_judge(lifeline: _socket.socket) -> None:
    with suppress(ConnectionError):
        lifeline.recv(1)
    system.end_own_group()


def _answer(functions: Functions, tracker: Tracker, call: "wire.Message") -> "wire.Message":
    try:
        with tracker.paused():
            data = _received(call["data"])
            files = {name: _received(sent) for name, sent in call["files"].items()}
        arguments = (*call["arguments"], files) if files else call["arguments"]
        question = pickle.loads(call["question"])
        answer, stateful = functions.call(question, data, arguments)
        value = bytes(question.pack(answer))
        reply: wire.Message = {"stateful": stateful}
        if call["lists_dependencies"]:
            reply["dependencies"] = tracker.dependencies
        if len(value) > CHUNK:
            Path(call["spill"]).write_bytes(value)
            return reply | {"spilled": call["spill"]}
        return reply | {"value": value}
    except BaseException as error:
        return _describe(error)


def _received(sent: bytes | str) -> bytes:
    """Large data comes as the path of its file."""
    return Path(sent).read_bytes() if isinstance(sent, str) else sent


def _describe(error: BaseException) -> "wire.Message":
    reply: wire.Message = {"exception": described(error)}
    if isinstance(error, ValueError):
        line = getattr(error, "line", 0)
        reply["invalid"] = line if isinstance(line, int) else 0, str(error)
    if os.environ.get("HARNESS_DEBUG"):
        traceback.print_exception(error)
    return reply

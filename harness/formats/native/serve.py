"""The process that hosts a problem's code: take a call, make it, reply."""

import _socket
import _thread
import os
import pickle
import signal
import sys
import traceback
from pathlib import Path

from harness.data.blob import CHUNK
from harness.formats.native.functions import Functions
from harness.formats.native.modules import described
from harness.formats.native.tracker import Tracker
from harness.launcher import wire


def main() -> None:
    descriptor, lifeline, root, scratch, writes_bytecode = sys.argv[1:]
    sys.dont_write_bytecode |= writes_bytecode == "0"
    os.set_inheritable(int(descriptor), False)
    os.set_inheritable(int(lifeline), False)
    _thread.start_new_thread(_die_with_the_judge, (int(lifeline),))
    channel = _socket.socket(fileno=int(descriptor))
    functions = Functions(Path(root))
    # Hypothesis keeps caches, which must not appear in the user's folder.
    os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = scratch
    tracker = Tracker(Path(root))
    try:
        while True:
            call, _ = wire.receive(channel)
            wire.send(channel, _answer(functions, tracker, call))
    except (EOFError, ConnectionError):
        os._exit(0)


def _die_with_the_judge(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def _answer(functions: Functions, tracker: Tracker, call: "wire.Message") -> "wire.Message":
    try:
        with tracker.paused():
            data = Path(call["path"]).read_bytes() if "path" in call else call["data"]
        question = pickle.loads(call["question"])
        answer, stateful = functions.call(question, data, call["arguments"])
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


def _describe(error: BaseException) -> "wire.Message":
    reply: wire.Message = {"exception": described(error)}
    if isinstance(error, ValueError):
        line = getattr(error, "line", 0)
        reply["invalid"] = line if isinstance(line, int) else 0, str(error)
    if os.environ.get("HARNESS_DEBUG"):
        traceback.print_exception(error)
    return reply

"""The process that hosts a problem's code: take a call, make it, reply."""

import _socket
import _thread
import os
import signal
import sys
import traceback
from pathlib import Path

from harness.data.blob import CHUNK
from harness.formats.native.functions import Functions
from harness.formats.native.modules import described
from harness.launcher import wire


def main() -> None:
    descriptor, lifeline, root, bundled = sys.argv[1:]
    # Bytecode is keyed by size and whole seconds, so a setter's quick edit could go unseen.
    sys.dont_write_bytecode |= bundled == "0"
    for each in (descriptor, lifeline):
        os.set_inheritable(int(each), False)
    _thread.start_new_thread(_die_with_the_judge, (int(lifeline),))
    channel, functions = _socket.socket(fileno=int(descriptor)), Functions(Path(root))
    try:
        while True:
            wire.send(channel, _answer(functions, wire.receive(channel)[0]))
    except (EOFError, ConnectionError):
        os._exit(0)


def _die_with_the_judge(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)


def _answer(functions: Functions, call: "wire.Message") -> "wire.Message":
    try:
        functions.outside.watching = False
        data = Path(call["path"]).read_bytes() if "path" in call else call["data"]
        value, stateful = functions.call(call["key"], data, call["arguments"])
        traits = {"stateful": stateful, "pure": not (stateful or functions.outside.touched)}
        if isinstance(value, bytes) and len(value) > CHUNK:
            Path(call["spill"]).write_bytes(value)
            return {"spilled": call["spill"], **traits}
        return {"value": value, **traits}
    except BaseException as error:
        reply: wire.Message = {"error": described(error)}
        if isinstance(error, ValueError):
            line = getattr(error, "line", 0)
            reply["invalid"] = line if isinstance(line, int) else 0, str(error)
        if os.environ.get("HARNESS_DEBUG"):
            traceback.print_exc()
        return reply

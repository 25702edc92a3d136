"""Runs a script as `python SCRIPT` does, but with room for a deep recursion.

On Windows and macOS the size of the first thread's stack is fixed in the interpreter's executable.
A recursion through C code, such as that of `functools.cache`, soon fills it.
"""

import os
import sys
import threading
import types

# Windows refuses 256 MiB.
STACK_BYTES = 255 << 20


def run(source: bytes, exits: "list[SystemExit]") -> None:
    threading.stack_size(0)
    script = sys.modules["__main__"] = types.ModuleType("__main__")
    script.__file__ = sys.argv[0]
    try:
        exec(compile(source, sys.argv[0], "exec"), vars(script))
    except SystemExit as request:
        exits.append(request)
    except BaseException as error:
        own_frames = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(own_frames), own_frames)
        exits.append(SystemExit(1))


def main() -> None:
    del sys.argv[0]
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        sys.path[0] = os.path.dirname(sys.argv[0])
    with open(sys.argv[0], "rb") as file:
        source = file.read()
    exits: list[SystemExit] = []
    # Any other stays in the first thread, which alone can handle signals.
    if b"setrecursionlimit" in source:
        threading.stack_size(STACK_BYTES)
        thread = threading.Thread(target=run, args=(source, exits), name="MainThread")
        thread.start()
        thread.join()
    else:
        run(source, exits)
    if exits:
        raise exits[0]


if __name__ == "__main__":
    main()

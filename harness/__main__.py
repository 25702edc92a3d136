"""The `harness` command, up to the point where it can explain its own failures."""

import _signal  # type: ignore[import-not-found]
import gc
import os
import sys


def main() -> None:
    if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, _stop_at_once)
    closed = [
        number
        for number, name in enumerate(("stdin", "stdout", "stderr"))
        if not getattr(sys, name)
    ]
    for number in closed:
        # Otherwise the next file to be opened would take the stream's place.
        os.dup2(os.open(os.devnull, os.O_RDWR), number)
    if 1 in closed:
        os.write(2, b"harness: standard output is closed: send it to /dev/null instead\n")
        sys.exit(2)
    sys.stdin = sys.stdin or os.fdopen(0)
    sys.stderr = sys.stderr or os.fdopen(2, "w")

    # Imports make no garbage, and looking for some would take a tenth of their time.
    gc.disable()
    if sys.argv[1:2] in (["judge"], ["run"], ["stress"]):
        from harness.process import boot

        boot.start_early()
    from harness import cli

    try:
        cli.main()
    except SystemExit as stop:
        if not isinstance(stop.code, int):
            raise
        # All is written and cleaned up by now, and tearing down takes as long as ten cases.
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        os._exit(stop.code)


def _stop_at_once(*_: object) -> None:
    """Exit on Ctrl-C. There is nothing to clean up yet, and an exception could land anywhere."""
    os.write(2, b"harness: interrupted\n")
    os._exit(130)


if __name__ == "__main__":
    main()

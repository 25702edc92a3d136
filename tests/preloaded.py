"""Runs the command in a process that is forked with harness already imported, which halves its cost.

`Driver.start` runs it the ordinary way, and CI runs it from a wheel.
"""

import multiprocessing
import os
import sys
import tempfile

from harness.__main__ import main

_COMMANDS = (
    "check",
    "export",
    "gen",
    "grade",
    "judge",
    "new",
    "run",
    "slowest",
    "statement",
    "stress",
    "time",
)
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *(
            "__main__",
            __name__,
            "tomllib",
            "harness.programs.compiler",
            "harness.formats.icpc.load",
        ),
        *(f"harness.cli.{name}" for name in _COMMANDS),
    ]
)


def run(arguments, folder, environment, stdin):
    """Return the exit code, standard output and standard error."""
    with tempfile.NamedTemporaryFile() as out, tempfile.NamedTemporaryFile() as err:
        given = arguments, folder, environment, stdin, out.name, err.name
        process = _CONTEXT.Process(target=_become_the_command, args=given)
        process.start()
        try:
            process.join(300)
        finally:
            process.kill()
            process.join()
        return process.exitcode, out.read(), err.read()


def _become_the_command(arguments, folder, environment, stdin, out, err):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    reader, writer = os.pipe()
    os.write(writer, stdin)
    os.close(writer)
    os.dup2(reader, 0)
    os.dup2(os.open(out, os.O_WRONLY), 1)
    os.dup2(os.open(err, os.O_WRONLY), 2)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", 1, errors="backslashreplace", closefd=False)
    sys.argv = ["harness", *arguments]
    sys.path[0] = str(folder)
    tempfile.tempdir = None
    main()

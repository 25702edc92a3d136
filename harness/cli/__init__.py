"""The `harness` command. Each subcommand is a module, loaded only when it is used."""

import errno
import gc
import importlib
import io
import os
import signal
import sys
from typing import NoReturn

import click

from harness import system
from harness.errors import Exit, HarnessError

_COMMANDS = {
    "judge": "Judge solutions, and show why they fail",
    "listen": "Receive problems from the Competitive Companion extension",
    "run": "Build a solution and run it once",
    "stress": "Find an input on which a solution fails, and shrink it",
    "slowest": "Find the input on which a solution is slowest",
    "draft": "Write a first input spec, from the samples",
    "grade": "Grade a class, with a page for each student",
    "show": "Draw an input and its answer",
    "gen": "Write the test set",
    "check": "Prove that the test set is valid, fresh and strong",
    "time": "Time a problem's solutions, and suggest a limit",
    "mutate": "Find mistakes that the test set would miss",
    "audit": "Find the holes in anyone's tests, with nothing to write",
    "validate": "Say whether inputs obey the constraints and the format",
    "statement": "Build a statement or a contest's booklet, as PDF or HTML",
    "export": "Write a package for a contest system",
    "new": "Start another problem, or a contest",
    "doctor": "List the languages found and the protections in force",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"{__name__}.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> NoReturn:
        """Exit with the code that the command returns, or with that of its error."""
        try:
            code = super().invoke(ctx)
            sys.stdout.flush()
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            _fail("interrupted", Exit.INTERRUPTED)
        except HarnessError as error:
            _fail(str(error), error.exit_code)
        except (Exception, SystemExit) as error:
            _fail(*_explain(error))
        ctx.exit(int(code))


def _explain(error: BaseException) -> tuple[str, Exit]:
    if os.environ.get("HARNESS_DEBUG"):
        raise error
    if isinstance(error, BrokenPipeError):
        return "the output was closed before all of it was written", Exit.UNUSABLE
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cure = ": free some disk space and try again" if full else ""
        return f"{where}{error.strerror or error}{cure}", Exit.UNUSABLE
    return f"internal error, {error!r}: HARNESS_DEBUG=1 shows where", Exit.BROKEN


def _fail(message: str, code: Exit) -> NoReturn:
    from harness.reports.console import Console

    # Python flushes again at exit, and would report a dead stream a second time.
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    try:
        Console(stderr=True).lines(f"harness: {message}")
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    sys.exit(int(code))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="harness")
def main() -> None:
    """Generate tests for a programming problem, and judge solutions against them.

    \b
    Examples:
      harness judge solution.cpp
      harness gen
      harness judge --help
    """
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    if callable(signal.getsignal(signal.SIGINT)):
        signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = "utf-8" if system.UTF8_VARIABLES else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")

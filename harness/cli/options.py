"""Options that several commands share."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from harness import system
from harness.model.limits import MAX_OUTPUT_MIB

Command = TypeVar("Command", bound=Callable[..., object])

_TAKE_A_PATH = (
    *("-I", "-L", "-B", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "--sysroot"),
    *("-cp", "-classpath", "--class-path", "-sourcepath"),
)

PATH = click.Path(path_type=Path, readable=False)


class _Finite(click.FloatRange):
    name = "number"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number: float = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


SECONDS = POSITIVE = _Finite(min=0, min_open=True)
NON_NEGATIVE = _Finite(min=0)

problem = click.option(
    "--problem",
    type=PATH,
    metavar="PATH",
    help="A problem folder or package. Default: the current folder, else Snakes and Ladders.",
)
spec = click.option(
    "--spec", "spec_file", type=PATH, metavar="FILE", help="A few lines that describe an input."
)
validator = click.option(
    "--validator", metavar="PROGRAM", help="Exits with 0 or 42 if an input is valid."
)
no_samples = click.option(
    "--no-samples", is_flag=True, help="Neither run the samples, nor hold the spec to them."
)
where = click.option(
    "--where", multiple=True, metavar="RULE", help="One more rule for the spec. May be repeated."
)
cases = click.option(
    "--cases",
    type=PATH,
    metavar="PATH",
    help="A folder, a zip, one input, or JSON. Default: the problem's cases, or samples nearby.",
)
seconds = click.option(
    "-t",
    "--time-limit",
    "seconds",
    type=SECONDS,
    metavar="SECONDS",
    help="The exact CPU time limit. Default: the problem's, with the language's allowance.",
)
memory = click.option(
    "-m",
    "--memory-limit",
    "memory_mib",
    type=click.IntRange(1, 1 << 24),
    metavar="MIB",
    help="The exact memory limit. Default: as for -t.",
)
output = click.option(
    "--output-limit",
    "output_mib",
    type=click.IntRange(1, MAX_OUTPUT_MIB),
    metavar="MIB",
    help="Default: the problem's. It grows to fit a larger answer.",
)
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Runs at once. Default: one a core.",
)
run_all = click.option(
    "--all", "run_all", is_flag=True, help="Run every case, even after a failure."
)
language = click.option("--lang", metavar="NAME", help="The language. Default: by extension.")
command = click.option("--command", metavar="CMD", help="Run this command in place of SOLUTION.")
no_sandbox = click.option(
    "--no-sandbox", is_flag=True, help="Keep the limits, but do not contain programs."
)
fresh = click.option("--fresh", is_flag=True, help="Start every run as a new process.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Judge on this Dask cluster.")
json = click.option("--json", "json_file", metavar="FILE", help="Write JSON; - is standard output.")
junit = click.option("--junit", "junit_file", metavar="FILE", help="Write JUnit XML.")
html = click.option("--html", "html_file", metavar="FILE", help="Write one self-contained page.")
save = click.option("--save", type=PATH, metavar="DIR", help="Write what is found as .in and .out.")


watch = click.option("--watch", is_flag=True, help="Again on every save of a source or a case.")
debug = click.option("--debug", is_flag=True, help="Build with checks that name a faulty line.")
files = click.option(
    "--files", nargs=2, metavar="IN OUT", help="The program reads and writes these files."
)


grader = click.option(
    "--grader",
    "graders",
    type=PATH,
    multiple=True,
    metavar="PATH",
    help="Build this file or folder with the solution. May be repeated.",
)
call = click.option(
    "--call",
    metavar="'F(A, B)'",
    help="The solution is a function. Call it with names of the spec.",
)


def _compiler_flags(
    ctx: click.Context, param: click.Parameter, text: str | None
) -> tuple[str, ...]:
    """Split the flags. The compiler runs in a folder of its own, so paths are made absolute."""
    try:
        words = system.words_of(text or "")
    except ValueError as error:
        raise click.BadParameter(f"{error}: check its quotes") from None
    flags: list[str] = []
    for word in words:
        previous = flags[-1] if flags else None
        if previous in ("-D", "-U", "-l"):
            flags[-1] += word
        elif word.startswith(("-I", "-L")) and os.path.exists(word[2:]):
            flags.append(word[:2] + os.path.abspath(word[2:]))
        elif os.path.exists(word) and (previous in _TAKE_A_PATH or Path(word).suffix):
            flags.append(os.path.abspath(word))
        else:
            flags.append(word)
    return tuple(flags)


flags = click.option(
    "--flags", metavar="'FLAGS'", callback=_compiler_flags, help="Added to the compiler's."
)


def budget(default: float) -> Callable[[Command], Command]:
    text = f"How long to search. Default: {default}."
    return click.option("--budget", type=SECONDS, default=default, metavar="SECONDS", help=text)


def several(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


function = several(grader, call)
running = several(jobs, fresh, no_sandbox)
reports = several(json, junit, html)

import os
import stat
import sys
from pathlib import Path
from typing import Any

import click

from harness.cli import options, session, settings, watching
from harness.cli.files import read_file
from harness.cli.given import Options
from harness.cli.settings import FolderSettings
from harness.data.blob import Blob, chunks
from harness.data.excerpt import Excerpt
from harness.data.text import tidy
from harness.errors import Exit
from harness.formats.cases.discover import case_file
from harness.model.results import SolutionResult
from harness.reports import terminal
from harness.reports.console import Console, badge, paint
from harness.workflows.submit.run import build_or_result, run_once


@click.command()
@click.argument("solution", required=False)
@click.option("--input", "input_file", metavar="FILE", help="Default: what is typed or piped.")
@options.command
@options.language
@options.problem
@options.spec
@options.seconds
@options.memory
@options.debug
@options.flags
@options.files
@options.function
@options.watch
@options.fresh
@options.no_sandbox
@settings.options
def run(solution: str | None, input_file: str | None, **values: Any) -> Exit:
    """Build a solution and run it once, showing its output as it comes.

    \b
    Examples:
      harness run solution.cpp
      harness run solution.cpp --input tests/1.in --debug
      echo 1 2 | harness run solution.py
    """
    names = [solution] if solution else []
    console = Console(stderr=True)
    given = FolderSettings(names, console, Options(**values)).merged()
    [submission] = session.submissions(names, given.command, given.lang)
    own_input = given.files[0] if given.files else ""
    if own_input and not input_file and os.isatty(0) and Path(own_input).is_file():
        input_file = own_input
    input_file = None if input_file == "-" else input_file
    # A program could open a redirected file again to write to it, and a pipe is read only once.
    whole = stat.S_ISREG(os.fstat(0).st_mode) or own_input or (given.watch and not os.isatty(0))
    if given.call and os.isatty(0) and not input_file:
        console.line(paint("Type the input. Ctrl-D ends it.", dim=True))
    piped = tidy(read_file("-")) if (whole or given.call) and not input_file else None

    def once(reads: set[str]) -> Exit:
        data: Blob | None = case_file(input_file, untidy=True) if input_file else piped
        spec = session.checking_spec(given, names) if given.call else None
        near = session.near(names) if spec else None
        with session.open_judge(console, given, near=near, spec=spec, reads=reads) as judge:
            built = judge.perform(build_or_result, submission)
            if isinstance(built, SolutionResult):
                terminal.headline(console, built)
                terminal.details(console, built)
                return Exit.FAILED
            if given.debug and built.warnings:
                terminal.section(console, "The compiler warns", Excerpt.head(built.warnings))
            if data is None and os.isatty(0):
                console.line(paint("Type the input. Ctrl-D ends it.", dim=True))
            result, written = judge.perform(run_once, submission, built, data)
            sys.stdout.buffer.writelines(chunks(written))
            sys.stdout.flush()
        if not result.failure:
            console.line(paint("Done", "green", bold=True), f": {terminal.usage(result)}")
            return Exit.PASSED
        console.line(badge(result.verdict), f": {result.failure.reason} ({terminal.usage(result)})")
        if result.failure.stderr.lines:
            terminal.section(console, "With --debug", result.failure.stderr)
        console.lines(result.failure.hint, "  ")
        return Exit.FAILED

    if given.watch:
        watching.watch(console, once, filter(None, (solution, input_file)))
    return once(set())

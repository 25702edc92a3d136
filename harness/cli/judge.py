from functools import partial
from typing import Any

import click

from harness.cli import comparison, options, session
from harness.cli.outputs import Outputs
from harness.data.text import shell_words
from harness.errors import Exit, UsageError
from harness.model.results import SolutionResult
from harness.model.verdict import Verdict
from harness.programs.runnable import command_words
from harness.programs.submissions import expand
from harness.reports import terminal
from harness.reports.console import Console
from harness.workflows.submit.judge import judge_all

# With more solutions than this, the terminal gets one line of each failure.
_SHOWN_IN_FULL = 5
_SHARED_WITH_STRESS = (
    "--command",
    "--lang",
    "--cases",
    "--problem",
    "-t",
    "-m",
    "--debug",
    "--no-sandbox",
)


@click.command()
@click.argument("solutions", metavar="SOLUTION...", nargs=-1)
@options.command
@options.language
@options.cases
@options.problem
@options.seconds
@options.memory
@options.output
@options.run_all
@options.debug
@options.flags
@options.files
@options.watch
@click.option("-v", "--verbose", is_flag=True, help="Show every input and output in full.")
@comparison.options
@options.reports
@options.scheduler
@options.running
def judge(
    solutions: tuple[str, ...],
    command: str | None,
    lang: str | None,
    run_all: bool,
    watch: bool,
    **given: Any,
) -> Exit:
    """Judge source files, executables or folders of them, and show why they fail.

    \b
    Examples:
      harness judge solution.cpp
      harness judge submissions --html report.html
      harness judge --command 'pypy3 solution.py' --cases tests -t 2
    """
    names = expand(solutions)
    submissions = session.submissions(names, command, lang)
    count = len(submissions)
    outputs = Outputs(given)
    as_the_problem = not (comparison.chosen(given) or given["interactor"])
    show = partial(_show, outputs.console, count, as_the_problem)
    named = [
        *(names or command_words(command or "")),
        *comparison.programs(given),
    ]

    def once(reads: set[str]) -> Exit:
        with session.open_judge(
            outputs.console, given | {"near": session.near(names)}, show, reads
        ) as judge:
            reads.update(map(str, judge.problem.cases.paths))
            outputs.require_writable(judge, named)
            explain = count <= _SHOWN_IN_FULL
            results = judge.perform(judge_all, submissions, run_all, explain, judge.remote)
            if count > 1:
                outputs.console.line()
                terminal.scoreboard(outputs.console, results)
            terminal.groups(outputs.console, results)
            outputs.write(judge, results)
        return max(result.exit_code for result in results)

    if watch:
        from harness.cli import watching

        watching.watch(outputs.console, once, named, outputs.files.values())
    return once(set())


def _show(console: Console, count: int, as_the_problem: bool, result: SolutionResult) -> None:
    if count == 1 and result.error:
        raise UsageError(result.error)
    if any(case.transcript for case in result.cases):
        terminal.transcripts(console, result)
    terminal.headline(console, result)
    if count > _SHOWN_IN_FULL:
        terminal.reason(console, result)
        return
    terminal.details(console, result)
    first = result.first_failure
    is_own = (
        first and first.failure and first.failure.explanation and first.verdict is not Verdict.JE
    )
    if is_own and as_the_problem and result.path != "-":
        console.line("  Shrink it: ", _stress_command(result))


def _stress_command(result: SolutionResult) -> str:
    """Return the `stress` command for this solution, with those given options that it shares."""
    context = click.get_current_context()
    words = ["harness", "stress"]
    if context.params["command"] is None:
        words.append(f"./{result.path}" if result.path.startswith("-") else result.path)
    for option in context.command.params:
        flag = option.opts[0]
        value = context.params.get(str(option.name))
        if value and flag in _SHARED_WITH_STRESS:
            words += [flag] if value is True else [flag, str(value)]
    return shell_words(words)

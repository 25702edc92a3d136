from functools import partial
from typing import Any

import click

from harness.cli import comparison, options, session, settings
from harness.cli.given import Options
from harness.cli.outputs import Outputs
from harness.cli.settings import FolderSettings
from harness.data.text import shell_words
from harness.errors import Exit, UsageError
from harness.model.results import SolutionResult
from harness.model.verdict import Verdict
from harness.programs.runnable import command_words
from harness.programs.submissions import expand
from harness.reports import terminal
from harness.reports.console import Console, paint
from harness.workflows.submit.unanswered import judge_with_unanswered

# With more solutions than this, the terminal gets one line of each failure.
_SHOWN_IN_FULL = 5


@click.command()
@click.argument("solutions", metavar="SOLUTION...", nargs=-1)
@options.command
@options.language
@options.cases
@options.problem
@options.spec
@options.seconds
@options.memory
@options.output
@options.run_all
@options.debug
@options.flags
@options.files
@options.function
@options.watch
@click.option("-v", "--verbose", is_flag=True, help="Show every input and output in full.")
@comparison.options
@options.reports
@options.scheduler
@options.running
@settings.options
def judge(solutions: tuple[str, ...], **values: Any) -> Exit:
    """Judge source files, executables or folders of them, and show why they fail.

    \b
    Examples:
      harness judge solution.cpp
      harness judge submissions --html report.html
      harness judge --command 'pypy3 solution.py' --cases tests -t 2
    """
    typed = Options(**values)
    names = expand(solutions)
    submitted = session.submissions(names, typed.command, None)
    outputs = Outputs(typed)
    console = outputs.console
    remembered = FolderSettings(solutions, console, typed)
    named = names or command_words(typed.command or "")

    def once(reads: set[str]) -> Exit:
        given = remembered.merged()
        submissions = [submission._replace(language=given.lang) for submission in submitted]
        count = len(submissions)
        as_the_problem = not (given.chosen_checker() or given.interactor)
        show = partial(_show, console, count, typed if as_the_problem else None)
        reads.update(given.programs)
        spec = session.checking_spec(given, solutions)
        with session.open_judge(
            console, given, show, near=session.near(names), spec=spec, reads=reads
        ) as judge:
            problem = judge.problem
            session.warn_of_an_idle_spec(console, typed)
            if problem.spec:
                reads.add(str(problem.spec.path))
            reads.update(map(str, problem.cases.paths))
            outputs.require_writable(judge, [*named, *given.programs])
            explain = count <= _SHOWN_IN_FULL
            results = judge.perform(
                judge_with_unanswered, submissions, given.run_all, explain, judge.remote
            )
            if count > 1:
                console.line()
                terminal.scoreboard(console, results)
            terminal.groups(console, results)
            if problem.provenance.why_this_one and _has_failed_at_once(results):
                console.line(paint(problem.provenance.why_this_one, "yellow"))
            outputs.write(judge, results)
        code = max(result.exit_code for result in results)
        if problem.cases.error and code is not Exit.FAILED:
            raise UsageError(problem.cases.error)
        return code

    if typed.watch:
        from harness.cli import watching

        watching.watch(console, once, named, outputs.files.values())
    return once(set())


def _has_failed_at_once(results: list[SolutionResult]) -> bool:
    """A solution that passes the first case is most likely of this problem."""
    return any(result.cases and result.cases[0].failure for result in results)


def _show(console: Console, count: int, for_stress: Options | None, result: SolutionResult) -> None:
    """`for_stress` is given if `stress` would judge as this run does."""
    if count <= _SHOWN_IN_FULL:
        terminal.unchecked(console, result)
    if count == 1 and result.error and result.unchecked:
        return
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
    if is_own and for_stress and result.path != "-":
        console.line("  Shrink it: ", _stress_command(result, for_stress))


def _stress_command(result: SolutionResult, given: Options) -> str:
    """Return the `stress` command for this solution, with those given options that it shares."""
    words = ["harness", "stress"]
    if given.command is None:
        words.append(f"./{result.path}" if result.path.startswith("-") else result.path)
    shared = {
        "--command": given.command,
        "--lang": given.lang,
        "--cases": given.cases,
        "--problem": given.problem,
        "--spec": given.spec_file,
        "-t": given.seconds,
        "-m": given.memory_mib,
        "--debug": given.debug,
        "--no-sandbox": given.no_sandbox,
    }
    for flag, value in shared.items():
        if value:
            words += [flag] if value is True else [flag, str(value)]
    return shell_words(words)

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import click

from harness import loader
from harness.analysis.timing import settle_limits
from harness.cli import comparison, options
from harness.cli.outputs import Outputs
from harness.cli.setting import choose_cases, open_judge, prepare
from harness.core.errors import Exit, UsageError
from harness.core.model import Case, Limits, Verdict
from harness.core.problem import CheckerStyle
from harness.core.project import Project
from harness.core.results import CaseResult, SolutionResult
from harness.core.text import counted, shell_words
from harness.judging.judge import Judge
from harness.programs import submissions
from harness.programs.build import Unbuilt
from harness.programs.program import Program, command_words
from harness.reports import terminal
from harness.reports.console import progress
from harness.reports.summary import Report

# With more solutions than this, the terminal gets one line of each failure.
_SHOWN_IN_FULL = 5


@click.command()
@click.argument("solutions", metavar="SOLUTION...", nargs=-1)
@options.command
@options.language
@options.cases
@options.problem
@options.seconds
@options.memory
@options.output
@options.jobs
@options.run_all
@comparison.tolerance
@comparison.exact
@comparison.checker
@comparison.checker_style
@options.json
@options.junit
@options.html
@options.no_sandbox
def judge(
    solutions: tuple[str, ...],
    command: str | None,
    lang: str | None,
    case_folder: Path | None,
    problem_folder: Path | None,
    seconds: float | None,
    memory_mib: int | None,
    output_mib: int | None,
    jobs: int | None,
    run_all: bool,
    tolerance: float | None,
    exact: bool,
    checker: Path | None,
    checker_style: CheckerStyle | None,
    json_file: str | None,
    junit_file: str | None,
    html_file: str | None,
    no_sandbox: bool,
) -> Exit:
    """Judge source files, executables or folders of them, and show why they fail.

    \b
    Examples:
      harness judge solution.cpp
      harness judge submissions --html report.html
      harness judge --command 'pypy3 solution.py' --cases tests -t 2
    """
    options.require_one_of(solutions, command)
    names = submissions.expand(solutions)
    project = loader.load(problem_folder)
    reads = [
        *names,
        *(command_words(command) if command is not None else ()),
        checker,
        *project.parts,
    ]
    outputs = Outputs(
        [*reads, case_folder or "cases"], json=json_file, junit=junit_file, html=html_file
    )
    console, count = outputs.console, len(names) or 1
    cases = choose_cases(project, case_folder)
    if (
        case_folder
        and not problem_folder
        and project.problem.validator
        and not project.owns(cases.cases[0])
    ):
        project.problem = replace(project.problem, name=cases.origin)
    if chosen := comparison.chosen(tolerance, exact, checker, checker_style):
        if any(case.verbatim for case in cases.cases):
            raise UsageError("a package brings its own comparison: to change it, give --cases")
        project.problem = replace(project.problem, checker=chosen)
    results = []
    with (
        open_judge(project, cases, names, jobs, no_sandbox) as judge,
        progress(count * (len(cases.cases) + 1), "runs") as advance,
    ):
        programs = prepare(judge, names, command, lang, advance)
        base = settle_limits(judge, project, seconds)
        base = replace(base, output_mib=output_mib or base.output_mib)
        console.line(f"Judging on {counted(len(cases.cases), 'case')} from {cases.origin}")
        for program in programs:
            if isinstance(program, Unbuilt):
                result = program.result
            else:
                limits = program.limits(base, seconds, memory_mib)
                result = _judge(judge, program, cases.cases, limits, run_all, advance)
            if count == 1 and result.error:
                raise UsageError(result.error)
            advance(len(cases.cases) - len(result.cases))
            results.append(result)
            terminal.headline(console, result)
            if count > _SHOWN_IN_FULL:
                terminal.reason(console, result)
                continue
            terminal.details(console, project, result)
            if not chosen and _can_shrink(project, result):
                console.line("  Shrink it: ", _stress_command(result))
    if count > 1:
        console.line()
        terminal.scoreboard(console, results)
    outputs.write(Report(project, cases, results))
    return max(result.exit_code for result in results)


def _judge(
    judge: Judge,
    program: Program,
    cases: Sequence[Case],
    limits: Limits,
    run_all: bool,
    advance: Callable[[], object],
) -> SolutionResult:
    def go_on(result: CaseResult) -> bool:
        advance()
        return run_all or not result.failure

    return judge.solution(program, cases, limits, go_on)


def _can_shrink(project: Project, result: SolutionResult) -> bool:
    first = result.first_failure
    return (
        result.path != "-"
        and first is not None
        and first.verdict is not Verdict.JE
        and project.owns(first.case)
    )


def _stress_command(result: SolutionResult) -> str:
    """The `stress` command for this solution, with those of the given options that it shares."""
    context = click.get_current_context()
    words = ["harness", "stress"]
    if context.params["command"] is None:
        words.append(f"./{result.path}" if result.path.startswith("-") else result.path)
    for option in context.command.params:
        if option.opts[0] in (
            "--command",
            "--lang",
            "--cases",
            "--problem",
            "-t",
            "-m",
            "--no-sandbox",
        ):
            value = context.params[str(option.name)]
            words += (
                [option.opts[0]] if value is True else [option.opts[0], str(value)] if value else []
            )
    return shell_words(words)

from pathlib import Path

import click

from harness import loader
from harness.cli import options
from harness.cli.files import require_writable, write_file
from harness.cli.setting import choose_cases, open_judge
from harness.core.errors import Exit, UsageError
from harness.core.results import CaseResult
from harness.core.text import counted
from harness.programs import languages
from harness.programs.build import Unbuilt
from harness.programs.program import from_command
from harness.reports import json, terminal
from harness.reports.console import Console, progress
from harness.reports.summary import Report


@click.command()
@click.argument("solutions", metavar="SOLUTION...", nargs=-1)
@options.command
@options.language
@options.cases
@options.problem
@options.seconds
@options.memory
@options.jobs
@options.run_all
@options.json
@options.no_sandbox
def judge(
    solutions: tuple[str, ...],
    command: str | None,
    lang: str | None,
    case_folder: Path | None,
    problem_folder: Path | None,
    seconds: float | None,
    memory_mib: int | None,
    jobs: int | None,
    run_all: bool,
    json_file: str | None,
    no_sandbox: bool,
) -> Exit:
    """Judge source files or executables, and show why they fail.

    \b
    Examples:
      harness judge solution.cpp
      harness judge --command 'pypy3 solution.py' --cases tests -t 2
    """
    if bool(solutions) == (command is not None):
        raise UsageError("give either a SOLUTION or --command, as in `harness judge solution.py`")
    require_writable([json_file], solutions)
    console = Console(stderr=json_file == "-")
    language = languages.named(lang) if lang else None
    project = loader.load(problem_folder)
    cases = choose_cases(project, case_folder)
    results = []
    with open_judge(project, cases, solutions, jobs, no_sandbox) as judge:
        programs = (
            [from_command(command, language)]
            if command is not None
            else judge.builder.build_all([(name, language) for name in solutions])
        )
        if len(programs) == 1 and isinstance(programs[0], Unbuilt) and programs[0].error:
            raise programs[0].error
        console.line(f"Judging on {counted(len(cases.cases), 'case')} from {cases.origin}")
        with progress(len(programs) * len(cases.cases), "runs") as advance:

            def go_on(result: CaseResult) -> bool:
                advance()
                return run_all or not result.failure

            for program in programs:
                if isinstance(program, Unbuilt):
                    results.append(program.result)
                else:
                    limits = program.limits(project.problem.limits, seconds, memory_mib)
                    results.append(judge.solution(program, cases.cases, limits, go_on))
                terminal.headline(console, results[-1])
                terminal.details(console, project, results[-1])
    if len(results) == 1 and results[0].error:
        raise UsageError(results[0].error)
    if json_file:
        names = [case.name for case in cases.cases]
        write_file(json_file, json.render(Report(project, cases.origin, names, results)))
    return max(result.exit_code for result in results)

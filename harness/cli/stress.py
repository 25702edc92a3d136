from pathlib import Path
from typing import Any

import click

from harness.api import Judge
from harness.cli import comparison, options, searching, session, settings
from harness.cli.files import write_file
from harness.cli.outputs import Outputs
from harness.cli.searching import SearchOptions
from harness.cli.settings import FolderSettings
from harness.data.outputs import require_folder
from harness.data.text import shell_words
from harness.errors import Exit
from harness.formats.cases.save import Destination
from harness.judging.trial import JudgeError
from harness.model.results import CaseResult
from harness.reports import stress as report
from harness.reports import terminal
from harness.reports.console import Console, badge, paint
from harness.workflows.search.saving import destination, save_found
from harness.workflows.search.stress import Stress, explain_failure, stress_test


@click.command()
@click.argument("solution", required=False)
@searching.tools
@click.option("--multi", is_flag=True, help="An input begins with its number of tests.")
@options.command
@options.language
@options.cases
@options.problem
@searching.seed
@options.budget(30)
@searching.save
@options.seconds
@options.memory
@options.output
@options.debug
@options.flags
@options.files
@options.function
@comparison.options
@options.json
@options.running
@settings.options
def stress(**values: Any) -> Exit:
    """Find an input on which a solution fails, and shrink it.

    It tries the cases, then fresh inputs until the budget runs out. They come from input.spec,
    from --gen, or from the problem. Shrinking gets the rest of it, or 10 s.

    \b
    Examples:
      harness stress solution.cpp --brute brute.py
      harness stress solution.cpp --brute brute.py --spec a.spec --where 'n <= 8'
      harness stress solution.cpp --gen gen.py --brute brute.py
      harness stress solution.cpp --gen 'gen.cpp 10 {seed}' --brute brute.cpp --multi --save
      harness stress solution.py --budget 120 --save failing
    """
    typed = SearchOptions(**values)
    outputs = Outputs(typed)
    console = outputs.console
    given = FolderSettings(typed.names, console, typed).merged()
    [submission] = session.submissions(given.names, given.command, given.lang)
    require_folder(Path(given.save) if given.save else None)
    own = searching.own_tools(given)
    search = Stress(own.seed_for(given.seed))
    with searching.open_judge(outputs, submission, own, given) as judge:
        try:
            judge.perform(stress_test, search, submission, own, given.budget)
        except JudgeError as error:
            _show_judge_error(console, judge, error.result, given)
            raise
        finally:
            for caveat in search.coverage.caveats():
                console.line(paint("Note: ", "yellow"), caveat)
            _show_failure(console, judge, search, given)
            if given.json_file and (search.coverage.tried or search.unbuilt):
                write_file(given.json_file, report.as_json(search.result()))
    if search.unbuilt:
        terminal.headline(console, search.unbuilt)
        terminal.details(console, search.unbuilt)
    if search.unbuilt or search.found:
        return Exit.FAILED
    report.no_failure(console, search, shell_words(given.names or ["--command", submission.name]))
    return Exit.PASSED


def _show_failure(console: Console, judge: Judge, search: Stress, given: SearchOptions) -> None:
    if search.failure is None:
        return
    problem = judge.problem
    saved = None
    if given.save is not None:
        place = destination(problem, given.save, given.solution)
        saved = judge.perform(save_found, search.failure.case, place, "stress")
    report.failure(console, search, judge.perform(explain_failure, search.failure))
    if problem.provenance.why_this_one and search.coverage.tried == 1:
        console.line(paint(problem.provenance.why_this_one, "yellow"))
    if saved:
        answer = "" if search.failure.case.answer is None else " and its answer"
        use = f", for `harness judge --cases {saved.parent}`" if given.save else ""
        console.line(f"Saved {saved}{answer}{use}")


def _show_judge_error(
    console: Console, judge: Judge, result: CaseResult, given: SearchOptions
) -> None:
    """Without --save it goes into a folder of its own, where it spoils no later judging."""
    console.line(badge(result.verdict), f" on {result.name}")
    terminal.failure(console, result)
    if result.case in judge.problem.cases.cases:
        return
    place = destination(judge.problem, given.save, given.solution)
    if given.save is None:
        place = Destination(Path(given.solution or "").parent / "judge-errors")
    console.line(f"Saved {judge.perform(save_found, result.case, place, 'checker')}")

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from harness.cli import comparison, options, searching, session, settings
from harness.cli.files import write_file
from harness.cli.outputs import Outputs
from harness.cli.searching import SearchOptions
from harness.cli.settings import FolderSettings
from harness.data.outputs import require_folder
from harness.errors import Exit
from harness.formats.cases.save import answer_file
from harness.model.problem import ResolvedProblem
from harness.model.verdict import Verdict
from harness.reports import slowest as report
from harness.reports import terminal
from harness.workflows.search.saving import destination, save_slowest
from harness.workflows.search.slowest import SlowSearch, find_slowest
from harness.workflows.spec import SpecRequest, find_spec


@click.command()
@click.argument("solution", required=False)
@searching.tools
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
@options.flags
@options.files
@options.function
@comparison.options
@options.json
@options.html
@options.running
@settings.options
def slowest(**values: Any) -> Exit:
    """Find the input on which a solution takes the most time or memory.

    The inputs come from input.spec, from --gen, or from the problem. No output is checked, so
    --brute only writes the answer for --save.

    \b
    Examples:
      harness slowest solution.cpp -t 2
      harness slowest solution.cpp --spec a.spec --budget 60 --html slowest.html
      harness slowest reference/solutions/time_limit_exceeded/naive.py --save
    """
    typed = SearchOptions(**values)
    outputs = Outputs(typed)
    console = outputs.console
    given = FolderSettings(typed.names, console, typed).merged()
    [submission] = session.submissions(given.names, given.command, given.lang)
    require_folder(Path(given.save) if given.save else None)
    own = searching.own_tools(given)
    if not (given.spec_file or own.generator):
        # It counts as given, so that a problem's own generators do not come before it.
        home = Path(given.solution) if given.solution else None
        given = replace(given, spec_file=find_spec(SpecRequest(may_search=True), home))
    search = SlowSearch(own.seed_for(given.seed))
    with searching.open_judge(outputs, submission, own, given) as judge:
        try:
            judge.perform(find_slowest, search, submission, own, given.budget)
        finally:
            report.show(console, search)
            if search.worst and given.save is not None:
                place = destination(judge.problem, given.save, given.solution)
                case = search.worst.input.case
                saved = judge.perform(save_slowest, own, case, place)
                console.line(f"Saved {saved}{_next_step(judge.problem, saved)}")
    if search.unbuilt:
        terminal.headline(console, search.unbuilt)
        terminal.details(console, search.unbuilt)
    if given.json_file:
        write_file(given.json_file, report.as_json(search.result()))
    if given.html_file:
        write_file(given.html_file, report.as_html(search, submission.name))
    return Exit.PASSED if search.result().verdict is Verdict.AC else Exit.FAILED


def _next_step(problem: ResolvedProblem, saved: Path) -> str:
    if saved.parent.resolve() == problem.kept_folder:
        return ": `harness gen` adds it to the cases"
    return " and its answer" if answer_file(saved).exists() else ", with no answer"

"""Keeping what a search has found as a case."""

from pathlib import Path

from harness.data.files import shown
from harness.errors import HarnessError
from harness.formats.cases.find import SAMPLE_FOLDERS
from harness.formats.cases.save import Destination, save_case
from harness.judging.answers import as_saved_case
from harness.model.case import Case
from harness.model.problem import ResolvedProblem
from harness.tools.toolset import Toolset
from harness.workflows.search.own_tools import OwnTools, with_own_tools


async def save_found(toolset: Toolset, case: Case, place: Destination, prefix: str) -> Path:
    return _save(toolset, case, place, "crash" if case.answer is None else prefix)


async def save_slowest(toolset: Toolset, own: OwnTools, case: Case, place: Destination) -> Path:
    """Save an input, with the solver's answer if there is one."""
    toolset = with_own_tools(toolset, (), own)
    try:
        case = await as_saved_case(toolset, Case(case.name, case.input))
    except HarnessError as error:
        toolset.runner.warn(f"the input is saved with no answer: {error}")
    return _save(toolset, case, place, "slow")


def _save(toolset: Toolset, case: Case, place: Destination, prefix: str) -> Path:
    tidied = toolset.runner.store.tidied
    answer = None if case.answer is None else tidied(case.answer)
    return save_case(place, prefix, tidied(case.input), answer)


def destination(problem: ResolvedProblem, save: str | None, solution: str | None) -> Destination:
    """The default is where `judge` finds it by itself or, in a problem, where `gen` does."""
    if save:
        return Destination(Path(save))
    if problem.plan and problem.provenance.output_folder is None:
        return Destination(Path(shown(problem.kept_folder)))
    found = problem.cases
    home = Path(solution or "").parent
    if found.owner:
        return Destination(home, found.owner)
    if (found.cases or found.unanswered) and found.folder.name in SAMPLE_FOLDERS:
        return Destination(found.folder)
    return Destination(home / "tests")

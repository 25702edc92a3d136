"""What an accepted solution and the interactor say to each other on the samples."""

from collections.abc import Sequence
from dataclasses import replace

from harness.data.blob import Blob
from harness.errors import Exit
from harness.model.case import Case, CaseSet
from harness.model.problem import ResolvedProblem
from harness.model.solutions import KnownSolution
from harness.tools.runner import Runner
from harness.tools.toolset import Toolset
from harness.workflows.testset.solutions import judge_known

_QUICKEST_FIRST = (".cpp", ".cc", ".c", ".rs", ".py")


async def conversations(toolset: Toolset, samples: Sequence[Case]) -> dict[str, Blob]:
    """Return what an accepted solution and the interactor say on each sample."""
    problem = toolset.problem
    if problem.protocol.interactor is None:
        return {}
    runner = toolset.runner
    verbose = Runner(runner.executor, runner.options._replace(verbose=True), runner.emit)
    toolset = replace(toolset, runner=verbose)
    toolset = toolset.with_cases(CaseSet(problem.case_folder, tuple(samples), ""))
    for known in accepted_solutions(problem):
        result = await judge_known(toolset, known, False)
        if result.exit_code is Exit.PASSED:
            return {case.name: case.transcript.output for case in result.cases if case.transcript}
    return {}


def accepted_solutions(problem: ResolvedProblem) -> list[KnownSolution]:
    def rank(known: KnownSolution) -> int:
        suffix = known.path.suffix
        return _QUICKEST_FIRST.index(suffix) if suffix in _QUICKEST_FIRST else len(_QUICKEST_FIRST)

    return sorted((known for known in problem.known_solutions() if known.accepted), key=rank)

"""The programs that a user brings to a search, each in place of the problem's own."""

from dataclasses import replace
from typing import NamedTuple

from harness.errors import UsageError
from harness.model.problem import ResolvedProblem
from harness.model.tools import Program
from harness.tools.toolset import Toolset
from harness.workflows.submit.submission import Submission

BRUTE_FORCE = "brute force"


class OwnTools(NamedTuple):
    """The user's own programs, each in place of the problem's."""

    generator: Program | None = None
    brute: Program | None = None
    validator: Program | None = None
    multi: bool = False

    @property
    def programs(self) -> list[Program]:
        return [tool for tool in (self.generator, self.brute, self.validator) if tool]


def with_own_tools(toolset: Toolset, submission: Submission, own: OwnTools) -> Toolset:
    toolset.isolation.allow([submission.name, *(tool.path for tool in own.programs)])
    problem = toolset.problem
    accepted = [known.path for known in problem.solutions if known.accepted]
    solvers = problem.solvers
    if own.brute:
        solvers = solvers._replace(
            reference=own.brute, reference_role=BRUTE_FORCE, second_opinion=None
        )
    elif solvers.reference is None and accepted:
        solvers = solvers._replace(reference=solvers.main_solution or Program(accepted[0]))
    problem = replace(problem, solvers=solvers)
    if own.validator:
        of_the_spec = problem.validators[:1] if problem.spec else ()
        problem = replace(problem, validators=(*of_the_spec, own.validator))
    return replace(toolset, problem=problem)


def no_generator(problem: ResolvedProblem) -> UsageError:
    cure = "describe its input in input.spec, or give --gen or --problem"
    return UsageError(f"{problem.name} has no generator: {cure}")

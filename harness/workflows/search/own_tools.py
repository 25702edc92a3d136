"""The programs that a user brings to a search, each in place of the problem's own."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.errors import UsageError
from harness.model.problem import ResolvedProblem
from harness.model.tools import TOOL_LIMITS, Program
from harness.programs.failure import FailedBuild
from harness.programs.runnable import Runnable
from harness.tools.toolset import Toolset
from harness.workflows.submit.submission import Submission, build_all

BRUTE_FORCE = "brute force"
_TOOL_SECONDS = 10


class OwnTools(NamedTuple):
    """The user's own programs, each in place of the problem's."""

    generator: Program | None = None
    brute: Program | None = None
    validator: Program | None = None
    multi: bool = False

    @classmethod
    def of(
        cls,
        generator: Program | None,
        brute: Program | None,
        validator: Program | None,
        multi: bool,
        seconds: float | None,
    ) -> "OwnTools":
        """Give each its limits, which follow the solution's `seconds`, and a generator its seed."""
        if multi and not generator:
            raise UsageError(
                "--multi needs --gen: a spec says by itself that there are several tests"
            )
        if generator and not any("{seed}" in word for word in generator.arguments):
            generator = replace(generator, arguments=(*generator.arguments, "{seed}"))
        limits = replace(TOOL_LIMITS, seconds=_TOOL_SECONDS * max(seconds or 1, 1))
        generator, brute, validator = (
            tool and replace(tool, limits=tool.limits or limits)
            for tool in (generator, brute, validator)
        )
        return cls(generator, brute, validator, multi)

    def seed_for(self, given: int | None) -> int:
        if given is not None:
            return given
        return 1 if self.generator else random.randrange(1_000_000)

    @property
    def programs(self) -> list[Program]:
        return [tool for tool in (self.generator, self.brute, self.validator) if tool]


def with_own_tools(toolset: Toolset, solutions: Sequence[str], own: OwnTools) -> Toolset:
    toolset.isolation.allow([*solutions, *(tool.path for tool in own.programs)])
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


async def build_solution(
    toolset: Toolset, submission: Submission, own: OwnTools
) -> Runnable | FailedBuild:
    """Build the solution, and the brute force and the validator, before the budget begins."""
    tools = {BRUTE_FORCE: own.brute, "validator": own.validator}
    loop = toolset.runner.executor.loop
    builds = [loop.start(toolset.build(tool, role)) for role, tool in tools.items() if tool]
    [built] = await build_all(toolset, [submission])
    for build in builds:
        await build
    if isinstance(built, FailedBuild) and built.error:
        raise built.error
    return built


def no_generator(problem: ResolvedProblem) -> UsageError:
    cure = "describe its input in input.spec, or give --gen or --problem"
    return UsageError(f"{problem.name} has no generator: {cure}")

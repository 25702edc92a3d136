"""Trying a brute force on a sample, so that a wrong one is not believed."""

from harness.data.blob import Blob
from harness.errors import HarnessError, UsageError
from harness.judging.answers import solve
from harness.judging.checkers import reject_output
from harness.model.case import Case, input_size
from harness.model.comparison import Comparison
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.tools.calls import on_input
from harness.tools.toolset import Toolset
from harness.workflows.search.own_tools import BRUTE_FORCE

_SAMPLE_BYTES = 100
_LOOSER = {
    "--ignore-case": Comparison(case_sensitive=False),
    "--tolerance 1e-9": Comparison(absolute_tolerance=1e-9, relative_tolerance=1e-9),
    "--tolerance 1e-6": Comparison(absolute_tolerance=1e-6, relative_tolerance=1e-6),
    "--tolerance 1e-2": Comparison(absolute_tolerance=1e-2),
}


async def require_right(toolset: Toolset, brute: Program) -> None:
    problem = toolset.problem
    answered = (case for case in problem.cases.cases if case.answer is not None)
    case = min(answered, key=input_size, default=None)
    if case is None or len(case.input) > _SAMPLE_BYTES or not problem.protocol.is_batch:
        return
    await require_right_on(toolset, brute, case, BRUTE_FORCE)


async def require_right_on(toolset: Toolset, brute: Program, case: Case, role: str) -> None:
    problem = toolset.problem
    tidied = toolset.runner.store.tidied
    output = await solve(toolset, brute, role, case.name, tidied(case.input))
    rejection = await reject_output(toolset, case, output)
    if rejection is None:
        return
    fault = f"{on_input(case.name, tidied(case.input))}: {rejection.reason}"
    if rejection.verdict is Verdict.JE:
        raise HarnessError(f"the {role} could not be judged {fault}")
    if problem.protocol_of(case).comparison is None:
        raise brute.blame(f"the {role} is wrong {fault}")
    option = _option_that_accepts(tidied(case.answer or b""), output)
    if option:
        raise UsageError(
            f"{brute.path} differs from the answer {fault}. If that is fine, give {option}"
        )
    raise brute.blame(
        f"the {role} is wrong {fault}. If several answers are right, say so under "
        "`output:` in a spec, or give --checker"
    )


def _option_that_accepts(answer: Blob, output: Blob) -> str | None:
    for option, comparison in _LOOSER.items():
        if comparison.mismatch(answer, output) is None:
            return option
    return None

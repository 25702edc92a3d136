"""Testing the checker, the validators and the reference of the problem under audit."""

from collections.abc import Sequence

from harness.model.case import Case
from harness.model.events import Stage
from harness.model.tools import Program
from harness.tools.calls import FailedOnInput
from harness.tools.toolset import Toolset
from harness.tools.validation import Validation, validate
from harness.workflows.audit.state import Audit
from harness.workflows.search.brute import require_right_on
from harness.workflows.search.sources.stored import by_size
from harness.workflows.testset.checker_tests import findings_on_the_checker
from harness.workflows.testset.validator_tests import junk_like, on_malformed, on_spoiled, slips_in


async def try_the_tools(toolset: Toolset, audit: Audit) -> None:
    problem = toolset.problem
    toolset.runner.emit(Stage("tests of the tools"))
    audit.findings += await findings_on_the_checker(toolset)
    if not problem.validators or audit.model is None:
        return

    async def by_the_usable(case: Case) -> Validation:
        return await validate(toolset, case.name, case.input, files=case.files)

    async def by_its_own(case: Case) -> Validation:
        return await validate(toolset, case.name, case.input, case.validators)

    widest = [case for case in problem.cases.cases if case.validators == audit.model.validators]
    for spoil in (junk_like, slips_in):
        audit.findings += await on_spoiled(toolset, widest, by_the_usable, spoil)
    if audit.is_validated:
        audit.findings += await on_malformed(toolset, problem.checks.malformed, by_its_own)


async def try_the_reference(toolset: Toolset, reference: Program, cases: Sequence[Case]) -> None:
    """Raise an error if it is wrong on a small case. Every right solution would then be accused."""
    small, _ = by_size(cases)
    for case in small if toolset.problem.protocol.is_batch else ():
        try:
            await require_right_on(toolset, reference, case, "reference")
        except FailedOnInput:
            # A brute force may give up on all but the smallest.
            if case is small[0]:
                raise
            return

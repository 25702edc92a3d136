"""Listing the bounds that the validator allows, and that no case reaches."""

from collections.abc import Sequence

from harness.data.text import counted
from harness.model.case import Case
from harness.model.events import Stage
from harness.model.results import Finding, Severity
from harness.tools.toolset import Toolset
from harness.tools.validation import Validation, validate
from harness.workflows.audit.jury import Jury
from harness.workflows.audit.state import Audit
from harness.workflows.search.sources.stored import by_size
from harness.workflows.testset.bounds import input_at, survey


async def list_the_bounds(
    toolset: Toolset, audit: Audit, jury: Jury, cases: Sequence[Case]
) -> None:
    spec = toolset.problem.spec
    if spec is None or not audit.is_validated:
        return

    async def validation_of(case: Case) -> Validation:
        return await validate(toolset, case.name, case.input)

    toolset.runner.emit(Stage("bounds"))
    small, large = by_size(cases)
    unreached, refused = await survey(toolset, spec, [*small, *reversed(large)])
    if refused:
        how_many = counted(len(refused), "case")
        audit.notes.append(f"the spec refuses {how_many}, such as {refused[0].name}")
    severity = Severity.WARNING if refused else Severity.FAILED
    read = [case for case in small or large[:1] if case not in refused]
    stated = [bound for bound in unreached if not audit.learnt or bound in audit.learnt.bounds]
    for bound in stated if read else ():
        case = await input_at(toolset, spec, bound, read, validation_of)
        if case:
            message = f"no case has {bound}, which the validator allows"
            case = await jury.with_an_answer(case) if jury.has_authority else case
            audit.add(Finding("bound", message, severity, case=case))

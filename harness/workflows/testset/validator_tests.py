"""Trying a setter's validator and checker on what no right program would write."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from harness.authoring.rng import Rng
from harness.errors import HarnessError
from harness.judging.checkers import check_output
from harness.model.case import Case, input_size
from harness.model.results import Finding, Severity
from harness.model.verdict import Verdict
from harness.process.tasks import Work
from harness.tools.toolset import Toolset
from harness.tools.validation import Validation

_CASES_TRIED = 3


def _random_bytes() -> bytes:
    rng = Rng("junk")
    return bytes(rng.between(0, 255) for _ in range(200))


async def try_on_the_validator(
    toolset: Toolset, cases: Sequence[Case], validate: Callable[[Case], Work[Validation]]
) -> list[Finding]:
    case = min(cases, key=input_size)
    junk = {
        "an empty input": b"",
        "trailing words": bytes(toolset.runner.store.tidied(case.input)) + b"and more\n",
        "random bytes": _random_bytes(),
    }

    async def fault_on(what: str) -> str | None:
        try:
            validation = await validate(replace(case, name=what, input=junk[what]))
        except HarnessError as error:
            return f"the validator fails on {what}, where it should reject it: {error}"
        return None if validation.complaint else f"the validator accepts {what}"

    faults = await toolset.runner.executor.gather(map(fault_on, junk))
    return [Finding("validator", fault, Severity.WARNING) for fault in faults if fault]


async def try_on_the_checker(toolset: Toolset, cases: Sequence[Case]) -> list[Finding]:
    problem = toolset.problem
    checked = [case for case in cases if problem.protocol_of(case).comparison is None]
    if not (checked and problem.protocol.is_batch):
        return []
    junk = {
        "no output": b"",
        "words": b"no such answer\n",
        "random bytes": _random_bytes(),
        "a huge number": b"9" * 100 + b"\n",
        "negative numbers": b"-1234567 " * 1000 + b"\n",
    }
    smallest = sorted(checked, key=input_size)[:_CASES_TRIED]
    tries = [(case, what) for case in smallest for what in junk]
    rulings = await toolset.runner.executor.gather(
        check_output(toolset, case, junk[what]) for case, what in tries
    )
    if not any(ruling.rejection or ruling.points for ruling in rulings):
        return [Finding("checker", f"the checker accepts all junk: {', '.join(junk)}")]
    crashes = {
        what: ruling.rejection.reason
        for (_, what), ruling in zip(tries, rulings, strict=True)
        if ruling.rejection and ruling.rejection.verdict is Verdict.JE
    }
    if not crashes:
        return []
    first_reason = next(iter(crashes.values()))
    message = f"the checker crashes on {', '.join(crashes)}: {first_reason}"
    return [Finding("checker", message, Severity.WARNING)]

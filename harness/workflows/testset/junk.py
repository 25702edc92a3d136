"""Trying a setter's validator and checker on what no right program would write."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from harness.authoring.rng import Rng
from harness.errors import HarnessError
from harness.judging.checkers import rule
from harness.judging.engine import Engine
from harness.model.case import Case
from harness.model.results import Finding, Severity
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.process.tasks import Work

_CASES = 3


def _random_bytes() -> bytes:
    rng = Rng("junk")
    return bytes(rng.between(0, 255) for _ in range(200))


async def for_the_validator(
    engine: Engine, cases: Sequence[Case], complaint: Callable[[Case], Work[object]]
) -> list[Finding]:
    case = min(cases, key=lambda case: len(case.input))
    junk = {
        "an empty input": b"",
        "trailing words": bytes(engine.store.tidied(case.input)) + b"and more\n",
        "random bytes": _random_bytes(),
    }

    async def try_one(what: str) -> Finding | None:
        try:
            message = (
                ""
                if await complaint(replace(case, name=what, input=junk[what]))
                else f"accepts {what}"
            )
        except HarnessError as error:
            message = f"fails on {what}, where it should reject it: {error}"
        return (
            Finding("validator", f"the validator {message}", Severity.WARNING) if message else None
        )

    return list(filter(None, await engine.executor.gather(map(try_one, junk))))


async def for_the_checker(engine: Engine, cases: Sequence[Case]) -> list[Finding]:
    if engine.project.hides_inputs:
        return []
    checkers = {
        case.name: checker
        for case in cases
        if isinstance(checker := case.checker or engine.project.checker, Program)
    }
    checked = [case for case in cases if case.name in checkers]
    junk = {
        "no output": b"",
        "words": b"no such answer\n",
        "random bytes": _random_bytes(),
        "a huge number": b"9" * 100 + b"\n",
        "negative numbers": b"-1234567 " * 1000 + b"\n",
    }
    tries = [
        (case, what)
        for case in sorted(checked, key=lambda case: len(case.input))[:_CASES]
        for what in junk
    ]
    rulings = await engine.executor.gather(
        rule(engine, checkers[case.name], case, junk[what]) for case, what in tries
    )
    if tries and not any(each.rejection or each.points for each in rulings):
        return [Finding("checker", f"the checker accepts all junk: {', '.join(junk)}")]
    crashes = {
        what: each.rejection[1].reason
        for (_, what), each in zip(tries, rulings, strict=True)
        if each.rejection and each.rejection[0] is Verdict.JE
    }
    if not crashes:
        return []
    message = f"the checker crashes on {', '.join(crashes)}: {next(iter(crashes.values()))}"
    return [Finding("checker", message, Severity.WARNING)]

"""Trying a problem's validators on inputs that are spoiled."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from harness.authoring.rng import Rng
from harness.data.blob import File
from harness.errors import HarnessError
from harness.model.case import Case, input_size
from harness.model.results import Finding, Severity
from harness.process.tasks import Work
from harness.tools.toolset import Toolset
from harness.tools.validation import Validation

Validate = Callable[[Case], Work[Validation]]


def random_bytes() -> bytes:
    rng = Rng("junk")
    return bytes(rng.between(0, 255) for _ in range(200))


async def on_malformed(
    toolset: Toolset, cases: Sequence[Case], validate: Validate
) -> list[Finding]:
    """These are inputs that the problem itself calls invalid."""
    validations = await toolset.runner.executor.gather(map(validate, cases))
    findings = []
    for case, validation in zip(cases, validations, strict=True):
        if validation.complaint is None:
            name = case.name if isinstance(case.input, File) else f"'{case.name}'"
            accepts = "validators accept" if case.validators else "validator accepts"
            message = f"the {accepts} the malformed input {name}"
            findings.append(Finding("validator", message, case=case))
    return findings


def junk_like(data: bytes) -> dict[str, bytes]:
    return {
        "an empty input": b"",
        "trailing words": data + b"and more\n",
        "random bytes": random_bytes(),
    }


def slips_in(data: bytes) -> dict[str, bytes]:
    """Return what a faulty generator might write. Few problems allow any of it."""
    slips = {"an input with no newline at its end": data.removesuffix(b"\n")}
    first, _, rest = data.partition(b"\n")
    if first[:1].isdigit():
        slips["a number with a leading zero"] = b"0" + data
        slips["a space at the end of a line"] = first + b" \n" + rest
    if first[:1].isdigit() and rest:
        slips["an input without its last line"] = data[: data.rfind(b"\n", 0, -1) + 1]
    return {what: slip for what, slip in slips.items() if slip != data}


async def on_spoiled(
    toolset: Toolset,
    cases: Sequence[Case],
    validate: Validate,
    spoil: Callable[[bytes], dict[str, bytes]] = junk_like,
) -> list[Finding]:
    smallest = min(cases, key=input_size)
    spoiled = spoil(bytes(toolset.runner.store.tidied(smallest.input)))

    async def finding_on(what: str) -> Finding | None:
        case = replace(smallest, name=what, input=spoiled[what], answer=None)
        try:
            if (await validate(case)).complaint:
                return None
            fault = f"the validator accepts {what}"
        except HarnessError as error:
            fault = f"the validator fails on {what}, where it should reject it: {error}"
        return Finding("validator", fault, Severity.WARNING, case=case)

    return list(filter(None, await toolset.runner.executor.gather(map(finding_on, spoiled))))

"""The half of `check` that is about the cases themselves."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.data.blob import Blob, File, sha256
from harness.judging import tools
from harness.judging.answers import answered
from harness.judging.checkers import check
from harness.judging.engine import Engine
from harness.model.case import Case
from harness.model.problem import Generators
from harness.model.results import Finding, Severity
from harness.model.tools import Function, Program, Tool
from harness.programs.toolchain import UnsupportedError
from harness.workflows.testset import junk


class Audit:
    def __init__(self, engine: Engine, cases: Sequence[Case], plan: Generators | None) -> None:
        self._engine, self._cases, self._plan = engine, cases, plan
        self._unusable: set[object] = set()
        self._reached: list[Blob] = []
        self.findings: list[Finding] = []

    async def run(self) -> list[Finding]:
        engine, plan = self._engine, self._plan
        if await self._has_a_validator():
            complaints = await engine.executor.gather(map(self._inspect, self._cases))
            self.findings += filter(None, complaints)
            invalid = {
                case.name
                for case, each in zip(self._cases, complaints, strict=True)
                if each and each.check == "inputs"
            }
            if plan:
                await self._bounds(plan, [case for case in self._cases if case.name not in invalid])
            await self._malformed((*engine.project.malformed, *(plan.malformed if plan else ())))
            self.findings += await junk.for_the_validator(engine, self._cases, self._complaint)
        self.findings += await junk.for_the_checker(engine, self._cases)
        return [*self.findings, *self._variety()]

    def _warn(self, check: str, message: str) -> None:
        self.findings.append(Finding(check, message, Severity.WARNING))

    async def _has_a_validator(self) -> bool:
        validators = self._engine.project.validators
        for each in validators:
            try:
                if isinstance(each, Program):
                    await self._engine.builder.tool(each.path, "validator")
            except UnsupportedError as error:
                assert isinstance(each, Program)
                self._unusable.add(each.path)
                self._warn(
                    "validator", f"{str(each.path).rpartition('/')[2]} was not run: {error.cause}"
                )
        if not validators:
            self._warn("validator", "there is no input validator")
        elif len(self._unusable) == len(validators):
            self.findings.append(
                Finding("validator", "no input validator could be run", Severity.UNCHECKED)
            )
        return len(self._unusable) < len(validators)

    async def _complaint(
        self, case: Case, reached: list[Blob] | None = None
    ) -> tools.Complaint | None:
        """A validator sees the very bytes that were saved."""
        given: Sequence[Tool] = case.validators or self._engine.project.validators
        usable = [
            each for each in given if isinstance(each, Function) or each.path not in self._unusable
        ]
        return await tools.complaint(
            self._engine, case.name, _raw(case.input), usable, case.files, reached
        )

    async def _inspect(self, case: Case) -> Finding | None:
        engine = self._engine
        if complaint := await self._complaint(case, self._reached):
            if complaint.line:
                return Finding("inputs", f"{_path(case.input)}{complaint}")
            return Finding("inputs", f"{case.name} is invalid: {complaint.message}")
        if not engine.project.reference or case.answer is None:
            return None
        saved = case.answer
        case = await answered(engine, case)
        if not (rejection := await check(engine, case, _raw(saved))):
            return None
        if sha256(saved) == sha256(case.answer or b""):
            reason = f"the checker rejects the reference's own output on {case.name}"
            return Finding("checker", f"{reason}: {rejection[1].reason}")
        return Finding("answers", f"{_path(saved)}: the reference disagrees: {rejection[1].reason}")

    async def _bounds(self, plan: Generators, cases: Sequence[Case]) -> None:
        async def is_reached(test: Function) -> bool:
            for case in cases:
                reply = await self._engine.call(test, _raw(case.input))
                if reply.require(test, tools.on(case.name, case.input)):
                    return True
            return False

        reached = await self._engine.executor.gather(map(is_reached, plan.bounds.values()))
        for bound, is_it in zip(plan.bounds, reached, strict=True):
            if not is_it:
                self.findings.append(Finding("bounds", f"no case reaches the bound '{bound}'"))
        noted = [json.loads(bytes(each)) for each in self._reached]
        for name in dict.fromkeys(name for each in noted for name in each):
            for side, word in enumerate(("least", "greatest")):
                if not any(each[name][side] for each in noted if name in each):
                    self._warn("bounds", f"no case has the {word} value of {name}")
        if not (plan.bounds or any(noted)):
            self._warn("bounds", "the plan states no bounds")

    async def _malformed(self, cases: Sequence[Case]) -> None:
        complaints = await self._engine.executor.gather(map(self._complaint, cases))
        for case, complaint in zip(cases, complaints, strict=True):
            if complaint is None:
                name = case.name if isinstance(case.input, File) else f"'{case.name}'"
                accepts = "validators accept" if case.validators else "validator accepts"
                self.findings.append(
                    Finding("validator", f"the {accepts} the malformed input {name}")
                )
        if self._plan and not cases:
            self._warn("validator", "the plan has no malformed inputs to try it on")

    def _variety(self) -> Iterator[Finding]:
        tidied, severity = self._engine.store.tidied, self._engine.project.repeats
        first_with: dict[object, Case] = {}
        for case in self._cases:
            # A package puts a case into several groups by copying it.
            group = case.name.rpartition("/")[0] if self._engine.project.cases.scoring else ""
            content = sha256(tidied(case.input)), case.arguments, tuple(case.files.values()), group
            if (earlier := first_with.setdefault(content, case)) is not case:
                yield Finding(
                    "duplicates", f"{case.name} has the same input as {earlier.name}", severity
                )
        answers = {sha256(tidied(case.answer or b"")) for case in self._cases}
        if len(answers) == 1 and not self._engine.project.hides_inputs:
            yield Finding(
                "variety", "the answers are all the same, so a constant would pass", severity
            )


def _raw(data: Blob) -> Blob:
    return replace(data, untidy=False) if isinstance(data, File) else data


def _path(data: Blob) -> str:
    return data.path if isinstance(data, File) else "the case"

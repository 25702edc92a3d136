"""The half of `check` that is about the cases themselves."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from harness.data.blob import Blob, File, sha256
from harness.judging.answers import with_answer
from harness.judging.checkers import reject_output
from harness.model.case import Case
from harness.model.events import Note
from harness.model.problem import LoadedPlan
from harness.model.results import Finding, Severity
from harness.model.spec import InputSpec
from harness.model.tools import Function, Program, Tool
from harness.programs.toolchain import UnsupportedError
from harness.tools.calls import Complaint, ToolCall
from harness.tools.toolset import Toolset
from harness.tools.validation import Validation, validate
from harness.workflows.testset.bounds import input_at, survey
from harness.workflows.testset.checker_tests import findings_on_the_checker
from harness.workflows.testset.validator_tests import on_malformed, on_spoiled


class Inspection:
    def __init__(self, toolset: Toolset, plan: LoadedPlan | None) -> None:
        self._toolset = toolset
        self._problem = toolset.problem
        self._cases = toolset.problem.cases.cases
        self._plan = plan
        self._gather = toolset.runner.executor.gather
        # The paths of the validators that cannot be run here.
        self._unusable: set[object] = set()
        self._findings: list[Finding] = []

    async def run(self) -> list[Finding]:
        if await self._has_a_validator():
            validations = await self._gather(map(self._validate, self._cases))
            valid = []
            for case, validation in zip(self._cases, validations, strict=True):
                if validation.complaint:
                    self._findings.append(_invalid(case, validation.complaint))
                else:
                    valid.append(case)
            self._findings += filter(None, await self._gather(map(self._check_answer, valid)))
            await self._check_bounds(self._plan.bounds if self._plan else {}, valid, validations)
            if self._problem.spec:
                await self._check_bounds_of_spec(self._problem.spec, valid)
            await self._check_malformed()
            self._findings += await on_spoiled(self._toolset, self._cases, self._validate)
        self._findings += await findings_on_the_checker(self._toolset)
        return [*self._findings, *self._check_variety()]

    def _warn(self, check: str, message: str) -> None:
        self._findings.append(Finding(check, message, Severity.WARNING))

    async def _has_a_validator(self) -> bool:
        validators = self._problem.validators
        for program in (tool for tool in validators if isinstance(tool, Program)):
            try:
                await self._toolset.build(program, "validator")
            except UnsupportedError as error:
                self._unusable.add(program.path)
                self._warn("validator", f"{Path(program.path).name} was not run: {error.cause}")
        if not validators:
            self._warn("validator", "there is no input validator")
        return len(self._unusable) < len(validators)

    async def _validate(self, case: Case) -> Validation:
        """Validate the very bytes that were saved."""
        given: Sequence[Tool] = case.validators or self._problem.validators
        usable = [
            tool for tool in given if isinstance(tool, Function) or tool.path not in self._unusable
        ]
        return await validate(self._toolset, case.name, _raw(case.input), usable, case.files)

    async def _check_answer(self, case: Case) -> Finding | None:
        saved = case.answer
        if self._problem.solvers.reference is None or saved is None:
            return None
        case = await with_answer(self._toolset, case)
        rejection = await reject_output(self._toolset, case, _raw(saved))
        if rejection is None:
            return None
        if sha256(saved) == sha256(case.answer or b""):
            fault = f"the checker rejects the reference's own output on {case.name}"
            return Finding("checker", f"{fault}: {rejection.reason}")
        return Finding(
            "answers", f"{_path(saved, case)}: the reference disagrees: {rejection.reason}"
        )

    async def _check_bounds(
        self, bounds: Mapping[str, Function], cases: Sequence[Case], validations: list[Validation]
    ) -> None:
        async def is_reached(test: Function) -> bool:
            for case in cases:
                result = await self._toolset.call(ToolCall(test, "bound", _raw(case.input)))
                if result.require_on(case.name):
                    return True
            return False

        reached = await self._gather(map(is_reached, bounds.values()))
        for bound, is_it in zip(bounds, reached, strict=True):
            if not is_it:
                self._findings.append(Finding("bounds", f"no case reaches the bound '{bound}'"))
        by_name: dict[str, list[Sequence[bool]]] = {}
        for validation in validations:
            for name, ends in validation.bounds_reached.items():
                by_name.setdefault(name, []).append(ends)
        for name, noted in by_name.items():
            if not any(least for least, _ in noted):
                self._warn("bounds", f"no case has the least value of {name}")
            if not any(greatest for _, greatest in noted):
                self._warn("bounds", f"no case has the greatest value of {name}")
        if self._plan and not (bounds or by_name or self._problem.spec):
            self._warn("bounds", "the plan states no bounds")

    async def _check_bounds_of_spec(self, spec: InputSpec, cases: Sequence[Case]) -> None:
        """Other rules may keep every input from a bound, so only one that can be reached counts."""
        for bound in (await survey(self._toolset, spec, cases)).unreached:
            if await input_at(self._toolset, spec, bound, cases, self._validate):
                self._findings.append(Finding("bounds", f"no case reaches the bound '{bound}'"))
            else:
                self._toolset.runner.emit(Note(f"No valid input seems to reach {bound}"))

    async def _check_malformed(self) -> None:
        cases = (*self._problem.checks.malformed, *(self._plan.malformed if self._plan else ()))
        self._findings += await on_malformed(self._toolset, cases, self._validate)
        if self._plan and not cases:
            self._warn("validator", "the plan has no malformed inputs to try it on")

    def _check_variety(self) -> Iterator[Finding]:
        tidied = self._toolset.runner.store.tidied
        severity = self._problem.checks.repeats
        first_with: dict[object, Case] = {}
        for case in self._cases:
            # A package puts a case into several groups by copying it.
            group = case.name.rpartition("/")[0] if self._problem.cases.scoring else ""
            content = sha256(tidied(case.input)), case.arguments, tuple(case.files.values()), group
            earlier = first_with.setdefault(content, case)
            if earlier is not case:
                message = f"{case.name} has the same input as {earlier.name}"
                yield Finding("duplicates", message, severity)
        answers = {sha256(tidied(case.answer or b"")) for case in self._cases}
        if len(answers) == 1 and self._problem.protocol.is_batch:
            message = "the answers are all the same, so a constant would pass"
            yield Finding("variety", message, severity)


def _invalid(case: Case, complaint: Complaint) -> Finding:
    if complaint.line:
        return Finding("inputs", f"{_path(case.input, case)}{complaint}")
    return Finding("inputs", f"{case.name} is invalid: {complaint.message}")


def _raw(data: Blob) -> Blob:
    return replace(data, untidy=False) if isinstance(data, File) else data


def _path(data: Blob, case: Case) -> str:
    """Name the file of a case, unless that is only a temporary one."""
    if isinstance(data, File) and Path(case.name).name in os.path.basename(data.path):
        return data.path
    return case.name

"""From a plan to validated, answered and named cases."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from harness.data.blob import Blob, sha256
from harness.errors import UsageError
from harness.formats.cases.manifest import Manifest, Selection
from harness.judging.answers import answered
from harness.judging.engine import Engine
from harness.model.case import SAMPLE_FAMILY, Case
from harness.model.events import Stage, Steps
from harness.model.problem import Generator, Generators, Project
from harness.model.tools import Program
from harness.process.host import Hosts
from harness.workflows.testset.brute import compare_with_brute
from harness.workflows.testset.plan import make, require_valid

_ATTEMPTS = 50
_MOST_KEPT = 100


class Made(NamedTuple):
    family: Generator
    number: int
    attempt: int
    data: Blob
    digest: str
    stateful: bool


async def generate(engine: Engine, plan: Generators, selection: Selection) -> list[Case]:
    """The cases in judging order: samples, then the rest from the shortest up."""
    project, families = engine.project, _chosen(plan, selection)
    if not project.validators:
        raise UsageError(f"{project.name} has no validator: set one in reference/problem.py")
    # Thousands of cases of one family are quicker to make again than to look up.
    engine.remembers = (selection.count or 0) <= _MOST_KEPT
    await engine.executor.gather(
        engine.builder.tool(each.path, "tool") for each in _programs(project, families)
    )
    engine.emit(Stage("inputs", sum(family.count for family in families)))
    if not (inputs := await _Inputs(engine, families, selection).repeatably()):
        raise UsageError("the plan has no cases: add a family to generators/plan.py")
    engine.emit(Stage("answers", len(inputs)))
    cases = await engine.executor.gather(_case(engine, each) for each in inputs)
    if selection.family is None:
        cases.sort(key=lambda case: 0 if case.family == SAMPLE_FAMILY else len(case.input) + 1)
    if len({case.name for case in cases}) < len(cases) and not _is_numbered(project, plan):
        raise UsageError("two families have the same name in ASCII: rename one")
    await compare_with_brute(engine, cases)
    return numbered(cases) if _is_numbered(project, plan) else cases


def numbered(cases: list[Case]) -> list[Case]:
    width = max(3, len(str(len(cases))))
    return [replace(case, name=f"{n:0{width}}-{case.name}") for n, case in enumerate(cases, 1)]


def _programs(project: Project, families: Iterable[Generator]) -> list[Program]:
    solvers = (project.reference, project.second_opinion, project.brute)
    tools = (*project.validators, *solvers, *(family.maker for family in families))
    return list({each.path: each for each in tools if isinstance(each, Program)}.values())


def _is_numbered(project: Project, plan: Generators) -> bool:
    """A plan that does not say keeps the names that it has, or that it would have had before."""
    if plan.numbered is not None:
        return plan.numbered
    if (written := Manifest.read(project.case_folder)) and written.cases:
        return not written.cases[0].name.startswith(_file_name(written.cases[0].family) + "-")
    return not (project.brute or _programs(project, plan.families))


def _file_name(family: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", family)


def _chosen(plan: Generators, selection: Selection) -> list[Generator]:
    if selection.family is None:
        return list(plan.families)
    for family in plan.families:
        if family.name == selection.family.replace("_", "-"):
            return [replace(family, count=selection.count or family.count)]
    raise UsageError(f"unknown family {selection.family!r}: `harness gen --list` shows them")


async def _case(engine: Engine, made: Made) -> Case:
    family = made.family
    name = f"{_file_name(family.name)}-{made.number + 1}"
    await require_valid(engine, family, name, made.data)
    case = await answered(
        engine, Case(name, made.data, None, family.name, family.purpose, family.heavy)
    )
    engine.emit(Steps())
    return case


class _Inputs:
    def __init__(self, engine: Engine, families: list[Generator], selection: Selection) -> None:
        self._engine, self._selection = engine, selection
        self._wanted = [(family, index) for family in families for index in range(family.count)]

    async def repeatably(self) -> list[Made]:
        """Side by side if they are independent, and otherwise in order, as in one process."""
        if (inputs := await self._side_by_side()) is not None:
            smallest = {
                each.family.name: each for each in sorted(inputs, key=lambda each: -len(each.data))
            }
            again = await self._engine.executor.gather(
                self._make(each.family, each.number, each.attempt, again=True)
                for each in smallest.values()
            )
            if [each.digest for each in again] == [each.digest for each in smallest.values()]:
                return inputs
        inputs, second = await self._in_turn(), await self._in_turn()
        repeated = {(each.family.name, each.digest) for each in second}
        for each in inputs:
            if (each.family.name, each.digest) not in repeated:
                cure = "take its random numbers from its rng or its seed alone"
                self._engine.caution(f"the family {each.family.name} is not repeatable: {cure}")
        return inputs

    async def _side_by_side(self) -> list[Made] | None:
        """None as soon as a family is seen to keep something from one case to the next."""
        inputs: dict[str, Made] = {}
        work = (self._make(family, index, 0) for family, index in self._wanted)
        with self._engine.executor.in_order(work) as results:
            async for made in results:
                if made.stateful:
                    return None
                await self._add(inputs, made)
                self._engine.emit(Steps())
        return list(inputs.values())

    async def _in_turn(self) -> list[Made]:
        inputs: dict[str, Made] = {}
        hosts = replace(self._engine.hosts)
        for family, index in self._wanted:
            await self._add(inputs, await self._make(family, index, 0, hosts), hosts)
        return list(inputs.values())

    async def _add(self, inputs: dict[str, Made], made: Made, hosts: Hosts | None = None) -> None:
        """One that repeats an earlier input is made again, from another seed."""
        family = made.family
        while made.digest in inputs and made.attempt + 1 < _ATTEMPTS:
            made = await self._make(family, made.number, made.attempt + 1, hosts)
        if inputs.setdefault(made.digest, made) is made:
            return
        if self._selection.count:
            raise UsageError(f"{family.name} has only {made.number} different cases: lower --count")
        if not isinstance(family.maker, tuple):
            raise family.maker.blame(f"{family.name}-{made.number + 1} only repeats other cases")

    async def _make(
        self,
        family: Generator,
        index: int,
        attempt: int,
        hosts: Hosts | None = None,
        again: bool = False,
    ) -> Made:
        # Seeds come from names, so adding a case changes no other.
        names = (self._selection.seed, family.name, index, attempt)
        data, stateful = await make(self._engine, family, index, names, hosts, again)
        return Made(family, index, attempt, data, sha256(data), stateful)

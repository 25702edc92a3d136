"""Sorting a setter's cases into the groups that accept them."""

from collections.abc import Sequence

from harness.data.blob import Blob, sha256
from harness.data.text import counted
from harness.errors import UsageError
from harness.judging import tools
from harness.judging.engine import Engine
from harness.model.case import Case
from harness.model.groups import GroupEntry
from harness.model.problem import Selector
from harness.model.tools import Function, Tool


async def grouped(
    engine: Engine, selectors: Sequence[Selector], cases: Sequence[Case]
) -> list[GroupEntry]:
    groups = []
    for group, accepts in selectors:
        taken = await engine.executor.gather(_accepts(engine, accepts, case) for case in cases)
        names = tuple(case.name for case, is_in in zip(cases, taken, strict=True) if is_in)
        if not names:
            raise UsageError(f"the group {group.name} accepts no case: add a family that fits it")
        groups.append(group._replace(cases=names))
    inside = {name for group in groups for name in group.cases}
    if groups and (rest := [case.name for case in cases if case.name not in inside]):
        engine.caution(f"no group accepts {counted(len(rest), 'case')}, such as {rest[0]}")
    return groups


async def _accepts(engine: Engine, test: Tool | None, case: Case) -> bool:
    """A program accepts an input as a validator does."""
    if not isinstance(test, Function):
        return test is None or not await tools.complaint(engine, case.name, case.input, [test])

    async def ask() -> tuple[Blob, bool]:
        reply = await engine.call(test, case.input)
        return b"yes" * reply.require(test, tools.on(case.name, case.input)), reply.pure

    return bool(await tools.remembered(engine, test, "group", lambda: sha256(case.input), ask))

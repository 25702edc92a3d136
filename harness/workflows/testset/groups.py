"""Sorting a setter's cases into the groups that accept them."""

from collections.abc import Sequence

from harness.data.text import counted
from harness.errors import UsageError
from harness.model.case import Case
from harness.model.groups import GroupEntry
from harness.model.problem import GroupRule
from harness.model.tools import Program, Tool
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset
from harness.tools.validation import validate


async def grouped(
    toolset: Toolset, rules: Sequence[GroupRule], cases: Sequence[Case]
) -> list[GroupEntry]:
    runner = toolset.runner
    groups = []
    for rule in rules:
        group = rule.group
        accepted = await runner.executor.gather(
            _accepts(toolset, rule.accepts, case) for case in cases
        )
        names = tuple(case.name for case, is_in in zip(cases, accepted, strict=True) if is_in)
        if not names:
            raise UsageError(f"the group {group.name} accepts no case: add a family that fits it")
        groups.append(group._replace(cases=names))
    inside = {name for group in groups for name in group.cases}
    rest = [case.name for case in cases if case.name not in inside]
    if groups and rest:
        runner.warn(f"no group accepts {counted(len(rest), 'case')}, such as {rest[0]}")
    return groups


async def _accepts(toolset: Toolset, test: Tool | None, case: Case) -> bool:
    """Whether a case is in a group. A program accepts an input as a validator does."""
    if test is None:
        return True
    if isinstance(test, Program):
        return (await validate(toolset, case.name, case.input, [test])).complaint is None
    result = await toolset.call(ToolCall(test, "group", case.input, cached=True))
    return bool(result.require_on(case.name))

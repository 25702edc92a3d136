"""One problem on a runner, and the one way to call its tools."""

from __future__ import annotations

import marshal
import os
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from harness.data.blob import Blob, digest, sha256
from harness.model.case import CaseSet
from harness.model.limits import Limits
from harness.model.problem import ResolvedProblem
from harness.model.tools import Function, Program
from harness.process.host import Call, HostPool
from harness.process.sandbox import is_plain
from harness.programs.runnable import Runnable
from harness.tools.calls import Complaint, ToolCall, ToolResult
from harness.tools.dependencies import Dependencies, digest_of_harness, digest_of_program, state_of
from harness.tools.isolation import Isolation
from harness.tools.runner import Runner

if TYPE_CHECKING:
    from harness.tools.scouts import Scouts


class Caching(Enum):
    OFF = auto()
    # Results are kept, but none that was kept earlier is trusted.
    REFRESH = auto()
    ON = auto()


class Hosts(NamedTuple):
    """The plan has hosts of its own, so that a change to it cannot affect what a solver does."""

    problem: HostPool
    plan: HostPool


@dataclass(frozen=True, eq=False)
class Toolset:
    """A copy of it, made by `replace`, shares its processes and its builds."""

    runner: Runner
    problem: ResolvedProblem
    isolation: Isolation
    # Only a problem folder has functions.
    hosts: Hosts | None = None
    caching: Caching = Caching.OFF
    # Only a search has them.
    scouts: Scouts | None = None
    _states: dict[tuple[str, str], str | None] = field(default_factory=dict)
    _digests: dict[Runnable, str | None] = field(default_factory=dict)

    @classmethod
    def open(cls, runner: Runner, problem: ResolvedProblem, hosts: Hosts | None = None) -> Toolset:
        return cls(runner, problem, Isolation(runner, problem), hosts)

    def with_cases(self, cases: CaseSet) -> Toolset:
        """Return a copy for other cases, which lie where the sandbox already hides them."""
        return replace(self, problem=replace(self.problem, cases=cases))

    def with_scouts(self) -> Toolset:
        """Return a copy for a search, whose solution and solver may be run by scouts."""
        from harness.tools.scouts import Scouts

        if self.runner.options.fresh or is_plain():
            return self
        scouts = Scouts(self.runner.executor, self.isolation.builder, self.runner.warn)
        return replace(self, scouts=scouts)

    def limits_for(self, program: Runnable) -> Limits:
        """Return a solution's limits: exact ones, or the problem's with its allowance."""
        problem = self.problem
        limits = program.language.allow(problem.limits) if program.language else problem.limits
        return replace(
            limits,
            seconds=problem.exact.seconds or limits.seconds,
            memory_mib=problem.exact.memory_mib or limits.memory_mib,
        )

    async def build(self, program: Program, role: str) -> Runnable:
        return await self.isolation.builder.build_tool(
            program.path, role, self.problem.code_for(program)
        )

    async def call(self, call: ToolCall) -> ToolResult:
        """Call a function, or build and run a program. Only what succeeds is ever cached."""
        key = await self.cache_key(call) if call.cached else None
        known = self.recall(key) if key else None
        if known is not None:
            return _unpacked(ToolResult(call, known))
        dependencies: Dependencies | None = []
        if isinstance(call.tool, Function):
            result, dependencies = await self._call_function(call.tool, call, key is not None)
        else:
            result = await self._run_program(call.tool, call)
        if key and result.value is not None and dependencies is not None and not result.stateful:
            self.keep(key, result.value, dependencies)
        return _unpacked(result)

    def _limits(self, call: ToolCall) -> Limits:
        own = call.tool.limits if isinstance(call.tool, Program) else None
        return call.limits or own or self.problem.tool_limits

    async def _run_program(self, program: Program, call: ToolCall) -> ToolResult:
        built = call.build or await self.build(program, call.role)
        run = await self.runner.run(
            built,
            self._limits(call),
            self.isolation.sandbox,
            (*call.arguments, *program.arguments),
            may_fork=not call.repeat,
            scouts=self.scouts if call.may_scout else None,
            stdin=call.input,
            files=call.files,
            collect=[*call.collect, call.may_write] if call.may_write else call.collect,
        )
        if not (run.exited and run.exit_code in call.good_exits):
            return ToolResult(call, None, run)
        return ToolResult(call, run.files.get(call.may_write, run.stdout), run)

    async def _call_function(
        self, function: Function, call: ToolCall, lists_dependencies: bool
    ) -> tuple[ToolResult, Dependencies | None]:

        assert self.hosts is not None
        pool = self.hosts.plan if function.question.in_plan else self.hosts.problem
        limits = self._limits(call)
        request = Call(
            function.question, limits, call.input, call.arguments, lists_dependencies, call.files
        )
        reply = await self.runner.executor.run(pool, request)
        complaint = Complaint(*reply.invalid) if reply.invalid else None
        result = ToolResult(
            call, reply.value, reply.death, reply.exception, complaint, reply.stateful
        )
        return result, reply.dependencies

    async def cache_key(self, call: ToolCall) -> str | None:
        """Return a digest of a call and of its tool, or None if its result must not be kept."""
        if self.caching is Caching.OFF:
            return None
        if isinstance(call.tool, Function):
            tool: object = call.tool.question, self.problem.root, digest_of_harness()
        else:
            tool = await self._identity(call.tool, call.role)
        if tool is None:
            return None
        files = {name: sha256(content) for name, content in call.files.items()}
        given = sha256(call.input), call.arguments, files, call.good_exits, call.repeat
        # What a scout may have said must never stand in for an ordinary run.
        may_be_scouted = call.may_scout and self.scouts is not None
        return digest(tool, call.role, given, call.may_write, may_be_scouted, self._limits(call))

    async def _identity(self, program: Program, role: str) -> object:
        built = await self.build(program, role)
        if built not in self._digests:
            self._digests[built] = digest_of_program(built)
        paths = [word for word in program.arguments if os.path.isabs(word)]
        if self._digests[built] is None or not all(map(os.path.isfile, paths)):
            return None
        return (
            self._digests[built],
            program.arguments,
            [self._state("file", path) for path in paths],
        )

    def recall(self, key: str) -> Blob | None:
        """Return a kept result, if every path that it depends on is as it was."""
        listed = self.runner.cache.recall(key) if self.caching is Caching.ON else None
        if listed is None:
            return None
        dependencies = marshal.loads(bytes(listed))
        if any(self._state(kind, path) != state for kind, path, state in dependencies):
            return None
        return self.runner.cache.recall(digest(key, sha256(listed)))

    def keep(self, key: str, value: Blob, dependencies: Dependencies) -> None:
        listed = marshal.dumps(dependencies, 2)
        self.runner.cache.keep(digest(key, sha256(listed)), value)
        self.runner.cache.keep(key, listed)

    def _state(self, kind: str, path: str) -> str | None:
        if (kind, path) not in self._states:
            self._states[kind, path] = state_of(kind, path)
        return self._states[kind, path]


def _unpacked(result: ToolResult) -> ToolResult:
    tool = result.call.tool
    if isinstance(tool, Program) or result.value is None:
        return result
    return result._replace(value=tool.question.unpack(result.value))

"""Answers from the reference, and what else the problem can say about a case."""

from dataclasses import replace

from harness.data.blob import MIB, Blob, sha256
from harness.errors import HarnessError, UsageError
from harness.judging import tools
from harness.judging.batch import Pass
from harness.judging.case import run_passes
from harness.judging.checkers import check
from harness.judging.engine import Engine
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.results import CaseResult, Lesson
from harness.model.tools import Arbiter, Function, Interaction, Tool, programs_of

# Nobody reads the explanation of a larger case, and nobody should wait longer for one.
_LESSON_BYTES = MIB
_LESSON_SECONDS = 10


async def answered(engine: Engine, case: Case) -> Case:
    """The case with the reference's answer, once the second solver has agreed with it."""
    project, data = engine.project, engine.store.tidied(case.input)
    if project.reference is None:
        if project.hides_inputs:
            return replace(case, answer=b"")
        raise UsageError(f"{project.name} has no reference: set one in reference/problem.py")
    case = replace(case, input=data, answer=None)
    answer = await answer_of(engine, project.reference, project.reference_role, case)
    if second := project.second_opinion:
        output = await answer_of(engine, second, "second opinion", case)
        await agree(engine, replace(case, answer=answer), second, output)
    return replace(case, answer=answer)


async def answer_of(engine: Engine, solver: Tool, role: str, case: Case) -> Blob:
    """A program that cannot just be given the input is run as any solution is, and must pass."""
    project = engine.project
    if isinstance(solver, Function) or not (project.hides_inputs or project.solvers_use_files):
        return await tools.solve(engine, solver, role, case.name, case.input)
    runnable = await engine.builder.tool(solver.path, role)
    arbiter: Arbiter = case.checker or project.checker
    # There is no answer yet for a checker of its output to go by.
    if isinstance(arbiter, Interaction):
        arbiter = replace(arbiter, checker=Comparison())
    elif project.passes == 1:
        arbiter = Comparison()

    async def make() -> tuple[Blob, bool]:
        bare = replace(case, answer=None, checker=arbiter)
        limits = solver.limits or project.tool_limits
        _, runs, ruling = await run_passes(Pass(engine, runnable, limits, bare, alone=False))
        if ruling.rejection:
            verdict, where = ruling.rejection[0], tools.on(case.name, case.input)
            raise solver.blame(f"the {role} gets {verdict} {where}: {ruling.rejection[1].reason}")
        return runs[-1].stdout, True

    others = [
        (await engine.builder.tool(each.path, "tool")).digest for each in programs_of(arbiter)
    ]
    given = sha256(case.input), others, arbiter, project.files, project.passes
    return await tools.remembered(engine, solver, role, lambda: given, make)


async def agree(engine: Engine, case: Case, solver: Tool, output: Blob) -> None:
    """Through the checker, since two different answers may both be right."""
    if sha256(output) != sha256(case.answer or b"") and (
        rejection := await check(engine, case, output)
    ):
        where = tools.on(case.name, engine.store.tidied(case.input))
        raise solver.blame(f"this solver and the reference disagree {where}: {rejection[1].reason}")


async def answered_if_possible(engine: Engine, case: Case) -> Case:
    """Without a reference, a solution can still crash, pass a limit, or displease the checker."""
    return await answered(engine, case) if engine.project.reference else case


async def belongs(engine: Engine, case: Case) -> bool:
    """Whether a case is one of this problem, as `--cases` may hold those of any other."""
    project = engine.project
    if not (project.validators and (project.reference or project.hides_inputs)) or (
        project.bundled and len(case.input) > MIB
    ):
        return False
    data = engine.store.tidied(case.input)
    if await tools.complaint(engine, case.name, data):
        return False
    if case.answer is None or not (project.reference and isinstance(project.checker, Comparison)):
        return True
    answer = await tools.solve(engine, project.reference, project.reference_role, case.name, data)
    return not project.checker.mismatch(answer, engine.store.tidied(case.answer))


class Teacher:
    """Adds lessons to failures. Whatever goes wrong here costs a warning, and no more."""

    def __init__(self, engine: Engine) -> None:
        project = engine.project
        seconds = min(project.tool_limits.seconds, _LESSON_SECONDS)
        limits = replace(project.tool_limits, seconds=seconds)
        self._engine = replace(engine, project=replace(project, tool_limits=limits))
        self._known: dict[tuple[str, str], Lesson | None] = {}
        self._broken: set[Function | None] = set()

    async def teach(self, result: CaseResult, *, draw: bool = False) -> CaseResult:
        if result.failure is None or self._engine.project.plan is None:
            return result
        lesson = await self.lesson(result.case, draw=draw)
        return replace(result, failure=result.failure._replace(lesson=lesson))

    async def lesson(self, case: Case, *, draw: bool = False) -> Lesson | None:
        """None if the case may not be one of this problem."""
        project = self._engine.project
        if len(case.input) > _LESSON_BYTES:
            return Lesson() if project.cases.folder == project.case_folder else None
        data = self._engine.store.tidied(case.input)
        key = sha256(data), sha256(case.answer or b"")
        if key not in self._known:
            if not await self._belongs(case):
                self._known[key] = None
            else:
                texts = [
                    await self._text(each, case.name, data)
                    for each in (project.explain, project.picture)
                ]
                self._known[key] = Lesson(*texts)
        if (lesson := self._known[key]) and draw and not lesson.svg:
            self._known[key] = lesson._replace(svg=await self._text(project.svg, case.name, data))
        return self._known[key]

    async def _belongs(self, case: Case) -> bool:
        try:
            return None not in self._broken and await belongs(self._engine, case)
        except HarnessError as error:
            self._give_up(None, error)
            return False

    async def _text(self, function: Function | None, name: str, data: Blob) -> str:
        if function is None or function in self._broken:
            return ""
        try:
            reply = await self._engine.call(function, data)
            return str(reply.require(function, tools.on(name, data)))
        except HarnessError as error:
            self._give_up(function, error)
            return ""

    def _give_up(self, function: Function | None, error: HarnessError) -> None:
        self._broken.add(function)
        self._engine.caution(f"some failures go unexplained: {error}")

"""The steps of an audit, each with its part of the budget."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.files import shown
from harness.data.text import counted
from harness.errors import HarnessError, UsageError
from harness.model.case import Case
from harness.model.events import Note, Stage
from harness.model.limits import Limits
from harness.model.results import Finding, Severity
from harness.model.solutions import KnownSolution
from harness.model.spec import NoSpec
from harness.model.tools import Program
from harness.process.tasks import Work
from harness.programs.runnable import Runnable
from harness.tools.toolset import Toolset
from harness.tools.validation import ValidatorFailed
from harness.workflows.audit.attack import Attack, set_aside
from harness.workflows.audit.bounds import list_the_bounds
from harness.workflows.audit.contenders import Contender, entrants, failure_on, without_twins
from harness.workflows.audit.gaps import plant_mistakes, weakly_caught
from harness.workflows.audit.jury import Jury
from harness.workflows.audit.luck import undefined_behaviour
from harness.workflows.audit.mixture import Mixture, sources_of
from harness.workflows.audit.state import Audit
from harness.workflows.audit.tools import try_the_reference, try_the_tools
from harness.workflows.prepare import build_known, look_over_cases, with_all_cases
from harness.workflows.search import learning
from harness.workflows.search.budget import Budget
from harness.workflows.search.mutants import grammar_of
from harness.workflows.search.own_tools import OwnTools, with_own_tools
from harness.workflows.search.source import Source
from harness.workflows.search.vetting import vetted

# Each step's part of what is left of the budget by then.
_REFERENCE, _TOOLS, _JURY, _NAMED, _LUCK = 0.05, 0.1, 0.2, 0.7, 0.2
_ACCEPTED, _BOUNDS, _WRONG = 0.55, 0.35, 0.25
_LEAST_SECONDS = 4
_CASES_AT_FIRST = 6
# An attack with fewer inputs than this says little.
_FEW_INPUTS = 100


class AuditRequest(NamedTuple):
    # Solutions, or classes.
    names: Sequence[str]
    # The reference is its `brute`.
    own: OwnTools
    seconds: float


async def audit_problem(toolset: Toolset, audit: Audit, request: AuditRequest) -> None:
    toolset = await with_all_cases(toolset)
    look_over_cases(toolset)
    problem = toolset.problem
    audit.name, audit.cases = problem.name, len(problem.cases.cases)
    toolset.runner.emit(Note(f"Auditing {problem.name}, with {counted(audit.cases, 'case')}"))
    await _Auditor(_with_tools(toolset, request), audit, request).run()


def _with_tools(toolset: Toolset, request: AuditRequest) -> Toolset:
    """Deriving a time limit would take all of the budget, so the usual one stands in."""
    own = request.own
    problem = with_own_tools(toolset, request.names, own).problem
    if own.brute is None:
        # An accepted solution is no authority here.
        problem = replace(problem, solvers=toolset.problem.solvers)
    if own.validator:
        cases = tuple(replace(case, validators=None) for case in problem.cases.cases)
        problem = replace(problem, cases=problem.cases._replace(cases=cases))
    if problem.time_rule:
        problem = replace(problem, limits=replace(problem.limits, seconds=Limits().seconds))
    return replace(toolset, problem=problem)


class _Auditor:
    def __init__(self, toolset: Toolset, audit: Audit, request: AuditRequest) -> None:
        self._toolset = toolset
        self._runner = toolset.runner
        self._audit = audit
        self._request = request
        self._cases = without_twins(toolset.problem.cases.cases)
        self._budget = Budget(request.seconds)
        # The same problem with a spec, if there is one. That may be narrower than the truth.
        self._with_spec: Toolset | None = None

    async def run(self) -> None:
        audit = self._audit
        contenders, excuses = await entrants(self._toolset, self._request.names)
        audit.notes += excuses
        wrong = await self._wrong_solutions()
        await self._vet()
        reference = self._request.own.brute
        if reference:
            await self._toolset.build(reference, "reference")
        self._budget = Budget(self._request.seconds)
        if reference:
            trying = try_the_reference(self._toolset, reference, self._cases)
            await self._part(_REFERENCE).within(self._runner.executor, trying)
        await self._step(
            "the checker and the validator", _TOOLS, try_the_tools(self._toolset, audit)
        )
        await self._learn()
        contenders = await self._those_that_pass(contenders)
        jury = Jury(self._toolset, contenders)
        await self._step("the jury", _JURY, self._try_the_jury(jury))
        audit.standing = jury.standing
        audit.attacked = [contender.name for contender in contenders]
        on_the_named = await self._attack(jury, [one for one in contenders if one.is_named], _NAMED)
        await self._look_for_luck([one for one in jury.standing if one.checked])
        await self._attack(jury, [one for one in contenders if not one.is_named], _ACCEPTED)
        bounds = list_the_bounds(self._with_spec or self._toolset, audit, jury, self._cases)
        await self._step("the bounds", _BOUNDS, bounds)
        await self._step("the wrong solutions", _WRONG, self._judge_the_wrong(wrong))
        await self._plant_mistakes(jury)
        if on_the_named:
            await on_the_named.press(self._budget)
        self._note_errors(jury)

    def _part(self, share: float) -> Budget:
        """Return a part of what is left, but enough to be of use after a step that overran."""
        return self._budget.share(share).at_least(min(_LEAST_SECONDS, self._request.seconds / 2))

    async def _step(self, what: str, share: float, work: Work[None]) -> None:
        """A step that fails, or that runs out of time, is noted and costs no other its turn."""

        async def finished() -> bool:
            await work
            return True

        try:
            if not await self._part(share).within(self._runner.executor, finished()):
                self._audit.note_lack_of_time(f"the time ran out for {what}: raise --budget")
        except HarnessError as error:
            self._audit.notes.append(f"{what} could not all be tested: {error}")

    async def _wrong_solutions(self) -> dict[KnownSolution, Runnable]:
        """With subtasks, a solution that fails may only be meant to get a part of the score."""
        problem = self._toolset.problem
        if problem.cases.scoring:
            return {}
        wrong = [known for known in problem.solutions if not known.accepted]
        work = (build_known(self._toolset, known) for known in wrong)
        builds = await self._runner.executor.gather(work)
        pairs = zip(wrong, builds, strict=True)
        return {known: built for known, built in pairs if isinstance(built, Runnable)}

    async def _vet(self) -> None:
        audit = self._audit
        vetting = await vetted(self._toolset, self._request.seconds)
        self._toolset, audit.model, findings, audit.is_validated = vetting
        audit.findings += findings
        for program in self._toolset.problem.protocol.programs:
            await self._toolset.build(program, "checker")
        if not (findings or self._toolset.problem.validators):
            audit.notes.append("there is no validator, so no new input is proved to be valid")

    async def _learn(self) -> None:
        audit, problem = self._audit, self._toolset.problem
        if problem.spec:
            self._with_spec = self._toolset
            return
        try:
            lesson = await learning.learn_spec(self._toolset, self._part(learning.SHARE))
        except NoSpec:
            if not problem.plan:
                audit.notes.append(
                    "no spec fits the cases: give one with --spec for a stronger audit"
                )
            return
        audit.learnt = lesson.learnt
        audit.coverage.errors += lesson.stalls
        if lesson.is_cut_short:
            audit.note_lack_of_time(learning.CUT_SHORT)
        self._with_spec = learning.with_learnt(self._toolset, lesson.learnt)
        for what, data in lesson.learnt.unbounded.items():
            message = f"the validator seems to lack a limit: it accepts {what}"
            audit.add(Finding("validator", message, Severity.WARNING, case=Case(what, data)))

    async def _those_that_pass(self, contenders: Sequence[Contender]) -> list[Contender]:
        """A solution may have been written for another compiler, or need what is not here."""
        self._runner.emit(Stage("solutions", len(contenders)))
        passing = []

        async def admit(contender: Contender) -> None:
            try:
                failure = await failure_on(contender, self._cases[:_CASES_AT_FIRST])
            except UsageError as error:
                self._audit.notes.append(f"{contender.name} is left out: {error}")
                return
            if failure:
                set_aside(self._audit, contender, failure)
            else:
                passing.append(contender)

        await self._runner.executor.gather(map(admit, contenders), nested=True)
        if not contenders:
            self._audit.notes.append("there is no solution to attack: name one that passes")
        return [contender for contender in contenders if contender in passing]

    async def _try_the_jury(self, jury: Jury) -> None:
        """A checker or an interactor may need answers that only a generator can write."""
        if not (jury.standing and self._toolset.problem.protocol.programs):
            return
        jury.can_answer = False
        trusted = Jury(self._toolset, jury.standing)
        for stored in self._cases[:_CASES_AT_FIRST]:
            case = await trusted.with_an_answer(stored)
            if stored.protocol and case.answer is not None:
                case = replace(case, protocol=stored.protocol)
            if (await jury.standing[0].trial.judge(case)).failure:
                self._audit.notes.append("the answers are no outputs, so new inputs have none")
                return
        jury.can_answer = True

    async def _sources(self, code: str) -> list[Source]:
        return await sources_of(self._toolset, self._with_spec, self._cases, self._audit.seed, code)

    async def _attack(
        self, jury: Jury, targets: Sequence[Contender], share: float
    ) -> Attack | None:
        problem, audit = self._toolset.problem, self._audit
        if not targets or not (jury.can_answer or problem.protocol.is_batch):
            return None
        if problem.protocol.is_batch and jury.can_answer and not jury.can_compare:
            audit.notes.append("with one solution and no --reference, few wrong answers can show")
        budget = self._part(share)
        sources = await self._sources("\n".join(target.code for target in reversed(targets)))
        attack = Attack(self._toolset, audit, jury, self._cases, targets, sources)
        tried_before = audit.coverage.tried
        await attack.press(budget)
        tried = audit.coverage.tried - tried_before
        if tried < _FEW_INPUTS and not budget.left:
            inputs = counted(tried, "input")
            audit.note_lack_of_time(
                f"the time ran out for an attack after {inputs}: raise --budget"
            )
        return attack

    async def _look_for_luck(self, contenders: Sequence[Contender]) -> None:
        for contender in contenders:
            sources = await self._sources(contender.code)
            budget = self._part(_LUCK).share(1 / len(contenders))
            finding = await undefined_behaviour(
                self._toolset, contender, self._cases, sources, budget
            )
            if finding:
                self._audit.findings.append(finding)

    async def _judge_the_wrong(self, wrong: dict[KnownSolution, Runnable]) -> None:
        self._runner.emit(Stage("wrong solutions"))
        for known in sorted(wrong, key=lambda known: known.is_meant_to_be_slow):
            if known.is_meant_to_be_slow and self._toolset.problem.time_rule:
                continue
            finding = await weakly_caught(self._toolset, known, wrong[known], self._cases)
            if finding:
                self._audit.add(finding)

    async def _plant_mistakes(self, jury: Jury) -> None:
        path = self._right_source(jury)
        if path is None or not jury.can_answer:
            self._audit.notes.append("no mistakes were planted, for want of a right source")
            return
        source = Mixture(await self._sources(path.read_text(errors="replace")))
        budget = self._part(1)
        try:
            await plant_mistakes(self._toolset, self._audit, self._cases, path, source, budget)
        except HarnessError as error:
            self._audit.notes.append(f"planting mistakes in {shown(path)} was stopped: {error}")

    def _right_source(self, jury: Jury) -> Path | None:
        """Python needs no compiler, and so many more of its variants can be tried."""
        problem = self._toolset.problem
        standing = {one.name for one in jury.standing if not one.is_slow_here}
        paths = [known.path for known in problem.solutions if known.name in standing]
        if isinstance(problem.solvers.reference, Program):
            paths.insert(0, Path(problem.solvers.reference.path))
        usable = [path for path in paths if path.is_file() and grammar_of(path)]
        return min(usable, key=lambda path: grammar_of(path) != "python", default=None)

    def _note_errors(self, jury: Jury) -> None:
        errors = self._audit.coverage.errors
        stalls = [error for error in errors if isinstance(error, ValidatorFailed)]
        if stalls:
            message = f"{stalls[0]}. That happened {counted(len(stalls), 'time')}"
            self._audit.add(Finding("validator", message, Severity.WARNING))
        others = [error for error in (*jury.errors, *errors) if error not in stalls]
        if others:
            self._audit.notes.append(f"{counted(len(others), 'input')} went unchecked: {others[0]}")

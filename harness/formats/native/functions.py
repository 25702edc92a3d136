"""A setter's `Problem` and `Plan`, turned into plain data for the judge, and called for it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from re import escape
from typing import Any, SupportsBytes

from harness.authoring import reader
from harness.authoring.plan import Family, Group, Plan, first_paragraph
from harness.authoring.problem import Problem
from harness.authoring.rng import Rng
from harness.data.blob import MIB
from harness.errors import HarnessError
from harness.formats.native import modules
from harness.formats.native.pages import page
from harness.formats.native.state import SharedState
from harness.model import questions
from harness.model.case import Case
from harness.model.groups import GroupEntry
from harness.model.inputs import LoadedFamily
from harness.model.problem import (
    CodeRules,
    Explainers,
    GroupRule,
    LoadedPlan,
    Marking,
    Solvers,
    ThePlan,
    Wording,
)
from harness.model.protocol import Protocol
from harness.model.questions import Question
from harness.model.solutions import GroupPromise
from harness.model.spec import InputSpec, OfSpec
from harness.model.statement import Credits
from harness.model.tools import Function, Program, Tool
from harness.model.verdict import Verdict

_SOLVERS = ("reference", "second_opinion", "brute")
_TEXTS = ("explain", "picture", "svg")
_PAGE_INPUTS, _PAGE_BYTES = 64, 8 * MIB
# Hypothesis starts with the simplest inputs, so it is asked for this many at once.
_STRATEGY_DRAWS = 30


class Functions:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._last_draws: tuple[object, list[bytes]] = None, []

    @cached_property
    def _problem(self) -> Problem:
        modules.mount(self._root)
        return modules.import_value(self._root, "reference.problem", "PROBLEM", Problem)

    @cached_property
    def _plan(self) -> Plan:
        # This makes the folder importable.
        _ = self._problem
        return modules.import_value(self._root, "generators.plan", "PLAN", Plan)

    @cached_property
    def _families(self) -> list[Family]:
        """The plan's families, and for each group that is a spec some that reach its bounds."""
        families = {family.name: family for family in self._plan.families}
        for group in self._plan.groups:
            for family in getattr(group.accepts, "families_for_a_group", list)():
                families.setdefault(family.name, family)
        return list(families.values())

    @cached_property
    def _state(self) -> SharedState:
        return SharedState()

    def call(
        self, question: Question[Any], data: bytes, arguments: tuple[Any, ...]
    ) -> tuple[object, bool]:
        """Return the answer, and whether making it changed anything that a later call could see."""
        if isinstance(question, OfSpec):
            from harness.formats.native import spec_tools

            return spec_tools.answer(question.spec, question.question, data, arguments), False
        if not isinstance(question, questions.MakeInput):
            return self._answer(question, data, arguments), False
        build = next(family.build for family in self._families if family.name == question.family)
        assert callable(build)
        names, index = arguments
        before = self._state.summary()
        made = _as_bytes(build(Rng(*names), index), build)
        return made, before != self._state.summary()

    def _answer(self, question: Question[Any], data: bytes, arguments: tuple[Any, ...]) -> object:
        match question:
            case questions.ProblemFields():
                return self._rules()
            case ThePlan():
                return self._loaded_plan()
            case questions.Solve(field):
                solver = getattr(self._problem, field)
                return _as_bytes(solver(data), solver)
            case questions.Explain(field):
                return str(getattr(self._problem, field)(data))
            case questions.Validate() if callable(self._problem.validator):
                reader.REACHED.clear()
                self._problem.validator(data)
                return dict(reader.REACHED)
            case questions.StandaloneValidator() if callable(self._problem.validator):
                from harness.formats.native.standalone import validator_program

                return validator_program(self._problem.validator).encode()
            case questions.ReachesBound(bound):
                return bool(self._plan.bounds[bound](data))
            case questions.IsInGroup(name):
                accepts = next(group.accepts for group in self._plan.groups if group.name == name)
                assert callable(accepts)
                return bool(accepts(data))
            case questions.DrawFromStrategy():
                return self._draw(*arguments)
            case questions.Simplify():
                return self._simpler_inputs(data, *arguments)
        raise TypeError(f"a problem cannot answer {question}")

    def _rules(self) -> dict[str, Any]:
        """Return those fields of a `ResolvedProblem` that reference/problem.py defines."""
        problem = self._problem
        checker = problem.checker
        protocol = Protocol(
            checker=self._placed(checker) if isinstance(checker, Program) else checker,
            interactor=self._placed(problem.interactor) if problem.interactor else None,
            passes=problem.passes,
        )
        validators = []
        if problem.validator:
            validators.append(self._tool("validator", questions.Validate(), problem.validator))
        spec = None
        if problem.spec:
            spec = InputSpec(problem.spec.path.absolute(), problem.spec.rules, is_own=True)
            validators.insert(0, spec.tool(questions.Validate()))
        licence = problem.license and problem.license.lower()
        return {
            "solvers": Solvers(**self._given(_SOLVERS, questions.Solve)),
            "explainers": Explainers(**self._given(_TEXTS, questions.Explain)),
            "spec": spec,
            "name": problem.name,
            "wording": Wording(Credits(problem.author, problem.source, licence, problem.uuid)),
            "limits": problem.limits,
            "tool_limits": problem.tool_limits,
            "protocol": protocol,
            "code": CodeRules(graders=tuple(self._root / path for path in problem.grader_paths)),
            "marking": Marking(testlib_full_points=1),
            "validators": tuple(validators),
        }

    def _given(self, roles: tuple[str, ...], ask: Callable[[str], Question[Any]]) -> dict[str, Any]:
        """Return the problem's tool for each of these roles that it fills."""
        tools = {}
        for role in roles:
            given = getattr(self._problem, role)
            if given is not None:
                tools[role] = self._tool(role, ask(role), given)
        return tools

    def _loaded_plan(self) -> LoadedPlan:
        plan = self._plan
        strategy = None
        if plan.strategy:
            maker = _function("strategy", questions.DrawFromStrategy(), plan.strategy)
            strategy = LoadedFamily("the strategy", maker, _STRATEGY_DRAWS)
        simplify = None
        if plan.simplify:
            simplify = _function("simplify", questions.Simplify(), plan.simplify)
        bounds = {}
        for name, test in plan.bounds.items():
            bounds[name] = _function(f"bound {name}", questions.ReachesBound(name), test)
        malformed = plan.malformed.items()
        return LoadedPlan(
            families=tuple(map(self._source, self._families)),
            bounds=bounds,
            malformed=tuple(Case(rule, _as_bytes(data, type(plan))) for rule, data in malformed),
            strategy=strategy,
            simplify=simplify,
            numbered=plan.numbered,
            groups=tuple(map(self._group_rule, plan.groups)),
            promises=promised(plan),
        )

    def _source(self, family: Family) -> LoadedFamily:
        maker = self._tool(f"family {family.name}", questions.MakeInput(family.name), family.build)
        return LoadedFamily(
            family.name,
            maker,
            family.count,
            family.purpose,
            family.heavy,
            optional=family.optional,
            attack=family.attack,
            variants=family.variants,
        )

    def _group_rule(self, group: Group) -> GroupRule:
        entry = GroupEntry(group.name, group.points, group.aggregation, tuple(group.needs))
        if group.accepts is None:
            return GroupRule(entry, None)
        accepts: Any = group.accepts
        tool = self._tool(f"group {group.name}", questions.IsInGroup(group.name), accepts)
        if hasattr(accepts, "families_for_a_group"):
            return GroupRule(entry, tool, InputSpec(accepts.path.absolute(), accepts.rules))
        said = "" if isinstance(accepts, Program) else first_paragraph(accepts)
        return GroupRule(entry, tool, description=said)

    def _tool(
        self, what: str, question: Question[Any], given: Program | Callable[..., object]
    ) -> Tool:
        if isinstance(given, Program):
            return self._placed(given)
        if not callable(given):
            raise HarnessError(f"the {what} must be a function or a Program, not {given!r}")
        return _function(what, question, given)

    def _placed(self, program: Program) -> Program:
        return replace(program, path=self._root / program.path, arguments=tuple(program.arguments))

    def _simpler_inputs(self, data: bytes, start: int) -> list[tuple[int, bytes]]:
        simplify = self._plan.simplify
        assert simplify is not None
        rest = islice(enumerate(simplify(data)), start, None)
        inputs = ((position, _as_bytes(simpler, simplify)) for position, simpler in rest)
        return page(inputs, _PAGE_INPUTS, _PAGE_BYTES)

    def _draw(self, names: tuple[object, ...], index: int) -> bytes:
        """Return one of the inputs that the strategy gives for a seed."""
        from harness.formats.native.strategy import draw

        strategy = self._plan.strategy
        assert strategy is not None
        if self._last_draws[0] != names:
            drawn = draw(strategy(), Rng(*names).between(0, 1 << 32), _STRATEGY_DRAWS)
            self._last_draws = names, [_as_bytes(data, strategy) for data in drawn]
        _, inputs = self._last_draws
        return inputs[index % len(inputs)]


def _function(what: str, question: Question[Any], function: Callable[..., object]) -> Function:
    name = getattr(function, "__name__", "")
    if not name.isidentifier():
        name = what
    return Function(question, name, modules.place_of(function))


def _as_bytes(data: object, maker: Callable[..., object]) -> bytes:
    if isinstance(data, str):
        return data.encode()
    if isinstance(data, bytes | bytearray | SupportsBytes):
        return bytes(data)
    kind = type(data).__name__
    raise modules.blame(maker, f"expected str or bytes from this function, got {kind}")


def promised(plan: Plan) -> dict[str, tuple[GroupPromise, ...]]:
    """Return the promises by the name of the solution."""
    groups = [group.name for group in plan.groups]
    found = {}
    for solution, stated in plan.promises.items():
        by_group = stated if isinstance(stated, Mapping) else {"": stated}
        about = f"generators/plan.py: the promise of {solution} is about"
        for name in by_group:
            if not groups:
                raise HarnessError(f"{about} a score, but the plan has no groups")
            if name and name not in groups:
                raise HarnessError(f"{about} the group {name}, which the plan lacks")
        found[solution] = tuple(_promise(solution, name, by_group[name]) for name in by_group)
    return found


def _promise(solution: str, group: str, stated: object) -> GroupPromise:
    if isinstance(stated, int | float):
        return GroupPromise(escape(group), scores=(stated, stated))
    names = str(stated).split(" or ")
    if not set(names) <= set(Verdict):
        raise HarnessError(
            f"generators/plan.py: {solution} promises {stated!r}: "
            "give a score, or a verdict such as 'AC' or 'TLE or MLE'"
        )
    return GroupPromise(escape(group), frozenset(map(Verdict, names)))

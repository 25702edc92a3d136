"""A setter's `Problem` and `Plan`, turned into plain data for the judge, and called for it."""

import json
import pickle
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, SupportsBytes

from harness.authoring import reader
from harness.authoring.problem import Plan, Problem
from harness.authoring.rng import Rng
from harness.data.blob import MIB
from harness.errors import HarnessError
from harness.formats.native import modules
from harness.formats.native.fingerprint import Outside, fingerprint
from harness.formats.native.promises import promised
from harness.formats.native.state import SharedState
from harness.model.case import Case
from harness.model.groups import GroupEntry
from harness.model.problem import Generator, Generators, Selector
from harness.model.tools import Arbiter, Function, Interaction, Program, Tool

_SOLVERS = ("reference", "second_opinion", "brute")
_TEXTS = ("explain", "picture", "svg")
_PAGE, _PAGE_BYTES = 64, 8 * MIB


class Functions:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.outside = Outside()

    @cached_property
    def _problem(self) -> Problem:
        modules.mount(self._root)
        return modules.import_value(self._root, "reference.problem", "PROBLEM", Problem)

    @cached_property
    def _plan(self) -> Plan:
        assert self._problem
        return modules.import_value(self._root, "generators.plan", "PLAN", Plan)

    @cached_property
    def _state(self) -> SharedState:
        return SharedState()

    def call(self, key: str, data: bytes, arguments: tuple[Any, ...]) -> tuple[object, bool]:
        """The result, and whether making it changed anything that a later call could see."""
        role, _, name = key.partition(":")
        # What the code reads as it is imported ends up in its variables, which a digest covers.
        assert self._plan if role in ("family", "group") else self._problem
        self.outside.watching = role in ("family", "group", "validator", *_SOLVERS)
        if role != "family":
            return self._call(role, name, data, arguments), False
        build = next(each.build for each in self._plan.families if each.name == name)
        assert callable(build)
        before, (names, index) = self._state.fingerprint(), arguments
        made = _as_bytes(build(Rng(*names), index), build)
        return made, before != self._state.fingerprint()

    def _call(self, role: str, name: str, data: bytes, arguments: tuple[Any, ...]) -> object:
        if role in _SOLVERS:
            solver = getattr(self._problem, role)
            return _as_bytes(solver(data), solver)
        if role in _TEXTS:
            return str(getattr(self._problem, role)(data))
        match role:
            case "problem":
                return pickle.dumps(self._rules())
            case "plan":
                return pickle.dumps(self._generators())
            case "validator" if callable(self._problem.validator):
                reader.REACHED.clear()
                self._problem.validator(data)
                return json.dumps(reader.REACHED).encode()
            case "standalone" if callable(self._problem.validator):
                from harness.formats.native.standalone import validator_program

                return validator_program(self._problem.validator).encode()
            case "bound":
                return bool(self._plan.bounds[name](data))
            case "group":
                accepts = next(each.accepts for each in self._plan.groups if each.name == name)
                assert callable(accepts)
                return bool(accepts(data))
            case "strategy":
                return self._draw(*arguments)
            case "simplify":
                return list(self._page(data, *arguments))
        raise KeyError(role)

    def _rules(self) -> dict[str, Any]:
        problem = self._problem
        rules = {role: self._tool(role, getattr(problem, role)) for role in (*_SOLVERS, *_TEXTS)}
        validator = self._tool("validator", problem.validator)
        checker: Arbiter = problem.checker
        if isinstance(checker, Program):
            checker = self._placed(checker)
        if problem.interactor and not isinstance(checker, Interaction):
            checker = Interaction(self._placed(problem.interactor), checker)
        return {
            **rules,
            "name": problem.name,
            "limits": problem.limits,
            "tool_limits": problem.tool_limits,
            "checker": checker,
            "passes": problem.passes,
            "testlib_whole": 1,
            "validators": (validator,) if validator else (),
        }

    def _generators(self) -> Generators:
        plan = self._plan
        return Generators(
            tuple(
                Generator(
                    each.name,
                    each.purpose,
                    each.count,
                    self._given(f"family:{each.name}", each.build),
                    each.heavy,
                )
                for each in plan.families
            ),
            {name: _function(f"bound:{name}", test) for name, test in plan.bounds.items()},
            tuple(Case(rule, _as_bytes(data, type(plan))) for rule, data in plan.malformed.items()),
            _function("strategy", plan.strategy) if plan.strategy else None,
            _function("simplify", plan.simplify) if plan.simplify else None,
            plan.numbered,
            tuple(
                Selector(
                    GroupEntry(each.name, each.points, each.aggregation, tuple(each.needs)),
                    self._tool(f"group:{each.name}", each.accepts),
                )
                for each in plan.groups
            ),
            promised(plan),
        )

    def _tool(self, key: str, given: Program | Callable[..., object] | None) -> Tool | None:
        return None if given is None else self._given(key, given)

    def _placed(self, program: Program) -> Program:
        return replace(program, path=self._root / program.path, arguments=tuple(program.arguments))

    def _given(self, key: str, given: Program | Callable[..., object]) -> Tool:
        if isinstance(given, Program):
            return self._placed(given)
        if not callable(given):
            raise HarnessError(
                f"the {key.replace(':', ' ')} must be a function or a Program, not {given!r}"
            )
        return replace(
            _function(key, given), digest="" if key in _TEXTS else fingerprint(given, self._root)
        )

    def _page(self, data: bytes, start: int) -> Iterator[bytes]:
        """The next few simpler inputs. There may be too many to make them all."""
        simplify, size = self._plan.simplify, 0
        assert simplify is not None
        for simpler in islice(simplify(data), start, start + _PAGE):
            yield (made := _as_bytes(simpler, simplify))
            if (size := size + len(made)) > _PAGE_BYTES:
                return

    def _draw(self, seed: int, count: int, scratch: str) -> list[bytes]:
        from hypothesis import HealthCheck, Phase, configuration, given, settings
        from hypothesis import seed as seeded

        strategy, drawn = self._plan.strategy, []
        assert strategy is not None
        # Hypothesis keeps caches, which must not appear in the user's folder.
        with tempfile.TemporaryDirectory(dir=scratch) as home:
            configuration.set_hypothesis_home_dir(home)

            @seeded(seed)
            @settings(
                max_examples=count,
                phases=[Phase.generate],
                database=None,
                deadline=None,
                suppress_health_check=list(HealthCheck),
            )
            @given(strategy())
            def collect(data: object) -> None:
                drawn.append(_as_bytes(data, strategy))

            collect()
        return drawn


def _function(key: str, function: Callable[..., object]) -> Function:
    name = getattr(function, "__name__", "")
    return Function(
        key, name if name.isidentifier() else key.replace(":", " "), modules.place_of(function)
    )


def _as_bytes(data: object, maker: Callable[..., object]) -> bytes:
    if isinstance(data, str):
        return data.encode()
    if isinstance(data, bytes | bytearray | SupportsBytes):
        return bytes(data)
    raise modules.blame(
        maker, f"expected str or bytes from this function, got {type(data).__name__}"
    )

"""The spec as a checker: an output must be valid, and as good as the jury's."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from harness.authoring.reader import InvalidInput
from harness.spec.check.gathered import shown
from harness.spec.check.transcript import Leniency, Rejected, Transcript
from harness.spec.syntax.description import (
    ANY_OTHER,
    Description,
    Goal,
    Level,
    Line,
    OneOf,
    code_in,
    nodes_in,
    read_in,
)


class JuryAtFault(Exception):
    """The input or the jury's answer is wrong, and so the output cannot be judged."""


def check(
    description: Description, data: bytes, answer: bytes | None, output: bytes, leniency: Leniency
) -> int:
    """Return how many parts of the output only a jury could confirm, if there is no `answer`.

    Raises Rejected or JuryAtFault, or a SpecError if the spec's code has a mistake.
    """
    try:
        if answer is None:
            return _unconfirmed(Transcript(description, data, output, leniency))
        try:
            jury = Transcript(description, data, answer, leniency)
        except Rejected as rejected:
            raise JuryAtFault(f"the spec refuses the jury's answer: {rejected}") from None
        if output != answer:
            own = Transcript(description, data, output, leniency, code_is_proved=True)
            _Comparison(own, jury, leniency).require_as_good()
    except InvalidInput as fault:
        raise JuryAtFault(f"the spec refuses line {fault.line} of the input: {fault}") from None
    return 0


def _answers(whole: Description) -> Iterator[OneOf]:
    for node in nodes_in(whole.layout):
        if isinstance(node, OneOf) and node.kind.is_an_answer:
            yield node


def _common_level(whole: Description, goal: Goal) -> Level:
    """Return the deepest level around a goal whose rows are the same in every output."""
    level = whole.deepest(goal.value.names)
    while level.parent and any(one.is_printed for one in whole.variables_in([level.position])):
        level = level.parent
    return level


def _unconfirmed(own: Transcript) -> int:
    table = own.table
    whole = table.description
    places: set[tuple[Level, int]] = set()
    for node in _answers(whole):
        for row, kind in enumerate(table.columns[node.kind.name]):
            block = node.alternatives.get(kind)
            if block and not (read_in(block) or code_in(block)):
                places.add((node.kind.level, row))
    for goal in whole.goals:
        level = _common_level(whole, goal)
        for row, values in enumerate(table.lists(goal.value, level)):
            if any(value is not None for value in values):
                places.add((level, row))
    return len(places)


class _Comparison:
    """Of two valid outputs. The first difference decides, with the goals in their written order."""

    def __init__(self, own: Transcript, jury: Transcript, leniency: Leniency) -> None:
        self._own = own
        self._jury = jury
        self._leniency = leniency
        self._whole = own.table.description

    def require_as_good(self) -> None:
        for node in _answers(self._whole):
            self._require_same_alternatives(node)
        for goal in self._whole.goals:
            try:
                self._require_goal(goal)
            except (TypeError, ArithmeticError, LookupError, ValueError) as error:
                raise goal.rule.error(f"cannot work out `{goal.label}`: {error}") from None

    def _require_same_alternatives(self, node: OneOf) -> None:
        name = node.kind.name
        pairs = zip(self._own.table.columns[name], self._jury.table.columns[name])
        for row, (own, jurys) in enumerate(pairs):
            if own == jurys:
                continue
            difference = (
                f"the output has {_named(node, own)}, but the jury has {_named(node, jurys)}"
            )
            message = self._own.located(difference, node.kind.level, row)
            if self._is_a_construction(node, own) and not read_in(node.alternatives[jurys]):
                raise JuryAtFault(f"{message}. The output is valid, so the jury is wrong")
            raise Rejected(message, self._own.place_of(name, row))

    def _is_a_construction(self, node: OneOf, kind: Any) -> bool:
        """A value that is only held against the jury's proves nothing by itself."""
        claims = {goal.value.source for goal in self._whole.goals}
        block = node.alternatives[kind]
        return any(code_in(block) or variable.name not in claims for variable in read_in(block))

    def _require_goal(self, goal: Goal) -> None:
        level = _common_level(self._whole, goal)
        own_lists = self._own.table.lists(goal.value, level)
        jury_lists = self._jury.table.lists(goal.value, level)
        for row, (own_values, jury_values) in enumerate(zip(own_lists, jury_lists)):
            for own, jurys in zip(own_values, jury_values):
                if not self._is_equal(own, jurys):
                    self._decide(goal, own, jurys, level, row)
            if len(own_values) != len(jury_values):
                counts = f"{len(own_values)} values, but the jury's has {len(jury_values)}"
                self._reject(goal, f"{goal.label} has {counts}", level, row)

    def _is_equal(self, own: Any, jurys: Any) -> bool:
        ignores_case, absolute, relative = self._leniency
        if own == jurys:
            return True
        if isinstance(own, str) and isinstance(jurys, str):
            return ignores_case and own.lower() == jurys.lower()
        are_numbers = all(isinstance(value, (int, float, Decimal)) for value in (own, jurys))
        if not are_numbers or (isinstance(own, int) and isinstance(jurys, int)):
            return False
        slack = max(Decimal(str(absolute)), Decimal(str(relative)) * abs(Decimal(jurys)))
        distance = abs(Decimal(own) - Decimal(jurys))
        return distance.is_finite() and distance <= slack

    def _decide(self, goal: Goal, own: Any, jurys: Any, level: Level, row: int) -> None:
        difference = f"{goal.label} is {shown(own)}, but the jury's is {shown(jurys)}"
        is_better = False
        if goal.sense != "same" and own is not None and jurys is not None:
            is_better = own < jurys if goal.sense == "minimize" else own > jurys
        if is_better:
            message = self._own.located(difference, level, row)
            raise JuryAtFault(f"{message}. The output is valid, so it beats the jury: {goal.rule}")
        self._reject(goal, difference, level, row)

    def _reject(self, goal: Goal, difference: str, level: Level, row: int) -> None:
        own = self._own
        places = [1]
        for variable in self._whole.variables_in(goal.value.names):
            if level.encloses(variable.level):
                first = own.table.groups(variable.level, level)[row].start
                places.append(own.place_of(variable.name, first))
        message = f"{difference}, which breaks {goal.rule}"
        raise Rejected(own.located(message, level, row), max(places))


def _named(node: OneOf, kind: Any) -> str:
    if kind != ANY_OTHER:
        return shown(kind)
    first = node.alternatives[kind][0]
    variables = read_in([first] if isinstance(first, Line) else node.alternatives[kind])
    return " ".join(variable.name for variable in variables[:3]) or "something else"

"""Which values of a turn can be drawn again without upsetting the rest of the input."""

from collections.abc import Iterator, Sequence

from harness.spec.analysis.blueprint import Blueprint
from harness.spec.syntax.code import used_by
from harness.spec.syntax.description import (
    Code,
    Level,
    Line,
    Node,
    OneOf,
    Repeat,
    Value,
    Variable,
    code_in,
)

# A change in one value seldom breaks a rule about one of these, and then only costs an attempt.
_FORGIVING = ("any", "all", "min", "max", "sum")


class Freedom:
    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        self._description = description = blueprint.description
        self._made = description.made | {
            one for maker in description.makers for one in maker.arguments
        }
        # For each block of code: the single values that no code has seen before it.
        self.unseen: dict[Code, list[Variable]] = {}
        self._note_unseen(description.layout, [])

    def is_free(self, variable: Variable) -> bool:
        """Whether one of its values can change alone."""
        if variable.name in self._blueprint.sizes or variable in self._made or variable.is_kind:
            return False
        if any(function not in _FORGIVING for function, _ in self._aggregates_of(variable)):
            return False
        description = self._description
        formulas = [test for test, _ in description.conditions]
        for formula in (*formulas, *(level.count for level in description.levels.values())):
            is_mentioned = not {variable.name, variable.length}.isdisjoint(formula.names)
            if is_mentioned and description.deepest(formula.names) is not variable.level:
                return False
        counts = description.variables_in(description.levels)
        return variable not in counts and variable.length not in (one.name for one in counts)

    def may_become(self, kind: Variable, choice: object) -> bool:
        """Whether a turn may change to this kind. A subtask's rule may have ruled it out."""
        tests = [test for test, _ in self._blueprint.needs[kind.name].tests]
        is_allowed = all(test.function(choice) for test in tests if test.names == (kind.name,))
        return is_allowed and choice in kind.choices and kind not in self._made

    def may_be_read(self, variable: Variable) -> bool:
        """Whether the rules leave some kind of turn that has this name."""
        if variable.when is None:
            return True
        kind = self._description.variables[variable.when.names[0]]
        own = filter(variable.when.function, kind.choices)
        return any(self.may_become(kind, choice) for choice in own)

    def within(self, level: Level) -> list[Variable]:
        """Return the names that can be drawn again for a whole turn, which keeps its sizes."""
        fixed = self._blueprint.behind_sizes()
        found = []
        for variable in self._description.variables.values():
            if (
                variable.name in fixed
                or variable in self._made
                or not level.encloses(variable.level)
            ):
                continue
            ties = self._aggregates_of(variable)
            if all(level.encloses(outer) or function in _FORGIVING for function, outer in ties):
                found.append(variable)
        return found

    def _aggregates_of(self, variable: Variable) -> Iterator[tuple[str, Level]]:
        for function, arguments, level, _ in self._description.aggregates.values():
            if any(variable.name in argument.names for argument in arguments):
                yield function, level

    def _note_unseen(self, nodes: Sequence[Node], earlier: list[Variable]) -> None:
        unseen = list(earlier)
        for node in nodes:
            if isinstance(node, Line):
                values = [item.variable for item in node.items if isinstance(item, Value)]
                unseen += filter(self.is_free, values)
            elif isinstance(node, Code):
                self.unseen[node] = unseen
                unseen = []
            elif isinstance(node, OneOf):
                for block in node.alternatives.values():
                    self._note_unseen(block, unseen)
            elif isinstance(node, Repeat):
                self._note_unseen(node.body, [])
            seen = {name for code in code_in([node]) for name in used_by(code.tree)}
            unseen = [variable for variable in unseen if variable.name not in seen]

"""Sorting a spec's conditions into the needs of its variables."""

import ast
from collections.abc import Iterator

from harness.spec.analysis import algebra
from harness.spec.analysis.algebra import Inequality
from harness.spec.analysis.cells import CellLoop, as_cell_loop
from harness.spec.analysis.needs import (
    ACROSS,
    CELL,
    COLUMN,
    NEXT,
    ROW,
    Bound,
    CellRule,
    Distinct,
    Figure,
    Graph,
    Limit,
    LocalLimit,
    Needs,
    Parents,
    Total,
    Whole,
)
from harness.spec.analysis.neighbours import add_step, looking_forward
from harness.spec.analysis.patterns import parse_pattern
from harness.spec.analysis.remainders import as_remainder
from harness.spec.syntax.description import Aggregate, Condition, Description, Variable
from harness.spec.syntax.expression import Expression, called, expression
from harness.spec.syntax.functions import FIGURES, ORDERS
from harness.spec.syntax.rules import constant
from harness.spec.syntax.source import SourceLine

_ONE = expression("1")


class Analysis:
    """Each condition goes to the variable in it that is read last."""

    def __init__(self, description: Description) -> None:
        self.description = description
        self.needs = {name: Needs() for name in description.variables}
        self.bounds: list[Bound] = []
        self.known: set[Expression] = set()

    def add(self, test: Expression, rule: SourceLine) -> None:
        for part in algebra.conjuncts(test.tree):
            if part not in self.known:
                self.known.add(part)
                self._add_part(part, rule)

    def _add_part(self, test: Expression, rule: SourceLine) -> None:
        description = self.description
        variables = description.variables_in(test.names)
        if not test.names and not constant(test, rule):
            raise rule.error(f"nothing can meet the rule `{rule.text}`, with the others")
        if not variables:
            return
        last = variables[-1]
        positions = [name for name in test.names if name in description.levels]
        if last in description.variables_in(positions):
            self._add_for_the_count(test, positions, rule)
            return
        loop = as_cell_loop(description, test, last)
        if loop:
            self._add_about_cells(loop, last, rule)
            return
        lists = [
            name
            for name in test.names
            if name in description.aggregates and last in description.variables_in([name])
        ]
        if not lists:
            self._add_about_one_value(test, last, rule)
        elif len(lists) == 1:
            self._add_about_a_list(test, lists[0], last, rule)

    def _add_for_the_count(self, test: Expression, positions: list[str], rule: SourceLine) -> None:
        """A list has no positions until its count is drawn, but the last of them is the count."""
        if len(positions) > 1:
            return
        level = self.description.levels[positions[0]]
        at_the_last = test.replacing(positions[0], level.count)
        own = self.description.deepest(at_the_last.names)
        empty = [f"{step.count} <= 0" for step in level.path if not step.encloses(own)]
        self.add(expression(" or ".join([*empty, str(at_the_last)])), rule)

    def _add_about_cells(self, loop: CellLoop, grid: Variable, rule: SourceLine) -> None:
        needs = self.needs[grid.name]
        if grid.pattern or ACROSS in loop.test.names:
            test = expression(f"not {loop.where} or {loop.test}")
            needs.cells.append(CellRule(test, algebra.equal_to(loop.test, ACROSS), rule))
            return
        test, where = (_in_own_names(part, grid) for part in loop)
        solved = [] if grid.choices else algebra.inequalities(test, grid.name)
        if not solved or not all(inequality.subject.name for inequality in solved):
            self.add(expression(f"not {where} or {test}"), rule)
            return
        for inequality in solved:
            limit = self._inclusive(inequality, grid.decimals)
            needs.local_limits.append(LocalLimit(Limit(limit, rule), inequality.upper, where))
            self.bounds.append(
                Bound(grid, inequality.subject, limit, inequality.upper, rule, where)
            )

    def _add_about_one_value(self, test: Expression, variable: Variable, rule: SourceLine) -> None:
        needs = self.needs[variable.name]
        is_own_level = self.description.deepest(test.names) is variable.level
        if variable.pattern:
            self._add_about_a_text(test, variable, rule)
            return
        solved = [] if variable.choices else algebra.inequalities(test, variable.name)
        for inequality in solved:
            if inequality.subject.name:
                self._add_limit(inequality, variable, rule)
            elif is_own_level:
                sign = ("<" if inequality.upper else ">") + ("" if inequality.strict else "=")
                part = expression(f"{inequality.subject} {sign} {inequality.limit}")
                needs.tests.append(Condition(part, rule))
        if is_own_level and not solved:
            needs.tests.append(Condition(test, rule))

    def _add_limit(self, inequality: Inequality, variable: Variable, rule: SourceLine) -> None:
        limit = self._inclusive(inequality, variable.decimals)
        if not self.description.deepest(limit.names).encloses(variable.level):
            tightest = "min" if inequality.upper else "max"
            limit = self.description.aggregate(
                tightest, [limit], variable.level, f"{tightest}{limit}"
            )
        if not limit.names:
            constant(limit, rule)
        self.needs[variable.name].limits(inequality.upper).append(Limit(limit, rule))
        self.bounds.append(Bound(variable, inequality.subject, limit, inequality.upper, rule))

    def _inclusive(self, inequality: Inequality, decimals: int | None = None) -> Expression:
        limit = inequality.limit
        if not inequality.strict:
            return limit
        sign = "-" if inequality.upper else "+"
        if decimals is not None:
            return expression(f"{limit} {sign} _decimal('1e-{decimals}')")
        if "_divide" in limit.source or "_decimal" in limit.source:
            return expression(f"{'ceil' if inequality.upper else 'floor'}{limit} {sign} 1")
        return expression(f"{limit} {sign} 1")

    def _is_text(self, value: Expression) -> bool:
        if isinstance(value.tree, ast.Constant):
            return isinstance(value.tree.value, str)
        variable = self.description.variables.get(value.source)
        return variable is not None and variable.is_text

    def _has_only_brackets(self, text: Variable) -> bool:
        assert text.pattern is not None
        return set(parse_pattern(text.pattern, self.description).letters()) <= set("()[]{}<>")

    def _add_about_a_text(self, test: Expression, text: Variable, rule: SourceLine) -> None:
        if called(test.tree) == "_matches" and rule is text.pattern:
            return
        if called(test.tree) == "balanced" and self._has_only_brackets(text):
            self.add(expression(f"{text.length} % 2 == 0"), rule)
        if self.description.deepest(test.names) is not text.level:
            return
        needs = self.needs[text.name]
        needs.tests.append(Condition(test, rule))
        for inequality in algebra.inequalities(test, text.name):
            is_of_letters = isinstance(inequality.subject.tree, (ast.Name, ast.Subscript))
            if is_of_letters or self._is_text(inequality.limit):
                # It compares letters, and counts none.
                continue
            limit = self._inclusive(inequality)
            needs.totals.append(
                Total(inequality.subject, text.level, inequality.upper, limit, rule)
            )
        if isinstance(test.tree, ast.Compare) and isinstance(test.tree.ops[0], ast.In):
            needs.totals.append(Total(test, text.level, False, _ONE, rule))

    def _add_about_a_list(
        self, test: Expression, name: str, last: Variable, rule: SourceLine
    ) -> None:
        aggregate = self.description.aggregates[name]
        if test.name:
            self._add_structure(aggregate, last, rule)
            return
        if test.source == f"not {name}" and aggregate.function == "any":
            self.add(expression(f"not {aggregate.arguments[0]}"), rule)
        if aggregate.function == "list":
            self._add_about_elements(test, name, last, rule)
        if aggregate.arguments[0].name == last.name and last.is_integer:
            self._add_arithmetic(test, name, last, rule)
        for inequality in algebra.inequalities(test, name):
            if self.description.deepest(inequality.limit.names).encloses(aggregate.level):
                self._add_limit_on_a_list(inequality, name, last, rule)

    def _add_arithmetic(
        self, test: Expression, name: str, last: Variable, rule: SourceLine
    ) -> None:
        """Handle the remainder of a sum, a limit on a product, and a greatest common divisor."""
        function, _, outer, _ = self.description.aggregates[name]
        if not self.description.deepest(test.names).encloses(outer):
            return
        needs = self.needs[last.name]
        if function == "sum" and (remainder := as_remainder(test, name, outer, rule)):
            needs.remainders.append(remainder)
        if function == "gcd" and (divisor := algebra.equal_to(test, name)):
            needs.divisors.append(Whole(outer, divisor, rule))
            if divisor is not _ONE:
                self.add(expression(f"{divisor} == 0 or {last.name} % {divisor} == 0"), rule)
        for inequality in algebra.inequalities(test, name) if function == "prod" else ():
            if inequality.upper and inequality.subject.name:
                needs.products.append(Whole(outer, self._inclusive(inequality), rule))

    def _add_limit_on_a_list(
        self, inequality: Inequality, name: str, last: Variable, rule: SourceLine
    ) -> None:
        function, arguments, outer, _ = self.description.aggregates[name]
        term = arguments[0]
        limit = self._inclusive(inequality, last.decimals)
        upper = inequality.upper
        if inequality.subject.source == f"max({name})" and function == "counts":
            if upper and term.name == last.name:
                self.needs[last.name].distinct.append(Distinct((last.name,), outer, limit, rule))
        elif inequality.subject.name and function == "sum":
            while term.source.startswith("_sum") and term.name:
                term = self.description.aggregates[term.source].arguments[0]
            self._add_total(Total(term, outer, upper, limit, rule), last)
            self.bounds.append(Bound(last, inequality.subject, limit, upper, rule))
        elif inequality.subject.name and function in ("min", "max"):
            within = expression(f"{term} {'<=' if upper else '>='} {limit}")
            if upper == (function == "max"):
                self.add(within, rule)
            else:
                self._add_total(Total(within, outer, False, _ONE, rule), last)

    def _add_total(self, total: Total, last: Variable) -> None:
        names = total.term.names
        is_direct = all(name not in self.description.aggregates for name in names)
        if is_direct and self.description.deepest(names) is last.level:
            self.needs[last.name].totals.append(total)

    def _add_about_elements(
        self, test: Expression, name: str, last: Variable, rule: SourceLine
    ) -> None:
        """Handle `a[1] == 0` as a condition at that position, and `a[i] < a[i + 1]` as an order."""
        position = last.level.position
        elements = [node for node in ast.walk(test.tree) if called(node) == "_element"]
        if len(elements) != 1 or not isinstance(elements[0], ast.Call):
            return
        element = ast.unparse(elements[0])
        index = expression(elements[0].args[1])
        if position not in index.names and last.name not in test.names:
            here = test.source.replace(element, last.name)
            if name not in expression(here).names:
                self.add(expression(f"{position} != {index} or ({here})"), rule)
        for order, source in _as_orders(last.name, name, position):
            if source == test.source:
                whole = Aggregate(order, (expression(last.name),), last.level.outer, "")
                self._add_structure(whole, last, rule)
                return
        is_own_list = self.description.aggregates[name].arguments[0].name == last.name
        if is_own_list and not (last.when or last.pattern):
            self._add_about_neighbours(test, element, index, last, rule)

    def _add_about_neighbours(
        self, test: Expression, element: str, index: Expression, last: Variable, rule: SourceLine
    ) -> None:
        description = self.description
        position = last.level.position
        if index.source == f"{position} + 1":
            step = expression(test.source.replace(element, NEXT))
        elif index.source == f"{position} - 1":
            step = looking_forward(description, test, element, last)
        else:
            return
        if NEXT not in step.names:
            # It ties this value to the next row, so it says nothing where that does not exist.
            is_excused = "_element(" in step.source
            unless_last = expression(f"{position} == {last.level.count} or {step}")
            self.add(step if is_excused else unless_last, rule)
            return
        others = [name for name in step.names if name not in (last.name, NEXT)]
        is_known = last not in description.variables_in(others)
        if is_known and description.deepest(others).encloses(last.level):
            add_step(self.needs[last.name].steps, step, last, rule)

    def _add_structure(self, aggregate: Aggregate, last: Variable, rule: SourceLine) -> None:
        function, arguments, outer, _ = aggregate
        variables = self.description.variables
        names = tuple(argument.source for argument in arguments if argument.source in variables)
        if function == "all":
            self.add(arguments[0], rule)
        elif function == "any":
            self._add_total(Total(arguments[0], outer, False, _ONE, rule), last)
        elif function in ("distinct", "permutation", "increasing", "decreasing"):
            for name in names:
                self.needs[name].distinct.append(Distinct(names, outer, _ONE, rule))
            if isinstance(arguments[0].tree, ast.Tuple) and len(arguments) == 1:
                self._add_tuples(arguments[0], aggregate, last, rule)
        elif function in ("tree", "connected", "simple", "acyclic"):
            self._add_graph(aggregate, rule)
        elif function in FIGURES:
            self._add_figure(aggregate, rule)
        elif function == "parents" and names and last.is_integer and not last.when:
            self.needs[last.name].parents = Parents(arguments[0].function(), rule)
        if function in ORDERS and names:
            rising = function in ("increasing", "nondecreasing")
            self.needs[last.name].order = "nondecreasing" if rising else "nonincreasing"

    def _add_tuples(
        self, members: Expression, aggregate: Aggregate, last: Variable, rule: SourceLine
    ) -> None:
        variables = self.description.variables_in(members.names)
        are_names = members is expression(f"({', '.join(members.names)},)")
        are_integers = all(other.is_integer and other.level is last.level for other in variables)
        if are_names and are_integers and len(variables) == len(members.names):
            self.needs[last.name].tuples.append(
                Distinct(members.names, aggregate.level, _ONE, rule)
            )

    def _add_graph(self, aggregate: Aggregate, rule: SourceLine) -> None:
        start, end = (
            self.description.variables.get(one.source) for one in aggregate.arguments[-2:]
        )
        if not (start and end and start is not end and start.level is end.level):
            return
        if not (start.is_integer and end.is_integer) or start.when or end.when:
            return
        graph = self.needs[start.name].graph or Graph(start, end)
        self.needs[start.name].graph = self.needs[end.name].graph = graph
        graph.rules[aggregate.function] = rule
        if aggregate.function in ("tree", "connected"):
            graph.nodes = aggregate.arguments[0]

    def _add_figure(self, aggregate: Aggregate, rule: SourceLine) -> None:
        x, y = (self.description.variables.get(one.source) for one in aggregate.arguments)
        if not (x and y and x is not y and x.level is y.level):
            return
        if any(axis.pattern or axis.choices or axis.when for axis in (x, y)):
            return
        figure = self.needs[x.name].figure or self.needs[y.name].figure or Figure(x, y)
        # A second figure on one of these names is left to chance.
        if figure.x is x and figure.y is y:
            self.needs[x.name].figure = self.needs[y.name].figure = figure
            figure.rules[aggregate.function] = rule


def _in_own_names(formula: Expression, grid: Variable) -> Expression:
    names = {CELL: grid.name, ROW: grid.level.outer.position, COLUMN: grid.level.position}
    for name, own in names.items():
        formula = formula.replacing(name, expression(own))
    return formula


def _as_orders(name: str, whole: str, position: str) -> Iterator[tuple[str, str]]:
    """Yield each way to state an order by neighbours, with the function that says the same."""
    signs = {"increasing": "<", "nondecreasing": "<=", "decreasing": ">", "nonincreasing": ">="}
    for order, sign in signs.items():
        yield order, f"{name} {sign} _element({whole}, {position} + 1)"
        yield order, f"_element({whole}, {position} - 1) {sign} {name}"

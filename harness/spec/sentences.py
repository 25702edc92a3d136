"""One rule as a setter would write it: in mathematics where that is usual, and else in words."""

from __future__ import annotations

import ast
from typing import NamedTuple

from harness.model.statement import Phrase
from harness.spec.mathematics import Mathematics, NoNotation, innermost, symbol
from harness.spec.phrasing import code, joined, listed, math, say, words
from harness.spec.subscripts import Subscripts
from harness.spec.syntax.description import Description, Level
from harness.spec.syntax.expression import called
from harness.spec.syntax.notation.tree import (
    Chain,
    Clause,
    Element,
    Index,
    Run,
    Series,
    call,
    found,
    is_constant,
    link,
    sides,
    with_children,
)

_ORDERS = {"increasing": "<", "nondecreasing": r"\le", "decreasing": ">", "nonincreasing": r"\ge"}
_AMOUNTS = {"<=": "at most", ">=": "at least", "=": "exactly", "<": "less than", ">": "more than"}
_TIMES = {"1": "once", "2": "twice"}
_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "=": "=", "!=": "!="}
_OPPOSITES = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "=": "!=", "!=": "="}
_OPPOSITES |= {"in": "not in", "not in": "in"}
# The last two arguments are a pair. One before them is the number of nodes.
_OF_PAIRS = {
    ("tree", 3): "the edges {} form a tree on {} nodes",
    ("connected", 3): "the edges {} connect all {} nodes",
    ("simple", 2): "the edges {} include no loops and no multiple edges",
    ("acyclic", 2): "the directed edges {} form no cycle",
    ("convex", 2): "the points {} form a strictly convex polygon, in counter-clockwise order",
    ("polygon", 2): "the points {} form a simple polygon, in counter-clockwise order",
    ("noncollinear", 2): "no three of the points {} lie on a line",
}
_OF_A_VALUE = {"balanced": "the brackets in {} are balanced", "prime": "{} is prime"}


class _Types(NamedTuple):
    """A test of a query's `kind`."""

    # Such as "1 or 2".
    names: Phrase
    is_denied: bool

    @property
    def phrase(self) -> Phrase:
        return say("not of type {}" if self.is_denied else "of type {}", self.names)


def clause_in_words(description: Description, clause: Clause) -> Phrase:
    """Raises NoNotation for what only a comment can say."""
    subscripts = Subscripts(description, [*clause.rules, *clause.premises])
    return _Sentences(description, subscripts).clause(clause)


class _Sentences:
    def __init__(self, description: Description, subscripts: Subscripts) -> None:
        self._description = description
        self._subscripts = subscripts
        self._latex = Mathematics(description, subscripts).of

    def clause(self, clause: Clause) -> Phrase:
        premises = [premise for premise in clause.premises if not isinstance(premise, Index)]
        types = self._types(clause.rules[0]) if len(clause.rules) == 1 else None
        if types and not premises:
            return say(f"{'no' if types.is_denied else 'every'} query is of type {{}}", types.names)
        return self._conditional(clause.rules, premises)

    def _conditional(self, rules: list[ast.expr], premises: list[ast.expr]) -> Phrase:
        said = joined(", ", [self._statement(rule) for rule in rules])
        if not premises:
            return said
        types = self._types(premises[0]) if len(premises) == 1 else None
        if types:
            return say("{} in a query {}", said, types.phrase)
        conditions = listed([self._statement(premise) for premise in premises])
        return say("{} for {}" if any(found(Index, *premises)) else "{} if {}", said, conditions)

    def _statement(self, tree: ast.expr) -> Phrase:
        tree = _with_the_name_first(tree)
        types = self._types(tree)
        if types:
            return say("the query is {}", types.phrase)
        match tree:
            case ast.UnaryOp(ast.Not(), operand):
                return self._statement(_opposite(operand))
            case ast.BoolOp(ast.Or(), [first, second]) if self._types(first):
                return self._conditional([second], [_opposite(first)])
            case ast.BoolOp(operator, values):
                if any(isinstance(value, ast.BoolOp) for value in values):
                    raise NoNotation
                word = " and " if isinstance(operator, ast.And) else " or "
                return joined(word, [self._statement(value) for value in values])
            case Series(function, arguments, _, []):
                return self._statement(call(function, *arguments))
            case ast.Call(ast.Name(function), arguments, []) if arguments:
                return self._call(function, arguments)
        choices = list(found(ast.IfExp, tree))
        if len(choices) == 1:
            return self._either_way(tree, choices[0])
        comparison = sides(tree)
        return self._comparison(*comparison) if comparison else self._math(tree)

    def _math(self, *trees: ast.expr) -> Phrase:
        return math(", ".join(map(self._latex, trees)))

    def _either_way(self, tree: ast.expr, choice: ast.IfExp) -> Phrase:
        def with_value(node: ast.expr, value: ast.expr) -> ast.expr:
            if node is choice:
                return value
            return with_children(node, lambda child: with_value(child, value))

        first = self._conditional([with_value(tree, choice.body)], [choice.test])
        return say("{}, and otherwise {}", first, self._statement(with_value(tree, choice.orelse)))

    def _types(self, tree: ast.expr) -> _Types | None:
        match sides(tree):
            case ast.Name(name), sign, value if self._is_kind(name):
                return _types_of(sign, value)
        return None

    def _is_kind(self, name: str) -> bool:
        variable = self._description.variables.get(name)
        return variable is not None and variable.is_kind

    def _is_text(self, tree: ast.expr) -> bool:
        variables = self._description.variables
        return isinstance(tree, ast.Name) and tree.id in variables and variables[tree.id].is_text

    def _comparison(self, left: ast.expr, sign: str, right: ast.expr) -> Phrase:
        if sign in ("in", "not in") and isinstance(right, ast.Name):
            return self._membership(left, sign == "in", right)
        if isinstance(left, Element) and self._is_kind(left.name):
            return self._type_at(left, _types_of(sign, right))
        sentence = None
        if isinstance(left, ast.Call) and sign in _AMOUNTS:
            sentence = self._limit(left, sign, right)
        return sentence or self._math(link(left, sign, right))

    def _membership(self, part: ast.expr, is_in: bool, whole: ast.Name) -> Phrase:
        if self._is_text(whole):
            verb = "contains" if is_in else "does not contain"
            return say(f"{{}} {verb} {{}}", self._math(whole), self._piece(part))
        verb = "occurs" if is_in else "does not occur"
        return say(f"{{}} {verb} in {{}}", self._math(part), math(symbol(whole.id)))

    def _piece(self, tree: ast.expr) -> Phrase:
        if isinstance(tree, ast.Constant) and isinstance(tree.value, str):
            return code(tree.value) if tree.value.strip() else words("a space")
        return self._math(tree)

    def _type_at(self, query: Element, types: _Types | None) -> Phrase:
        if types is None or len(query.subscripts) != 1:
            raise NoNotation
        place = self._latex(query.subscripts[0])
        last = self._latex(self._description.variables[query.name].level.written_count)
        known = {"1": words("the first query"), last: words("the last query")}
        return say("{} is {}", known.get(place) or say("query {}", math(place)), types.phrase)

    def _limit(self, left: ast.Call, sign: str, limit: ast.expr) -> Phrase | None:
        """Say how much or how often, where words are more usual than a formula."""
        amount = say(f"{_AMOUNTS[sign]} {{}}", self._math(limit))
        is_one = isinstance(limit, ast.Constant) and limit.value == 1
        often = _TIMES.get(self._latex(limit))
        times = words(f"{_AMOUNTS[sign]} {often}") if often else say("{} times", amount)
        match left:
            case ast.Call(ast.Name("decimals"), values):
                verb = "has" if len(values) == 1 else "have"
                digits = "digit" if is_one else "digits"
                sentence = f"{{}} {verb} {{}} {digits} after the decimal point"
                return say(sentence, listed([self._math(value) for value in values]), amount)
            case ast.Call(ast.Name("max"), [ast.Call(ast.Name("counts"), [value])]):
                subject = "each value" if sign in ("<=", "<") else "the most frequent value"
                phrase = say(f"{subject} occurs {{}} among the {{}}", times, self._math(value))
                return self._in_each_list(phrase, value)
            case ast.Call(ast.Attribute(text, "count"), [piece]):
                return say("{} occurs {} in {}", self._piece(piece), times, self._math(text))
            case ast.Call(ast.Name("sum"), [term]):
                return self._sum(term, amount, times, is_one)
        return None

    def _sum(self, outer: ast.expr, amount: Phrase, times: Phrase, is_one: bool) -> Phrase | None:
        term, depth = innermost("sum", outer)
        level = self._subscripts.deepest(term)
        if depth >= len(level.path):
            return None
        widest = level.path[-depth]
        is_over_tests = widest is self._subscripts.tests
        scope = words(" over all tests" if is_over_tests else "")
        types = self._types(term)
        if types:
            queries = words("query is" if is_one else "queries are")
            return say("{} {} {}{}", amount, queries, types.phrase, scope)
        if not is_over_tests and self._subscripts.indexed(widest.outer):
            return None
        match term:
            case ast.Call(ast.Attribute(text, "count"), [piece]):
                sentence = "{} occurs {} in all the {} together{}"
                return say(sentence, self._piece(piece), times, self._math(text), scope)
            case Chain() | ast.BoolOp():
                return say("{} holds {}{}", self._statement(term), times, scope)
        if is_over_tests:
            return say("the sum of {} over all tests is {}", self._math(term), amount)
        if widest in self._subscripts.queries:
            return say("the sum of {} over all queries is {}", self._math(term), amount)
        return None

    def _call(self, function: str, arguments: list[ast.expr]) -> Phrase:
        first = arguments[0]
        if function in _OF_A_VALUE and len(arguments) == 1:
            return say(_OF_A_VALUE[function], self._math(first))
        if function == "all" and len(arguments) == 1:
            return self.clause(Clause([first], []))
        return self._in_each_list(self._of_lists(function, arguments), *arguments)

    def _in_each_list(self, sentence: Phrase, *values: ast.expr) -> Phrase:
        """A function of a list is about each row of a grid, and not about the whole."""
        letters = self._subscripts.letters(self._subscripts.deepest(*values).outer)
        return say("{}, for each {}", sentence, math(", ".join(letters))) if letters else sentence

    def _of_lists(self, function: str, arguments: list[ast.expr]) -> Phrase:
        level = self._subscripts.deepest(*arguments)
        if (function, len(arguments)) in _OF_PAIRS:
            pair = self._math(ast.Tuple(arguments[-2:]))
            return say(_OF_PAIRS[function, len(arguments)], pair, *map(self._math, arguments[:-2]))
        match function, arguments:
            case "distinct", _:
                scope = " over all tests" if level is self._subscripts.tests else ""
                return say(f"all {{}} are distinct{scope}", self._math(*arguments))
            case "apart", [one, other]:
                sentence = "no {} is equal to a {} at another position"
                return say(sentence, self._math(one), self._math(other))
            case "any", [test]:
                return self._at_least_once(test, level)
            case "permutation", [ast.Name() as values]:
                return self._permutation(values, level)
            case "parents", [values]:
                sentence = "the values {} are the parents in a tree, whose root is its own parent"
                return say(sentence, self._math(values))
            case _, [ast.Name() as values] if function in _ORDERS:
                return self._order(function, values, level)
        raise NoNotation

    def _at_least_once(self, test: ast.expr, level: Level) -> Phrase:
        types = self._types(test)
        if types:
            return say("at least one query is {}", types.phrase)
        if called(test) == "any":
            raise NoNotation
        if level is self._subscripts.tests:
            return say("{} in at least one test", self._statement(test))
        letters = self._subscripts.letters(level)
        if level in self._subscripts.queries or not letters:
            return say("{} at least once", self._statement(test))
        return say("{} for at least one {}", self._statement(test), math(letters[-1]))

    def _permutation(self, values: ast.Name, level: Level) -> Phrase:
        count = self._latex(level.written_count)
        tests = {condition.test.source for condition in self._description.conditions}
        if f"0 <= {values.id}" in tests:
            labels = rf"0, 1, \dots, {count} - 1"
        else:
            labels = rf"1, 2, \dots, {count}"
        return say("the values {} are a permutation of {}", self._math(values), math(labels))

    def _order(self, function: str, values: ast.Name, level: Level) -> Phrase:
        if self._subscripts.indexed(level) != [level]:
            strictly = "" if function.startswith("non") else "strictly "
            return say(f"the values {{}} are {strictly}{function}", self._math(values))
        places = [ast.Constant(1), ast.Constant(2), level.written_count]
        first, second, last = (self._latex(Element(values.id, [place])) for place in places)
        return math(f" {_ORDERS[function]} ".join([first, second, r"\dots", last]))


def _types_of(sign: str, value: ast.expr) -> _Types | None:
    items = value.elts if isinstance(value, ast.Tuple | ast.List | ast.Set) else [value]
    names = [code(str(item.value)) for item in items if isinstance(item, ast.Constant)]
    if sign not in ("=", "!=", "in", "not in") or len(names) < len(items) or not names:
        return None
    return _Types(listed(names, "or"), is_denied=sign in ("!=", "not in"))


def _with_the_name_first(tree: ast.expr) -> ast.expr:
    """A lone bound is read as `n >= 1`, and not as `1 <= n`."""
    match tree:
        case Chain([left, right], [sign]) if sign in _MIRRORED and not any(found(Run, right)):
            if is_constant(left) and not is_constant(right):
                return Chain([right, left], [_MIRRORED[sign]])
    return tree


def _opposite(tree: ast.expr) -> ast.expr:
    match sides(tree):
        case left, sign, right if sign in _OPPOSITES:
            return link(left, _OPPOSITES[sign], right)
    raise NoNotation

"""Parsing the lines below `where` into conditions."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from typing import Any

from harness.spec.syntax.description import Condition, Description, Variable
from harness.spec.syntax.expression import Expression, called, expression, names_in
from harness.spec.syntax.functions import CONDITIONS
from harness.spec.syntax.lowering import lower
from harness.spec.syntax.notation.reading import plain_rules, plain_value
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.source import SourceLine

MATCHES = re.compile(r"([\w\s,{}$]+?)\s+matches\s+(.*)", re.IGNORECASE)
# An escape, a class of letters, or a count in braces.
PATTERN_PART = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(?P<count>[^{}]*)\}|.")
SIGNS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=="}
_MAX_DECIMALS = 99


def texts_of(rule: SourceLine) -> list[str]:
    """Return the names that a rule gives a pattern."""
    match = MATCHES.fullmatch(rule.text)
    names = re.findall(r"\w+", re.sub(r"_\{?[ij]\b\}?", "", match[1])) if match else []
    return list(names)


def pattern_of(rule: SourceLine) -> str:
    match = MATCHES.fullmatch(rule.text)
    assert match is not None
    return match[2]


def takes_spaces(text: Variable) -> bool:
    """Whether a text may hold spaces. At the end of a line, it then takes all the rest."""
    assert text.pattern is not None
    return " " in re.sub(r"\{[^{}]*\}", "", pattern_of(text.pattern))


def pattern_count(text: str, rule: SourceLine, description: Description) -> Expression:
    """Parse one of the counts between the braces of a pattern."""
    return lower(plain_value(text, rule, Vocabulary(description)), rule, description)


def vocabulary_of(description: Description, rules: Sequence[SourceLine]) -> Vocabulary:
    return Vocabulary(description, has_reals=any("decimals" in rule.text for rule in rules))


def add_rules(description: Description, rules: Sequence[SourceLine]) -> None:
    formulas = [rule for rule in rules if not texts_of(rule)]
    description.readings = plain_rules(formulas, vocabulary_of(description, rules))
    parts = [(part, rule) for rule in formulas for part in description.readings[rule]]
    # What a name is decides what a rule about it means, whichever comes first.
    for part, rule in parts:
        _note_type(description, part, rule)
    for rule in rules:
        for name in texts_of(rule):
            _add(description, _pattern_test(description, name, rule), rule)
    for part, rule in parts:
        _add(description, _across_lists(description, lower(part, rule, description)), rule)
    for condition in list(description.conditions):
        _add_range_of_labels(description, condition)
    _tell_the_first_node(description)


def _add(description: Description, test: Expression, rule: SourceLine) -> None:
    if not description.line_up(test.names):
        cure = "compare their min and max, or use `holds`"
        raise rule.error(f"this rule mixes names from lists of different lengths: {cure}")
    if not _is_a_condition(description, test.tree):
        raise rule.error(f"`{rule.text}` states no condition: write one such as `1 <= n <= 100`")
    description.conditions.append(Condition(test, rule))


def _is_a_condition(description: Description, tree: ast.expr) -> bool:
    """A bare value is none. So `x == a or b` is refused, which Python would always let pass."""
    if isinstance(tree, ast.BoolOp):
        parts = [value for value in tree.values if not isinstance(value, ast.BinOp)]
        return all(_is_a_condition(description, part) for part in parts)
    if isinstance(tree, ast.Name):
        aggregate = description.aggregates.get(tree.id)
        return aggregate is not None and aggregate.function in CONDITIONS
    if called(tree) in ("_element", "_power", "_divide", "abs", "min", "max", "len", "gcd"):
        return False
    return not isinstance(tree, (ast.BinOp, ast.Tuple, ast.List, ast.Set, ast.Constant))


def _note_type(description: Description, part: ast.expr, rule: SourceLine) -> None:
    """Note a name that `in` limits to some values, or that `decimals` makes a real number."""
    if not isinstance(part, ast.Compare):
        return
    left, sign, right = part.left, part.ops[0], part.comparators[0]
    variable = description.variables.get(ast.unparse(left))
    is_listed = isinstance(right, (ast.Tuple, ast.List, ast.Set)) and not names_in(right)
    if variable and isinstance(sign, ast.In) and is_listed:
        _limit_to(variable, constant(lower(right, rule, description), rule), rule)
    if isinstance(left, ast.Call) and called(left) == "decimals":
        digits = right.value if isinstance(right, ast.Constant) else None
        names = [ast.unparse(argument) for argument in left.args]
        is_upper = isinstance(sign, (ast.LtE, ast.Eq))
        if not (is_upper and isinstance(digits, int) and 0 <= digits <= _MAX_DECIMALS):
            raise rule.error(f"write it as `decimals(p) <= 6`, with at most {_MAX_DECIMALS} digits")
        for name in set(names).intersection(description.variables):
            known = description.variables[name].decimals
            description.variables[name].decimals = digits if known is None else min(known, digits)


def _limit_to(variable: Variable, values: Any, rule: SourceLine) -> None:
    if len({isinstance(value, str) for value in values}) > 1:
        raise rule.error("these values mix numbers and text: put them all in quotes")
    for value in values:
        if isinstance(value, str) and value.split() != [value]:
            cure = "give each word a name, or write a pattern with `matches`"
            raise rule.error(f"{value!r} is not one word, as a value must be: {cure}")
    allowed = set(values).intersection(variable.choices or values)
    if not allowed:
        raise rule.error(f"nothing can meet this rule: it leaves no value for {variable.name}")
    variable.choices = tuple(sorted(allowed))


def constant(value: Expression, rule: SourceLine) -> Any:
    try:
        return value.function()
    except (ArithmeticError, TypeError, ValueError, LookupError) as error:
        raise rule.error(f"cannot work this rule out: {error}") from None


def _pattern_test(description: Description, name: str, rule: SourceLine) -> Expression:
    if name not in description.variables:
        lower(ast.Name(name, ast.Load()), rule, description)
        raise rule.error(f"{name} is no name of the layout")
    template = ""
    counts = []
    for part in PATTERN_PART.finditer(pattern_of(rule)):
        if part["count"] is None:
            template += part[0].replace("%", "%%")
            continue
        ends = [end.strip() for end in part["count"].split(",")]
        counts += [pattern_count(end, rule, description) for end in ends if end]
        template += "{" + ",".join("%d" if end else "" for end in ends) + "}"
    try:
        re.compile(template % ((1,) * len(counts)))
    except (re.error, RecursionError) as error:
        raise rule.error(f"this pattern is no regular expression: {error}") from None
    test = expression(f"_matches({name}, {template!r}, {', '.join(map(str, counts))})")
    if "i" in test.names:
        return test.replacing("i", expression(description.variables[name].level.position))
    return test


def _across_lists(description: Description, test: Expression) -> Expression:
    """Rewrite a comparison of two lists that do not pair up. It holds for every two values."""
    tree = test.tree
    if description.line_up(test.names) or not isinstance(tree, ast.Compare):
        return test
    left, sign, right = expression(tree.left), type(tree.ops[0]), expression(tree.comparators[0])
    if not description.line_up(left.names):
        return test
    level = description.deepest(left.names)
    while not level.encloses(description.deepest(right.names)):
        level = level.outer
    if sign is ast.NotEq:
        return expression(f"{right} not in {description.aggregate('set', [left], level)}")
    if sign not in (ast.Lt, ast.LtE, ast.Gt, ast.GtE):
        return test
    function = "max" if sign in (ast.Lt, ast.LtE) else "min"
    extreme = description.aggregate(function, [left], level, f"{function}{left}")
    return expression(f"{extreme} {SIGNS[sign]} {right}")


def _add_range_of_labels(description: Description, condition: Condition) -> None:
    """Nodes, and a permutation's values, count from 1, or from 0 if their bounds say so."""
    aggregate = description.aggregates.get(condition.test.source)
    if aggregate is None:
        return
    if aggregate.function in ("permutation", "parents"):
        labels = aggregate.arguments
        size = description.deepest(labels[0].names).count
    elif aggregate.function in ("tree", "connected"):
        size, labels = aggregate.arguments[0], aggregate.arguments[1:]
    else:
        return
    stated = {other.test.source for other in description.conditions}
    first, last = (0, f"{size} - 1") if _count_from_zero(description, labels) else (1, size.source)
    for label in labels:
        for test in (expression(f"{first} <= {label}"), expression(f"{label} <= {last}")):
            if test.source not in stated:
                _add(description, test, condition.rule)


def _count_from_zero(description: Description, labels: Sequence[Expression]) -> bool:
    stated = {other.test.source for other in description.conditions}
    for label in labels:
        if stated & {f"0 <= {label.source}", f"{label.source} >= 0", f"-1 < {label.source}"}:
            return True
    return False


def _tell_the_first_node(description: Description) -> None:
    """The values of `parents` do not show where they count from: `1 2 2` is a tree from 0."""
    for name, aggregate in description.aggregates.items():
        if aggregate.function == "parents" and len(aggregate.arguments) == 1:
            first = expression("0" if _count_from_zero(description, aggregate.arguments) else "1")
            arguments = first, *aggregate.arguments
            description.aggregates[name] = aggregate._replace(arguments=arguments)

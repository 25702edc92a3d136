"""What the asserts of a block of code ask of the values that are read just before it.

A wish only guides the drawing. The assert itself has the last word, so a wish may be wrong.
"""

import ast
import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import NamedTuple

from harness.spec.analysis import algebra
from harness.spec.analysis.needs import Needs
from harness.spec.syntax.code import set_by, used_by
from harness.spec.syntax.description import Code, Variable
from harness.spec.syntax.expression import Expression, expression

# To work one of these out ahead of its assert would change the state.
_CHANGING = ("pop", "popleft", "popitem", "heappop", "next")
_MAX_LETTERS = 2000


class Among(NamedTuple):
    """Some names are a member of a collection, or else a key with a value that is not zero."""

    names: tuple[str, ...]
    # It gives None where the assert does not apply. So does a `Limit`.
    collection: CodeType
    is_counted: bool
    # Whether the code sorts the names, as it does with the ends of an edge.
    in_any_order: bool


class Limit(NamedTuple):
    value: CodeType
    upper: bool
    strict: bool


@dataclass
class Wishes:
    among: list[Among] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)


class _Claim(NamedTuple):
    test: Expression
    # The conditions of the `if` statements around it.
    guards: tuple[Expression, ...] = ()


def wishes_of(
    code: Code, variables: Sequence[Variable], needs: Mapping[str, Needs]
) -> dict[str, Wishes]:
    """Return the wishes for each of some variables, which are in the order of their reading."""
    names = [variable.name for variable in variables]
    wishes = {name: Wishes() for name in names}
    claims = list(_claims(code.tree.body, {}, ()))
    for place, name in reversed(list(enumerate(names))):
        open_names = set(names[place:])
        own = [
            claim for claim in claims if open_names.intersection(_names_of(claim.test)) == {name}
        ]
        limits = []
        for test, guards in own:
            if any(open_names.intersection(_names_of(guard)) for guard in guards):
                continue
            for inequality in algebra.inequalities(test, name):
                if inequality.subject.name:
                    limit = _guarded(inequality.limit, guards)
                    wishes[name].limits.append(Limit(limit, inequality.upper, inequality.strict))
                    limits.append((inequality, guards))
        claims += _room_between(limits, needs[name], names)
    for claim in claims:
        among = _among(claim, names)
        if among:
            wishes[min(among.names, key=names.index)].among.append(among)
    return wishes


def _names_of(formula: Expression) -> set[str]:
    return used_by(formula.tree)


def _claims(
    statements: Sequence[ast.stmt], known: dict[str, ast.expr], guards: tuple[Expression, ...]
) -> Iterator[_Claim]:
    """Yield the parts of each assert. `known` has what the block has assigned before it."""
    for statement in statements:
        match statement:
            case ast.Assert(test):
                for part in algebra.conjuncts(_inlined(test, known)):
                    if not any(word in _CHANGING for word in _words_in(part.tree)):
                        yield _Claim(part, guards)
            case ast.If(test, body, orelse):
                guard = expression(_inlined(test, known))
                if not any(word in _CHANGING for word in _words_in(guard.tree)):
                    yield from _claims(body, dict(known), (*guards, guard))
                    yield from _claims(orelse, dict(known), (*guards, expression(f"not {guard}")))
            case ast.Assign([ast.Name(name)], value):
                _assign(known, {name: value})
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                _assign(known, dict(zip(map(ast.unparse, targets), values, strict=False)))
            case ast.AugAssign(ast.Name(name), operator, value):
                _assign(known, {name: ast.BinOp(ast.Name(name, ast.Load()), operator, value)})
            case _:
                for name in set_by(statement):
                    known.pop(name, None)


def _assign(known: dict[str, ast.expr], values: dict[str, ast.expr]) -> None:
    inlined = {name: _inlined(value, known) for name, value in values.items()}
    for name, value in inlined.items():
        if len(ast.unparse(value)) <= _MAX_LETTERS:
            known[name] = value


def _inlined(tree: ast.expr, known: Mapping[str, ast.expr]) -> ast.expr:
    class Inliner(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            is_free = node.id in free and isinstance(node.ctx, ast.Load)
            return known.get(node.id, node) if is_free else node

    free = used_by(tree)
    result: ast.expr = Inliner().visit(copy.deepcopy(tree))
    return result


def _words_in(tree: ast.expr) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr


def _guarded(value: Expression, guards: Sequence[Expression]) -> CodeType:
    condition = " and ".join(map(str, guards)) or "True"
    return compile(f"{value} if {condition} else None", "<a wish>", "eval")


def _room_between(
    limits: Sequence[tuple[algebra.Inequality, tuple[Expression, ...]]],
    needs: Needs,
    names: Sequence[str],
) -> Iterator[_Claim]:
    """From `l < r` and `r <= len(a)` follows that `l < len(a)`."""
    for inequality, guards in limits:
        others = [(one.limit, one.strict) for one, _ in limits if one.upper != inequality.upper]
        for stated in needs.limits(not inequality.upper):
            if _names_of(stated.value).issubset(names):
                others.append((stated.value, False))
        for other, is_strict in others:
            low, high = (other, inequality.limit) if inequality.upper else (inequality.limit, other)
            gap = inequality.strict + is_strict
            test = f"{low} + {gap} <= {high}" if gap else f"{low} <= {high}"
            yield _Claim(expression(test), guards)


def _among(claim: _Claim, names: Sequence[str]) -> Among | None:
    match claim.test.tree:
        case ast.Compare(
            member, [ast.In()], [ast.Call(ast.Attribute(collection, "keys")) | collection]
        ):
            is_counted = False
        case _ if found := _counted(claim.test.tree):
            collection, member = found
            is_counted = True
        case _:
            return None
    own = [node.id for node in _in_written_order(member) if node.id in names]
    own = list(dict.fromkeys(own))
    if not own or not _only_arranges(member):
        return None
    open_names = names[min(map(names.index, own)) :]
    for formula in (expression(collection), *claim.guards):
        if _names_of(formula).intersection(open_names):
            return None
    in_any_order = any(isinstance(node, ast.Call) for node in ast.walk(member))
    wanted = _guarded(expression(collection), claim.guards)
    return Among(tuple(own), wanted, is_counted, in_any_order)


def _counted(tree: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """Return the table and the key of `count[x]`, if the test asks that it be above zero."""
    match tree:
        case (
            ast.Compare(count, [ast.Gt() | ast.NotEq()], [ast.Constant(0)])
            | ast.Compare(count, [ast.GtE()], [ast.Constant(1)])
            | ast.Compare(ast.Constant(0), [ast.Lt()], [count])
            | ast.Compare(ast.Constant(1), [ast.LtE()], [count])
        ):
            return _counted(count)
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
            return table, key
    return None


def _in_written_order(tree: ast.expr) -> list[ast.Name]:
    found = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return sorted(found, key=lambda node: node.col_offset)


def _only_arranges(member: ast.expr) -> bool:
    """Whether it is a name, or holds names as they are, as `(min(u, v), max(u, v))` does."""
    for node in ast.walk(member):
        if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Subscript | ast.Constant | ast.Attribute):
            return False
        arrangers = ("min", "max", "tuple", "sorted", "frozenset")
        if isinstance(node, ast.Call) and ast.unparse(node.func) not in arrangers:
            return False
    return True

"""Python programs that differ from a given one by one small mistake."""

import ast
import difflib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import libcst as cst

_OPERATORS: dict[type[cst.CSTNode], tuple[type[cst.CSTNode], ...]] = {
    cst.LessThan: (cst.LessThanEqual, cst.GreaterThan),
    cst.LessThanEqual: (cst.LessThan, cst.Equal),
    cst.GreaterThan: (cst.GreaterThanEqual, cst.LessThan),
    cst.GreaterThanEqual: (cst.GreaterThan, cst.Equal),
    cst.Equal: (cst.NotEqual, cst.LessThanEqual, cst.GreaterThanEqual),
    cst.NotEqual: (cst.Equal, cst.LessThan, cst.GreaterThan),
    cst.In: (cst.NotIn,),
    cst.NotIn: (cst.In,),
    cst.Is: (cst.IsNot,),
    cst.IsNot: (cst.Is,),
    cst.And: (cst.Or,),
    cst.Or: (cst.And,),
    cst.Add: (cst.Subtract, cst.Multiply),
    cst.Subtract: (cst.Add,),
    cst.Multiply: (cst.Add,),
    cst.Divide: (cst.FloorDivide,),
    cst.FloorDivide: (cst.Divide, cst.Modulo),
    cst.Modulo: (cst.FloorDivide,),
    cst.BitOr: (cst.BitAnd,),
    cst.BitAnd: (cst.BitOr,),
    cst.BitXor: (cst.BitOr,),
    cst.LeftShift: (cst.RightShift,),
    cst.RightShift: (cst.LeftShift,),
    cst.AddAssign: (cst.SubtractAssign,),
    cst.SubtractAssign: (cst.AddAssign,),
    cst.MultiplyAssign: (cst.AddAssign,),
    cst.BitOrAssign: (cst.BitAndAssign,),
    cst.Break: (cst.Continue, cst.Pass),
    cst.Continue: (cst.Break, cst.Pass),
}
_NAMES = {
    "True": "False",
    "False": "True",
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "popleft": "pop",
    "appendleft": "append",
}


@dataclass(frozen=True)
class Variant:
    source: str
    line: int
    # The lines that go, each behind "- ", and those that come, each behind "+ ".
    difference: tuple[str, ...]


def variants(source: str) -> Iterator[Variant]:
    """Every variant that compiles, once. Raises ValueError if the source cannot be parsed."""
    try:
        module = cst.parse_module(source)
    except cst.ParserSyntaxError as error:
        raise ValueError(f"line {error.raw_line}: {error.message}") from None
    seen = {_meaning(source), None}
    for node in _nodes(module):
        for replacement in _replacements(node):
            try:
                changed = module.deep_replace(node, replacement)
            except cst.CSTValidationError:
                continue
            assert isinstance(changed, cst.Module)
            code = changed.code
            if (meaning := _meaning(code)) not in seen:
                seen.add(meaning)
                yield _variant(source, code)


def _nodes(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    yield node
    for child in node.children:
        if not isinstance(child, cst.Import | cst.ImportFrom | cst.Annotation):
            yield from _nodes(child)


def _replacements(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    yield from (kind() for kind in _OPERATORS.get(type(node), ()))
    match node:
        case cst.Integer():
            for value in (node.evaluated_value + 1, node.evaluated_value - 1):
                yield cst.parse_expression(str(value) if value >= 0 else f"({value})")
        case cst.Name() if node.value in _NAMES:
            yield cst.Name(_NAMES[node.value])
        case cst.BooleanOperation() | cst.BinaryOperation():
            yield from (_in_place_of(node, node.left), _in_place_of(node, node.right))
        case cst.UnaryOperation():
            yield _in_place_of(node, node.expression)
        case cst.If() | cst.CompIf() | cst.IfExp():
            for constant in ("(True)", "(False)"):
                yield node.with_changes(test=cst.parse_expression(constant))
        case cst.Expr(value=cst.SimpleString()):
            return
        case cst.Expr() | cst.Assign() | cst.AugAssign() | cst.Return() | cst.Del():
            yield cst.Pass()


def _in_place_of(whole: cst.BaseExpression, part: cst.BaseExpression) -> cst.BaseExpression:
    """With the brackets of the whole, which may be all that parts it from a keyword."""
    return part.with_changes(lpar=[*whole.lpar, *part.lpar], rpar=[*part.rpar, *whole.rpar])


def _meaning(source: str) -> str | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(source, "variant", "exec")
        except SyntaxError:
            return None
        return ast.dump(ast.parse(source))


def _variant(source: str, changed: str) -> Variant:
    old, new = source.splitlines(), changed.splitlines()
    edits = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    _, start, end, new_start, new_end = next(edit for edit in edits if edit[0] != "equal")
    gone = [f"- {line.strip()}" for line in old[start:end]]
    return Variant(
        changed, start + 1, (*gone, *(f"+ {line.strip()}" for line in new[new_start:new_end]))
    )

"""Programs that differ from a given one by one small mistake, in Python, C, C++ or Java."""

import ast
import difflib
import importlib
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from tree_sitter import Language, Node, Parser

GRAMMARS = {".py": "python", ".py3": "python", ".c": "c", ".java": "java"} | dict.fromkeys(
    (".cpp", ".cc", ".cxx", ".c++", ".C"), "cpp"
)

_OPERATORS = {
    "<": "<= >",
    "<=": "< ==",
    ">": ">= <",
    ">=": "> ==",
    "==": "!= <= >=",
    "!=": "== < >",
    "and": "or",
    "or": "and",
    "&&": "||",
    "||": "&&",
    "not in": "in",
    "is not": "is",
    "+": "- *",
    "-": "+",
    "*": "+",
    "//": "/ %",
    "|": "&",
    "&": "|",
    "^": "|",
    "<<": ">>",
    ">>": "<<",
    "+=": "-=",
    "-=": "+=",
    "*=": "+=",
    "|=": "&=",
    "++": "--",
    "--": "++",
}
_DIVISIONS = {"python": {"/": "//", "%": "//"}, "other": {"/": "%", "%": "/"}}
_WORDS = {
    "True": "False",
    "False": "True",
    "true": "false",
    "false": "true",
    "min": "max",
    "max": "min",
    "any": "all",
    "all": "any",
    "greater": "less",
    "popleft": "pop",
    "appendleft": "append",
    "front": "back",
    "push_front": "push_back",
    "lower_bound": "upper_bound",
    "upper_bound": "lower_bound",
    "pollFirst": "pollLast",
    "LLONG_MAX": "INT_MAX",
    "LONG_MAX": "INT_MAX",
    "INT_MAX": "1000000",
    "inf": "1000000",
    "int64_t": "int32_t",
    "double": "float",
    "long": "int",
    "long long": "int",
    "Long.MAX_VALUE": "Integer.MAX_VALUE",
    "Integer.MAX_VALUE": "1000000",
    "float('inf')": "10**9",
    'float("inf")': "10**9",
    "math.inf": "10**9",
}
_OPERATIONS = (
    *("binary_expression", "binary_operator", "boolean_operator", "comparison_operator"),
    *("augmented_assignment", "assignment_expression", "update_expression"),
)
_NOT_CODE = re.compile(
    r"comment|^import|^future_import|^preproc_include|^string|^package_|^type$|^decorator"
)
_LOOPS = ("for_statement", "while_statement", "for_range_loop", "do_statement")
Edit = tuple[Node, str]


@dataclass(frozen=True)
class Variant:
    source: str
    line: int
    # The lines that go, each behind "- ", and those that come, each behind "+ ".
    difference: tuple[str, ...]


def variants(source: str, grammar: str = "python") -> Iterator[Variant]:
    """Yield each variant once. Those of Python compile; for the others, the compiler must say."""
    language = Language(importlib.import_module(f"tree_sitter_{grammar}").language())
    data = source.encode()
    tree = Parser(language).parse(data)
    meaning_of = _meaning if grammar == "python" else str
    seen = {meaning_of(source), None}
    for node in _nodes(tree.root_node):
        for target, text in _edits(node, grammar):
            code = (data[: target.start_byte] + text.encode() + data[target.end_byte :]).decode()
            meaning = meaning_of(code)
            if meaning not in seen:
                seen.add(meaning)
                yield _variant(source, code)


def _nodes(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        stack += [child for child in reversed(node.children) if not _NOT_CODE.search(child.type)]


def _text(node: Node) -> str:
    return (node.text or b"").decode()


def _edits(node: Node, grammar: str) -> Iterator[Edit]:
    python = grammar == "python"
    text = _text(node)
    word = " ".join(text.split()) if len(text) < 30 else None
    if node.is_named and word in _WORDS:
        yield node, _WORDS[word]
    if node.type in _OPERATIONS:
        yield from _operations(node, python)
    yield from _statements(node, python)
    match node.type:
        case "integer" | "number_literal" | "decimal_integer_literal" | "hex_integer_literal":
            yield from ((node, number) for number in _numbers(text, python))
        case "float" | "decimal_floating_point_literal" if node.is_named:
            yield from ((node, number) for number in _numbers(text, python))
        case "unary_expression" | "unary_operator" | "not_operator":
            yield node, _text(node.named_children[-1])
        case "preproc_arg":
            yield node, re.sub(r"\blong\s+long\b", "int", text)
            yield from ((node, number) for number in _numbers(text.strip(), python))
        case "array_declarator" if size := node.child_by_field_name("size"):
            yield from ((size, f"({_text(size)}) {cut}") for cut in ("/ 2", "- 1"))
        case "dimensions_expr":
            yield node, f"[({text[1:-1]}) / 2]"


def _operations(node: Node, python: bool) -> Iterator[Edit]:
    left = node.named_children[0]
    if re.match(r"(?:std::)?c(?:in|out|err)\b", _text(left)):
        return
    swaps = _OPERATORS | _DIVISIONS["python" if python else "other"]
    for operator in (child for child in node.children if not child.is_named):
        negated = {"in": ["not in"], "is": ["is not"]}.get(operator.type, [])
        yield from ((operator, other) for other in negated or swaps.get(operator.type, "").split())
    # One operand alone: a dropped condition, term or modulus.
    operator_text = _text(node.children[1]) if node.child_count == 3 else "="
    if node.type.startswith(("binary", "boolean")) and not re.fullmatch(
        r"[<>]=?|.?=", operator_text
    ):
        yield from ((node, _text(side)) for side in (left, node.named_children[-1]))


def _statements(node: Node, python: bool) -> Iterator[Edit]:
    nothing = "pass" if python else ";"
    match node.type:
        case "expression_statement" if (
            node.named_children and node.named_children[0].type != "string"
        ):
            yield node, nothing
        case "delete_statement" | "return_statement" if python or _text(node) == "return;":
            yield node, nothing
        case "break_statement" | "continue_statement":
            other = "continue" if node.type == "break_statement" else "break"
            yield from ((node, other if python else f"{other};"), (node, nothing))
        case (
            "if_statement"
            | "elif_clause"
            | "ternary_expression"
            | "conditional_expression"
            | "if_clause"
        ):
            place = 0 if node.type == "if_clause" else 1
            test = node.child_by_field_name("condition") or node.named_children[place]
            for constant in ("True", "False") if python else ("1 == 1", "1 == 0"):
                yield test, f"({constant})"
        case "declaration" if (
            node.parent and node.parent.parent and node.parent.parent.type in _LOOPS
        ):
            # What should start afresh in each round is kept from the last.
            yield node, f"static {_text(node)}"


def _numbers(text: str, python: bool) -> Iterator[str]:
    """Yield a number off by one, without its width and, as a size or an infinity, far too small."""
    plain = re.sub(r"['_]|[uUlL]+$", "", text)
    suffix = text[len(text.rstrip("uUlL")) :]
    with suppress(ValueError, OverflowError):
        value = int(plain, 0) if re.fullmatch(r"0[xX]\w+|[1-9]\d*|0", plain) else int(float(plain))
        if "." not in plain and "e" not in plain.lower():
            yield from (
                f"{number}{suffix}" if number >= 0 else f"({number})"
                for number in (value + 1, value - 1)
            )
        if suffix and not python:
            yield plain
        if value >= 1000:
            yield from (
                f"{value // 10}{suffix}",
                *(str(number) for number in (10**9, 10**6) if number < value // 10),
            )


def _meaning(source: str) -> str | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(source, "variant", "exec")
        except SyntaxError:
            return None
        return ast.dump(ast.parse(source))


def _variant(source: str, changed: str) -> Variant:
    old = source.splitlines()
    new = changed.splitlines()
    edits = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    _, start, end, new_start, new_end = next(edit for edit in edits if edit[0] != "equal")
    gone = [f"- {line.strip()}" for line in old[start:end]]
    return Variant(
        changed, start + 1, (*gone, *(f"+ {line.strip()}" for line in new[new_start:new_end]))
    )

"""What the asserts and the `from` rules of a spec promise, as a statement would put it."""

import ast
from collections.abc import Iterator, Sequence

from harness.model.statement import UNSAID, Phrase, Span, phrase_of
from harness.spec.mathematics import Mathematics, NoNotation
from harness.spec.phrasing import capitalised, code, math, say
from harness.spec.subscripts import Subscripts
from harness.spec.syntax.description import (
    Code,
    Description,
    Line,
    List,
    Node,
    OneOf,
    Token,
    blocks_of,
)
from harness.spec.syntax.expression import called
from harness.spec.syntax.notation.clauses import parse_value
from harness.spec.syntax.notation.tree import Unreadable, operands_of
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.parser import before_comment
from harness.spec.wording import comment_on, in_words

# What these make of a whole list is the same in code as in a rule.
_OF_A_LIST = ("sum", "min", "max")


def guarantees(description: Description, text: str) -> Iterator[Phrase]:
    """`text` is the spec's. Only a comment can say what a `from` is for."""
    yield from _of_the_code(description, description.layout, ())
    for maker in description.makers:
        comment = comment_on(maker.rule, text)
        if comment:
            yield phrase_of(comment)


def _of_the_code(
    description: Description, nodes: Sequence[Node], where: Phrase
) -> Iterator[Phrase]:
    for node in nodes:
        if isinstance(node, Code):
            yield from _of_the_asserts(description, node, where)
        for block in blocks_of(node):
            inner = where
            if isinstance(node, OneOf) and isinstance(block[0], Line):
                inner = _in_a_query(block[0])
            yield from _of_the_code(description, block, inner)


def _in_a_query(line: Line) -> Phrase:
    words = []
    for item in line.items:
        words.append(item.text if isinstance(item, Token) else item.variable.name)
        if isinstance(item, List):
            words.append("...")
    return say("in a query {}, ", code(" ".join(words)))


def _of_the_asserts(description: Description, block: Code, where: Phrase) -> Iterator[Phrase]:
    """An assert is said by its comment, or else by its message, or else by what it tests."""
    asserts = [node for node in ast.walk(block.tree) if isinstance(node, ast.Assert)]
    for node in sorted(asserts, key=lambda each: each.lineno):
        line = block.lines[node.end_lineno or node.lineno].text
        comment = line.removeprefix(before_comment(line)).strip("# ")
        if comment:
            yield phrase_of(comment)
        elif isinstance(node.msg, ast.Constant) and isinstance(node.msg.value, str):
            said = phrase_of(node.msg.value)
            yield capitalised(where) + said if where else said
        else:
            try:
                said = _test_in_words(description, block, node)
            except (NoNotation, Unreadable):
                said = (Span(UNSAID, ast.unparse(node.test)),)
            yield capitalised(where + said)


def _test_in_words(description: Description, block: Code, node: ast.Assert) -> Phrase:
    # Under an `if` or in a function, it does not always hold.
    if node not in block.tree.body:
        raise NoNotation
    if _is_a_rule(description, block, node.test):
        return in_words(description, ast.unparse(node.test))
    match node.test:
        case ast.Compare(member, [ast.In() | ast.NotIn() as sign], [ast.Name(state)]):
            if state not in description.variables and _is_a_rule(description, block, member):
                value = parse_value(ast.unparse(member), Vocabulary(description, has_reals=True))
                latex = Mathematics(description, Subscripts(description)).of(value)
                verb = "is" if isinstance(sign, ast.In) else "is not"
                sentence = f"{{}} {verb} in {{}} at that moment"
                return say(sentence, math(latex), (Span(UNSAID, state),))
    raise NoNotation


def _is_a_rule(description: Description, block: Code, tree: ast.expr) -> bool:
    """Whether code means what the same text would as a rule. There `^` and `[0]` do not."""
    match tree:
        case ast.Name(name):
            variable = description.variables.get(name)
            return variable is not None and variable.level.encloses(block.level)
        case ast.Call(_, [ast.Name(name)]) if called(tree) in _OF_A_LIST:
            variable = description.variables.get(name)
            return variable is not None and variable.level.parent is block.level
        case ast.Call(ast.Name(function), parts, []):
            if function not in ("abs", "len", "min", "max"):
                return False
        case ast.BinOp(_, ast.BitXor(), _):
            return False
        case (
            ast.Compare()
            | ast.BoolOp()
            | ast.BinOp()
            | ast.UnaryOp()
            | ast.Tuple()
            | ast.Constant()
        ):
            parts = operands_of(tree)
        case _:
            return False
    return all(_is_a_rule(description, block, part) for part in parts)

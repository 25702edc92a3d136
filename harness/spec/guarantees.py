"""What the asserts and the `from` rules of a spec promise, as a statement would put it."""

import ast
from collections.abc import Iterator, Sequence

from harness.model.statement import Phrase, Span, phrase_of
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
from harness.spec.syntax.parser import before_comment
from harness.spec.wording import comment_on


def guarantees(description: Description, text: str) -> Iterator[Phrase]:
    """`text` is the spec's. Only a comment can say what a `from` is for."""
    yield from _of_the_code(description.layout, ())
    for maker in description.makers:
        comment = comment_on(maker.rule, text)
        if comment:
            yield phrase_of(comment)


def _of_the_code(nodes: Sequence[Node], where: Phrase) -> Iterator[Phrase]:
    for node in nodes:
        if isinstance(node, Code):
            yield from _of_the_asserts(node, where)
        for block in blocks_of(node):
            is_a_kind = isinstance(node, OneOf) and isinstance(block[0], Line)
            yield from _of_the_code(block, _in_a_line(block[0]) if is_a_kind else where)


def _in_a_line(line: Node) -> Phrase:
    assert isinstance(line, Line)
    words = []
    for item in line.items:
        words.append(item.text if isinstance(item, Token) else item.variable.name)
        if isinstance(item, List):
            words.append("...")
    return Span("text", "In a line "), Span("code", " ".join(words)), Span("text", ": ")


def _of_the_asserts(code: Code, where: Phrase) -> Iterator[Phrase]:
    """An assert is said by its comment, or else by its message, or else shown as it is."""
    asserts = [node for node in ast.walk(code.tree) if isinstance(node, ast.Assert)]
    for node in sorted(asserts, key=lambda each: each.lineno):
        line = code.lines[node.end_lineno or node.lineno].text
        comment = line.removeprefix(before_comment(line)).strip("# ")
        if comment:
            yield phrase_of(comment)
        elif isinstance(node.msg, ast.Constant) and isinstance(node.msg.value, str):
            yield *where, *phrase_of(node.msg.value)
        else:
            yield *where, Span("code", ast.unparse(node.test))

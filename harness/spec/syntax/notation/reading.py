"""What the rest of the parser asks for: the plain rules of a spec's lines, and plain counts."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from harness.spec.syntax.notation.clauses import parse_clauses, parse_value
from harness.spec.syntax.notation.indices import plain_rule
from harness.spec.syntax.notation.linear import difference
from harness.spec.syntax.notation.links import Claim, claims_of, links_of
from harness.spec.syntax.notation.numbering import Numbering, without_positions
from harness.spec.syntax.notation.terms import MAX_DEPTH, TOO_DEEP
from harness.spec.syntax.notation.tree import (
    Clause,
    Element,
    Index,
    Unreadable,
    conjuncts,
    free_indices,
    is_constant,
    same,
    with_children,
)
from harness.spec.syntax.notation.uses import subscripted
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.source import SourceLine

# The plain spelling of what statements say in words.
_HINTS = {
    "permutation": "write `permutation(p)`",
    "distinct|different|unique": "write `distinct(a)`, or for pairs `distinct((x, y))`",
    "even|odd|divisible|multiple": "write it as in `n % 2 == 0`",
    "length": "write it as in `len(s) == n`",
    "consists?|letters?|characters?": "write it as in `s matches [a-z]{n}`",
    "integers?|mathbb": "a name is an integer already, so leave that out",
    "prime": "write `prime(p)`",
    "tree|connected": "write `tree(n, u, v)` or `connected(n, u, v)`",
    "convex": "write `convex(x, y)`",
    "collinear": "write `noncollinear(x, y)`",
    "is|are": "write it as in `t in (1, 2)` or `c in ('o', 'x')`",
}
_EXAMPLES = "write it as in `1 <= a, b <= 10^9`, `distinct(a)` or `s matches [a-z]{n}`"


def plain_rules(
    lines: Sequence[SourceLine], vocabulary: Vocabulary
) -> dict[SourceLine, list[ast.expr]]:
    """Return the conditions that each line states, in plain Python."""
    numbering = Numbering(vocabulary)
    parsed = {}
    for line in lines:
        with _blaming(line, line.text):
            clauses = [
                _with_subscripts(each, vocabulary) for each in parse_clauses(line.text, vocabulary)
            ]
            numbering.learn(claim for clause in clauses for claim in _claims(clause))
        parsed[line] = clauses
    plain = {}
    for line, clauses in parsed.items():
        with _blaming(line, line.text):
            plain[line] = [
                condition
                for clause in clauses
                for condition in _conditions(clause, vocabulary, numbering)
            ]
            _require_substance(plain[line])
    return plain


def plain_value(text: str, line: SourceLine, vocabulary: Vocabulary) -> ast.expr:
    """Return a count of the layout or of a pattern, in plain Python."""
    with _blaming(line, text):
        value = without_positions(parse_value(text, vocabulary))
        return _as_python(plain_rule(Claim(value), vocabulary, Numbering(vocabulary)))


@contextmanager
def _blaming(line: SourceLine, text: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise line.error(TOO_DEEP) from None
    except Unreadable as error:
        raise line.error(f"cannot read `{text[:80]}`: {_with_a_cure(str(error), text)}") from None


def _with_a_cure(reason: str, text: str) -> str:
    """A reason that has a cure of its own gives it after a colon."""
    for words, hint in _HINTS.items():
        if re.search(rf"\b({words})\b(?!\()", text):
            return f"it is in words: {hint}"
    return reason if ": " in reason or "write" in reason else f"{reason}: {_EXAMPLES}"


def _claims(clause: Clause) -> Iterator[Claim]:
    premises = links_of(clause.premises)
    for rule in clause.rules:
        for claim in claims_of(rule):
            yield Claim(claim.test, (*claim.premises, *premises))


def _conditions(clause: Clause, vocabulary: Vocabulary, numbering: Numbering) -> list[ast.expr]:
    def plain(rules: list[ast.expr], premises: list[ast.expr]) -> list[ast.expr]:
        claims = _claims(Clause(rules, premises))
        plain_ones = (plain_rule(claim, vocabulary, numbering) for claim in claims)
        return [_as_python(part) for rule in plain_ones for part in conjuncts(rule)]

    ranged = set(free_indices(*clause.premises))
    if ranged and ranged.isdisjoint(free_indices(*clause.rules)):
        raise Unreadable("the range is of no subscript: write it as in `a_i > 0 (1 <= i < n)`")
    earlier = clause.rules[:-1]
    if clause.premises_follow and clause.premises and earlier:
        letters: list[ast.expr] = [Index(index) for index in ranged]
        if not all(map(same, plain(earlier, clause.premises), plain(earlier, letters))):
            cure = "put `;` before it, or give each rule its own"
            raise Unreadable(f"the remark may be meant for the last rule only: {cure}")
    return plain(clause.rules, clause.premises)


def _as_python(tree: ast.expr) -> ast.expr:
    nodes: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        nodes = [child for node in nodes for child in ast.iter_child_nodes(node)]
    if nodes:
        raise Unreadable(TOO_DEEP)
    source = ast.unparse(tree)
    try:
        return ast.parse(source, mode="eval").body
    except SyntaxError:
        raise Unreadable(f"`{source[:80]}` is no expression") from None


def _with_subscripts(clause: Clause, vocabulary: Vocabulary) -> Clause:
    """In `1 <= a <= 9 (1 <= i < n)`, the range is that of a subscript which was left out."""
    indices = free_indices(*clause.premises)
    if len(indices) != 1 or any(subscripted(*clause.rules, *clause.premises)):
        return clause
    level = vocabulary.deepest(clause.rules)

    def add(node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Name) and vocabulary.is_list(node.id):
            is_deepest = vocabulary.level(node.id) is level
            return Element(node.id, [Index(indices[0])]) if is_deepest else node
        return with_children(node, add)

    return clause._replace(rules=list(map(add, clause.rules)))


def _require_substance(conditions: Sequence[ast.expr]) -> None:
    """Refuse what holds for every input. It is a slip, or it was not read as it was meant."""
    for condition in conditions:
        if _always_holds(condition):
            raise Unreadable(f"`{ast.unparse(condition)}` always holds: say what limits the input")
    if all(isinstance(each, ast.Compare) and is_constant(each) for each in conditions):
        raise Unreadable("it names no value of the input")


def _always_holds(condition: ast.expr) -> bool:
    if isinstance(condition, ast.BoolOp):
        parts = [is_constant(part) or _always_holds(part) for part in condition.values]
        return any(parts) if isinstance(condition.op, ast.Or) else all(parts)
    if isinstance(condition, ast.Call) and condition.args:
        loop = condition.args[0]
        return isinstance(loop, ast.GeneratorExp) and _always_holds(loop.elt)
    if not isinstance(condition, ast.Compare) or is_constant(condition) or len(condition.ops) > 1:
        return False
    excess = difference(condition.left, condition.comparators[0])
    if excess is None:
        return False
    outcomes = {
        ast.Lt: excess < 0,
        ast.LtE: excess <= 0,
        ast.Gt: excess > 0,
        ast.GtE: excess >= 0,
        ast.Eq: excess == 0,
        ast.NotEq: excess != 0,
    }
    return outcomes.get(type(condition.ops[0]), False)

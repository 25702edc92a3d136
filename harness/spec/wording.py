"""A spec's rules as a statement would put them, and as they were read."""

from __future__ import annotations

import ast
import copy
import math
from collections.abc import Iterable, Iterator

from harness.model.spec import RuleAsRead
from harness.model.statement import UNSAID, Phrase, Span, phrase_of
from harness.spec.alphabets import pattern_in_words
from harness.spec.mathematics import Mathematics, NoNotation
from harness.spec.phrasing import capitalised, joined, say
from harness.spec.sentences import clause_in_words
from harness.spec.subscripts import Subscripts
from harness.spec.syntax.description import Description
from harness.spec.syntax.notation.clauses import parse_clauses, parse_value
from harness.spec.syntax.notation.tree import named
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.rules import pattern_of, texts_of
from harness.spec.syntax.source import SourceLine

_GOALS = {
    "same": "is the jury's",
    "minimize": "is as small as the jury's",
    "maximize": "is as large as the jury's",
}


def phrases(description: Description, text: str, rules: Iterator[SourceLine]) -> list[Phrase]:
    """Put rules into words. `text` is the spec's, where a comment may say what a rule cannot."""
    found = []
    for rule in rules:
        try:
            said = (
                _pattern(description, rule) if texts_of(rule) else in_words(description, rule.text)
            )
            found.append(capitalised(said))
        except NoNotation:
            comment = comment_on(rule, text)
            found.append(phrase_of(comment) if comment else _as_it_is(description, rule))
    return found


def in_words(description: Description, rule: str) -> Phrase:
    clauses = parse_clauses(rule, Vocabulary(description, has_reals=True))
    return joined("; ", [clause_in_words(description, clause) for clause in clauses])


def _pattern(description: Description, rule: SourceLine) -> Phrase:
    vocabulary = Vocabulary(description, has_reals=True)
    latex = Mathematics(description, Subscripts(description)).of
    names = [latex(named(name)) for name in texts_of(rule)]
    return pattern_in_words(
        pattern_of(rule), names, lambda end: latex(parse_value(end, vocabulary))
    )


def _as_it_is(description: Description, rule: SourceLine) -> Phrase:
    if not texts_of(rule):
        return (Span(UNSAID, rule.text),)
    latex = Mathematics(description, Subscripts(description)).of
    names = Span("math", ", ".join(latex(named(name)) for name in texts_of(rule)))
    return say("{} matches the regular expression {}", (names,), (Span(UNSAID, pattern_of(rule)),))


def rules_of(description: Description) -> Iterator[SourceLine]:
    """Yield the rules in the order in which they are written."""
    yield from _in_order(rule for _, rule in description.conditions)


def _in_order(rules: Iterable[SourceLine]) -> list[SourceLine]:
    return sorted(dict.fromkeys(rules), key=lambda rule: rule.number or math.inf)


def comment_on(rule: SourceLine, text: str) -> str:
    line = next((line for line in text.splitlines() if line.strip().startswith(rule.text)), "")
    return line.strip().removeprefix(rule.text).strip().removeprefix("#").strip()


def rules_as_read(description: Description) -> list[RuleAsRead]:
    whole = description.with_outputs or description
    readings: dict[SourceLine, list[str]] = {}
    for rule in rules_of(whole):
        readings[rule] = [f"{name} matches {pattern_of(rule)}" for name in texts_of(rule)]
        readings[rule] += map(_spelled, whole.readings.get(rule, ()))
    for goal in whole.goals:
        readings.setdefault(goal.rule, []).append(f"{goal.label} {_GOALS[goal.sense]}")
    for maker in description.makers:
        names = ", ".join(target.name for target in maker.targets)
        readings[maker.rule] = [f"{names}: made so when drawn, and checked by the other rules"]
    return [
        RuleAsRead(rule.place, rule.text, tuple(readings[rule])) for rule in _in_order(readings)
    ]


def _spelled(tree: ast.expr) -> str:
    return ast.unparse(_Powers().visit(copy.deepcopy(tree)))


class _Powers(ast.NodeTransformer):
    """Writes a power with the `^` of a spec."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if not isinstance(node.op, ast.Pow):
            return self.generic_visit(node)
        parts = []
        for part in (node.left, node.right):
            is_compound = isinstance(part, ast.BinOp | ast.UnaryOp | ast.IfExp | ast.Compare)
            parts.append(f"({_spelled(part)})" if is_compound else _spelled(part))
        return ast.Name("^".join(parts))

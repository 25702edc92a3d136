"""What a name with subscripts is: another name, a value of a list, or a letter of a text."""

from __future__ import annotations

import ast

from harness.spec.syntax.notation.linear import integer
from harness.spec.syntax.notation.tree import Element, Letter, Unreadable, named
from harness.spec.syntax.notation.vocabulary import Vocabulary


def subscripted(
    name: str, subscripts: list[ast.expr], vocabulary: Vocabulary, is_measured: bool
) -> ast.expr:
    """`is_measured` says that it stands between bars, where a text is meant and not a letter."""
    if name not in vocabulary:
        return _with_part_of_the_name(name, subscripts, vocabulary)
    levels = vocabulary.levels(name)
    if (
        vocabulary.is_text(name)
        and not is_measured
        and _ends_in_a_letter(name, subscripts, vocabulary)
    ):
        *positions, letter = subscripts
        return Letter(Element(name, positions) if positions else named(name), letter)
    if len(subscripts) > len(levels):
        raise Unreadable(f"{name} has more subscripts than the layout gives it")
    if len(subscripts) == 1 and vocabulary.dimensions(name) > 1 and _may_be_two(subscripts[0]):
        raise Unreadable(f"put a comma between two subscripts, as in {name}_{{1,2}}")
    return Element(name, subscripts)


def in_brackets(value: ast.expr, inside: ast.expr, vocabulary: Vocabulary) -> ast.expr:
    """`a[i]`, `a[i, j]` and `a[i][j]` are values of a list. Any other bracket is Python's."""
    subscripts = inside.elts if isinstance(inside, ast.Tuple) else [inside]
    if isinstance(value, Element) and value.in_brackets:
        name = value.name
        subscripts = [*value.subscripts, *subscripts]
    else:
        name = value.id if isinstance(value, ast.Name) else ""
    is_list = vocabulary.is_list(name) and not vocabulary.is_text(name)
    fits = is_list and len(subscripts) <= len(vocabulary.levels(name))
    if fits and not isinstance(inside, ast.Slice):
        return Element(name, subscripts, in_brackets=True)
    return ast.Subscript(value, inside, ast.Load())


def _with_part_of_the_name(
    name: str, subscripts: list[ast.expr], vocabulary: Vocabulary
) -> ast.expr:
    """In `x_{i,1}`, the 1 may belong to a name `x1`."""
    for place, subscript in enumerate(subscripts):
        is_label = isinstance(subscript, (ast.Constant, ast.Name))
        joined = is_label and vocabulary.joined(name, ast.unparse(subscript))
        if joined:
            others = subscripts[:place] + subscripts[place + 1 :]
            return subscripted(joined, others, vocabulary, False) if others else named(joined)
    return named(name)


def _ends_in_a_letter(name: str, subscripts: list[ast.expr], vocabulary: Vocabulary) -> bool:
    dimensions = vocabulary.dimensions(name)
    levels = vocabulary.levels(name)
    may_be_a_record = levels and not dimensions and not vocabulary.counts_tests(levels[-1])
    if may_be_a_record and len(subscripts) == 1:
        cure = f"write {name} for each text, or {name}[0] for its first letter"
        raise Unreadable(f"a subscript of {name} may count texts or letters: {cure}")
    return dimensions < len(subscripts) <= len(levels) + 1


def _may_be_two(subscript: ast.expr) -> bool:
    is_product = isinstance(subscript, ast.BinOp) and isinstance(subscript.op, ast.Mult)
    return is_product or (integer(subscript) or 0) >= 10

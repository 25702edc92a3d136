"""Parsing `minimize`, `maximize` and `same`, which hold a value against the jury's."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from harness.spec.syntax.code import set_by, used_by
from harness.spec.syntax.description import Description, Goal, Variable
from harness.spec.syntax.lowering import lower
from harness.spec.syntax.notation.reading import plain_value
from harness.spec.syntax.notation.vocabulary import Vocabulary
from harness.spec.syntax.source import SourceLine

_GOAL = re.compile(r"(?P<sense>minimi[sz]e|maximi[sz]e|same)\s+(?P<values>.+)", re.IGNORECASE)
_NAMES = re.compile(r"\w+(?:\s*,\s*\w+)+")


def is_a_goal(description: Description, rule: SourceLine) -> bool:
    match = _GOAL.fullmatch(rule.text)
    return match is not None and match["sense"] not in description.variables


def add_goals(description: Description, rules: Sequence[SourceLine]) -> None:
    for rule in rules:
        match = _GOAL.fullmatch(rule.text)
        assert match is not None
        sense = match["sense"].lower().replace("ise", "ize")
        values = match["values"]
        _declare_computed(description, re.findall(r"[^\W\d]\w*", values), rule)
        for text in map(str.strip, values.split(",") if _NAMES.fullmatch(values) else [values]):
            value = lower(plain_value(text, rule, Vocabulary(description)), rule, description)
            if not any(one.is_printed for one in description.variables_in(value.names)):
                raise rule.error(f"`{text}` names nothing that is printed under `output:`")
            if not description.line_up(value.names):
                raise rule.error(f"`{text}` mixes names from lists of different lengths")
            description.goals.append(Goal(sense, value, text, rule))


def _declare_computed(description: Description, names: Sequence[str], rule: SourceLine) -> None:
    """A name that the code sets has a value in each turn of the repetition that first sets it."""
    for name in names:
        setters = [code for code in description.code if name in _assigned_in(code.tree)]
        if name in description.variables or not setters:
            continue
        level = setters[0].level
        for code in setters:
            if code.level is not level and any(_resets(one, name) for one in code.tree.body):
                cure = "set it only in the turn that it is about, or give each its own name"
                raise rule.error(f"{name} is set anew in two repetitions: {cure}")
        variable = Variable(name, level, rule, name, is_implied=True, is_printed=True)
        variable.is_computed = True
        description.variables[name] = variable


def _assigned_in(tree: ast.Module) -> set[str]:
    statements = (
        one for one in tree.body if not isinstance(one, (ast.FunctionDef, ast.ImportFrom))
    )
    return {name for statement in statements for name in set_by(statement)}


def _resets(statement: ast.stmt, name: str) -> bool:
    is_assigned = isinstance(statement, ast.Assign) and name in set_by(statement)
    return is_assigned and name not in used_by(statement)

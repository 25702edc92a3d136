"""Parsing a rule such as `a from chain(rng, n)`, and finding the code that it needs."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.spec.syntax.code import (
    DEFINITIONS,
    IMPORTS,
    compiled_from,
    parse_code,
    set_by,
    used_by,
)
from harness.spec.syntax.description import Description, Maker, Repeat, Variable, nodes_in, read_in
from harness.spec.syntax.source import SourceLine

_MAKER = re.compile(r"(?P<names>\w+(?:\s*,\s*\w+)*)\s+from\s+(?P<call>.+)")
# The name under which the code of a maker leaves what it has made.
MADE = "_made"


def is_a_maker(rule: SourceLine) -> bool:
    return _MAKER.fullmatch(rule.text) is not None


def add_makers(description: Description, rules: Sequence[SourceLine]) -> None:
    for rule in rules:
        description.makers.append(_maker(description, rule))
    for maker in description.makers:
        _require_order(description, maker)


def _maker(description: Description, rule: SourceLine) -> Maker:
    match = _MAKER.fullmatch(rule.text)
    assert match is not None
    variables = list(description.variables.values())
    targets = tuple(_target(description, name, rule) for name in re.findall(r"\w+", match["names"]))
    named = set(targets)
    # The call gives a list with something for each name.
    wrapped = match["call"] if len(targets) > 1 else f"[{match['call']}]"
    call = parse_code([rule._replace(text=f">{MADE} = [*({wrapped})]")], description.root, None)
    call = replace(call, lines=dict.fromkeys(call.lines, rule))
    statements, needed = _definitions(description, used_by(call.tree), rule)

    around = _repetitions_around(description, targets[0])
    arguments = {}
    for variable in variables:
        if variable.name in needed and variable in named:
            raise rule.error(f"{variable.name} cannot be made from itself")
        if variable.name in needed:
            shared = [one for one in around if variable in read_in(one.body)]
            arguments[variable] = shared[-1].level if shared else description.root
    levels = [description.root, *arguments.values()]
    if "i" in needed and around:
        levels.append(around[-1].level)
    level = max(levels, key=lambda each: len(each.path))
    if not all(level.encloses(target.level) for target in targets):
        raise rule.error("these names lie in different repetitions: give each a rule of its own")

    counts = description.variables_in(one.level.position for one in targets if one.level.parent)
    kinds = description.variables_in(name for one in targets if one.when for name in one.when.names)
    first = min(targets, key=variables.index)
    due = max([first, *({*arguments, *counts, *kinds} - named)], key=variables.index)
    definitions = replace(call, compiled=compiled_from(statements))
    nodes = (node for statement in statements for node in ast.walk(statement))
    uses_random = any(isinstance(node, IMPORTS) and "random" in ast.unparse(node) for node in nodes)
    return Maker(targets, arguments, level, due, definitions, call, rule, uses_random)


def _repetitions_around(description: Description, variable: Variable) -> list[Repeat]:
    repeats = (node for node in nodes_in(description.layout) if isinstance(node, Repeat))
    return [repeat for repeat in repeats if variable in read_in(repeat.body)]


def _require_order(description: Description, maker: Maker) -> None:
    """A name that is read before the maker can run is replaced, so nothing may build on it."""
    variables = list(description.variables.values())
    counts = description.variables_in(description.levels)
    for target in maker.targets:
        if variables.index(target) >= variables.index(maker.due):
            continue
        users = [other for other in description.makers if target in other.arguments]
        is_early = any(variables.index(one.due) <= variables.index(maker.due) for one in users)
        if is_early or target in counts:
            later = maker.due.label
            raise maker.rule.error(
                f"{target.name} is needed before {later} is read: make both here"
            )


def _target(description: Description, name: str, rule: SourceLine) -> Variable:
    variable = description.variables.get(name)
    if variable is None or name.startswith("_"):
        raise rule.error(f"{name} is no name of the input")
    for maker in description.makers:
        if variable in maker.targets:
            raise rule.error(f"{name} is made already, at {maker.rule.place}")
    return variable


def _definitions(
    description: Description, wanted: set[str], rule: SourceLine
) -> tuple[list[ast.stmt], set[str]]:
    """Return the statements that define some names, and every name that these lead to.

    An input does not exist yet while it is made, so no code can be run that follows its reading.
    """
    constant, varying = _sorted_statements(description)
    needed = set(wanted)
    chosen: set[ast.stmt] = set()
    while True:
        own = needed.difference(description.variables)
        new = {one for one in constant if {"*", *own}.intersection(_changed_by(one))} - chosen
        if not new:
            break
        chosen |= new
        for statement in new:
            needed |= used_by(statement)
    defined = {name for statement in chosen for name in set_by(statement)}
    for name in sorted(needed.difference(description.variables, ["rng", "i"])):
        if name in varying:
            cure = "`from` sees only functions, imports and constants: pass it names of the layout"
            raise rule.error(f"{name} depends on the input that is being made. {cure}")
        if name not in defined and name not in vars(builtins) and "*" not in defined:
            raise rule.error(f"{name} is unknown: define it on lines that begin with `>`")
    return [statement for statement in constant if statement in chosen], needed


def _sorted_statements(description: Description) -> tuple[list[ast.stmt], set[str]]:
    """Return the statements that do the same for every input, and the names that others change."""
    constant: list[ast.stmt] = []
    varying: set[str] = set()
    modules: set[str] = set()
    for code in description.code:
        for statement in code.tree.body:
            if isinstance(statement, IMPORTS):
                modules |= set_by(statement)
            used = used_by(statement) - set_by(statement)
            is_constant = code.level.parent is None and used.isdisjoint(
                [*description.variables, *varying]
            )
            if is_constant or isinstance(statement, (*DEFINITIONS, *IMPORTS)):
                constant.append(statement)
            else:
                varying.update(set(_changed_by(statement)) - modules)
    return constant, varying


def _changed_by(statement: ast.stmt) -> Iterator[str]:
    """Yield the names that a statement sets, or whose values it may change in place."""
    yield from set_by(statement)
    if isinstance(statement, (*DEFINITIONS, ast.Assert)):
        return
    for node in ast.walk(statement):
        call = node.value if isinstance(node, ast.Expr) else None
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
            yield from _owner(call.func)
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            yield from _owner(node)


def _owner(node: ast.expr) -> Iterator[str]:
    """Yield the `edges` of `edges[u].add`."""
    while isinstance(node, (ast.Subscript, ast.Attribute)):
        node = node.value
    if isinstance(node, ast.Name):
        yield node.id

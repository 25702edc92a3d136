"""Which statements at the top of a Python file set its function up, and which only try it out."""

import ast
import symtable
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from harness.programs.definition import Definition
from harness.programs.modules import parse_python
from harness.programs.python_code import is_main_guard, names_set_by

# What a statement uses if it talks to a person, or runs tests.
_OF_A_TRIAL = {"input", "stdin", "exit", "quit", "unittest", "pytest", "doctest"}
_DEFINES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


class Part(NamedTuple):
    """Statements that share some lines. Mostly that is one."""

    first: int
    last: int
    statements: list[ast.stmt]
    # Whether it stands under `if __name__ == "__main__"`.
    is_guarded: bool = False

    @property
    def only_binds(self) -> bool:
        match self.statements:
            case [ast.Assign([ast.Name()])]:
                return True
        return False

    @property
    def only_defines(self) -> bool:
        return all(isinstance(statement, _DEFINES) for statement in self.statements)

    @property
    def uses(self) -> set[str]:
        nodes = [node for statement in self.statements for node in ast.walk(statement)]
        names = {node.id for node in nodes if isinstance(node, ast.Name)}
        if any(isinstance(node, ast.Attribute) and node.attr in _OF_A_TRIAL for node in nodes):
            names.add("input")
        return names

    @property
    def sets(self) -> set[str]:
        return {name for statement in self.statements for name in names_set_by(statement)}

    @property
    def changes(self) -> set[str]:
        """What it sets, and what it calls a method of for the effect, as in `primes.append(p)`."""
        names = self.sets
        for node in (node for statement in self.statements for node in ast.walk(statement)):
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))):
                    if method not in (*_OF_A_TRIAL, "main"):
                        names.add(name)
        return names


def parts_to_run(text: str, function: Definition | None) -> list[tuple[int, str]]:
    """Return the first line and the text of each part that is no test code.

    Test code calls the function or reads input, if only through other functions or through values
    that came of that, and sets up nothing that the function uses. With no function, this is one
    of the solution's modules.
    """
    tree = parse_python(text)
    if tree is None:
        return [(1, text)]
    parts = _parts_of(tree)
    own = {function.owner or function.name} if function else set()
    needed = _globals_of(
        text, own or {name for one in parts if one.only_defines for name in one.sets}
    )
    of_a_trial = own | _OF_A_TRIAL
    lines = text.split("\n")
    kept = []
    is_set: set[str] = set()
    for part in parts:
        is_a_trial = not of_a_trial.isdisjoint(_reached(parts, part.uses))
        # `scores = f(…)` only shares its name with the list that `f` fills.
        sets_up = needed & part.changes - (
            is_set - own if is_a_trial and part.only_binds else set()
        )
        if not (part.only_defines or sets_up) and (is_a_trial or part.is_guarded):
            of_a_trial |= part.sets if is_a_trial else set()
            continue
        is_set |= part.sets
        if part.is_guarded:
            kept.append((part.first, ast.unparse(part.statements[0])))
        else:
            kept.append((part.first, "\n".join(lines[part.first - 1 : part.last])))
    return kept


def _parts_of(tree: ast.Module) -> list[Part]:
    parts: list[Part] = []
    for statement in tree.body:
        decorators = getattr(statement, "decorator_list", ())
        first = min(node.lineno for node in (statement, *decorators))
        last = statement.end_lineno or first
        if isinstance(statement, ast.If) and is_main_guard(statement):
            parts += [Part(one.lineno, last, [one], is_guarded=True) for one in statement.body]
        elif parts and first <= parts[-1].last:
            parts[-1] = Part(parts[-1].first, last, [*parts[-1].statements, statement])
        else:
            parts.append(Part(first, last, [statement]))
    return parts


def _reached(parts: Sequence[Part], names: set[str]) -> set[str]:
    """Add the names that are used by the functions and classes with these names, and so on."""
    found = set(names)
    definitions = [part for part in parts if part.only_defines]
    while called := [part for part in definitions if not found.isdisjoint(part.sets)]:
        definitions = [part for part in definitions if part not in called]
        found.update(*(part.uses for part in called))
    return found


def _globals_of(text: str, starts: set[str]) -> set[str]:
    """Return the global names that some functions or classes use, themselves or through others."""
    found = set(starts)
    tables = symtable.symtable(text, "the solution", "exec").get_children()
    while called := [table for table in tables if table.get_name() in found]:
        tables = [table for table in tables if table not in called]
        for table in called:
            found.update(_globals_in(table))
    return found


def _globals_in(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for inner in table.get_children():
        yield from _globals_in(inner)

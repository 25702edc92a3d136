"""What a file of Python defines at its top, and in its classes."""

import ast
from collections.abc import Iterator

from harness.programs.definition import Definition
from harness.programs.modules import parse_python
from harness.programs.source import SourceFile

# It stands among the parameters for any number of arguments.
ANY_MORE = "*"


def definitions_in(file: SourceFile) -> list[Definition]:
    """Of several with one name, the last counts. A parameter with a default ends in `=`."""
    tree = parse_python(file.content)
    found = _defined_in(tree.body, "") if tree else ()
    return list({(one.owner, one.name): one for one in found}.values())


def _defined_in(statements: list[ast.stmt], owner: str) -> Iterator[Definition]:
    for statement in statements:
        match statement:
            case ast.FunctionDef(name, arguments):
                signature = f"def {name}({ast.unparse(arguments)})"
                yield Definition(name, owner, signature, _parameters(arguments))
            case ast.ClassDef(name) if not owner:
                yield from _defined_in(statement.body, name)
            case ast.Assign([ast.Name(name)], ast.Lambda(arguments)):
                signature = f"{name} = lambda {ast.unparse(arguments)}"
                yield Definition(name, owner, signature, _parameters(arguments))
            case ast.Assign([ast.Name(name)], ast.Name(other)):
                yield Definition(name, owner, f"{name} = {other}", (ANY_MORE,))
            case ast.If() | ast.Try():
                yield from _defined_in(statement.body + statement.orelse, owner)


def is_main_guard(statement: ast.If) -> bool:
    return ast.unparse(statement.test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _parameters(arguments: ast.arguments) -> tuple[str, ...]:
    names = [one.arg for one in (*arguments.posonlyargs, *arguments.args)]
    required = len(names) - len(arguments.defaults)
    rest = [ANY_MORE] if arguments.vararg else []
    return (*names[:required], *(f"{name}=" for name in names[required:]), *rest)


def names_set_by(node: ast.AST) -> Iterator[str]:
    """Yield the global names that some code binds, or whose items it assigns to."""
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.Name(name, ast.Store()):
            yield name
        case ast.alias(name, other_name):
            yield other_name or name.partition(".")[0]
        case ast.Subscript(holder, _, ast.Store()) | ast.Attribute(holder, _, ast.Store()):
            while isinstance(holder, ast.Subscript | ast.Attribute):
                holder = holder.value
            if isinstance(holder, ast.Name):
                yield holder.id
        case ast.comprehension() | ast.Lambda():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from names_set_by(child)

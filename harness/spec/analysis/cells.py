"""Reading a loop over a grid as a rule about one cell, and perhaps the one across the diagonal."""

import ast
import copy
from typing import NamedTuple

from harness.spec.analysis.needs import ACROSS, CELL, COLUMN, ROW
from harness.spec.syntax.description import Description, Variable
from harness.spec.syntax.expression import Expression, called, expression


class CellLoop(NamedTuple):
    """Both are in the names CELL, ACROSS, ROW and COLUMN, and in those that the grid lies under."""

    test: Expression
    where: Expression


def as_cell_loop(description: Description, test: Expression, grid: Variable) -> CellLoop | None:
    """Return None for any other rule. A grid is lists of numbers in rows, or a text in each row."""
    rows = grid.level if grid.pattern else grid.level.outer
    if rows.parent is None or grid.when:
        return None
    match test.tree:
        case ast.Call(ast.Name("all"), [ast.GeneratorExp() as loop]):
            found = _Reader(description, grid).read(_from_one(loop))
        case _:
            return None
    if found is None:
        return None
    for name in {*found.test.names, *found.where.names} - {CELL, ACROSS, ROW, COLUMN}:
        is_known = name in description.variables or name in description.aggregates
        if not is_known or not description.level_of(name).encloses(rows.outer):
            return None
        if grid in description.variables_in([name]):
            return None
    if CELL in found.where.names or ACROSS in found.where.names:
        return CellLoop(expression(f"not {found.where} or {found.test}"), expression("True"))
    return found


def _from_one(loop: ast.GeneratorExp) -> ast.GeneratorExp:
    """Return the same loop, with each index that counts from 0 made to count from 1."""
    loop = copy.deepcopy(loop)
    for each in loop.generators:
        match each:
            case ast.comprehension(
                ast.Name(index), ast.Call(ast.Name("range"), [ast.Constant(0), _] as limits)
            ):
                _OneMore(index).visit(loop)
                each.target = ast.Name(index)
                limits[:] = ast.Constant(1), ast.BinOp(limits[1], ast.Add(), ast.Constant(1))
    return loop


class _OneMore(ast.NodeTransformer):
    """Rewrites the uses of an index that has been raised by one."""

    def __init__(self, index: str) -> None:
        self._index = index

    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.BinOp(ast.Name(name), ast.Add(), ast.Constant(1)) if name == self._index:
                return ast.Name(name)
            case ast.Name(name) if name == self._index:
                return ast.BinOp(node, ast.Sub(), ast.Constant(1))
        return self.generic_visit(node)


class _Reader(ast.NodeTransformer):
    def __init__(self, description: Description, grid: Variable) -> None:
        self._description = description
        self._grid = grid
        self._rows = grid.level if grid.pattern else grid.level.outer

    def read(self, loop: ast.GeneratorExp) -> CellLoop | None:
        places = [place for node in ast.walk(loop.elt) if (place := self._place(node))]
        if not places:
            return None
        row, column = places[0]
        indices = [ast.unparse(each.target) for each in loop.generators]
        if set(indices) != {row, column} - {self._rows.position}:
            return None
        self._cells = {(column, row): ACROSS, (row, column): CELL}
        self._positions = {column: COLUMN, row: ROW}
        guards = [f"{ROW} == {COLUMN}"] if row == column else []
        for index, each in zip(indices, loop.generators, strict=True):
            limits = self._limits(index, each.iter, is_row=index == row)
            if limits is None:
                return None
            for guard in (*limits, *each.ifs):
                if not self._only_says_it_exists(guard):
                    guards.append(str(self._renamed(guard)))
        found = CellLoop(self._renamed(loop.elt), expression(" and ".join(guards) or "True"))
        # A rule that is the same for every text is about a text, and not about a grid.
        is_about_a_text = row not in indices and ROW not in (*found.test.names, *found.where.names)
        return None if is_about_a_text else found

    def _renamed(self, tree: ast.expr) -> Expression:
        copy = ast.parse(ast.unparse(tree), mode="eval")
        return expression(ast.unparse(self.visit(copy)))

    def visit(self, node: ast.AST) -> ast.AST:
        place = self._place(node)
        if place is not None and place in self._cells:
            return ast.Name(self._cells[place])
        if isinstance(node, ast.Name):
            return ast.Name(self._positions.get(node.id, node.id))
        return self.generic_visit(node)

    def _place(self, node: ast.AST) -> tuple[str, str] | None:
        """Return the indices of a cell's row and column, if that is what a node picks."""
        match node:
            case ast.Call(ast.Name("_item"), [line, ast.Name(column)]) if not self._grid.pattern:
                row = self._row_of(line)
            case ast.Subscript(line, ast.BinOp(ast.Name(column), ast.Sub(), ast.Constant(1))):
                row = self._row_of(line) if self._grid.pattern else None
            case _:
                return None
        return (row, column) if row else None

    def _row_of(self, line: ast.expr) -> str | None:
        match line:
            case ast.Name(name) if name == self._grid.name and self._grid.pattern:
                return self._rows.position
            case ast.Call(ast.Name("_item"), [ast.Name(whole), ast.Name(row)]):
                return row if self._is_the_grid(whole) else None
        return None

    def _is_the_grid(self, name: str) -> bool:
        for _ in range(1 if self._grid.pattern else 2):
            aggregate = self._description.aggregates.get(name)
            if aggregate is None or aggregate.function != "list":
                return False
            name = aggregate.arguments[0].source
        return name == self._grid.name

    def _limits(self, index: str, values: ast.expr, is_row: bool) -> list[ast.expr] | None:
        """Return what the range of a loop asks of its index, beyond lying in the grid."""
        if not isinstance(values, ast.Call) or called(values) != "range" or len(values.args) != 2:
            return None
        first, stop = map(expression, values.args)
        count = (self._rows if is_row else self._grid.level).count
        limits = []
        if first.source != "1":
            limits.append(expression(f"{first} <= {index}").tree)
        match stop.tree:
            case ast.BinOp(last, ast.Add(), ast.Constant(1)) if self._is_a_length(last):
                pass
            case _ if stop is not expression(f"{count} + 1") or (self._grid.pattern and not is_row):
                limits.append(expression(f"{index} < {stop}").tree)
        return limits

    def _only_says_it_exists(self, guard: ast.expr) -> bool:
        match guard:
            case ast.Compare(ast.Constant(1), [ast.LtE(), ast.LtE()], [ast.Name(), last]):
                return self._is_a_length(last)
        return False

    def _is_a_length(self, node: ast.expr) -> bool:
        """Whether it is the length of one of the grid's texts."""
        if isinstance(node, ast.Call) and called(node) == "len":
            return self._row_of(node.args[0]) is not None
        return isinstance(node, ast.Name) and node.id == self._grid.length

"""Running one block of a spec's code, and saying why it stopped."""

from __future__ import annotations

import ast
import reprlib
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any

from harness.spec.syntax.code import FILE_NAME
from harness.spec.syntax.description import Code
from harness.spec.syntax.source import SourceLine, SpecError

_RECURSION_LIMIT = 10**6
_MAX_FACTS, _MAX_LETTERS = 5, 200


class Endless(BaseException):
    """Raised from outside into code that runs for too long. No `except Exception` hides it."""


def new_names() -> dict[str, Any]:
    """Return the global names with which a spec's code starts."""
    return {"__name__": __name__}


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Let the code search recursively along a path of the usual greatest size."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, _RECURSION_LIMIT))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def run(code: Code, names: dict[str, Any], row: int = 0) -> None:
    try:
        exec(code.compiled, names)
    except (Exception, SystemExit, Endless) as error:
        raise Stopped(code, row, error) from None


class Stopped(Exception):
    """An assert has failed in some row, or the code has raised something else.

    The line at fault may be in a function of another block, and so its methods need `all_code`.
    """

    def __init__(self, code: Code, row: int, error: BaseException) -> None:
        self.code = code
        self.row = row
        self.error = error

    @property
    def is_an_assert(self) -> bool:
        return isinstance(self.error, AssertionError)

    def mistake(self, all_code: Sequence[Code]) -> SpecError:
        """Blame the spec for what its code has raised."""
        line = self.line(all_code)
        if isinstance(self.error, Endless):
            return line.error(f"this code was stopped: {self.error}")
        return line.error(f"`{line.text[:80]}` raises {self._raised}")

    def explanation(self, all_code: Sequence[Code]) -> str:
        """Say which line has failed, and on what values."""
        frame, number = self._last_frame()
        values = {**frame.f_globals, **frame.f_locals}
        facts = []
        for name in _names_at(number, self._block_at(number, all_code)):
            if name in values and not _is_a_tool(values[name]):
                facts.append(f"{name} is {_short(values[name])}")
        cause = f"{' and '.join(facts[:_MAX_FACTS])}, which" if facts else "this"
        line = self.line(all_code)
        if not self.is_an_assert:
            return f"{cause} raises {self._raised} in {line}"
        said = str(self.error)[:_MAX_LETTERS]
        return f"{said}: {cause} breaks {line}" if said else f"{cause} breaks {line}"

    @property
    def _raised(self) -> str:
        said = str(self.error)[:_MAX_LETTERS]
        return f"{type(self.error).__name__}: {said}" if said else type(self.error).__name__

    def _last_frame(self) -> tuple[FrameType, int]:
        frames = list(traceback.walk_tb(self.error.__traceback__))
        own = [(frame, line) for frame, line in frames if frame.f_code.co_filename == FILE_NAME]
        return (own or frames)[-1]

    def _block_at(self, number: int, all_code: Sequence[Code]) -> Code:
        return next((code for code in all_code if number in code.lines), self.code)

    def line(self, all_code: Sequence[Code]) -> SourceLine:
        _, number = self._last_frame()
        block = self._block_at(number, all_code)
        lines = block.lines
        line = lines.get(number, lines[min(lines)])
        text = line.text.removeprefix(">").strip()
        # The message of an assert is told apart, with its values filled in.
        for node in _statements_at(number, block)[-1:]:
            if isinstance(node, ast.Assert) and (node.msg or node.lineno != node.end_lineno):
                text = f"assert {ast.unparse(node.test)}"
        return line._replace(text=text)


def _statements_at(number: int, code: Code) -> list[ast.stmt]:
    """Return those that hold a line, the innermost last."""
    return [
        node
        for node in ast.walk(code.tree)
        if isinstance(node, ast.stmt) and node.lineno <= number <= (node.end_lineno or 0)
    ]


def _names_at(number: int, code: Code) -> list[str]:
    """Return the names in the statement on a line, from left to right."""
    statements = _statements_at(number, code)
    if not statements:
        return []
    names = [node for node in ast.walk(statements[-1]) if isinstance(node, ast.Name)]
    names.sort(key=lambda node: (node.lineno, node.col_offset))
    return list(dict.fromkeys(node.id for node in names))


def _is_a_tool(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _short(value: object) -> str:
    try:
        return reprlib.repr(value)
    except ValueError:
        # Python refuses to write an integer of thousands of digits.
        return "a huge number"

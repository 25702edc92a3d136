"""Reading a Python program that may be anything."""

import ast
import warnings


def parse_python(source: str | bytes) -> ast.Module | None:
    """Return None if it is no Python, or too much for the parser."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None

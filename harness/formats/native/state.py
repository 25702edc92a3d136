"""Noticing that a generator keeps something from one case to the next.

Such a generator makes the same cases only if they are all made in order, in one process.
"""

import gc
import itertools
import random
import sys
from collections import deque

from harness.formats.native.modules import PACKAGES

_CONTAINERS = (list, dict, set, deque, bytearray)


class SharedState:
    """The random number generators that exist after the imports, and the modules' variables."""

    def __init__(self) -> None:
        self._generators = [thing for thing in gc.get_objects() if type(thing) is random.Random]
        modules = [
            module for name, module in sys.modules.items() if name.partition(".")[0] in PACKAGES
        ]
        self._variables = [
            (variables, name)
            for variables in map(vars, modules)
            for name, value in variables.items()
            if isinstance(value, (int, itertools.count, *_CONTAINERS)) and not name.startswith("__")
        ]

    def summary(self) -> list[object]:
        values = [_summary(variables.get(name)) for variables, name in self._variables]
        return [*values, *(generator.getstate() for generator in self._generators)]


def _summary(value: object) -> object:
    if isinstance(value, _CONTAINERS):
        return len(value)
    return repr(value) if isinstance(value, itertools.count) else value

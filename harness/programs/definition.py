"""A function that a solution defines, and the message for one that is not what is called."""

from collections.abc import Sequence
from typing import NamedTuple

from harness.data.text import first_few

ONLY_IN_SOLUTION = "it must be free, or a method of a class Solution"


class Definition(NamedTuple):
    name: str
    # The class that it is a method of, if any.
    owner: str
    signature: str
    parameters: tuple[str, ...] = ()


class Misfit(Exception):
    """A solution lacks what a grader or a driver calls. It may be right but for that."""


def misfit(name: str, wanted: str, defined: Sequence[Definition], cause: str = "") -> Misfit:
    """Show the function that is `wanted` beside that of its name, or else the nearest."""
    from difflib import get_close_matches

    namesakes = [one for one in defined if one.name == name]
    if namesakes:
        lines = [f"{name} does not fit the call{cause and ': '}{cause}", f"  called as:  {wanted}"]
        return Misfit("\n".join([*lines, *(f"  defined as: {_shown(one)}" for one in namesakes)]))
    names = {_folded(one.name): one.name for one in defined if one.name.strip("_") != "main"}
    near = get_close_matches(_folded(name), list(names), n=1)
    if near:
        others = f"the nearest is {names[near[0]]}"
    else:
        others = f"there is only {first_few(list(names.values()))}" if names else "nor any other"
    return Misfit(f"there is no function {name}: {others}\n  called as: {wanted}")


def _shown(definition: Definition) -> str:
    return definition.signature + (f", in {definition.owner}" if definition.owner else "")


def _folded(name: str) -> str:
    return name.lower().replace("_", "")

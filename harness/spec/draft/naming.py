"""Giving the numbered names of a layout the letters that statements use for such values."""

import re
from collections.abc import Collection
from itertools import chain, count

from harness.spec.syntax.description import Description, Variable


def letters_for(description: Description, texts: Collection[str]) -> dict[str, str]:
    letters: dict[str, str] = {}
    for variable in description.variables.values():
        if variable.name.startswith("v"):
            usual = "stuw" if variable.name in texts else _usual_letters(variable, description)
            spare = (f"{usual[0]}{number}" for number in count(2))
            free = (name for name in chain(usual, spare) if name not in letters.values())
            letters[variable.name] = next(free)
    return letters


def renamed(layout: str, letters: dict[str, str]) -> str:
    return re.sub(r"(?<![\w'])v\d+\b", lambda match: letters[match[0]], layout)


def _usual_letters(variable: Variable, description: Description) -> str:
    levels = description.levels.values()
    heads = [level.line.text for level in levels if variable.name in level.count.names]
    if any(head.endswith(":") for head in heads):
        return "qt" if any("one of" in head for head in heads) else "tq"
    if heads:
        return "nmkqhw"
    if f"{variable.name}[" in variable.line.text:
        return "abcdef"
    is_repeated = variable.level.parent and variable.level.line.place == variable.line.place
    if is_repeated or variable.when:
        return "xyzwuv"
    first = next(one for one in description.variables.values() if one.level is variable.level)
    return "nmk" if variable is first else "kabcdefg"

"""`Spec`, through which a problem's code uses an input spec."""

from __future__ import annotations

import copy
import os
import sys
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from harness.authoring.plan import Family
from harness.authoring.reader import InvalidInput
from harness.authoring.rng import Rng
from harness.data.files import shown
from harness.data.text import to_utf8
from harness.model.spec import NO_HINTS, USUAL_CASES, Hints
from harness.spec import nested
from harness.spec.check.validator import validate
from harness.spec.check.writer import write
from harness.spec.draw.catalogue import Catalogue, Kind
from harness.spec.draw.generator import Drawn, Generator
from harness.spec.prefix import family_prefix
from harness.spec.syntax.parser import MAX_LETTERS, parse
from harness.spec.syntax.source import SpecError

# How many cases a group gets, beyond those for its bounds.
_GROUP_EXTRAS = 8


class Spec:
    """What a valid input is. A relative path starts at the problem's folder."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        caller = sys._getframe(1).f_globals.get("__file__")
        self.path = _located(Path(path), caller)
        self.text = text_of(self.path)
        # The rules that `where` has added.
        self.rules: tuple[str, ...] = ()
        # Whether the samples have shown the layout's empty lines to be lines of the input.
        self.has_empty_lines = False
        self._parse()

    def _parse(self) -> None:
        name = shown(self.path).removeprefix("./")
        self.description = parse(self.text, name, self.rules, self.has_empty_lines)
        self.generator = Generator(self.description)

    def where(self, *rules: str) -> Spec:
        """Return a narrower spec, with more rules. It can be what a group `accepts`."""
        narrower = copy.copy(self)
        vars(narrower).pop("catalogue", None)
        narrower.rules = (*self.rules, *rules)
        narrower._parse()
        return narrower

    def __call__(self, data: bytes | str) -> bool:
        """Whether an input is valid."""
        try:
            self.read(data)
        except InvalidInput:
            return False
        return True

    def read(self, data: bytes | str) -> dict[str, Any]:
        """Return the values of an input by name. Raises a ValueError if it is invalid."""
        exact = data.encode() if isinstance(data, str) else bytes(data)
        return nested.by_name(validate(self.description, exact))

    def write(self, /, **values: Any) -> str:
        """Return the input that has these values. They are as `read` gives them."""
        return write(nested.as_table(self.description, values)).decode()

    def families(self, count: int = USUAL_CASES) -> list[Family]:
        """Return families of at most so many cases in all, which reach every bound."""
        return [self.family(kind) for kind in self.catalogue.test_set(count)]

    def families_for_a_group(self) -> list[Family]:
        return self.families(self.catalogue.needed_cases + _GROUP_EXTRAS) if self.rules else []

    @cached_property
    def catalogue(self) -> Catalogue:
        """Raises a SpecError if the inputs would be too large, or none can be made."""
        catalogue = Catalogue(self.generator)
        self.generator.example()
        return catalogue

    def family(self, kind: Kind) -> Family:
        purpose = kind.purpose
        if self.rules:
            purpose = f"Where {' and '.join(self.rules)}: {purpose[0].lower()}{purpose[1:]}"
        heavy = self.catalogue.is_heavy(kind)
        build = partial(self.build, kind, NO_HINTS)
        return Family(
            family_prefix(self.rules) + kind.name,
            purpose,
            build,
            len(kind.recipes),
            heavy,
            optional=True,
            attack=kind.is_attack,
        )

    def build(self, kind: Kind, hints: Hints, rng: Rng, index: int) -> bytes:
        return self.draw(kind, hints, rng, index).data

    def draw(self, kind: Kind, hints: Hints, rng: Rng, index: int) -> Drawn:
        recipe = kind.recipes[index % len(kind.recipes)]
        make = kind.maker or self.generator.make
        return make(recipe, rng, hints)


def text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return to_utf8(file.read(8 * MAX_LETTERS)).decode(errors="replace")
    except OSError as error:
        raise SpecError(f"cannot read the spec {shown(path)}: {error.strerror}") from None


def _located(path: Path, caller: str | None) -> Path:
    """Look in the folder above the calling file, then beside it, and then in the current one."""
    home = Path(caller).resolve().parent if caller else Path()
    candidates = (base / path for base in (home.parent, home) if caller)
    return next((candidate for candidate in candidates if candidate.is_file()), path)

"""What a host does with an input spec, when the judge calls on it."""

import ast
import json
import pickle
import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from harness.authoring.reader import InvalidInput
from harness.authoring.rng import Rng
from harness.data.blob import MIB
from harness.formats.native.pages import page
from harness.model.case import Case
from harness.model.inputs import InputSource
from harness.model.shapes import Shape
from harness.model.spec import InputSpec, SpecSources
from harness.model.statement import Constraints
from harness.spec import wording
from harness.spec.analysis import bounds
from harness.spec.check.validator import validate
from harness.spec.draw.catalogue import RANDOM, Kind
from harness.spec.draw.recipe import Hints
from harness.spec.edit.simpler import simpler_inputs
from harness.spec.extremes import constant_bounds
from harness.spec.readings import rules_as_read
from harness.spec.samples import require_valid_sample
from harness.spec.spec import Spec
from harness.spec.syntax.source import SpecError

# Most pages are cut short by an input that still fails, so they are small.
_PAGE_INPUTS, _PAGE_BYTES = 12, 2 * MIB
_GUESSED = re.compile(r"#\s*guessed\s*$", re.IGNORECASE | re.MULTILINE)


def call(key: str, data: bytes, arguments: tuple[Any, ...]) -> object:
    role, source, details = _parsed(key)
    if role == "mistake":
        return _mistake(source, *details)
    return getattr(_tools(source), role)(data, *details, *arguments)


@cache
def _parsed(key: str) -> tuple[str, InputSpec, tuple[Any, ...]]:
    role, path, rules, narrowing, has_empty_lines, details = ast.literal_eval(key)
    return role, InputSpec(Path(path), rules, narrowing, has_empty_lines=has_empty_lines), details


def _mistake(source: InputSpec, will_generate: bool) -> bytes:
    """Return what is wrong with a spec, which is nothing if it can be used."""
    try:
        tools = _tools(source)
        if will_generate:
            _ = tools.narrow.catalogue
    except SpecError as error:
        return str(error).encode()
    return b""


class _SpecTools:
    """Each public method is a role. It gets an input, even if it has no use for one."""

    def __init__(self, source: InputSpec) -> None:
        self._source = source
        self.whole = Spec(source.path)
        self.whole.has_empty_lines = source.has_empty_lines
        if source.rules or source.has_empty_lines:
            self.whole = self.whole.where(*source.rules)
        self.narrow = self.whole.where(*source.narrowing) if source.narrowing else self.whole

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        return {kind.name: kind for kind in (*self.narrow.catalogue.directed(), *RANDOM)}

    def validate(self, data: bytes) -> bytes:
        validate(self.whole.description, data)
        return b"{}"

    def sample(self, data: bytes) -> bytes:
        require_valid_sample(self.whole.description, data)
        return b"{}"

    def families(self, data: bytes, count: int) -> bytes:
        kinds = self.narrow.catalogue.test_set(count)
        return pickle.dumps(tuple(self._input_source(kind, (), ()) for kind in kinds))

    def sources(self, data: bytes, numbers: tuple[int, ...], words: tuple[str, ...]) -> bytes:
        random = {kind.name: self._input_source(kind, numbers, words) for kind in RANDOM}
        kinds = self.narrow.catalogue.directed()
        directed = tuple(self._input_source(kind, numbers, words) for kind in kinds)
        is_guessed = _GUESSED.search(self.whole.text) is not None
        return pickle.dumps(SpecSources(random, directed, is_guessed))

    def _input_source(
        self, kind: Kind, numbers: tuple[int, ...], words: tuple[str, ...]
    ) -> InputSource:
        maker = self._source.tool("make", kind.name, numbers, words)
        heavy = self.narrow.catalogue.is_heavy(kind)
        return InputSource(
            kind.name,
            maker,
            len(kind.recipes),
            kind.purpose,
            heavy,
            optional=True,
            attack=kind.is_attack,
        )

    def make(
        self,
        data: bytes,
        name: str,
        numbers: tuple[int, ...],
        words: tuple[str, ...],
        seed: tuple[object, ...],
        place: int,
    ) -> bytes:
        return self.narrow.build(self._kinds[name], Hints(numbers, words), Rng(*seed), place)

    def shapes(self, data: bytes) -> bytes:
        return pickle.dumps(self.narrow.catalogue.shapes.space())

    def shaped(self, data: bytes, shape: Shape, scale: float, seed: int) -> bytes:
        """Return an input of a shape, with its outline."""
        shapes = self.narrow.catalogue.shapes
        data, table = shapes.make(shape, scale, Rng("shape", seed))
        return pickle.dumps((data, shapes.outline(shape, table)))

    def simplify(self, data: bytes, start: int) -> list[tuple[int, bytes]]:
        spec = self.narrow
        try:
            table = validate(spec.description, data)
        except InvalidInput:
            # A sample need not meet the narrower rules.
            spec = self.whole
            table = validate(spec.description, data)
        inputs = simpler_inputs(spec.generator.blueprint, table, start)
        return page(inputs, _PAGE_INPUTS, _PAGE_BYTES)

    def malformed(self, data: bytes) -> bytes:
        generator = self.whole.generator
        found = dict(bounds.malformed(generator.blueprint, generator.example()))
        return pickle.dumps(tuple(Case(fault, text) for fault, text in found.items()))

    def bounds(self, data: bytes) -> bytes:
        """Return, for each bound, whether an input reaches it."""
        table = validate(self.whole.description, data)
        reached = {
            bounds.label_of(self.whole.description, bound): bounds.is_reached(table, bound)
            for bound in self.whole.generator.blueprint.bounds
        }
        return json.dumps(reached).encode()

    def can_reach(self, data: bytes, label: str) -> bool:
        generator = self.whole.generator
        return any(
            generator.reach(bound, Rng(label)) is not None
            for bound in generator.blueprint.bounds
            if bounds.label_of(self.whole.description, bound) == label
        )

    def constraints(self, data: bytes) -> bytes:
        spec = self.whole
        rules = wording.phrases(spec.description, spec.text, wording.rules_of(spec.description))
        known = constant_bounds(spec.generator.blueprint)
        return pickle.dumps(Constraints(tuple(rules), known))

    def readings(self, data: bytes) -> bytes:
        return pickle.dumps(rules_as_read(self.whole.description))

    def standalone(self, data: bytes) -> bytes:
        from harness.formats.native.standalone import spec_program

        return spec_program(self.whole).encode()


_tools = cache(_SpecTools)

"""What a host does with an input spec, when the judge calls on it."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

from harness.authoring.reader import InvalidInput
from harness.authoring.rng import Rng
from harness.data.blob import MIB
from harness.errors import UsageError
from harness.formats.native.endless import stopping_endless_code
from harness.formats.native.pages import page
from harness.formats.native.spec_rulings import leniency_of, ruling_on
from harness.model import spec_questions as asked
from harness.model.call import FunctionCall
from harness.model.case import Case
from harness.model.inputs import LoadedFamily
from harness.model.questions import Question, Simplify, StandaloneValidator, Validate
from harness.model.spec import NO_HINTS, Choices, Hints, InputSpec, SpecSources
from harness.model.statement import Constraints
from harness.spec import calls, wording
from harness.spec.analysis import bounds
from harness.spec.check.validator import validate
from harness.spec.draw.aimed import edited_input
from harness.spec.draw.catalogue import RANDOM, Kind
from harness.spec.edit.choices import choices_in
from harness.spec.edit.reaching import inputs_at
from harness.spec.edit.simpler import simpler_with_choices
from harness.spec.extremes import constant_bounds
from harness.spec.guarantees import guarantees
from harness.spec.samples import require_valid_sample
from harness.spec.spec import Spec
from harness.spec.syntax.source import SpecError
from harness.spec.wording import rules_as_read

# Most pages are cut short by an input that still fails, so they are small.
_PAGE_INPUTS, _PAGE_BYTES = 12, 2 * MIB
_SHOWN_LETTERS = 200
_GUESSED = re.compile(r"#\s*guessed\s*$", re.IGNORECASE | re.MULTILINE)


def answer(
    source: InputSpec, question: Question[Any], data: bytes, arguments: tuple[Any, ...]
) -> object:
    with stopping_endless_code():
        if isinstance(question, asked.Mistake):
            return _mistake(source, question.will_generate)
        if isinstance(question, asked.TheCall):
            return _call_or_mistake(source, question.text)
        return _tools(source).answer(question, data, arguments)


def _mistake(source: InputSpec, will_generate: bool) -> str:
    try:
        tools = _tools(source)
        if will_generate:
            _ = tools.narrow.catalogue
    except SpecError as error:
        return str(error)
    return ""


def _call_or_mistake(source: InputSpec, text: str) -> FunctionCall | str:
    try:
        return calls.call_of(_tools(source).whole.description, text)
    except (SpecError, UsageError) as error:
        return str(error)


class _SpecTools:
    def __init__(self, source: InputSpec) -> None:
        self._source = source
        self.whole = Spec(source.path)
        self.whole.has_empty_lines = source.has_empty_lines
        if source.rules or source.has_empty_lines:
            self.whole = self.whole.where(*source.rules)
        self.narrow = self.whole.where(*source.narrowing) if source.narrowing else self.whole

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        return {kind.name: kind for kind in self.narrow.catalogue.every_kind()}

    def answer(self, question: Question[Any], data: bytes, arguments: tuple[Any, ...]) -> object:
        description = self.whole.description
        match question:
            case Validate():
                validate(description, data)
                return {}
            case asked.AcceptSample():
                require_valid_sample(description, data)
                return True
            case asked.CheckOutput(comparison):
                return ruling_on(description, data, arguments[0], comparison)
            case asked.StandaloneChecker(comparison):
                from harness.formats.native.standalone import checker_program

                return checker_program(self.whole, leniency_of(comparison)).encode()
            case asked.FamiliesOfSet(most_cases):
                return self._families(
                    self.narrow.catalogue.test_set(most_cases, sifts=True), NO_HINTS
                )
            case asked.FamiliesOfSearch(hints):
                return self._families_of_search(hints)
            case asked.DrawInput(family, hints):
                names, place = arguments
                return self.narrow.build(self._kinds[family], hints, Rng(*names), place)
            case asked.ChoicesOfInput(family, hints):
                names, place = arguments
                drawn = self.narrow.draw(self._kinds[family], hints, Rng(*names), place)
                return choices_in(drawn.table)
            case asked.SimplifyChoices():
                return self._simpler_inputs(data, *arguments)
            case asked.EditInput(original, hints):
                return edited_input(self.narrow.generator, original, Rng(*arguments[0]), hints)
            case asked.SlowShapes(hints):
                return self.narrow.catalogue.shapes(hints).space()
            case asked.DrawShape(shape, scale, seed, hints):
                shapes = self.narrow.catalogue.shapes(hints)
                drawn = shapes.make(shape, scale, Rng("shape", seed))
                return drawn.data, shapes.outline(shape, drawn.table)
            case Simplify():
                return [simpler[:2] for simpler in self._simpler_inputs(data, *arguments)]
            case asked.MalformedInputs():
                return self._malformed()
            case asked.BoundsReached():
                return self._bounds_reached(data)
            case asked.InputsAtBound(bound, seed):
                return self._inputs_at_bound(bound, data, seed)
            case asked.ConstraintsInWords():
                return self._constraints()
            case asked.RulesAsRead():
                return rules_as_read(description)
            case asked.ShowArguments(text):
                return repr(calls.arguments_in(description, text, data))[1:-1][:_SHOWN_LETTERS]
            case StandaloneValidator():
                from harness.formats.native.standalone import spec_program

                return spec_program(self.whole).encode()
        raise TypeError(f"a spec cannot answer {question}")

    def _families_of_search(self, hints: Hints) -> SpecSources:
        random = {family.name: family for family in self._families(RANDOM, hints)}
        directed = self._families(self.narrow.catalogue.directed(), hints)
        aimed = self._families(self.narrow.catalogue.aimed(hints), hints)
        is_guessed = _GUESSED.search(self.whole.text) is not None
        return SpecSources(
            random, directed, aimed, is_guessed, bool(self.narrow.description.makers)
        )

    def _families(self, kinds: Iterable[Kind], hints: Hints) -> tuple[LoadedFamily, ...]:
        return tuple(self._family(kind, hints) for kind in kinds)

    def _family(self, kind: Kind, hints: Hints) -> LoadedFamily:
        return LoadedFamily(
            kind.name,
            self._source.tool(asked.DrawInput(kind.name, hints)),
            len(kind.recipes),
            kind.purpose,
            self.narrow.catalogue.is_heavy(kind),
            optional=True,
            attack=kind.is_attack,
            sifted=kind.is_sifted,
        )

    def _simpler_inputs(
        self, data: bytes, start: int, choices: Choices = ()
    ) -> list[tuple[int, bytes, Choices]]:
        spec = self.narrow
        try:
            table = validate(spec.description, data)
        except InvalidInput:
            # A sample need not meet the narrower rules.
            spec = self.whole
            table = validate(spec.description, data)
        table.choices = dict(zip(spec.description.makers, choices, strict=False))
        inputs = simpler_with_choices(spec.generator.blueprint, table, start)
        return page(inputs, _PAGE_INPUTS, _PAGE_BYTES)

    def _malformed(self) -> tuple[Case, ...]:
        generator = self.whole.generator
        found = dict(bounds.malformed(generator.blueprint, generator.example()))
        return tuple(Case(fault, text) for fault, text in found.items())

    def _bounds_reached(self, data: bytes) -> dict[str, bool]:
        table = validate(self.whole.description, data)
        return {
            bounds.label_of(self.whole.description, bound): bounds.is_reached(table, bound)
            for bound in self.whole.generator.blueprint.bounds
        }

    def _inputs_at_bound(self, label: str, data: bytes, seed: int) -> list[bytes]:
        generator = self.whole.generator
        table = validate(self.whole.description, data)
        inputs = []
        for bound in generator.blueprint.bounds:
            if bounds.label_of(self.whole.description, bound) == label:
                inputs += inputs_at(generator, bound, table, Rng(label, seed))
        return inputs

    def _constraints(self) -> Constraints:
        spec = self.whole
        rules = wording.phrases(spec.description, spec.text, wording.rules_of(spec.description))
        rules += guarantees(spec.description, spec.text)
        known = constant_bounds(spec.generator.blueprint)
        return Constraints(tuple(rules), known)


_tools = cache(_SpecTools)

"""Finding the rule that a hypothesis lacks, from the inputs that the validator refuses."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from harness.authoring.rng import Rng
from harness.spec.draft.evidence import Example
from harness.spec.draft.guesses import Rule, label_of
from harness.spec.draft.hypothesis import Hypothesis
from harness.spec.draft.lines import generator_of, rule_lines, written
from harness.spec.draft.rare import rare_rules
from harness.spec.draw.catalogue import MEDIUM, SMALL, SMALL_WIDE, TINY, Catalogue
from harness.spec.draw.generator import RarelyMet
from harness.spec.draw.recipe import Recipe
from harness.spec.syntax.source import SpecError
from harness.spec.traits.trait import Size

_RANDOM_KINDS = (TINY, SMALL, TINY, SMALL_WIDE, SMALL, MEDIUM) * 3
# These give equal values, and others that chance would not.
_TRAITS = 8


def varied_draws(hypothesis: Hypothesis) -> Iterator[bytes]:
    """Yield inputs like those with which a search begins."""
    generator = generator_of(hypothesis, rule_lines(hypothesis, hypothesis.rules))
    if generator is None:
        return
    recipes = [kind.recipes[0] for kind in _RANDOM_KINDS]
    with suppress(RarelyMet, SpecError):
        directed = [kind.recipes[0] for kind in Catalogue(generator).directed()]
        traits = dict.fromkeys(recipe.trait for recipe in directed)
        recipes += [Recipe(Size.SMALL, trait) for trait in islice(traits, _TRAITS)]
        for turn, recipe in enumerate(recipes):
            yield generator.make(recipe, Rng("varied", turn), is_hasty=True).data


def explanations(
    hypothesis: Hypothesis, refused: Sequence[Example], tried: Collection[Rule]
) -> Iterator[Rule]:
    """Yield the rules that all the evidence meets, from the one that most refused inputs break."""
    if not refused:
        return
    breaking: dict[Rule, int] = {}
    for rule in (*_ranges(hypothesis), *hypothesis.first_guesses, *rare_rules(hypothesis.evidence)):
        if rule not in tried and hypothesis.holds(rule, hypothesis.evidence.examples[0]):
            breaking[rule] = sum(not hypothesis.holds(rule, example) for example in refused)
    for rule in sorted(breaking, key=breaking.__getitem__, reverse=True):
        if breaking[rule] and hypothesis.always_holds(rule):
            yield rule


def _ranges(hypothesis: Hypothesis) -> Iterator[Rule]:
    """A limit such as `m <= n` may have taken the place of a number that holds as well."""
    for variable in hypothesis.numbers:
        low, high = hypothesis.ranges[variable.name]
        yield Rule(f"{label_of(variable)} <= {written(high)}")
        yield Rule(f"{label_of(variable)} >= {written(low)}")

"""Small inputs that break one rule of a hypothesis, and keep some others."""

from collections.abc import Iterator, Sequence

from harness.authoring.rng import Rng
from harness.model.spec import NO_HINTS
from harness.spec.check.table import Table
from harness.spec.draft.guesses import Rule
from harness.spec.draft.hypothesis import Hypothesis
from harness.spec.draft.lines import generator_of, rule_lines
from harness.spec.draw.generator import Drawn, Generator, RarelyMet
from harness.spec.draw.recipe import Recipe
from harness.spec.edit.nearby import Editor
from harness.spec.syntax.source import SpecError
from harness.spec.traits.trait import Size

_ROUNDS, _EDITS_IN_A_ROUND = 16, 2
_SMALL_BYTES, _MOST_BYTES = 300, 5000
_RECIPES = (Recipe(Size.SMALL, reach=6), Recipe(Size.TINY, reach=3), Recipe(Size.SMALL))


def breaches(hypothesis: Hypothesis, rule: Rule, kept: Sequence[Rule]) -> Iterator[bytes]:
    generator = generator_of(hypothesis, rule_lines(hypothesis, kept))
    seen = set()
    for drawn in _small_inputs(hypothesis, generator, Rng(rule.text)) if generator else ():
        example = hypothesis.evidence.read(drawn.data)
        if example and drawn.data not in seen and not hypothesis.holds(rule, example):
            seen.add(drawn.data)
            yield drawn.data


def _small_inputs(hypothesis: Hypothesis, generator: Generator, rng: Rng) -> Iterator[Drawn]:
    """Yield edits of the evidence, which keep what no rule says, and fresh inputs."""
    examples = [one for one in hypothesis.evidence.examples if one.size <= _MOST_BYTES]
    examples = [one for one in examples if one.size <= _SMALL_BYTES] or examples[:1]
    editor = Editor(generator.blueprint, rng, NO_HINTS)
    can_draw = True
    for turn in range(_ROUNDS):
        try:
            for _ in range(_EDITS_IN_A_ROUND if examples else 0):
                columns = dict(rng.choice(examples).columns)
                edited = editor.edited(Table(generator.blueprint.description, columns))
                if edited:
                    yield edited
            if can_draw:
                yield generator.make(_RECIPES[turn % len(_RECIPES)], rng, is_hasty=True)
        except (RarelyMet, SpecError):
            can_draw = False


def without_needless(hypothesis: Hypothesis, doubtful: Sequence[Rule]) -> list[Rule]:
    """Return the rules, less those of the `doubtful` that seem to follow from the others."""
    rules = hypothesis.rules
    for rule in reversed(doubtful):
        # A small graph is seldom drawn in two parts, and yet a large one often is.
        is_a_tree = any(other.text.startswith("tree(") for other in rules)
        if rule.text.startswith("connected(") and not is_a_tree:
            continue
        if rule in rules and not hypothesis.is_a_reached_limit(rule):
            others = [other for other in rules if other != rule]
            if not any(breaches(hypothesis, rule, others)):
                rules = others
    return rules

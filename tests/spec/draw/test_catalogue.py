"""How the cases of a test set are shared out."""

import pytest

from harness.spec.draw.catalogue import Catalogue
from harness.spec.draw.generator import Generator
from harness.spec.syntax.parser import parse
from tests.specs import SPECS


def counts_of(name, sifts):
    catalogue = Catalogue(Generator(parse(SPECS[name], "input.spec")))
    return {kind.name: len(kind.recipes) for kind in catalogue.test_set(80, sifts)}


@pytest.mark.parametrize(
    ("name", "is_packed"),
    [("queries", True), ("ranges", True), ("commands", True), ("graph", False), ("list", False)],
)
def test_tests_and_queries_are_packed_into_many_cases(name, is_packed):
    assert (counts_of(name, sifts=False)["packed"] >= 16) == is_packed


def test_the_rare_cases_take_the_places_of_random_ones():
    counts = counts_of("list", sifts=True)
    assert counts["rare"] >= 24
    assert sum(counts.values()) == 80
    assert "rare" not in counts_of("list", sifts=False)

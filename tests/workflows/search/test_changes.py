"""Edits of a text whose layout is not known."""

import pytest

from harness.authoring.rng import Rng
from harness.workflows.search.sources.changes import edited

PAIRS = b"4 9\n3 7\n1 8\n4 5\n2 6\n"


def edits_of(data):
    return {edited(data, Rng(seed)) for seed in range(3000)}


@pytest.mark.parametrize(
    ("data", "wanted"),
    [
        (PAIRS, b"4 9\n3 8\n1 8\n4 8\n2 8\n"),
        (PAIRS, b"4 9\n1 8\n2 6\n3 7\n4 5\n"),
        (PAIRS, b"2 9\n3 7\n1 8\n"),
        (b"3\n5 6 7\n", b"5\n5 6 7 6 7\n"),
        (b"2 +d4 -d6\n", b"3 +d4 -d6 -d6\n"),
        (b"2 +d4 -d6\n", b"2 +d4 -d12\n"),
    ],
    ids=["equal", "sorted", "cut", "longer", "counted in its line", "number in a word"],
)
def test_an_edit_keeps_the_layout(data, wanted):
    assert wanted in edits_of(data)


def test_a_number_may_go_far_beyond_the_cases():
    assert any(len(text) > 30 for text in edits_of(b"7\n"))


@pytest.mark.parametrize("data", [b"", b"\n\n", b" \n  \n", b"\xff 1\n\n-\n", b"9" * 5000])
def test_any_text_can_be_edited(data):
    assert len(edits_of(data)) > 1

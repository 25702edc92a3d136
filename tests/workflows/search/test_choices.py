"""Simpler random choices."""

from hypothesis import given
from hypothesis import strategies as st

from harness.workflows.search.sources.choices import Draw, parse, render, simpler

records = st.lists(
    st.builds(
        lambda site, most, value: Draw(site, most, value % (most + 1)), *[st.integers(0, 4)] * 3
    ),
    min_size=1,
    max_size=8,
)


@given(records)
def test_every_choice_stays_within_its_range(record):
    assert parse(render(record)) == record
    assert all(0 <= draw.value <= draw.most for each in simpler(record) for draw in each)


def test_a_size_is_lowered_along_with_a_cut_in_every_list():
    record = [
        Draw(0, 9, 3),
        *(Draw(1, 99, value) for value in (10, 20, 30)),
        *(Draw(2, 99, value) for value in (11, 21, 31)),
    ]
    assert [2, 10, 30, 11, 31] in [[draw.value for draw in each] for each in simpler(record)]

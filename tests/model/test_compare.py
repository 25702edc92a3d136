import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import Comparison
from harness.data.excerpt import Excerpt
from harness.data.text import printable

texts = st.lists(st.sampled_from([b"1", b"2", b" ", b"\n", b"\r\n", b"\xff"])).map(b"".join)


@pytest.mark.parametrize("output", [b"3 4", b"3\r\n4\r\n", b" 3  4 \n\n\n"])
def test_white_space_does_not_matter(output):
    assert Comparison().mismatch(b"3 4\n", output) is None


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        (b"", "expected '3', but the program printed nothing"),
        (b"3", "expected '4', but the output ended"),
        (b"3 4 5", "the output goes on after the answer, with '5'"),
        (b"3 04", "expected '4', got '04'"),
        (b"3 4\xff", r"expected '4', got '4\xff'"),
        (b"3 4\0", r"expected '4', got '4\x00'"),
    ],
)
def test_anything_else_does(output, reason):
    assert Comparison().mismatch(b"3 4\n", output).reason == reason


@given(texts, texts)
def test_comparison_is_by_token_and_can_always_be_shown(answer, output):
    mismatch = Comparison().mismatch(answer, output)
    assert (mismatch is None) == (answer.split() == output.split())
    assert (Comparison(space_sensitive=True).mismatch(answer, output) is None) == (answer == output)
    if mismatch and output:
        lines = Excerpt.around(output, mismatch.in_output).lines
        assert sum(line.marked is not None for line in lines) == 1


@pytest.mark.parametrize("separator", [b" ", b"\n", b""])
def test_a_long_output_is_cut_around_the_difference(separator):
    numbers = [b"%d" % number for number in range(100_000)]
    answer = separator.join(numbers)
    output = answer.replace(b"77776" + separator + b"77777", b"77776" + separator + b"oops")
    excerpt = Excerpt.around(output, Comparison().mismatch(answer, output).in_output)
    [marked] = [line.marked for line in excerpt.lines if line.marked]
    assert marked.startswith("oops")
    assert len(excerpt.text) < 200


@given(st.binary() | st.text())
def test_printable_text_is_printable(text):
    assert printable(text).isprintable()

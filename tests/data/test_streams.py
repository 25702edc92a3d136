"""Data in pieces gives what it would give whole."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness import Comparison
from harness.data import blob, text, tokens
from harness.data.excerpt import Excerpt

WORDS = [b"1", b"1.0", b"1.05", b"-2e1", b"-20", b"e", b"nan", b"1e999", b"ab", b"AB", b"1_0", b"."]
texts = st.lists(st.sampled_from([*WORDS, b" ", b" ", b"\n", b"  "]), max_size=12).map(b"".join)
comparisons = st.builds(
    Comparison, st.booleans(), st.booleans(), *[st.sampled_from([None, 0, 0.1])] * 2
)


def plainly_alike(comparison, expected, actual):
    if not comparison.case_sensitive:
        expected, actual = expected.lower(), actual.lower()
    tolerances = comparison.absolute_tolerance, comparison.relative_tolerance
    try:
        wanted, got = float(expected.replace(b"_", b"x")), float(actual.replace(b"_", b"x"))
    except ValueError:
        return expected == actual
    if tolerances == (None, None) or not math.isfinite(wanted - got):
        return expected == actual
    return abs(wanted - got) <= max(tolerances[0] or 0, (tolerances[1] or 0) * abs(wanted))


@given(comparisons, texts, st.data(), st.sampled_from([70, 1 << 16]))
def test_comparing_in_blocks_is_comparing_token_by_token(comparison, answer, data, block):
    answer = b"7 " * 33 + answer
    output = b"7 " * 33 + data.draw(texts | st.just(answer[66:].replace(b"1.0", b"1").upper()))
    split = tokens._TOKEN_OR_SPACE.findall if comparison.space_sensitive else bytes.split
    pairs = split(answer), split(output)
    right = len(pairs[0]) == len(pairs[1]) and all(
        plainly_alike(comparison, *pair) for pair in zip(*pairs, strict=True)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "BLOCK", block)
        assert (comparison.mismatch(answer, output) is None) == right


@given(*[st.lists(st.sampled_from([b"11", b"1", b" ", b"\n"]), max_size=12).map(b"".join)] * 2)
def test_tokens_longer_than_a_block(answer, output):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "BLOCK", 3)
        assert (Comparison().mismatch(answer, output) is None) == (answer.split() == output.split())
        assert Comparison().mismatch(answer, b" \n" + answer) is None


saved = st.builds(
    lambda parts, encoding: "".join(parts).encode(encoding),
    st.lists(st.sampled_from(["1", "\r", "\n", "\r\n", "뱀"]), max_size=12),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
)


@given(saved)
def test_tidying_in_pieces_is_tidying(data):
    whole = text.tidy(data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blob, "CHUNK", 4)
        pieces = text.tidy_stream(data)
        if b"\0" in data or not data.startswith(b"\xff"):
            assert (data if pieces is None else b"".join(pieces)) == whole


@given(texts, texts)
def test_a_file_is_excerpted_as_its_bytes_are(tmp_path_factory, answer, output):
    (path := tmp_path_factory.getbasetemp() / "output").write_bytes(output)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blob, "CHUNK", 3)
        mismatch = Comparison().mismatch(answer, blob.on_disk(path))
        assert mismatch == Comparison().mismatch(answer, output)
        span = mismatch and mismatch.in_output
        assert Excerpt.around(blob.on_disk(path), span) == Excerpt.around(output, span)

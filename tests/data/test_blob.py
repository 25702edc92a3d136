import pytest

from harness.data.blob import CHUNK, word_count


@pytest.mark.parametrize("shift", range(4))
def test_a_word_on_the_border_of_two_chunks_counts_once(shift):
    assert word_count(b" " * shift + b"abc " * CHUNK) == CHUNK

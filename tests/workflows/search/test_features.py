"""What is told of a small input from its text."""

from harness.workflows.search.features import features_of


def test_the_first_line_is_read_as_sizes_and_parameters():
    features = features_of(b"3 0 3\n5 5 -2000\n", b"4\n")
    assert "head 1: 0" in features
    assert "head 0: odd" in features
    assert "head 0 = head 2" in features
    assert "answer: head 0 +1" in features
    assert "least: -1000^1" in features


def test_a_word_counts_by_its_length_and_its_letters():
    features = features_of(b"ab\n", b"Yes\n")
    assert "head 0: 2" in features
    assert "letters: 2" in features


def test_an_empty_input_has_features_too():
    assert features_of(b"", b"") == {"size: 2^0", "letters: 0"}

"""In each usual layout, an aimed input makes a hash give a wrong answer."""

from functools import partial

import pytest

from harness import Rng, Spec
from harness.model.spec import Hints

PRIME = 10**9 + 7
MOST_DRAWS = 60


def hashed(base, modulus, piece):
    value = 0
    for item in piece:
        value = (value * base + (item if isinstance(item, int) else ord(item))) % modulus
    return len(piece), value


def compared(key, s, t):
    return key(s) == key(t)


def searched(key, s, t, **_):
    return sum(key(s[at : at + len(t)]) == key(t) for at in range(0, len(s), len(t)))


def words(key, w, **_):
    return len(set(map(key, w)))


def prefixes(key, s):
    """Count those that are palindromes, or that end the text as well."""
    pieces = [s[: len(s) // parts] for parts in (1, 2, 3, 4)]
    return [(key(one) == key(one[::-1]), key(one) == key(s[-len(one) :])) for one in pieces if one]


def palindromes(key, s, left, right, **_):
    pieces = [s[start - 1 : end] for start, end in sorted({*zip(left, right, strict=True)})]
    return [key(piece) == key(piece[::-1]) for piece in pieces]


def ranges(key, s, a, b, c, d, **_):
    queries = sorted({*zip(a, b, c, d, strict=True)})
    return [key(s[a:b]) == key(s[c:d]) for a, b, c, d in queries if b - a == d - c]


LAYOUTS = [
    (compared, "s; t; where; s, t matches [a-z]{1,100000}"),
    (searched, "s; t; where; s, t matches [01]{1,100000}; len(t) <= len(s)"),
    (words, "n; n times: w; where; 1 <= n <= 10^5; w matches [A-Z]+; sum(len(w)) <= 10^6"),
    (prefixes, "s; where; s matches [a-z]{1,3000}"),
    (
        palindromes,
        "n q; s; q times: left right; where; 1 <= n, q <= 9999; s matches [a-z]{n}; 1 <= left <= right <= n",
    ),
    (
        ranges,
        "s; q; q times: a b c d; where; 1 <= q <= 9999; s matches [ACGT]{1,9999}; 0 <= a < b <= len(s); 0 <= c < d <= len(s)",
    ),
    (searched, "n m; s[n]; t[m]; where; 1 <= m <= n <= 10^5; 1 <= s, t <= 10^9"),
]


def spec_of(folder, text):
    (folder / "input.spec").write_text(text.replace("; ", "\n"))
    return Spec(folder / "input.spec")


def is_fooled(solve, spec, data, base, modulus):
    values = spec.read(data)
    return solve(partial(hashed, base, modulus), **values) != solve(tuple, **values)


@pytest.mark.parametrize(("solve", "text"), LAYOUTS)
@pytest.mark.parametrize(
    ("name", "base", "modulus"),
    [("against-hash", 131, PRIME), ("against-overflowing-hash", 987654321987, 2**64)],
)
def test_a_search_fools_a_hash(tmp_path, solve, text, name, base, modulus):
    spec = spec_of(tmp_path, text)
    hints = Hints((200005, 131, PRIME))
    kind = next(kind for kind in spec.catalogue.aimed(hints) if kind.name == name)
    inputs = (spec.build(kind, hints, Rng(seed), 0) for seed in range(MOST_DRAWS))
    assert any(is_fooled(solve, spec, data, base, modulus) for data in inputs)


@pytest.mark.parametrize(("solve", "text"), LAYOUTS[:-1])
@pytest.mark.parametrize("base", [131, 256])
def test_a_test_set_fools_a_hash_that_overflows(tmp_path, solve, text, base):
    spec = spec_of(tmp_path, text)
    families = [family for family in spec.families() if family.name.startswith("thue-morse")]
    inputs = [family.build(Rng(1), 0) for family in families]
    assert any(is_fooled(solve, spec, data, base, 2**64) for data in inputs)


@pytest.mark.parametrize(
    "rules", ["s matches [a-z]{1,1000}", "s matches [()]{2,9999}; balanced(s)"]
)
def test_a_test_set_has_no_thue_morse_words_where_they_cannot_be(tmp_path, rules):
    names = [family.name for family in spec_of(tmp_path, f"s; where; {rules}").families()]
    assert "thue-morse" not in names

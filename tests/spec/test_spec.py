"""Parsing a spec, and holding inputs to it."""

import re

import pytest

from harness import HarnessError, Rng, Spec
from tests.driver import ROOT
from tests.specs import SPECS


@pytest.fixture
def spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(text):
        (tmp_path / "input.spec").write_text(SPECS.get(text) or text.replace("; ", "\n"))
        return Spec("input.spec")

    return make


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("n; where; 1 <= N <= 5", "input.spec:3: N is unknown. Letter case counts: write n"),
        ("n; where; 1 <= k <= 5", "input.spec:3: k is unknown"),
        ("n k; where; 1 <= n <= 5", "input.spec:1: k has no bounds"),
        ("n; where; 1 <= n", "input.spec:1: n has no upper bound"),
        ("a[n]; n", "input.spec:1: the count n is used before it is read"),
        ("n; n", "input.spec:2: n is read already"),
        ("n; 1 <= n <= 5", "put a line `where` above"),
        ("n;  m", "input.spec:2: only the lines under"),
        ("n; n times:", "input.spec:2: nothing is repeated"),
        ("q; q times one of:;  x y", "input.spec:3: begin each line"),
        ("n; where; 5 <= n <= 1", "input.spec:3: nothing can meet the rule `5 <= n <= 1`"),
        ("n; a[n]; where; 5 <= n <= 9; 1 <= a <= 4; distinct(a)", "nothing can meet"),
        ("n; where; 1 <= n <= 99; n % 100 == 0", "input.spec:4: no input was found"),
        ("n; where; 1 <= n <= 5; n +", "input.spec:4: cannot read"),
        ("n; where; 1 <= n <= 5; n + 1", "states no condition"),
        ("n; where; 1 <= n <= 5; sum(n) < 9", "needs names from a list"),
        ("n; a[n]; where; 1 <= n, a <= 5; distinkt(a)", "write distinct"),
        ("n; a[n]; where; 1 <= n, a <= 5; a[0] == 1", "one position from 1"),
        ("n; where; 1 <= n <= 5; n.__class__ != 0", "cannot use .__class__"),
        ("n; where; 1 <= n <= 5; open('x') != 0", "there is no function open"),
        ("s; where; s matches [a-z", "no regular expression"),
        ("n; where; 1 <= n <= 9^9^9", "describe a longer one as text"),
        ("n; where; 1 <= n <= " + "-" * 200 + "5", "nests more than"),
        ("n; " + "n times: " * 20 + "x", "may nest 8 deep"),
        ("n; " + "# words; " * 9000, "too long for a spec"),
        ("n; n times: a[n]; where; 1 <= n, a <= 10^9", "over 10,000,000 values"),
        ("s; where; s matches a{1,10^9}", "over 50,000,000 letters"),
        ("# nothing", "describes no input"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_located(spec, text, words):
    with pytest.raises(HarnessError) as refusal:
        spec(text).families()
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "data", "line", "words"),
    [
        ("list", "2 3\n1 2\n", 1, "k is 3 and n is 2, which breaks the rule `1 <= k <= n <= 1000`"),
        ("list", "1001 1\n1\n", 1, "n is 1001"),
        ("list", "2 1\n1\n", 2, "expected 2 values of a, but found 1"),
        ("list", "1 1\n1 \n", 2, "expected the end of the line, but found a space"),
        ("list", "1  1\n1\n", 1, "expected k, but found a space"),
        ("list", "1 1\r\n1\r\n", 1, "a CR"),
        ("list", "1 1\n1", 2, "but found the end of the file"),
        ("list", "1 1\n1\n\n", 3, "expected the end of the file"),
        ("list", "", 1, "expected n"),
        *(
            ("list", f"2 1\n0 {token}\n", 2, "expected the integer a")
            for token in ("01", "-0", "+1", "1_0", "1.0", "x", "\u0661", "1\t")
        ),
        ("snakes", "1 2\n2 9\n20 10\n30 9\n", 4, "9 occurs twice"),
        ("permutation", "3\n1 2 4\n", 2, "p is 4 and n is 3"),
        ("from_zero", "2\n1 2\n", 2, "p is 2"),
        ("sorted", "2 1\n5 5\n1\n", 2, "5 follows 5"),
        ("parents", "3\n1 3\n", 2, "p is 3 and i is 2"),
        ("graph", "4 3\n1 2 1\n2 3 1\n1 3 1\n", 4, "falls into 2 parts"),
        ("sparse", "3 2\n1 2\n2 1\n", 3, "the edge 2 1 is there twice"),
        ("dag", "2 2\n1 2\n2 1\n", 3, "a cycle"),
        ("queries", "1\n3 1\nabc\n0 0 0\n1 2\n2 1\n2 1\n", 6, "closes a cycle"),
        ("queries", "1\n2 2\nab\n0 0\n1 2\n2 1\n1 3 0\n", 7, "x is 3 and n is 2"),
        ("queries", "1\n2 1\nab\n0 0\n1 2\n3 1\n", 6, "begins with 1 or 2"),
        ("queries", "1\n2 1\nabc\n0 0\n1 2\n2 1\n", 3, "s is 'abc' and n is 2"),
        ("grid", "2 2\nSS\n.G\n", 3, "sum(row.count('S')) is 2"),
        ("sides", "2 5 2\n2 5\n1 3\n", 3, "a is 3"),
        ("brackets", "())(\n", 1, "balanced(s)"),
        ("hand", "5 5 5 5 5 1 1 2 2 3 3 4 4\n", 1, "max(counts(a)) <= 4"),
        ("reals", "1\n0.1234 0.1\n", 2, "decimals(x) <= 3"),
        ("reals", "1\n1e2 0.1\n", 2, "expected the number x"),
        ("sentinel", "1 2\n", 2, "expected the line '0 0'"),
        ("anything", "2\n1 1\n", 2, "holds("),
        ("n m; a[n]; b[m]; where; 1 <= n, m, a, b <= 9; a < b", "2 1\n1 5\n4\n", 3, "a < b"),
        ("n; blank; m; where; 1 <= n, m <= 9", "1\n2\n", 2, "expected an empty line"),
        ("n; m; where; 1 <= n, m <= 9", "1\n\n2\n", 2, "write `blank` in the layout"),
        ("n; a[n]; where; 1 <= n, a <= 9; a[i] < a[i + 1]", "3\n1 5 4\n", 2, "a is 5"),
    ],
)
def test_an_invalid_input_is_located(spec, name, data, line, words):
    with pytest.raises(ValueError, match=r".") as fault:
        spec(name).read(data)
    assert fault.value.line == line, fault.value
    assert words in str(fault.value), fault.value


@pytest.mark.parametrize(
    ("name", "data", "values"),
    [
        ("list", "2 1\n-5 0\n", {"n": 2, "k": 1, "a": [-5, 0]}),
        ("parents", "1\n\n", {"n": 1, "p": []}),
        ("t; t times:;  blank;  a; where; 1 <= t, a <= 9", "2\n\n5\n\n6\n", {"t": 2, "a": [5, 6]}),
        ("triangle", "2\n1\n2 3\n", {"n": 2, "a": [[1], [2, 3]]}),
        ("lists", "2\n0 o\n1 7 x\n", {"n": 2, "k": [0, 1], "a": [[], [7]], "r": ["o", "x"]}),
        ("sentence", "To be\n", {"s": "To be"}),
        ("reals", "1\n-1.500 0.250000\n", {"n": 1, "x": [-1.5], "y": [0.25]}),
        ("sentinel", "1 2\n0 3\n0 0\n", {"t": 2, "a": [1, 0], "b": [2, 3]}),
        ("to_the_end", "1\n5\n2\n6 7\n", {"t": 2, "n": [1, 2], "a": [[5], [6, 7]]}),
        (
            "commands",
            "2\nfind ab\nadd 1 4\n",
            {"q": 2, "kind": ["find", "add"], "k": [None, 1], "a": [[], [4]], "s": ["ab", None]},
        ),
        (
            "n; k[n]; n times: a[k]; where; 1 <= n, k, a <= 9",
            "2\n1 2\n5\n6 7\n",
            {"n": 2, "k": [1, 2], "a": [[5], [6, 7]]},
        ),
    ],
)
def test_values_are_read_and_written_by_name(spec, name, data, values):
    assert spec(name).read(data.encode()) == values
    assert spec(name).write(**values) == data


def test_a_list_of_the_wrong_length_is_not_written(spec):
    with pytest.raises(ValueError, match="a has 1 values, but its count is 2"):
        spec("list").write(n=2, k=1, a=[1])


def test_where_narrows_a_copy(spec):
    whole = spec("list")
    small = whole.where("n <= 1")
    assert whole("2 1\n1 2\n") is True
    assert small("2 1\n1 2\n") is False
    assert small("1 1\n1\n") is True
    names = [family.name for family in (*whole.families(), *small.families())]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spec_as_windows_saves_it(tmp_path, encoding):
    text = "\r\nt \r\nt Times :\r\n\tn\r\n\r\nWHERE:\r\n  1 ≤ t, n ≤ 5\r\n"
    (tmp_path / "input.spec").write_bytes(text.encode(encoding))
    assert Spec(tmp_path / "input.spec").read("1\n4\n") == {"t": 1, "n": [4]}


RECIPES = re.findall(r"(?s)```text\n(.*?)```", (ROOT / "docs" / "specs.md").read_text())


@pytest.mark.parametrize("text", RECIPES, ids=range(len(RECIPES)))
def test_a_recipe_of_the_manual_works(spec, text):
    made = spec(text)
    [small] = [family for family in made.families() if family.name == "small"]
    assert made(small.build(Rng(0), 0))

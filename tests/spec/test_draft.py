import pytest

from harness import HarnessError
from harness.spec.draft.draft import draft
from harness.spec.samples import require_valid_sample
from harness.spec.syntax.parser import parse


@pytest.mark.parametrize(
    ("samples", "layout", "rule"),
    [
        (["3 7\n5 1 40\n", "1 2\n9\n"], "n k; a[n]", "1 <= a <= 100"),
        (["3 7 \r\n5 1 40\r\n\r\n", "1  2\n9"], "n k; a[n]", "1 <= n <= 10"),
        (["2 3\n#..\n.#.\n", "1 4\n#..#\n"], "n k; n times: s", "s matches [#.]{k}"),
        (["4\n1 2\n2 3\n2 4\n", "5\n1 5\n1 2\n2 3\n3 4\n"], "n; n - 1 times: x y", "tree(n, x, y)"),
        (["5\n1 2\n1 3\n3 4\n3 5\n", "2\n2 1\n"], "n; n - 1 times: x y", "tree(n, x, y)"),
        (["3\n2\nab\n1\nc\n3\nxyz\n"], "t; t times:;     n;     s", "s matches [a-z]{n}"),
        (["3\n1 5 6\n2 4\n1 1 1\n"], "q; q times one of:;     1 x y;     2 z", "1 <= z <= 10"),
        (["2\n3 1 2 3\n1 9\n"], "n; n times: m a[m]", "1 <= m <= 10"),
        (["4\n1010\n", "6\n110100\n"], "n; s", "s matches [01]{n}"),
        (["3\n1000\n", "2\n100000\n"], "n; k", "1 <= k <= 10^5"),
        (
            ["1 2\n5 6\n7 8\n1 1\n", "3 1\n1 2\n3 4\n2 2\n9 9\n"],
            "n m; n times: x y; m times: z w",
            "1 <= n <= 10",
        ),
        (
            ["2\n\n4 2\n1 3\n4 1\n2 3\n3 4\n\n3 1\n2\n1 2\n2 3\n"],
            "t; t times:;     blank;     n m;     a[m];     n - 1 times: x y",
            "tree(n, x, y)",
        ),
        (
            ["2\nhello there\nbye\n", "1\nsee you soon\n"],
            "n; n times: s",
            "s matches [a-z ]{1,100}",
        ),
        (["0.25 -3\n"], "n k", "decimals(n) <= 2"),
    ],
)
def test_a_draft_accepts_its_samples(samples, layout, rule):
    samples = [sample.encode() for sample in samples]
    text = draft(samples)
    lines = text.splitlines()
    where = lines.index("where")
    assert "; ".join(lines[1:where]) == layout
    assert rule in [line.removesuffix("# guessed").strip() for line in lines[where + 1 :]]
    assert all(line.endswith("# guessed") for line in lines[where + 1 :])
    for sample in samples:
        require_valid_sample(parse(text, "input.spec"), sample)


def test_samples_of_different_problems_are_refused():
    with pytest.raises(HarnessError, match="no layout was found"):
        draft([b"a b\n", b"x\ny z w\nq\n"])

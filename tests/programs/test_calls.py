"""`--call`: a driver reads a case by its spec, and calls a function in Python, C++ or Java."""

import csv
import json

import pytest

from tests.driver import program

SPEC = "n k\na[n]\nwhere\n1 <= n <= 100\n-10^9 <= a, k <= 10^9\n"
SCALE = "def scale(a, k):\n    return [x * k for x in a]\n"
CPP_BODY = (
    "{\n    vector<long long> b;\n    for (long long x : a) b.push_back(x * k);\n    return b;\n}\n"
)
CPP_HEAD = "#include <iostream>\n#include <vector>\nusing namespace std;\n"
JAVA_BODY = "{ long[] b = new long[a.length]; for (int i = 0; i < a.length; i++) b[i] = (long) a[i] * k; return b; }"


def with_cases(harness, spec, call, *cases):
    harness.write("input.spec", spec)
    for number, (data, answer) in enumerate(cases, 1):
        harness.write(f"tests/{number}.in", data)
        harness.write(f"tests/{number}.out", answer)
    harness.judge_options = ["--cases", "tests", "--call", call]
    return harness


@pytest.fixture
def scale(harness):
    cases = ("1 3\n-7\n", "-21\n"), ("\n2  1000000000\r\n5 1000000000 \r\n", f"5000000000 {10**18}")
    return with_cases(harness, SPEC, "scale(a, k)", *cases)


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell, "execution_count": None} for cell in cells]
    return json.dumps({"cells": code})


RIGHT = {
    "plain.py": SCALE,
    "prints.py": "print('hello')\ndef scale(a, k):\n    for _ in range(10**5): print('debug', a)\n    return [x * k for x in a]\n",
    "asks.py": SCALE + "n = int(input('How many? '))\nprint(scale([1] * n, 2))\n",
    "asks_for_ever.py": "while True:\n    try:\n        k = int(input()); break\n    except:\n        pass\n" + SCALE,
    "asserts.py": SCALE + "assert scale([1], 2) == [3]\nexit(1)\n",
    "calls_main.py": SCALE + "def main():\n    while True: print(scale([1], 2))\nmain()\n",
    "unit_tests.py": "import unittest\n" + SCALE + "class T(unittest.TestCase):\n    def test(self): self.fail()\nunittest.main()\n",
    "method.py": "from typing import List\nclass Solution:\n    def scale(self, a: List[int], k: int):\n        return (x * k for x in a)\n",
    "static.py": "class Solution:\n    @staticmethod\n    def scale(a, k, extra=0):\n        return tuple(x * k for x in a)\n",
    "table.py": "ONE = []\ndef fill():\n    ONE.append(1)\nfill()\nimport no_such_module\nscale = lambda a, k: [x * k * ONE[0] for x in a]\n",
    "state.py": "calls = []\ndef scale(a, k):\n    calls.append(1)\n    return [x * k * len(calls) for x in a]\nresult = scale([1], 1); print(result)\nprint(result)\n",
    "guarded.py": "def scale(a, k):\n    return [math.prod((x, k, ONE)) for x in a]\nif __name__ == '__main__':\n    import math\n    ONE = 1\n    k = int(input())\n    while True: pass\n",
    "same_name.py": "b = []\ndef scale(a, k):\n    b.extend(x * k for x in a)\n    return b\nb = scale([1], 2)\n",
    "reals.py": SCALE.replace("x * k", "x * k / 1"),
    "dup.cpp": f"{CPP_HEAD}bool dup;\nint dup2;\nvector<long long> scale(vector<int> a, int k) {CPP_BODY}",
    "plain.cpp": f"{CPP_HEAD}vector<long long> scale(const vector<int>& a, int k) {CPP_BODY}",
    "with_main.cpp": f'{CPP_HEAD}#define int long long\nvector<int> scale(vector<int> a, int k) {CPP_BODY}signed main() {{ int n; cin >> n; cout << "n?"; }}',
    "method.cpp": f"class Solution {{\npublic:\nvector<long long> scale(vector<int>& a, long long k) {CPP_BODY}}};",
    "noisy.cpp": f'{CPP_HEAD}int read = puts("early"), link;\nint scale(int x) {{ return x; }}\nauto scale(vector<long> a, int k = 1) {{\ncout << "debug" << endl; {CPP_BODY}}}',
    "template.cpp": f"{CPP_HEAD}template <class T> vector<long long> scale(vector<T> a, T k) {CPP_BODY}",
    "Solution.java": f"class Solution {{ public long[] scale(int[] a, int k) {JAVA_BODY} }}",
    "hw1.java": f'import java.util.Scanner;\npublic class Homework {{ static {{ System.out.println("hi"); }}\nprivate static long[] scale(final long a[], long k) {JAVA_BODY}\npublic static void main(String[] x) {{ new Scanner(System.in).nextInt(); }} }}',
    "bare.java": "static List<Long> scale(List<Long> a, long k) { a.replaceAll(x -> x * k); return a; }",
}  # fmt: skip


@pytest.mark.parametrize("name", [*map(program, RIGHT)])
def test_a_right_function_passes_whatever_stands_around_it(scale, name):
    outcome = scale.submit(name, RIGHT[name])
    assert outcome.verdict == "AC", outcome.err


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program("a.py", "def scale(a, k):\n    print(*[x * k for x in a])\n    return []"),
        program("a.cpp", 'vector<int> scale(vector<int> a, int k) { cout << -21 << endl; puts(""); return {}; }'),
        program("a.java", "int[] scale(int[] a, int k) { System.out.println(-21); return new int[0]; }"),
    ],
)  # fmt: skip
def test_what_a_function_prints_is_not_its_answer(scale, name, source):
    [case] = scale.submit(name, source).solution["cases"]
    assert case["call"] == "scale([-7], 3) returned []; expected [-21]"


def test_a_function_that_returns_nothing_is_told_to(scale):
    outcome = scale.submit("a.py", "def scale(a, k):\n    print(-21)")
    assert "scale([-7], 3) returned None; expected -21" in outcome.err
    assert "must return its answer" in outcome.err


def test_prints_are_shown_with_debug(scale):
    [case] = scale.submit("a.py", "def scale(a, k):\n    print('k', k)", "--debug").solution[
        "cases"
    ]
    assert case["stderr"] == "k 3"


@pytest.mark.parametrize(
    ("name", "source", "line"),
    [
        program("a.py", "print(1)\n\ndef scale(a, k):\n    return a[5]\n", "a.py:4"),
        program("a.cpp", "int* p;\nvector<int> scale(vector<int> a, int k) {\nreturn {*p}; }", "a.cpp:3"),
        program("a.java", "class Solution {\nint scale(int[] a, int k) {\nreturn a[5]; } }", "a.java:3"),
    ],
)  # fmt: skip
def test_a_crash_names_the_call_and_the_line(scale, name, source, line):
    [case] = scale.submit(name, source).solution["cases"]
    assert case["verdict"] == "RTE"
    assert case["call"] == "scale([-7], 3)"
    assert line in case["hint"]


@pytest.mark.parametrize(
    ("name", "source", "signature"),
    [
        program("a.py", "def scale(n, a, k): pass", "def scale(n, a, k)"),
        program("b.py", "def scale(k, a): pass", "def scale(k, a)"),
        program("b.java", "class Hw { Hw(int x) {} int scale(int[] a, int k) { return 0; } }", "int scale(int[] a, int k), in Hw"),
        program("a.cpp", "int scale(int k, vector<int> a) { return 0; }", "int scale(int k, vector<int> a)"),
        program("b.cpp", "void scale(vector<int>& a, int k) {}", "void scale(vector<int>& a, int k)"),
        program("a.java", "class Solution { int scale(int[][] a, int k) { return 0; } }", "int scale(int[][] a, int k)"),
    ],
)  # fmt: skip
def test_a_signature_that_does_not_fit_is_shown_beside_the_call(scale, name, source, signature):
    solution = scale.submit(name, source).solution
    assert solution["verdict"] == "CE"
    assert "called as:  scale(a: list of integers, k: integer)" in solution["message"]
    assert f"defined as: {signature}" in solution["message"]


@pytest.mark.parametrize(
    ("name", "source", "place"),
    [
        program("a.py", "def scale(a, k)\n    pass", "SyntaxError"),
        program("a.cpp", "int scale(vector<int> a, int k) {\nreturn b; }", "a.cpp:2"),
    ],
)
def test_a_mistake_of_the_solution_is_the_compilers_to_name(scale, name, source, place):
    message = scale.submit(name, source).solution["message"]
    assert place in message
    assert "called as" not in message


EVERY_FORM = (
    "h 'by' w\nh times: row\nm\nm times: u v\nh - 1 times: a[w*(i + 1)//2]\nx title\nwhere\n"
    "1 <= h, w, m, u, v, a <= 9\nrow matches [.#]{w}\n0 <= x <= 9\ndecimals(x) <= 2\ntitle matches [a-z ]{1,20}\n"
)
OF_EVERY_FORM = {
    "a.py": "def f(row, edges, a, x, title):\n    return [[row[1][0] == '#', False], edges[1], a[0], [x / 2, 1e-7, 2.0], title.split(), [len(title)]]",
    "a.cpp": """auto f(vector<vector<char>>& row, vector<pair<int, int>> edges, int** a, double x, const string& title) {
        return tuple(vector<bool>{row[1][0] == '#', false}, edges[1], array<int, 2>{a[0][0], a[0][1]},
            vector<double>{x / 2, 1e-7, 2}, list<string>{title.substr(0, 3), title.substr(5)}, set<size_t>{title.size()}); }""",
    "a.java": """Object[] f(char[][] row, List<List<Integer>> edges, int[][] a, double x, String title) {
        return new Object[] {new boolean[] {row[1][0] == '#', false}, edges.get(1), a[0],
            Arrays.asList(x / 2, 1e-7, 2.0), title.split(" +"), new int[] {title.length()}}; }""",
}  # fmt: skip


@pytest.mark.parametrize("name", [*map(program, OF_EVERY_FORM)])
def test_every_driver_reads_and_prints_alike(harness, name):
    data = "2 by 2\n..\n#.\n2\n1 2\n3 4\n5 6\n0.25 two  words\n"
    answer = "true false\n3 4\n5 6\n0.125 0.0000001 2.0\ntwo words\n10\n"
    with_cases(harness, EVERY_FORM, "f(row, [u, v], a, x, title)", (data, answer))
    outcome = harness.submit(name, OF_EVERY_FORM[name], "--exact")
    assert outcome.verdict == "AC", outcome.err


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program("a.py", "def f(s, a): return len(s) + len(a)"),
        program("a.cpp", "int f(string s, vector<int> a) { return s.size() + a.size(); }"),
        program("a.java", "int f(String s, int[] a) { return s.length() + a.length; }"),
    ],
)
def test_a_text_and_a_list_may_be_empty(harness, name, source):
    spec = "s\nn\na[n]\nwhere\ns matches [a-z]{0,5}\n0 <= n, a <= 5\n"
    with_cases(harness, spec, "f(s, a)", ("\n1\n4\n", "1"), ("ab\n0\n", "2"))
    assert harness.submit(name, source).verdict == "AC"


def test_the_rows_of_a_result_count(harness):
    with_cases(harness, "n\nwhere\n1 <= n <= 9\n", "f(n)", ("3\n", "1 2\n3\n"))
    [case] = harness.submit("a.py", "def f(n): return [[1], [2, 3]]").solution["cases"]
    assert case["message"] == "the length of row 1 is 1, and should be 2"
    assert case["call"] == "f(3) returned [[1], [2, 3]]; expected [[1, 2], [3]]"


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("scale(a, kk)", ["kk", "did you mean k"]),
        ("scale(a, 2)", ["names of the spec"]),
        ("__import__('os').system('id')", ["names of the spec"]),
        ("scale([a, k])", ["differ in their counts"]),
    ],
)
def test_a_call_that_cannot_be_made_is_refused(scale, call, words):
    assert scale.submit("a.py", SCALE, "--call", call).refused(*words)


def test_a_case_of_another_layout_is_refused(scale):
    scale.write("tests/2.in", "2 3\n1\n2\n")
    assert scale.submit("a.py", SCALE).refused("tests/2.in:2", "expected 2 values of a")


def test_a_call_needs_a_spec_that_a_driver_can_read(scale):
    scale.write("input.spec", "one of:\n    1 a\n    2 k\nwhere\n1 <= a, k <= 5\n")
    assert scale.submit("a.py", SCALE).refused("`one of`", "--grader")
    (scale.folder / "input.spec").unlink()
    assert scale.submit("a.py", SCALE).refused("--call needs a spec")


@pytest.mark.needs("g++")
def test_stress_shrinks_an_overflow_and_shows_the_call(scale):
    scale.write(
        "a.cpp", "vector<int> scale(vector<int> a, int k) { for (int& x : a) x *= k; return a; }"
    )
    scale.write("brute.py", SCALE + "print(scale([1], 2))")
    outcome = scale("stress", "a.cpp", "--brute", "brute.py", "--call", "scale(a, k)", "--no-samples", "--seed", 1, "--json", "-")  # fmt: skip
    failure = outcome.json["failure"]
    n, k, a = map(int, failure["input"].split())
    assert n == 1
    assert (
        f"scale([{a}], {k}) returned [{failure['output'].strip()}]; expected [{a * k}]"
        in outcome.err
    )


def test_a_reference_is_called_only_if_it_defines_the_function(scale):
    scale.write("function.py", SCALE)
    scale.write(
        "whole.py", "k = int(input().split()[1])\nprint(*(int(x) * k for x in input().split()))"
    )
    for name in ("function", "whole"):
        options = "--spec", "input.spec", "--call", "scale(a, k)", "--count", 20, "--out", name
        assert scale("gen", "--reference", f"{name}.py", *options).code == 0
    assert scale.judge("function.py", "--cases", "whole").verdict == "AC"
    assert scale.judge("function.py", "--cases", "function").verdict == "AC"


def test_the_other_commands_call_the_function_too(scale):
    scale.write("a.py", SCALE)
    assert scale("judge", "a.py", "--call", "scale(a, k)", "--remember").code == 0
    assert scale("run", "a.py", stdin=b"2 3\n1 2\n").out == "3 6\n"
    outcome = scale("mutate", "a.py", "--cases", "tests", "--call", "scale(a, k)", "--json", "-")
    assert outcome.code == 0, outcome
    assert outcome.json["killed"] > 0


@pytest.mark.needs("g++", "javac")
def test_a_class_has_no_false_zero(scale):
    students = {
        "ann.ipynb": notebook("%matplotlib inline\nk = int(input())", SCALE, "scale([1], k)"),
        "bob/main.py": "from work import scale\nprint(scale([1], 2))",
        "bob/work.py": SCALE,
        "cat/main.cpp": '#include "scale.h"\nint main() { scale({1}, 2); }',
        "cat/scale.h": f"{CPP_HEAD}vector<long long> scale(vector<int> a, int k);",
        "cat/scale.cpp": f'#include "scale.h"\nvector<long long> scale(vector<int> a, int k) {CPP_BODY}',
        "dan/Main.java": "public class Main { public static void main(String[] x) {} }",
        "dan/Solution.java": "public " + RIGHT["Solution.java"],
        "gus/work.py": "from times import times\ndef scale(a, k): return [times(x, k) for x in a]",
        "gus/times.py": "def times(x, k): return x * k\nprint(times(int(input()), 2))",
        "eve.py": SCALE.replace("scale", "scael"),
        "fay.py": SCALE.replace("*", "+"),
    }
    for name, source in students.items():
        scale.write(f"class/{name}", source)
    outcome = scale("grade", "class", *scale.judge_options, "--spec", "input.spec", "--csv", "-")
    rows = {
        row["student"]: row for row in csv.DictReader(outcome.out.lstrip("\ufeff").splitlines())
    }
    scores = {name: row["score"] for name, row in rows.items()}
    assert scores == {
        "ann": "100",
        "bob": "100",
        "cat": "100",
        "dan": "100",
        "gus": "100",
        "eve": "",
        "fay": "0",
    }
    assert "there is no function scale: the nearest is scael" in rows["eve"]["note"]
    scale.write("overrides.toml", '[eve]\nmain = "eve.py"\n')
    again = scale("grade", "class", *scale.judge_options, "--spec", "input.spec", "--overrides", "overrides.toml", "--csv", "-")  # fmt: skip
    assert [
        row["score"] for row in csv.DictReader(again.out.splitlines()) if "scael" in row["note"]
    ] == [""]


@pytest.mark.parametrize(
    ("answer", "result", "verdict"),
    [
        ("1 2\n3\n", "[1, 2, 3]", "WA"),
        ("1 2\n3\n", "[[1, 2], [3], []]", "WA"),
        ("1 2\n3\n\n\n", "[[1, 2.0], [3]]", "AC"),
        ("a b\n", "'a  b'", "WA"),
        ("a b\n", "['a b']", "WA"),
        ("a b\n", "['a', '', 'b']", "WA"),
        ("#. ..\n", "[['#', '.'], ['.', '.']]", "AC"),
        ("# .\n. .\n", "['#.', '..']", "AC"),
        ("#. ..\n", "[['#', '.', '.'], ['.']]", "WA"),
        ("True\n", "1", "AC"),
        ("0\n", "-0.0", "AC"),
        ("20\n", "2.0", "WA"),
    ],
)
def test_a_result_is_compared_as_a_value(harness, answer, result, verdict):
    with_cases(harness, "n\nwhere\n1 <= n <= 9\n", "f(n)", ("3\n", answer))
    assert harness.submit("a.py", f"def f(n): return {result}").verdict == verdict


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program("a.py", """def f(n): return {"z": 1, 'a "b"': 2, "": 3}"""),
        program("a.cpp", r"""unordered_map<string, int> f(int n) { return {{"z", 1}, {"a \"b\"", 2}, {"", 3}}; }"""),
        program("a.java", r"""Map<String, Integer> f(int n) { return Map.of("z", 1, "a \"b\"", 2, "", 3); }"""),
    ],
)  # fmt: skip
def test_every_driver_prints_a_map_alike(harness, name, source):
    with_cases(harness, "n\nwhere\n1 <= n <= 9\n", "f(n)", ("3\n", '"" 3\n"a \\"b\\"" 2\nz 1\n'))
    outcome = harness.submit(name, source, "--exact")
    assert outcome.verdict == "AC", outcome.err


@pytest.mark.parametrize(
    ("source", "call", "words"),
    [
        ("def scale(a, k): print(a)", ["--call", "scale(a, k)"], "returned None on every input"),
        ("def scael(a, k): return a", ["--call", "scale(a, k)"], "it must define scale"),
        (SCALE, [], "give --call"),
    ],
)
def test_gen_writes_no_set_of_empty_answers(scale, source, call, words):
    scale.write("right.py", source)
    outcome = scale("gen", "--spec", "input.spec", "--reference", "right.py", "--no-samples", "--count", 9, "--out", "made", *call)  # fmt: skip
    assert outcome.code == 2
    assert words in outcome.err
    assert not list(scale.folder.glob("made/*.out"))


def test_run_refuses_an_input_of_another_layout(scale):
    outcome = scale("run", scale.write("a.py", SCALE), "--call", "scale(a, k)", stdin=b"3 3\n-4\n")
    assert outcome.refused("expected 3 values of a")


def test_an_edit_of_the_spec_changes_the_call(scale):
    assert scale.submit("a.py", SCALE).verdict == "AC"
    scale.write("input.spec", SPEC.replace("n k", "k n"))
    assert scale.judge("a.py").refused("the spec cannot read")

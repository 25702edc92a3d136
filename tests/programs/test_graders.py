"""A problem's grader is built with each solution."""

import pytest

from tests.driver import program

GRADERS = {
    "cpp/grader.cpp": '#include <cstdio>\n#include "sum.h"\nint y1;\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", add(a, b)); }',
    "cpp/sum.h": "int add(int a, int b);",
    "py/grader.py": "import adding\nprint(adding.add(*map(int, input().split())))",
    "java/Grader.java": "public class Grader { public static void main(String[] x) { java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(Adding.add(in.nextInt(), in.nextInt())); } }",
    "js/grader.js": "console.log(require('./solution').add(...require('fs').readFileSync(0, 'utf8').split(' ').map(Number)))",
}
RIGHT = {
    "a.cpp": '#include <bits/stdc++.h>\n#include "sum.h"\n#include "../lib/plus.h"\nint add(int a, int b) { return PLUS(a, b); }',
    "a.py": "from own import plus\ndef add(a, b): return plus(a, b)\nif __name__ == '__main__': print(7)",
    "a.java": "public class Adding { static int add(int a, int b) { return a + b; } public static void main(String[] x) {} }",
    "a.js": "exports.add = (a, b) => a + b",
}


@pytest.fixture
def adding(sums):
    for name, source in GRADERS.items():
        sums.write(f"graders/{name}", source)
    sums.write("lib/plus.h", "#define PLUS(a, b) a + b")
    sums.write("mine/own.py", "def plus(a, b): return a + b")
    sums.judge_options += ["--grader", "graders"]
    return sums


@pytest.mark.parametrize("name", [*map(program, RIGHT)])
def test_a_folder_has_a_grader_for_each_language(adding, name):
    outcome = adding.submit(f"mine/{name}", RIGHT[name])
    assert outcome.verdict == "AC", outcome.err


@pytest.mark.needs("g++")
def test_a_change_of_the_grader_or_the_solution_is_built_anew(adding):
    assert adding.submit("mine/a.cpp", RIGHT["a.cpp"]).verdict == "AC"
    adding.write("lib/plus.h", "#define PLUS(a, b) a - b")
    assert adding.judge("mine/a.cpp").verdict == "WA"
    adding.replace("graders/cpp/grader.cpp", "add(a, b)", "add(a, -b)")
    assert adding.judge("mine/a.cpp").verdict == "AC"


@pytest.mark.needs("g++")
def test_a_grader_may_include_the_solution(sums):
    sums.write("test.cpp", GRADERS["cpp/grader.cpp"].replace("sum.h", "homework.cpp"))
    source = "int add(int a, int b) { return a + b; }"
    assert sums.submit("a.cpp", source, "--grader", "test.cpp").verdict == "AC"
    assert sums.submit("a.cpp", source.replace("+", "-"), "--grader", "test.cpp").verdict == "WA"


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        program("a.cpp", "int add(long a, int b) { return 3; }", ["called as:  add(int, int)", "defined as: int add(long a, int b)"]),
        program("b.cpp", "int add(int a, int b) { return 3; } int main() {}", ["has a `main`"]),
        program("a.py", "def ad(a, b): return 3", ["no function add: the nearest is ad"]),
        program("b.py", "def add(a, b) return 3", ["SyntaxError"]),
        program("a.c", "int add(int a, int b) { return 3; }", ["no grader for C, but only for C++, Java, Python"]),
    ],
)  # fmt: skip
def test_a_solution_that_does_not_fit_is_told_why(adding, name, source, words):
    solution = adding.submit(name, source).solution
    assert solution["verdict"] == "CE"
    assert all(word in solution["message"] for word in words), solution["message"]


@pytest.mark.needs("g++")
def test_a_mistake_in_a_grader_is_shown_in_its_own_file(adding):
    adding.replace("graders/cpp/grader.cpp", "int a, b;", "int a;")
    assert (
        "graders/cpp/grader.cpp:4"
        in adding.submit("mine/a.cpp", RIGHT["a.cpp"]).solution["message"]
    )


def test_graders_that_cannot_be_told_apart_are_refused(adding):
    adding.write("graders/public/grader.py", GRADERS["py/grader.py"])
    assert adding.submit("a.py", "").refused("graders/public", "graders/py", "name one")
    assert adding("judge", "a.py", "--cases", "sums", "--grader", "lost").refused("does not exist")


@pytest.mark.parametrize(
    "brute", ["def add(a, b): return a + b", "print(eval(input().replace(' ', '+')))"]
)
def test_a_brute_force_may_be_a_function_or_a_whole_program(adding, brute):
    adding.write("input.spec", "a b\nwhere\n1 <= a, b <= 9\n")
    adding.write("brute.py", brute)
    adding.write("a.py", "def add(a, b): return min(a + b, 17)")
    outcome = adding("stress", "a.py", "--brute", "brute.py", "--grader", "graders", "--json", "-")
    assert outcome.json["failure"]["input"] == "9 9\n"


@pytest.mark.needs("g++")
def test_a_function_problem_goes_from_new_to_an_export(harness):
    assert harness("new", "d", "--template", "function").code == 0
    assert harness("check", "--problem", "d").code == 0
    mutated = harness(
        "mutate", "d/reference/solutions/accepted/pairs.py", "--problem", "d", "--json", "-"
    )
    assert mutated.json["killed"] > 0
    # An exported validator is a program that starts anew for every input, so few cases go along.
    harness.replace("d/generators/plan.py", "families(12)", "families(3)")
    assert harness("gen", "--problem", "d").code == 0
    for version in ("icpc", "icpc-legacy"):
        assert harness("export", "--problem", "d", "--format", version, "--out", version).code == 0
        assert harness("check", "--problem", version).code == 0
        assert harness.judge("d/reference/solutions/accepted/pairs.py", "--problem", version).verdict == "AC"  # fmt: skip
    assert sorted(harness.snapshot("icpc/include")) == [
        "__main__.py",
        "climb.h",
        "grader.cpp",
        "the_grader.py",
    ]
    assert harness("export", "--problem", "d", "--format", "domjudge", "--out", "e.zip").refused(
        "graders"
    )
    for stub in ("climb.cpp", "climb.py"):
        given = f"icpc/attachments/{stub}"
        grader = "icpc/attachments/grader" + stub.removeprefix("climb")
        headers = "--grader", "icpc/attachments/climb.h"
        assert harness("run", given, "--grader", grader, *headers, stdin=b"1\n5\n").out == "0\n"

"""Setting a problem with programs for tools, and making again only what has changed."""

import shutil

import pytest

from harness.workflows.search.variants import variants
from tests.driver import ROOT
from tests.formats.test_packages import ICPC_CHECKER

FAMILIES, PROBLEM, SOLVERS = (
    "generators/families.py",
    "reference/problem.py",
    "reference/solvers.py",
)
RIGHT = "reference/solutions/accepted/running_best.py"
# Enough of testlib's convention to stand in for it.
HEADER = "#pragma once\n#include <cstdio>\nconst int most_days = 200;\n"
VALIDATOR = '#include "testlib.h"\nint main() { int n = 0; std::scanf("%d", &n); return n < 1 || n > most_days ? 3 : 0; }'


def give(streak, fields):
    streak.replace(PROBLEM, "import Limits", "import Checker, Program, Limits")
    streak.replace(PROBLEM, "limits=", f"{fields}, limits=")


def messages(done, level):
    return "\n".join(each["message"] for each in done.json["findings"] if each["level"] == level)


@pytest.mark.needs("g++")
def test_the_cpp_template_works_at_once(harness):
    assert harness("new", ".", "--template", "cpp").code == harness("gen", "--check").code == 0
    done = harness("check")
    assert done.code == 0
    assert "agrees on 25 of 25" in done.out
    assert " 0 warnings" in done.out
    assert harness("stress", "reference/solutions/wrong_answer/same_twice.cpp").code == 1
    assert harness("export", "--format", "icpc", "--out", "p").code == 0
    assert "0 errors" in harness("check", "--problem", "p").out
    done = harness("mutate", "--json", "-", "--budget", 8)
    assert done.json["killed"] > 0
    assert done.json["mutants"] + done.json["untried"] > 20
    assert all(survivor["path"].endswith(".cpp") for survivor in done.json["survivors"])


@pytest.fixture
def calls(streak, tmp_path):
    """Runs a command, and returns how often it made an input of only-losses, and solved any."""
    streak.environment["HARNESS_CACHE"] = str(tmp_path / "cache")
    note = "    open('calls', 'a').write('{}')\n"
    streak.replace(FAMILIES, 'one day."""\n', f'one day."""\n{note.format("m")}')
    streak.replace(SOLVERS, "    best_ending_here =", f"{note.format('s')}    best_ending_here =")

    def run(*arguments):
        log = streak.write("calls", "")
        assert streak(*arguments).code == 0
        return log.read_text().count("m"), log.read_text().count("s")

    assert run("gen")[1] == 16
    return run


def test_only_what_changed_is_made_again(streak, calls, tmp_path):
    assert (
        calls("gen")
        == calls("check")
        == calls("export", "--format", "icpc", "--out", "p")
        == (0, 0)
    )
    before = streak.snapshot("cases")
    streak.replace(FAMILIES, "count=len(SIZES)", "count=len(SIZES) + 1")
    # The edited file's inputs are made again, and the smallest twice. Only the new one is solved.
    assert calls("gen") == (7, 1)
    assert before.items() - streak.snapshot("cases").items() == {
        ("manifest.json", before["manifest.json"])
    }
    assert calls("check", "--all")[1] >= 17
    for path in tmp_path.glob("cache/results/*/*"):
        path.write_bytes(b"damaged")
    assert calls("gen", "--check")[1] == 17


def test_an_edit_to_a_helper_or_to_a_file_that_is_read_counts(streak, calls):
    streak.replace("reference/validator.py", "MOST_DAYS = 200", "MOST_DAYS = 199")
    assert streak("gen", "--check").code == 1
    streak.replace(FAMILIES, "[3, -5", "[int(open('first').read()), -5")
    for first in ("3", "4"):
        streak.write("first", first)
        calls("gen")
        assert streak.snapshot("cases")["sample-1.in"].split()[1] == first.encode()


@pytest.mark.needs("g++")
def test_a_testlib_validator_follows_its_header_and_is_exported(streak):
    streak.write("testlib.h", HEADER)
    streak.write("reference/v.cpp", VALIDATOR)
    give(streak, "brute=None")
    streak.replace(
        PROBLEM, "validator=parse", "validator=Program('reference/v.cpp', style='testlib')"
    )
    done = streak("check", "--json", "-")
    assert "accepts trailing words" in messages(done, "warning")
    assert streak("export", "--format", "icpc-legacy", "--out", "p").code == 0
    streak.write("p/data/secret/zero.in", "0\n")
    streak.write("p/data/secret/zero.ans", "0\n")
    invalid = messages(streak("check", "--problem", "p", "--json", "-"), "error")
    assert invalid.count("is invalid") == 1
    assert "secret/zero is invalid" in invalid
    streak.replace("testlib.h", "200", "100")
    assert streak("gen").refused("invalid input", code=3)


def test_the_brute_force_is_compared_wherever_it_finishes(streak):
    right = (streak.folder / RIGHT).read_text()
    streak.write("reference/brute.py", f"{right}assert len(others) < 100")
    give(streak, "brute=Program('reference/brute.py')")
    assert "agrees on 13 of 16 cases; it did not finish 3" in streak("gen").out
    streak.write("reference/brute.py", right.replace("print(best)", "print(max(best, 0))"))
    assert streak("check").refused("brute.py", "disagree", code=3)


def test_a_second_opinion_goes_through_the_checker(streak):
    streak.write("reference/checker.py", ICPC_CHECKER)
    give(streak, "checker=Checker('reference/checker.py')")
    streak.replace(SOLVERS, "{max(max(", "{1 + max(max(")
    assert streak("gen").code == 0
    streak.replace(SOLVERS, "{1 + max(max(", "{-1 + max(max(")
    assert streak("gen").refused("disagree", "too small", code=3)


@pytest.mark.parametrize(
    ("checker", "level", "words"),
    [
        ("exit(42)", "error", "accepts all junk"),
        ("exit(43)", "error", "rejects the reference's own output"),
        (ICPC_CHECKER, "warning", "crashes on no output, words"),
    ],
)
def test_check_tries_junk_on_the_checker(streak, checker, level, words):
    streak.write("reference/checker.py", checker)
    give(streak, "checker=Checker('reference/checker.py')")
    assert words in messages(streak("check", "--json", "-"), level)


def test_check_names_the_bounds_that_no_case_reaches(streak):
    streak.replace("reference/validator.py", "reader.integer(1,", "reader.integer(0,")
    assert messages(streak("check", "--json", "-"), "warning") == "no case has the least value of n"


def test_an_old_problem_keeps_its_names_even_without_its_cases(harness):
    old = ROOT / "tests/released/064fd88/streak"
    shutil.copytree(old, harness.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("cases"))
    assert harness("gen", "-j", 3).code == 0
    assert harness.snapshot("cases") == harness.snapshot(old / "cases")


def test_stress_tries_small_inputs_before_large_cases(streak):
    streak.replace("reference/validator.py", "MOST_DAYS = 200", "MOST_DAYS = 10000")
    streak.replace(PROBLEM, "second_opinion=try_every_streak,", "")
    streak("gen")
    source = (
        (streak.folder / RIGHT)
        .read_text()
        .replace("print(best)", "print(best + (len(others) in (2, 3, 9999)))")
    )
    streak.write("a.py", source)
    assert "WA on a fresh input" in streak("stress", "a.py", "--seed", 1).out


@pytest.mark.parametrize(
    ("grammar", "source", "changes"),
    [
        (
            "cpp",
            "const long long INF = 1e18;\nint a[N];\nint f() { for (;;) {\nint sum = 0;\nmemset(a, 0, 9);\nx = (x * 1LL) % M;\n} }",
            [
                "const int INF = 1e18;",
                "const long long INF = 1000000000;",
                "int a[(N) / 2];",
                "static int sum = 0;",
                ";",
                "x = (x * 1LL);",
                "x = (x * 1) % M;",
            ],
        ),
        (
            "c",
            "#define MAX 200005\nint f(int n) {\nreturn n < 3;\n}",
            ["#define MAX 20000", "return n <= 3;"],
        ),
        (
            "java",
            "class A { void f() {\nlong s = Long.MAX_VALUE;\nint[] a = new int[n + 1];\ns %= m;\n} }",
            [
                "int s = Long.MAX_VALUE;",
                "long s = Integer.MAX_VALUE;",
                "int[] a = new int[n];",
                ";",
            ],
        ),
    ],
    ids=["cpp", "c", "java"],
)
def test_the_mistakes_of_the_field(grammar, source, changes):
    assert {f"+ {each}" for each in changes} <= {
        each.difference[-1] for each in variants(source, grammar)
    }


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param(
            "a.c",
            '#include <stdio.h>\nint main() { int n; long long a; scanf("%d %lld", &n, &a); printf("%lld\\n", a); }',
            marks=pytest.mark.needs("gcc"),
            id="c",
        ),
        pytest.param(
            "Main.java",
            "public class Main { public static void main(String[] a) { var s = new java.util.Scanner(System.in); s.next(); System.out.println(s.next()); } }",
            marks=pytest.mark.needs("javac"),
            id="java",
        ),
    ],
)
def test_compiled_variants_are_built_and_killed(streak, name, source):
    streak.write("one/1.in", "1\n5\n")
    streak.write("one/1.out", "5\n")
    streak.write(name, source)
    counts = streak("mutate", name, "--cases", "one", "--json", "-").json
    assert counts["killed"] >= 2
    assert counts["untried"] == 0

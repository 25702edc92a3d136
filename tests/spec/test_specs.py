"""The commands that take an input spec."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.driver import ROOT

SPEC = "t\nt times:\n    n\n    a[n]\nwhere\n1 <= t <= 50\n1 <= n <= 500\nsum(n) <= 500\n-10^9 <= a <= 10^9\n"
EACH = "best = {before}\nfor _ in range(int(input())):\n    input()\n    a = list(map(int, input().split()))\n    {step}\n    print(best)\n"
RIGHT = EACH.format(before=0, step="best = max(a)")
NEVER_NEGATIVE = EACH.format(before=0, step="best = max(0, *a)")
LEFT_OVER = EACH.format(before="-10**10", step="best = max(best, *a)")
PLAN = "generators/plan.py"


@pytest.fixture
def task(harness):
    harness.write("input.spec", SPEC)
    harness.write("right.py", RIGHT)
    harness.write("wrong.py", NEVER_NEGATIVE)
    harness.write("tests/1.in", "1 \r\n2\r\n4 5")
    harness.write("tests/1.out", "5\n")
    return harness


def stress(task, *arguments, brute="right.py"):
    return task("stress", "wrong.py", "--brute", brute, "--seed", 1, "--json", "-", *arguments)


def test_stress_needs_no_generator(task):
    done = stress(task, "--save")
    assert done.code == 1
    assert done.json["failure"]["input"] == "1\n1\n-1\n"
    assert "may be invalid" not in done.err
    assert [
        solution["verdict"] for solution in task.judge("wrong.py", "right.py").json["solutions"]
    ] == ["WA", "AC"]


def test_what_is_left_over_between_tests_is_found(task):
    task.write("wrong.py", LEFT_OVER)
    assert stress(task).json["failure"]["input"] in ("2\n1\n1\n1\n0\n", "2\n1\n0\n1\n-1\n")


def test_where_holds_while_shrinking_but_not_for_the_samples(task):
    done = stress(task, "--where", "n >= 3", "--where", "distinct(a)")
    assert sorted(map(int, done.json["failure"]["input"].split())) == [-3, -2, -1, 1, 3]


def test_a_checker_is_enough(task):
    task.write(
        "check.py",
        "import sys\nsys.exit(43 if sys.stdin.read().split() == ['0'] and '-' in open(sys.argv[1]).read() and '0' not in open(sys.argv[1]).read() else 42)",
    )
    done = task("stress", "wrong.py", "--checker", "check.py", "--seed", 1, "--json", "-")
    assert done.json["failure"]["input"] == "1\n1\n-1\n"


def test_a_slow_brute_force_is_not_at_fault(task):
    task.write("wrong.py", RIGHT)
    task.write("slow.py", RIGHT.replace("    print", "    while len(a) > 9: pass\n    print"))
    done = stress(task, "--budget", 4, brute="slow.py")
    assert done.code == 0
    assert done.json["unanswered"] > 0
    assert "slow.py" in done.err


def test_a_failure_that_needs_a_large_input(task):
    task.write("input.spec", "n\na[n]\nwhere\n1 <= n <= 20000\na == 5\n")
    task.write("tests/1.in", "1\n5\n")
    task.write("right.py", "print(5 * int(input()))")
    task.write("wrong.py", "print(5 * int(input()) % 65536)")
    assert stress(task, "--budget", 8).json["failure"]["input"].startswith("13108\n")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("<= 10^9\n", "<= 4\n", ("refuses a sample", "1.in:3", "a is 5", "input.spec:9")),
        ("sum(n)", "sum(N)", ("input.spec:8", "N is unknown")),
    ],
)
def test_a_bad_spec_is_refused_before_anything_runs(task, old, new, words):
    task.replace("input.spec", old, new)
    assert task("stress", "wrong.py", "--brute", "right.py").refused(*words)
    assert task("gen", "--spec", "input.spec", "--reference", "right.py", "--out", "out").refused(
        *words
    )
    assert not (task.folder / "out").exists()


def test_a_draft_is_marked_and_never_overwrites(task):
    assert task("draft").refused("exists already")
    (task.folder / "input.spec").unlink()
    task.write("tests/2.in", "2\n3\n-1 7 2\n1\n4\n")
    task.write("tests/2.out", "7\n4\n")
    assert task("draft").code == 0
    done = stress(task)
    assert done.code == 1
    assert done.json["guessed"] is True
    assert "may be invalid" in done.err


def test_a_teacher_makes_tests_and_grades_with_them(task):
    command = ("gen", "--spec", "input.spec", "--reference", "right.py", "--out", "set")
    assert task(*command).code == task(*command, "--check").code == 0
    inputs = sorted((task.folder / "set").glob("*.in"))
    assert 70 <= len(inputs) <= 80
    assert task("validate", "--spec", "input.spec", *inputs).code == 0
    assert task("validate", "--spec", "input.spec", "--where", "t < 50", *inputs).code == 1
    done = task.judge("wrong.py", "--cases", "set")
    assert done.verdict == "WA"
    assert "About this case" in done.err
    assert task("mutate", "right.py", "--cases", "set", "--budget", 20).code == 0

    assert task(*command, "--count", 9).code == task(*command, "--check").code == 0
    assert len(list((task.folder / "set").glob("*.in"))) == 9
    task.replace("input.spec", "<= 50\n", "<= 40\n")
    assert task(*command, "--check").code == 1


def test_gen_keeps_the_samples_that_lie_in_its_folder(task):
    before = task.snapshot("tests")
    assert task("gen", "--spec", "input.spec", "--reference", "right.py", "--count", 5).code == 0
    assert before.items() <= task.snapshot("tests").items()


def test_gen_mends_a_set_that_has_lost_a_case(task):
    command = ("gen", "--spec", "input.spec", "--reference", "right.py", "--count", 3)
    assert task(*command).code == 0
    (task.folder / "tests" / "least-1.in").unlink()
    assert task(*command).code == task(*command, "--check").code == 0


def test_a_report_never_replaces_the_spec(task):
    assert task("stress", "wrong.py", "--brute", "right.py", "--json", "input.spec").refused(
        "input.spec"
    )
    assert (task.folder / "input.spec").read_text() == SPEC


def test_a_brute_force_that_is_always_slow_still_answers(task):
    task.write("slow.py", f"import time\nwhile time.process_time() < 1.1: pass\n{RIGHT}")
    task.write("wrong.py", "print(5)")
    done = stress(task, "--where", "t == n == 1", "--where", "0 <= a <= 0", brute="slow.py")
    assert done.json["failure"]["expected"] == "0\n"


def test_mutate_finds_a_gap_with_the_spec(task):
    task.write(
        "right.py",
        "for _ in range(int(input())):\n    input()\n    print(max(-10**9, *map(int, input().split())))\n",
    )
    done = task("mutate", "right.py", "--budget", 20, "--json", "-")
    assert done.code == 1
    assert done.json["gaps"] > 0


@pytest.mark.needs("g++")
def test_the_hash_table_of_cpp_is_attacked(harness):
    harness.write("input.spec", "n\na[n]\nwhere\n1 <= n <= 20000\n1 <= a <= 10^9\n")
    harness.write(
        "longest.cpp",
        "#include <iostream>\n#include <unordered_set>\n"
        "int main() { int n, a; std::cin >> n; std::unordered_set<int> seen;"
        " while (n-- && std::cin >> a) seen.insert(a); std::cout << seen.bucket_size(seen.bucket(a)); }",
    )
    family = ("--family", "against-unordered-map")
    assert harness("gen", "--spec", "input.spec", "--reference", "longest.cpp", *family).code == 0
    assert int(harness.snapshot("tests")["against-unordered-map-1.out"]) > 5000


@pytest.fixture
def folder(harness):
    assert harness("new", ".").code == 0
    return harness


def test_check_takes_its_bounds_from_the_spec(folder):
    assert "0 errors, 0 warnings" in folder("check").out
    assert folder("stress", "reference/solutions/wrong_answer/empty_streak.py").code == 1
    inside = replace(folder, folder=folder.folder / "reference")
    assert inside("stress", "solutions/wrong_answer/empty_streak.py").code == 1
    folder.replace(PLAN, ", *SPEC.families(30)", "")
    assert folder("gen").code == 0
    done = folder("check")
    assert done.code == 1
    assert "no case reaches the bound 'n = 200'" in done.out


def test_a_validator_adds_to_the_spec_and_both_are_exported(folder):
    folder.write(
        "reference/odd.py",
        "def odd(data):\n    if int(data.split()[0]) == 4:\n        raise ValueError('n is 4')\n",
    )
    folder.replace("reference/problem.py", "spec=SPEC,", "spec=SPEC, validator=odd,")
    folder.replace("reference/problem.py", "SPEC = ", "from reference.odd import odd\nSPEC = ")
    folder.replace(PLAN, "rng.between(2, 9)", "rng.between(5, 9)")
    assert folder("gen").code == 0
    assert not any(
        data.startswith(b"4\n")
        for name, data in folder.snapshot("cases").items()
        if name.endswith(".in")
    )
    assert "n is 4" in folder("validate", "-", stdin=b"4\n1 1 1 1\n").out
    assert folder("export", "--format", "icpc", "--out", "p").code == 0

    def exported(name, data):
        program = folder.folder / "p" / "input_validators" / name
        return subprocess.run(
            [sys.executable, "-I", "-S", program], input=data, capture_output=True, timeout=60
        )

    assert exported("spec.py", b"1\n-1000\n").returncode == 42
    refusal = exported("spec.py", b"1\n-1001\n")
    assert refusal.returncode == 43
    assert b"line 2: profits is -1001" in refusal.stderr
    assert exported("validate.py", b"4\n1 1 1 1\n").returncode == 43


@pytest.mark.needs("pypy3")
def test_an_exported_spec_runs_on_pypy(folder):
    folder.replace("reference/input.spec", "<= 1000", "<= 10^3")
    assert folder("export", "--format", "icpc", "--out", "p").code == 0
    program = folder.folder / "p" / "input_validators" / "spec.py"
    assert subprocess.run(["pypy3", program], input=b"1\n5\n", timeout=60).returncode == 42


def test_a_group_gets_cases_at_its_own_bounds(folder):
    folder.replace(PLAN, "import Plan", "import Group, Plan")
    folder.replace(
        PLAN, "30)])", '30)], groups=[Group("small", 30, SPEC.where("n <= 77")), Group("all", 70)])'
    )
    assert folder("gen").code == 0
    assert any(
        data.startswith(b"77\n")
        for name, data in folder.snapshot("cases").items()
        if name.endswith(".in")
    )


def test_an_edit_to_the_spec_is_not_hidden_by_the_cache(folder):
    assert folder("gen").code == 0
    folder.replace("reference/input.spec", "<= 200", "<= 100")
    assert folder("gen", "--check").code == 1
    folder.replace("reference/input.spec", "<= 100\n", "<= N\n")
    assert folder("gen").refused("reference/input.spec:4", "N is unknown", code=3)


def test_the_readme_shows_what_stress_prints(harness):
    spec, session = re.findall(r"(?s)```text\n(.*?)```", (ROOT / "README.md").read_text())[1:3]
    command, _, printed = session.partition("\n")
    harness.write("input.spec", spec)
    start = "from itertools import accumulate\ninput()\na = list(map(int, input().split()))\n"
    harness.write(
        "sol.py", f"{start}print(max(accumulate(a, lambda x, y: max(x, 0) + y, initial=0)))"
    )
    harness.write("brute.py", f"{start}print(max(max(accumulate(a[k:])) for k in range(len(a))))")
    assert harness(*command.split()[2:]).out == printed


def test_validate_with_no_input_prints_each_rule_as_it_was_read(harness):
    harness.write("input.spec", "n\nu v\nwhere\n$2 \\le n \\le 10^5$\n1 ≤ u, v ≤ n, u ≠ v\n")
    done = harness("validate")
    assert done.code == 0
    assert [line.strip() for line in done.out.splitlines()] == [
        r"input.spec:4: $2 \le n \le 10^5$",
        *("2 <= n", "n <= 10^5"),
        "input.spec:5: 1 ≤ u, v ≤ n, u ≠ v",
        *("1 <= u", "1 <= v", "u <= n", "v <= n", "u != v"),
    ]


@pytest.mark.parametrize(
    ("layout", "sample", "made"),
    [
        ("t\nt times:\n\n    a\n", "1\r\n\r\n7\r\n", b"1\n\n7\n"),
        ("t\nt times:\n\n    a\n", "1\n7\n", b"1\n7\n"),
    ],
)
def test_an_empty_line_of_the_layout_counts_if_the_samples_have_it(harness, layout, sample, made):
    harness.write("input.spec", f"{layout}\nwhere\nt == 1\n\na == 7\n")
    harness.write("tests/1.in", sample)
    harness.write("tests/1.out", "0\n")
    harness.write("zero.py", "print(0)")
    done = harness("gen", "--spec", "input.spec", "--reference", "zero.py", "--out", "made")
    assert done.code == 0
    assert {path.read_bytes() for path in (harness.folder / "made").glob("*.in")} == {made}

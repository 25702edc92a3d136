"""The commands, on specs that have code, outputs, or a `from`."""

import subprocess
import sys

import pytest

from tests import kernel
from tests.driver import ROOT
from tests.spec.test_making import CHAIN
from tests.spec.test_state import SET

TEMPLATE = ROOT / "harness/templates/constructive/reference"
FIRST, LAST = "first_takes_the_rest.py", "last_takes_the_rest.py"
SIZE_OF_THE_SET = """\
present, gone = set(), set()
for _ in range(int(input())):
    kind, *values = input().split()
    if kind == "1" and {adds}:
        present.update(values)
    elif kind == "2":
        present.difference_update(values)
        gone.update(values)
print(len(present))
"""


@pytest.fixture
def parity(harness):
    for path in (TEMPLATE / "input.spec", *TEMPLATE.glob("solutions/*/*.py")):
        harness.write(path.name, path.read_bytes())
    harness.write("tests/1.in", "2\n10 3\n8 7\n")
    harness.write("tests/1.out", "YES\n4 2 4\nNO\n")
    return harness


def verdicts(done):
    return [solution["verdict"] for solution in done.json["solutions"]]


def test_judge_finds_the_spec_beside_the_solution(parity):
    done = parity.judge(FIRST, LAST, "only_odd.py")
    assert verdicts(done) == ["AC", "AC", "WA"]
    assert "checked by ./input.spec" in done.err


def test_a_spec_among_other_peoples_solutions_is_not_used(parity):
    parity.write("class/a.py", "print('NO')")
    parity.write("class/input.spec", "t\nt times: n k\noutput: 'NO'\nwhere\n1 <= t, n, k <= 99")
    (parity.folder / "input.spec").unlink()
    assert verdicts(parity.judge("class", "--cases", "tests")) == ["WA"]


def test_an_input_with_no_answer_is_checked_as_far_as_it_can_be(parity):
    parity.write("tests/2.in", "1\n4 2\n")
    parity.write("tests/3.in", "2\n1 2\n1 3\n")
    solution = parity.judge(FIRST).solution
    assert [case["name"] for case in solution["cases"]] == ["1", "2"]
    assert [case["unconfirmed"] for case in solution["unanswered"]] == [2]


def test_grade_takes_the_spec_and_notices_an_edit_of_it(parity):
    parity.write("class/ann.py", (parity.folder / FIRST).read_text())
    grade = "grade", "class", "--cases", "tests", "--spec", "input.spec", "--csv", "-"
    assert ",100" in parity(*grade).out
    parity.replace("input.spec", "1 <= b", "1 <= b <= 4")
    assert ",100" not in parity(*grade).out


def test_stress_needs_no_brute_force_for_an_invalid_output(parity):
    done = parity("stress", "forgets_parity.py", "--seed", 1, "--json", "-")
    assert done.json["tried"] == 1
    assert done.json["failure"]["input"] == "1\n6 3\n"
    assert "needs --brute" in parity("stress", "only_odd.py").out


def test_stress_counts_what_it_could_not_check(parity):
    done = parity("stress", "only_odd.py", "--no-samples", "--budget", 1, "--json", "-")
    assert done.code == 0
    assert done.json["unconfirmed"] > 0


def test_a_construction_blames_a_brute_force_that_has_none(parity):
    done = parity("stress", FIRST, "--brute", "only_odd.py", "--no-samples", "--seed", 1)
    assert done.code == 3
    assert "so the jury is wrong" in done.err


def test_gen_refuses_a_reference_whose_answer_is_invalid(parity):
    done = parity("gen", "--spec", "input.spec", "--reference", "forgets_parity.py", "--out", "new")
    assert done.refused("the reference gets WA", "input.spec:9", code=3)


def test_cases_with_many_answers_are_never_compared(parity):
    assert parity("gen", "--spec", "input.spec", "--reference", LAST, "--count", 3).code == 0
    (parity.folder / "input.spec").rename(parity.folder / "moved.spec")
    assert parity("judge", FIRST).refused("many right answers", "--spec")
    assert parity("judge", FIRST, "--spec", "moved.spec").code == 0


def test_an_export_carries_the_checker(harness):
    assert harness("new", "p", "--template", "constructive").code == 0
    assert harness("check", "--problem", "p").code == 0
    # An exported checker is a program that starts anew for every output, so few cases go along.
    harness.replace("p/generators/plan.py", "families(24)", "families(3)")
    assert harness("gen", "--problem", "p").code == 0
    assert harness("export", "--problem", "p", "--format", "icpc", "--out", "out").code == 0
    assert harness("check", "--problem", "out").code == 0
    [checker] = (harness.folder / "out/output_validator").iterdir()
    harness.write("in", "1\n4 2\n")

    def exit_code(answer, output):
        harness.write("ans", answer)
        argv = [sys.executable, "-I", "-S", checker, "in", "ans", "."]
        return subprocess.run(argv, input=output, cwd=harness.folder, timeout=60).returncode

    assert exit_code("YES 2 2", b"YES 3 1") == 42
    assert exit_code("YES 2 2", b"YES 3 2") == 43
    assert exit_code("NO", b"YES 3 1") == 1


def test_stress_finds_a_value_that_comes_back(harness):
    harness.write("input.spec", SET.format(q=1000, x=10**9))
    harness.write("right.py", SIZE_OF_THE_SET.format(adds="True"))
    harness.write("wrong.py", SIZE_OF_THE_SET.format(adds="gone.isdisjoint(values)"))
    done = harness("stress", "wrong.py", "--brute", "right.py", "--seed", 1, "--json", "-")
    assert done.json["failure"]["input"] == "3\n1 1\n2 1\n1 1\n"


def test_a_failure_shrinks_through_the_choices_of_a_function(harness):
    each = "for _ in range(int(input())):\n    input()\n    a = list(map(int, input().split()))\n"
    harness.write("input.spec", CHAIN)
    harness.write("right.py", f"{each}    print(a[-1] - a[0])")
    harness.write("wrong.py", f"{each}    print(3 * min(len(a) - 1, 2))")
    done = harness("stress", "wrong.py", "--brute", "right.py", "--seed", 1, "--json", "-")
    assert done.json["failure"]["input"] == "1\n4\n1 4 7 10\n"


def test_code_that_loops_is_stopped_at_its_line(harness):
    harness.write("input.spec", "n\n> pass\n> while n: n += 1\nwhere\n1 <= n <= 9")
    assert harness("validate", "-", stdin=b"1\n").refused("input.spec:3", "stopped", code=3)


@pytest.mark.skipif(not kernel.landlock_version(), reason="this system has no Landlock")
def test_the_code_cannot_change_a_file(harness):
    kept = harness.write("kept.txt", "mine")
    harness.write("input.spec", f"n\n> open({str(kept)!r}, 'w')\nwhere\n1 <= n <= 9")
    assert harness("validate", "-", stdin=b"1\n").refused("input.spec:2", "PermissionError", code=3)
    assert kept.read_text() == "mine"

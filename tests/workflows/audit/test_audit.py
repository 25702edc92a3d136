"""`harness audit`, on a package whose cases have no negative number and no long list."""

import json
import zlib

import pytest

READ = "n = int(input())\na = list(map(int, input().split()))\n"
RIGHT = READ + "print(max(a))\n"
SORTING = READ + "print(sorted(a)[-1])\n"
FROM_ZERO = READ + "print(max(a + [0]))\n"
VALIDATOR = """
import re, sys
found = re.fullmatch(r"([1-9])\\n((?:0|-?[1-9]\\d?)(?: (?:0|-?[1-9]\\d?))*)\\n", sys.stdin.read())
sys.exit(42 if found and int(found[1]) == len(found[2].split()) else 43)
"""
CASES = {"sample/1": "3 1 2", "secret/1": "5", "secret/2": "1 99 4 4", "secret/3": "7 8"}


@pytest.fixture
def weak(harness):
    harness.write("p/problem.yaml", "name: Greatest\nlimits: {time_limit: 1}\n")
    for name, numbers in CASES.items():
        harness.write(f"p/data/{name}.in", f"{len(numbers.split())}\n{numbers}\n")
        harness.write(f"p/data/{name}.ans", f"{max(map(int, numbers.split()))}\n")
    harness.write("p/input_validators/validate.py", VALIDATOR)
    harness.write("p/submissions/accepted/right.py", RIGHT)
    harness.write("p/submissions/accepted/sorting.py", SORTING)
    return harness


def audit(harness, *arguments, budget=8):
    return harness("audit", *arguments, "--budget", budget, "--json", "-")


def of_kind(done, kind):
    return [finding for finding in done.json["findings"] if finding["kind"] == kind]


def test_a_wrong_accepted_solution_is_outvoted_and_nothing_is_changed(weak):
    # It is the first by name, and as quick as the others, so it may well give the first answers.
    weak.write("p/submissions/accepted/a_zero.py", FROM_ZERO)
    weak.write("p/submissions/wrong_answer/first.py", READ + "print(a[0] if n != 4 else 99)")
    before = weak.snapshot("p")
    done = audit(weak, "--problem", "p", "--html", "audit.html", budget=12)
    assert done.code == 1
    [found] = of_kind(done, "solution")
    assert found == done.json["findings"][0]
    assert found["solution"] == "accepted/a_zero.py"
    assert found["verdict"] == "WA"
    assert found["proved"]
    assert found["input"].startswith("1\n-")
    assert "accepted/right.py" in found["message"]
    assert "-99 <= a <= 99" in done.json["learnt_spec"]["text"]
    assert any("n = 9" in bound["message"] for bound in of_kind(done, "bound"))
    assert any("only one case, secret/3" in gap["message"] for gap in of_kind(done, "gap"))
    assert "accepted/a_zero.py gets WA" in (weak.folder / "audit.html").read_text()
    assert weak.snapshot("p") == before


def test_saved_cases_close_the_holes_in_the_packages_own_form(weak):
    weak.write("suspect.py", FROM_ZERO)
    assert weak("judge", "suspect.py", "--problem", "p").code == 0
    assert audit(weak, "suspect.py", "--problem", "p", "--save").code == 1
    assert list((weak.folder / "p/data/secret").glob("audit-*.ans"))
    assert weak("judge", "suspect.py", "--problem", "p").code == 1
    assert weak("check", "--problem", "p").code == 0


def test_two_that_disagree_are_named_and_their_case_is_not_saved(weak):
    weak.write("p/submissions/accepted/sorting.py", FROM_ZERO)
    [found] = of_kind(audit(weak, "--problem", "p"), "solution")
    assert "two sides disagree" in found["message"]
    assert found["proved"]


def test_an_input_that_the_validator_refuses_is_never_a_finding(weak):
    weak.replace("p/input_validators/validate.py", "found and", "found and '-' not in found[2] and")
    weak.write("suspect.py", FROM_ZERO)
    done = audit(weak, "suspect.py", "--problem", "p")
    assert "suspect.py" in done.json["attacked"]
    assert of_kind(done, "solution") == []


@pytest.mark.parametrize(
    ("validator", "words"),
    [
        ("exit(42)", "accepts anything"),
        ("import os; os.abort()", "is not used, since it refuses"),
        ("while True: pass", "ran out of time"),
    ],
    ids=["accepts anything", "crashes", "loops"],
)
def test_a_useless_validator_is_named_and_proves_nothing(weak, validator, words):
    weak.write("p/input_validators/validate.py", validator)
    weak.write("suspect.py", READ + "print(0 if a == [4, 4] or a[0] == a[-1] > 7 else max(a))")
    done = audit(weak, "suspect.py", "--problem", "p")
    [named] = of_kind(done, "validator")
    assert words in named["message"]
    [found] = of_kind(done, "solution")
    assert not found["proved"]


def test_a_solution_that_fails_the_stored_cases_here_is_no_hole(weak):
    weak.write("p/submissions/accepted/needs.py", "import a_library_that_is_not_here")
    done = audit(weak, "--problem", "p", budget=2)
    assert of_kind(done, "solution") == []
    assert any("accepted/needs.py is left out" in note for note in done.json["notes"])


def test_a_planted_mistake_that_every_case_passes_is_a_gap(weak):
    weak.write(
        "p/submissions/accepted/right.py",
        READ + "if max(a) < 0:\n    a = [-min(-x for x in a)]\nprint(max(a))",
    )
    (weak.folder / "p/submissions/accepted/sorting.py").unlink()
    gaps = of_kind(audit(weak, "--problem", "p", budget=20), "gap")
    assert any("+ a = [-max(-x for x in a)]" in gap["message"] for gap in gaps)
    assert all(gap["proved"] for gap in gaps)


def test_a_class_is_asked_whether_its_full_marks_are_right(weak):
    weak.write("class/amy.py", SORTING)
    weak.write("class/bob.py", READ + "print(0 if a[0] == a[-1] > 7 else max(a))")
    weak.write("class/cid.py", "print(3)")
    weak.write("right.py", RIGHT)
    arguments = "class", "--cases", "p/data/secret", "--reference", "right.py"
    done = audit(weak, *arguments)
    assert done.code == 0
    assert done.json["attacked"] == ["amy", "bob"]
    [found] = of_kind(done, "solution")
    assert found["solution"] == "bob"
    assert "unproved" in found["message"]
    proved = audit(weak, *arguments, "--validator", "p/input_validators/validate.py")
    assert of_kind(proved, "solution")[0]["proved"]


def test_a_contest_has_a_row_for_each_problem(weak):
    weak.write("p/submissions/accepted/zero.py", FROM_ZERO)
    weak.write("broken/problem.yaml", "name: Broken\n")
    done = audit(weak, "--html", "audit.html")
    broken, audited = done.json["problems"]
    assert "no cases" in broken["error"]
    assert audited["findings"][0]["solution"] == "accepted/zero.py"
    assert "Audit of Greatest" in (weak.folder / "audit.html").read_text()


def test_the_other_searches_and_draft_learn_the_same_spec(weak):
    weak.write("suspect.py", FROM_ZERO)
    done = weak("stress", "suspect.py", "--problem", "p", "--json", "-")
    assert json.loads(done.out)["failure"]["input"] == "1\n-1\n"
    assert "the learnt spec" in weak("slowest", "suspect.py", "--problem", "p", "--budget", 2).out
    assert "1 <= n <= 9\n" in weak("draft", "--problem", "p", "--out", "-").out


CHECKER = """
import sys
tokens = sys.stdin.read().split()
sys.exit(42 if tokens[:{read}] == open(sys.argv[2]).read().split()[:{read}] else 43)
"""


@pytest.mark.parametrize("command", ["audit", "check"])
@pytest.mark.parametrize(("read", "is_caught"), [(1, True), (3, False)])
def test_a_checker_that_ignores_part_of_the_output_is_caught(weak, command, read, is_caught):
    weak.write("p/problem.yaml", "name: Both\nvalidation: custom\nlimits: {time_limit: 1}\n")
    weak.write("p/output_validators/check.py", CHECKER.format(read=read))
    for name, numbers in CASES.items():
        values = [int(word) for word in numbers.split()]
        weak.write(f"p/data/{name}.ans", f"{max(values)} {min(values)}\n")
    for name in ("right", "sorting"):
        weak.write(f"p/submissions/accepted/{name}.py", READ + "print(max(a), min(a))")
    budget = ["--budget", 8] if command == "audit" else []
    done = weak(command, "--problem", "p", *budget, "--json", "-")
    messages = [finding["message"] for finding in done.json["findings"]]
    assert any("ignores part of the output" in message for message in messages) == is_caught


def test_a_named_solution_that_fails_a_stored_case_is_not_passed_over(weak):
    weak.write("suspect.py", "print(3)")
    done = audit(weak, "suspect.py", "--problem", "p", budget=2)
    assert done.code == 1
    assert "does not pass the cases as they are" in of_kind(done, "solution")[0]["message"]


@pytest.mark.needs("gcc")
def test_a_solution_that_passes_by_luck_is_suspected(weak):
    lines = [
        "#include <stdio.h>",
        "int n, a, best = -99;",
        'int main() { scanf("%d", &n); while (n--) {',
        '    scanf("%d", &a); if (a > best) best = a; }',
        '  volatile int unused = best << 1; printf("%d", best); }',
    ]
    weak.write("suspect.c", "\n".join(lines))
    [found] = of_kind(audit(weak, "suspect.c", "--problem", "p"), "solution")
    assert "suspect.c:5" in found["message"]
    assert not found["proved"]


@pytest.mark.needs("gcc")
def test_a_solution_whose_answer_depends_on_its_build_is_suspected(weak):
    lines = [
        "#include <stdio.h>",
        # This stands in for a variable that was never set, whose value no test could rely on.
        "#ifdef __OPTIMIZE__\nint best = -99;\n#else\nint best = 100;\n#endif",
        'int n, a; int main() { scanf("%d", &n); while (n--) {',
        '  scanf("%d", &a); if (a > best) best = a; } printf("%d", best); }',
    ]
    weak.write("suspect.c", "\n".join(lines))
    [found] = of_kind(audit(weak, "suspect.c", "--problem", "p", budget=4), "solution")
    assert "a build with checks is wrong" in found["message"]
    assert not found["proved"]


CHAIN_VALIDATOR = """
import sys, zlib
lines = [line.split() for line in sys.stdin.read().splitlines()]
is_chain = all(line[0] == "%x" % zlib.crc32(b"%d" % at) for at, line in enumerate(lines))
sys.exit(42 if lines and is_chain and all(line[1:] in (["0"], ["1"]) for line in lines) else 43)
"""


def test_a_large_case_is_edited_where_no_spec_can_make_one(harness):
    harness.write("p/problem.yaml", "name: Chain\nlimits: {time_limit: 1}\n")
    harness.write("p/input_validators/validate.py", CHAIN_VALIDATOR)
    for length in (2, 900):
        lines = [f"{zlib.crc32(b'%d' % at):x} {int(at == 1)}\n" for at in range(length)]
        harness.write(f"p/data/secret/{length}.in", "".join(lines))
        harness.write(f"p/data/secret/{length}.ans", "1\n")
    count = "print(sum(int(line.split()[1]) for line in [*open(0)][:{}]))"
    harness.write("p/submissions/accepted/right.py", count.format(None))
    harness.write("suspect.py", count.format(450))
    [found] = of_kind(audit(harness, "suspect.py", "--problem", "p", budget=20), "solution")
    assert found["verdict"] == "WA"
    assert found["proved"]


def test_a_reference_that_fails_a_case_accuses_nobody(weak):
    weak.write("wrong.py", READ + "print(a[0])")
    done = weak("audit", "--problem", "p", "--reference", "wrong.py")
    assert done.code == 3
    assert "the reference is wrong on secret/3" in done.err


def test_a_vote_of_students_accuses_nobody_and_writes_no_answer(weak):
    weak.write("class/amy.py", RIGHT)
    for name in ("bob", "cid"):
        weak.write(f"class/{name}.py", FROM_ZERO)
    before = weak.snapshot("p")
    validator = "p/input_validators/validate.py"
    done = audit(weak, "class", "--cases", "p/data/secret", "--validator", validator, "--save")
    [found] = of_kind(done, "solution")
    assert "amy against bob, cid" in found["message"].replace("cid, bob", "bob, cid")
    assert not found["proved"]
    assert weak.snapshot("p") == before


def test_a_validator_that_hangs_on_new_inputs_is_named(weak):
    weak.replace(
        "p/input_validators/validate.py",
        "sys.exit(",
        "while found and '-' in found[2]: pass\nsys.exit(",
    )
    [named] = of_kind(audit(weak, "--problem", "p"), "validator")
    assert "ran out of time" in named["message"]


def test_a_rare_input_that_the_validator_refuses_is_no_finding_either(weak):
    rare = "len(a) > 2 and a[0] == a[1] + a[2] > 20"
    refusal = (
        f"a = [*map(int, found[2].split())] if found else []\nif {rare}: sys.exit(43)\nsys.exit("
    )
    weak.replace("p/input_validators/validate.py", "sys.exit(", refusal)
    weak.write("suspect.py", READ + f"print(0 if {rare} else max(a))")
    done = audit(weak, "suspect.py", "--problem", "p", budget=10)
    assert "suspect.py" in done.json["attacked"]
    assert of_kind(done, "solution") == []

"""The commands of the README, with each backend. These tests also run on Windows and macOS."""

import csv
import json
import shutil
import socket
import urllib.request
import zipfile
from importlib.util import find_spec

import pytest

from tests.driver import ROOT, SOLUTIONS, SUM

SPEC = "n\na[n]\nwhere\n1 ≤ n ≤ 100\n-10^9 ≤ a ≤ 10^9\n"
RIGHT = "input(); print(max(map(int, input().split())))\n"
WRONG = "input(); print(max(0, *map(int, input().split())))\n"
GENERATOR = r"""#include <bits/stdc++.h>
int main(int, char **argv) {
    std::mt19937 random(std::atoi(argv[1]));
    int n = std::uniform_int_distribution<>(1, 5000)(random);
    std::printf("%d\n", n);
    while (n--) std::printf("%d%c", std::uniform_int_distribution<>(-1000, -1)(random), " \n"[!n]);
}
"""
# It does what testlib does after registerValidation(argc, argv).
VALIDATOR = r"""#include <fstream>
// registerValidation(argc, argv)
int main(int, char **argv) { std::ofstream(argv[2]) << "\"height\": min-value-hit\n"; }
"""
UNIX = 3


@pytest.fixture
def plain(harness):
    """The other tests hold the launcher to all this."""
    harness.environment["HARNESS_DISABLE"] = "namespaces,landlock,proc"
    harness.folder = harness.folder.rename(harness.folder.with_name("wörk 作業"))
    return harness


@pytest.fixture
def greatest(plain):
    for name, text in {"input.spec": SPEC, "right.py": RIGHT, "wrong.py": WRONG}.items():
        plain.write(name, text)
    return plain


def test_doctor_says_that_nothing_is_contained(plain):
    said = plain("doctor").out
    assert "CAN read the answers" in said
    assert not any(line.endswith("\\r") for line in said.splitlines())


def test_the_bundled_problem_is_judged_and_explained(plain):
    outcome = plain("judge", SOLUTIONS / "wrong_answer" / "optional_jumps.py")
    assert outcome.code == 1, outcome
    assert "A shortest route" in outcome.out
    assert "containment" not in outcome.err
    assert plain("show", next((ROOT / "cases").glob("*.in")), "--svg", "board.svg").code == 0


def test_gen_makes_the_bytes_that_linux_has_made(plain):
    assert plain("gen", "--out", "made").code == 0
    assert plain.snapshot("made") == {path.name: path.read_bytes() for path in (ROOT / "cases").iterdir()}  # fmt: skip


def test_a_spec_gives_the_same_cases_everywhere(greatest):
    assert greatest("gen", "--spec", "input.spec", "--reference", "right.py", "--count", 12).code == 0  # fmt: skip
    digests = json.loads((greatest.folder / "tests" / "manifest.json").read_bytes())["cases"]
    for case in digests:
        numbers = (greatest.folder / "tests" / f"{case['name']}.in").read_bytes().split()[1:]
        answer = (greatest.folder / "tests" / f"{case['name']}.out").read_bytes()
        assert answer == b"%d\n" % max(map(int, numbers))
    assert greatest("validate", "--spec", "input.spec", f"tests/{digests[0]['name']}.in").code == 0
    assert greatest("draft", "--out", "-").code == 0


def test_stress_and_slowest_search(greatest):
    outcome = greatest("stress", "wrong.py", "--brute", "right.py", "--seed", 2, "--budget", 200, "--save", "--json", "-")  # fmt: skip
    assert outcome.json["failure"]["input"] == "1\n-1\n"
    assert greatest("judge", "wrong.py").code == 1
    assert greatest("slowest", "right.py", "--budget", 2, "--json", "-").json["verdict"] == "AC"


def test_a_function_is_called(greatest):
    greatest.write("tests/1.in", "2\n4 -1\n")
    greatest.write("tests/1.out", "4\n")
    greatest.write("f.py", "def f(a):\n    print('é')\n    return min(a)")
    assert "f([4, -1]) returned -1; expected 4" in greatest("judge", "f.py", "--call", "f(a)").out


@pytest.mark.parametrize("template", ["subtasks", "interactive"])
def test_a_contest_goes_from_new_to_an_export(plain, template):
    assert plain("new", "round", "--contest").code == 0
    plain.folder /= "round"
    for command in (["new", "a", "--template", template], ["gen", "--check"], ["check"]):
        outcome = plain(*command)
        assert outcome.code == 0, outcome
    outcome = plain("export", "--problem", "a", "--format", "domjudge", "--out", "../a.zip")
    assert outcome.code == 0, outcome
    with zipfile.ZipFile(plain.folder.parent / "a.zip") as package:
        assert {entry.create_system for entry in package.infolist()} == {UNIX}
        assert "data/secret/" in package.namelist()


@pytest.mark.parametrize("group", ["secret", "secret/small"])
def test_a_package_is_scored(plain, group):
    plain.write("sum/problem.yaml", "name: Sum\ntype: scoring\n")
    plain.write("sum/.timelimit", "2")
    plain.write("sum/data/testdata.yaml", "accept_score: 10\ngrader_flags: always_accept\n")
    for name, answer in (("1", "3"), ("2", "4")):
        plain.write(f"sum/data/{group}/{name}.in", "1 2\n")
        plain.write(f"sum/data/{group}/{name}.ans", answer)
    solution = plain.submit("a.py", SUM, "--problem", "sum").solution
    assert [case["verdict"] for case in solution["cases"]] == ["AC", "WA"]
    assert solution["score"] == 10


@pytest.mark.needs("g++")
def test_the_draws_of_a_generator_in_cpp_are_shrunk(greatest):
    (greatest.folder / "input.spec").unlink()
    greatest.write("gen.cpp", GENERATOR)
    outcome = greatest("stress", "wrong.py", "--brute", "right.py", "--gen", "gen.cpp", "--seed", 1, "--json", "-")  # fmt: skip
    assert outcome.json["failure"]["input"].startswith("1\n")


@pytest.mark.needs("g++")
def test_the_bounds_that_testlib_reports_are_read(plain):
    assert plain("new", "a").code == 0
    plain.write("a/reference/validator.cpp", VALIDATOR)
    plain.replace("a/reference/problem.py", "Problem, Spec", "Problem, Program, Spec")
    validator = 'validator=Program("reference/validator.cpp", style="testlib"),'
    plain.replace("a/reference/problem.py", "spec=SPEC,", f"spec=SPEC, {validator}")
    outcome = plain("check", "--problem", "a")
    assert "no case has the greatest value of height" in outcome.out + outcome.err


@pytest.mark.skipif(not find_spec("typst"), reason="the extra `statement` is missing")
def test_a_statement_is_built(plain):
    assert plain("new", "a").code == 0
    outcome = plain("statement", "--problem", "a", "--out", "é.pdf")
    assert outcome.code == 0, outcome
    assert (plain.folder / "é.pdf").read_bytes().startswith(b"%PDF")


def test_a_class_is_only_graded_if_it_is_trusted(plain):
    plain.write("sums/1.in", "1 2\n")
    plain.write("sums/1.out", "3\n")
    plain.write("class/zoë/work/a.py", SUM)
    plain.write("class/bob.py", "print(4)")
    shutil.make_archive(plain.folder / "all", "zip", plain.folder / "class")
    arguments = "grade", "all.zip", "--cases", "sums", "--csv", "grades.csv", "--feedback", "pages"
    assert plain(*arguments).refused("--no-sandbox")
    assert plain(*arguments, "--no-sandbox").code == 0
    rows = csv.DictReader((plain.folder / "grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["student"]: row["score"] for row in rows} == {"bob": "0", "zoë": "100"}


def test_an_audit_finds_a_hole(greatest):
    greatest.write("tests/1.in", "2\n4 -1\n")
    greatest.write("tests/1.out", "4\n")
    outcome = greatest("audit", "wrong.py", "--cases", "tests", "--reference", "right.py", "--budget", 8, "--json", "-")  # fmt: skip
    assert outcome.json["findings"][0]["solution"] == "wrong.py", outcome


def lines_until(process, words):
    while line := process.stdout.readline():
        if words in line.decode():
            return True
    return False


def test_watch_judges_each_save(plain):
    plain.write("tests/1.in", "1 2\n")
    plain.write("tests/1.out", "3\n")
    plain.write("a.py", "print(4)")
    with plain.start("judge", "a.py", "--watch") as judge:
        try:
            assert lines_until(judge, "Watching")
            plain.write("a.py", SUM)
            assert lines_until(judge, "AC a.py")
        finally:
            judge.kill()


def test_listen_saves_a_problem_under_any_name(plain):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    posted = {"name": "con", "group": "A: B?", "tests": [{"input": "1 2\n", "output": "3\n"}], "timeLimit": 1000, "memoryLimit": 256}  # fmt: skip
    with plain.start("listen", "--port", port) as listener:
        try:
            assert lines_until(listener, str(port))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            opener.open(f"http://127.0.0.1:{port}", json.dumps(posted).encode(), 60).close()
        finally:
            listener.kill()
    assert [path.read_bytes() for path in plain.folder.rglob("*.in")] == [b"1 2\n"]

"""Polygon packages, with tools in Python that keep testlib's conventions."""

import re
import shutil

import pytest

from tests.driver import ROOT
from tests.launcher.test_containment import require

XML = """<?xml version="1.0" encoding="utf-8"?>
<problem><names><name language="english" value="Sum"/></names>
<judging input-file="in.txt" output-file="out.txt"><testset name="tests">
  <time-limit>1500</time-limit><memory-limit>134217728</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests>
    <test method="manual" sample="true" group="small" points="10"/>
    <test method="generated" cmd="gen 3" group="small" points="20"/>
    <test method="generated" cmd="many" from-file="3" group="large" points="30"/>
    <test method="generated" cmd="many" from-file="4" group="large" points="40"/>
  </tests>
  <groups>
    <group name="small" points-policy="complete-group"/>
    <group name="large" points-policy="each-test"><dependencies><dependency group="small"/></dependencies></group>
  </groups>
</testset></judging>
<files><executables>
  <executable><source path="files/gen.py" type="python.3"/></executable>
  <executable><source path="files/many.py" type="python.3"/></executable>
</executables></files>
<assets>
  <checker type="testlib"><source path="files/check.py" type="python.3"/></checker>
  <validators><validator><source path="files/val.py" type="python.3"/></validator></validators>
  <solutions>
    <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
    <solution tag="wrong-answer"><source path="solutions/small.py" type="python.3"/></solution>
  </solutions>
</assets></problem>"""
SOLUTION = "a, b = map(int, open('in.txt').read().split()); print({}, file=open('out.txt', 'w'))"
FILES = {
    "problem.xml": XML,
    "tests/01": "1 2\r\n",
    "files/gen.py": "import sys; print(sys.argv[1], 4)",
    "files/many.py": "for n in (3, 4): open(f'0{n}', 'w').write(f'{n}0 1\\n')",
    "files/val.py": "import sys; text = sys.stdin.buffer.read(); exit(b'\\r' in text or (sys.argv[-1] == 'small' and len(text) > 4))",
    "files/check.py": "import sys\noutput, answer = (open(name, 'rb').read() for name in sys.argv[2:4])\n"
    "if output == b'half\\n': print('points 5', file=sys.stderr); exit(7)\nexit(output != answer)",
    "solutions/main.py": SOLUTION.format("a + b"),
    "solutions/small.py": SOLUTION.format("a + b if a < 35 else 0"),
}


@pytest.fixture
def polygon(harness):
    for name, content in FILES.items():
        harness.write(f"p/{name}", content)
    harness.judge_options = ["--problem", "p"]
    return harness


def test_a_zip_is_made_whole_and_checked(polygon):
    shutil.make_archive(polygon.folder / "sum", "zip", polygon.folder / "p")
    done = polygon("check", "--problem", "sum.zip", "--json", "-")
    main, small = done.json["solutions"]
    assert done.code == 0
    assert main["score"] == 100
    assert small["score"] == 60
    assert main["time_limit_seconds"] == 1.5
    assert main["memory_limit_mib"] == 128


def test_points_dependencies_and_an_untouched_package(polygon):
    before = polygon.snapshot("p")
    polygon.write("half.py", SOLUTION.format("'half'"))
    polygon.write("late.py", SOLUTION.format("a + b if a > 1 else 0"))
    solutions = polygon.judge("half.py", "late.py").json["solutions"]
    assert [each["score"] for each in solutions] == [15, 0]
    assert polygon.snapshot("p") == before


def test_the_validator_hears_the_group_and_tags_are_promises(polygon):
    polygon.replace("p/problem.xml", "gen 3", "gen 33")
    polygon.replace("p/problem.xml", "wrong-answer", "time-limit-exceeded")
    done = polygon("check", "--problem", "p")
    assert done.code == 1
    assert "02 is invalid" in done.out
    assert "may only get AC or TLE" in done.out


def test_an_interactors_inputs_are_hidden(polygon):
    require(polygon, "read the answers")
    polygon.write(
        "p/files/i.py",
        "import sys; print(open(sys.argv[1]).read(), end='', flush=True); open(sys.argv[2], 'w').write(sys.stdin.readline())",
    )
    polygon.replace(
        "p/problem.xml",
        "<validators>",
        '<interactor><source path="files/i.py"/></interactor><validators>',
    )
    polygon.write("p/solutions/main.py", "print(sum(map(int, input().split())))")
    polygon.write("peek.py", f"open('{polygon.folder}/p/tests/01')")
    solutions = polygon.judge("p/solutions/main.py", "peek.py").json["solutions"]
    assert [(each["verdict"], each["score"]) for each in solutions] == [("AC", 100), ("RTE", 0)]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("</problem>", "", "cannot read"),
        ("1500", "soon", "time-limit"),
        ("files/check.py", "../check.py", "leads out"),
        ("gen 3", "other 3", "generator other"),
        ("<judging", '<judging run-count="2"', "run twice"),
    ],
)
def test_what_cannot_be_judged_is_refused(polygon, old, new, words):
    polygon.replace("p/problem.xml", old, new)
    assert polygon.judge("p/solutions/main.py").refused("problem.xml", words)


def test_another_problem_xml_in_the_current_folder_is_left_alone(sums):
    sums.write("problem.xml", "<notes/>")
    assert sums.submit("a.py", "print(3)").verdict == "AC"


@pytest.mark.needs("g++")
def test_a_solutions_type_chooses_its_standard(polygon):
    polygon.write(
        "p/solutions/new.cpp", "int main() { return 0uz; }\nstatic_assert(__cplusplus > 202002);"
    )
    old = '"solutions/small.py" type="python.3"'
    polygon.replace("p/problem.xml", old, '"solutions/new.cpp" type="cpp.gcc14-64-msys2-g++23"')
    solution = polygon("check", "--problem", "p", "--json", "-").json["solutions"][1]
    assert solution["language"] == "cpp23"
    assert solution["verdict"] == "WA"


def test_points_count_after_whatever_else_the_checker_has_said(polygon):
    polygon.replace("p/files/check.py", "'points 5'", "'checking... points 5'")
    solution = polygon.submit("half.py", SOLUTION.format("'half'")).solution
    assert solution["score"] == 15


def test_tests_without_points_are_scored_by_a_checker_that_gives_them(polygon):
    polygon.write("p/problem.xml", re.sub(r'points="\d+"', 'points="0.0"', XML))
    polygon.write("p/files/check.py", "import sys; print('points 2.5', file=sys.stderr); exit(7)")
    done = polygon.judge("p/solutions/main.py")
    assert done.code == 0
    assert done.solution["score"] == 7.5
    assert done.solution["max_score"] is None


def test_a_checker_that_asks_is_told_its_group(polygon):
    checker = """import sys
group = sys.argv[sys.argv.index('--group') + 1]
exit(group != ('small' if len(open(sys.argv[1]).read()) < 5 else 'large'))"""
    polygon.write("p/files/check.py", checker)
    assert polygon.judge("p/solutions/main.py").solution["score"] == 100


def test_the_statement_of_a_zip_has_its_picture(polygon):
    sections = "p/statement-sections/english"
    polygon.write(f"{sections}/legend.tex", r"Print <<\t{sum}>>. \includegraphics{board.svg}")
    polygon.write(f"{sections}/board.svg", (ROOT / "docs/board.svg").read_bytes())
    shutil.make_archive(polygon.folder / "sum", "zip", polygon.folder / "p")
    assert polygon("statement", "--problem", "sum.zip", "--out", "s.html").code == 0
    page = (polygon.folder / "s.html").read_text()
    assert "“<code>sum</code>”" in page
    assert "data:image/svg+xml" in page


def test_an_invalid_test_is_named(polygon):
    polygon.write("p/tests/01", "100 200\n")
    done = polygon("check", "--problem", "p")
    assert done.code == 1
    assert "01 is invalid" in done.out


def test_the_checkers_own_tests_are_run(polygon):
    tests = """<testset><input-path-pattern>own/%02d</input-path-pattern>
    <output-path-pattern>own/%02d.o</output-path-pattern><answer-path-pattern>own/%02d.a</answer-path-pattern>
    <tests><test verdict="ok"/><test verdict="wrong-answer"/></tests></testset></checker>"""
    polygon.replace("p/problem.xml", "</checker>", tests)
    for name in ("01", "01.o", "01.a", "02", "02.o", "02.a"):
        polygon.write(f"p/own/{name}", "3\n")
    done = polygon("check", "--problem", "p")
    assert done.code == 1
    assert "the checker accepts its test 2" in done.out
    assert "its test 1" not in done.out


def test_an_audit_adds_its_case_to_the_widest_group(polygon):
    validator = "import re, sys; exit(not re.fullmatch(r'\\d\\d? \\d\\n', sys.stdin.read()))"
    polygon.write("p/files/val.py", validator)
    polygon.write("suspect.py", SOLUTION.format("a + b if b else -1"))
    assert polygon("audit", "suspect.py", "--problem", "p", "--budget", 8, "--save").code == 1
    xml = (polygon.folder / "p/problem.xml").read_text()
    assert '\n    <test method="manual" group="large" points="0"/>\n  </tests>' in xml
    assert (polygon.folder / "p/tests/05.a").exists()
    assert polygon.judge("suspect.py").code == 1
    assert polygon.judge("p/solutions/main.py").solution["score"] == 100


def test_a_resource_for_solutions_is_their_grader(polygon):
    resource = '<file path="files/grader.py" for-types="python.*"><assets><asset name="solution"/></assets></file>'
    polygon.replace("p/problem.xml", "<files>", f"<files><resources>{resource}</resources>")
    polygon.write("p/files/grader.py", "from solution import add\n" + SOLUTION.format("add(a, b)"))
    polygon.write("p/solutions/main.py", "def add(a, b): return a + b")
    polygon.write("p/solutions/small.py", "def add(a, b): return a + b if a < 35 else 0")
    done = polygon("check", "--json", "-", "--problem", "p")
    assert [solution["score"] for solution in done.json["solutions"]] == [100, 60]

"""`harness grade`, on a class that hands things in as classes do."""

import csv
import io
import tempfile
import unicodedata
import zipfile
from pathlib import Path

import pytest

from harness.formats.classes.students import students_in
from harness.formats.classes.submission import UnfitError, collect
from harness.reports.feedback import file_names
from tests.driver import SUM
from tests.test_containment import require

MINUS = "a, b = map(int, input().split()); print(a - b)"
MAIN = '#include <stdio.h>\n#include "add.h"\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b)); }'
ADD = {
    "main.c": MAIN,
    "add.h": "int add(int, int);",
    "add.c": "int add(int a, int b) { return a + b; }",
}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def grades(harness, *options):
    done = harness("grade", "class", "--cases", "c", "--csv", "g.csv", *options)
    text = (harness.folder / "g.csv").read_bytes().decode()
    assert text.startswith("\ufeffstudent,verdict,passed,cases,score")
    return done, {row[0]: row[1:5] for row in list(csv.reader(io.StringIO(text)))[1:]}


@pytest.fixture
def homework(harness):
    for name, (one, other) in {
        "sample-1": (1, 2),
        "2": (5, 0),
        "3": (98761, 4),
        "4": (30, 12),
    }.items():
        harness.write(f"c/{name}.in", f"{one} {other}\n")
        harness.write(f"c/{name}.out", f"{one + other}\n")
    return harness


@pytest.mark.needs("gcc")
def test_each_student_gets_one_row_and_one_private_page(homework):
    files = {
        f"two files/{'include' if '.h' in name else 'src'}/{name}": text
        for name, text in ADD.items()
    } | {
        "two files/report.pdf": "%PDF",
        unicodedata.normalize("NFD", "홍길동_12_assignsubmission_file_/a.py"): MINUS,
        "=1+1.py": MINUS,
        "zipper.zip": zipped(
            {
                "hw/main.py": "from lib import go\ngo()",
                "hw/lib.py": f"def go(): {SUM}",
                "__MACOSX/._x.py": "",
            }
        ),
        "zero.py": "print(0)",
        "broken.py": "def (",
        "essay/report.pdf": "%PDF",
        "twice/a.py": SUM,
        "twice/b.py": MINUS,
        "escape.zip": zipped({"../x.py": SUM}),
        "bomb.zip": zipped({"a.py": b" " * (65 << 20)}),
        ".DS_Store": "",
    }
    for name, content in files.items():
        homework.write(f"class/{name}", content)
    (homework.folder / "class/absent").mkdir()
    done, rows = grades(homework, "--feedback", "pages")
    nothing = ["0", "4", "0"]
    assert (done.code, rows) == (
        0,
        {
            "two files": ["AC", "4", "4", "100"],
            "zipper": ["AC", "4", "4", "100"],
            "홍길동": ["WA", "1", "4", "25"],
            "'=1+1": ["WA", "1", "4", "25"],
            "zero": ["WA", *nothing],
            "broken": ["CE", *nothing],
            "absent": ["no submission", *nothing],
            "essay": ["no submission", *nothing],
            "twice": ["ambiguous", *nothing],
            "escape": ["refused", *nothing],
            "bomb": ["refused", *nothing],
        },
    )
    assert (
        "Mistake 1, by 2 students: WA on 3 cases\n  =1+1, 홍길동\n  The smallest case is sample-1"
        in done.out
    )
    pages = homework.snapshot("pages")
    page = pages["홍길동.html"].decode()
    assert (len(pages), "<span>1 2</span>" in page, "<mark>-1</mark>" in page) == (11, True, True)
    assert not [word for word in ("9876", "9875", "zipper", "=1+1") if word in page]


def test_hidden_cases_are_shown_on_request_and_no_file_is_lost(homework):
    homework.write("class/amy.py", MINUS)
    homework.write("c/sample-1.in", "1 2\n" + "filler\n" * 50 + "the end\n")
    for _ in range(2):
        assert grades(homework, "--feedback", "pages", "--show-hidden")[0].code == 0
    assert all(word in homework.snapshot("pages")["amy.html"] for word in (b"98761", b"the end"))
    homework.write("pages/amy.html", "mine")
    assert homework("grade", "class", "--cases", "c", "--feedback", "pages").refused("amy.html")
    assert homework("grade", "class", "--cases", "c", "--csv", "class/amy.py").refused("amy.py")


def test_the_score_is_the_problems_if_it_has_groups(package):
    package.write(
        "p/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 2}"
    )
    package.write("class/amy.py", "print(3)")
    package.write("class/bob.py", "print(11)")
    done = package("grade", "class", "--problem", "p", "--csv", "-")
    assert [row[:5] for row in csv.reader(io.StringIO(done.out))][1:] == [
        ["amy", "WA", "1", "2", "0"],
        ["bob", "WA", "1", "2", "100"],
    ]


def test_a_missing_compiler_is_no_grade(homework):
    homework.write("class/amy.py", SUM)
    homework.write("class/bob.rs", "fn main() {}")
    homework.environment["HARNESS_LANGUAGES"] = str(
        homework.write("l.toml", "[rust]\ntools = {rustc = 'absent'}")
    )
    done, rows = grades(homework)
    assert (done.code, rows) == (2, {"amy": ["AC", "4", "4", "100"], "bob": ["JE", "0", "4", ""]})


# Passes only if it finds the mark of a classmate's in one of these places.
SNOOP = """import os
for top in PLACES:
    for folder, _, names in os.walk(top):
        for name in names:
            try: found = b"amy's" + b" own" in open(f"{folder}/{name}", "rb").read(1 << 22)
            except OSError: continue
            if found and not name.startswith("snoop"): print(sum(map(int, input().split()))); exit()"""


@pytest.mark.needs("gcc")
@pytest.mark.parametrize("disabled", ["", "namespaces"])
def test_no_student_can_read_anothers_files(homework, disabled):
    homework.environment |= {
        "HARNESS_DISABLE": disabled,
        "HARNESS_CACHE": str(homework.folder / "cache"),
    }
    homework.environment["TMPDIR"] = str(homework.write("tmp/keep", "").parent)
    require(homework, "read the answers")
    source = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); fputs("amy\'s own", stderr); }'
    homework.write("class/amy.c", source)
    homework.write("class/copier.c", f'#include "{homework.folder}/class/amy.c"')
    homework.write("class/snoop.py", f"PLACES = [{str(homework.folder)!r}]\n{SNOOP}")
    assert [
        each["verdict"] for each in homework.judge("class", "--cases", "c").json["solutions"]
    ] == ["AC"] * 3
    assert [row[0] for row in grades(homework)[1].values()] == ["AC", "CE", "WA"]


def test_the_names_of_moodle_and_canvas(harness):
    names = [
        "Amy Lee_11_assignsubmission_file_/a.py",
        "Amy Lee_11_assignsubmission_onlinetext_/onlinetext.html",
        "Bo Kim_12_assignsubmission_file_main.c",
        "Bo Kim_13_assignsubmission_file_main.c",
        "parkchan_LATE_501_9001_Main-1.java",
        "parkchan_LATE_501_9002_Util.java",
        "wonho_502_9003_essay.pdf",
        "syllabus.pdf",
    ]
    for name in names:
        harness.write(name, "")
    students = students_in(harness.folder, [], (warnings := []).append)
    assert {each.name: list(each.handed_in.values()) for each in students} == {
        "Amy Lee": ["", ""],
        "Bo Kim (12)": ["main.c"],
        "Bo Kim (13)": ["main.c"],
        "parkchan": ["Main.java", "Util.java"],
        "wonho": ["essay.pdf"],
    }
    assert ["syllabus.pdf" in each for each in warnings] == [True]


@pytest.mark.parametrize(
    ("files", "program"),
    [
        (ADD | {"cmake-build-debug/id.c": MAIN, "Makefile": ""}, ["main.c", "add.c"]),
        ({"a.cpp": '#include "b.cpp"\nint main() {}', "b.cpp": "// int main() {}"}, ["a.cpp"]),
        (
            {
                "src/A.java": "class A {}",
                "src/B.java": "class B { public static void main(String[] a) {} }",
            },
            ["B.java", "A.java"],
        ),
        ({"a.c": "// Old line ends.\rint main() {}", "b.c": "int b;"}, ["a.c", "b.c"]),
        ({"a.cpp": MAIN, "add.c": ADD["add.c"]}, ["a.cpp", "add.c"]),
        ({"a.py": SUM, "copy/a.py": SUM, "unused.py": "def f(): pass"}, ["a.py"]),
        ({"a.c": MAIN, "old.c": MAIN + " "}, "ambiguous"),
        ({"a.c": MAIN, "a.py": SUM}, "ambiguous"),
        ({"a.zip": zipped({"x.py": SUM}), "b.zip": zipped({"x.py/y.py": SUM})}, "refused"),
        ({"a.zip": zipped({"d/" * 900 + "x.py": SUM})}, "refused"),
        ({"hw.rar": ""}, "no submission"),
    ],
)
def test_which_files_make_the_program(harness, files, program):
    def new_folder():
        return Path(tempfile.mkdtemp(dir=harness.folder))

    for name, text in files.items():
        harness.write(f"amy/{name}", text)
    try:
        found = [
            path.name
            for path in collect({harness.folder / "amy": ""}, harness.folder / "to", new_folder)
        ]
    except UnfitError as error:
        found = error.kind
    assert found == program


def test_pages_have_names_of_their_own():
    assert file_names(["Amy", "amy", "../b:c", ""]) == [
        "Amy.html",
        "amy (2).html",
        "_b_c.html",
        "_.html",
    ]

"""`harness grade`, on a class that hands things in as classes do."""

import csv
import io
import json
import tarfile
import unicodedata
import zipfile

import pytest

from tests.driver import SUM
from tests.launcher.test_containment import require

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
    assert done.code == 0
    assert rows == (
        {
            "two files": ["AC", "4", "4", "100"],
            "zipper": ["AC", "4", "4", "100"],
            "홍길동": ["WA", "1", "4", "25"],
            "'=1+1": ["WA", "1", "4", "25"],
            "zero": ["WA", *nothing],
            "broken": ["CE", *nothing],
            "absent": ["no submission", *nothing],
            "essay": ["refused", "0", "4", ""],
            "twice": ["AC", "4", "4", "100"],
            "escape": ["refused", "0", "4", ""],
            "bomb": ["refused", "0", "4", ""],
        }
    )
    assert (
        "Mistake 1, by 2 students: WA on 3 cases\n  =1+1, 홍길동\n  It shows on sample-1"
        in done.out
    )
    pages = homework.snapshot("pages")
    page = pages["홍길동.html"].decode()
    assert len(pages) == 11
    assert "<span>1 2</span>" in page
    assert "<mark>-1</mark>" in page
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
    assert done.code == 2
    assert rows == {"amy": ["AC", "4", "4", "100"], "bob": ["JE", "0", "4", ""]}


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


GUARDED = f"def main():\n    {SUM}\nif __name__ == '__main__':\n    main()\n"
SAMPLE_ONLY = "print(3)"
JAVA = "package hw; public class App { public static void main(String[] a) { var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }"
WORKSHEET = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments"


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()


def table(harness, name):
    return list(csv.DictReader(io.StringIO((harness.folder / name).read_text("utf-8-sig"))))


@pytest.mark.needs("gcc", "javac")
def test_no_right_student_gets_a_zero(homework):
    notebook = {
        "cells": [
            {"cell_type": "markdown", "source": ["Hi"]},
            {"cell_type": "code", "source": ["%time\n", SUM]},
        ]
    }
    right = {
        "scratch": {
            "main.py": GUARDED,
            "try.py": "print(1)",
            "tempCodeRunnerFile.py": SAMPLE_ONLY,
            "test_main.py": "import unittest, main\nunittest.main()",
        },
        "maven": {
            "src/main/java/hw/App.java": JAVA,
            "src/test/java/hw/AppTest.java": "import org.junit.Test; class AppTest {}",
        },
        "data": {
            "a.py": "print(sum(map(int, input().split())) * int(open('data/one.txt').read()))",
            "data/one.txt": "1",
        },
        "notepad": {"hw1.py.txt": SUM},
        "notebook": {"hw1.ipynb": json.dumps(notebook)},
        "tar": {"hw.tar.gz": tarred({"hw/a.py": SUM})},
        "final": {"hw1.py": MINUS, "hw1_final.py": SUM},
        "stray": ADD | {"notes.c": "this is no C"},
        "script": {"solve": f"#!/usr/bin/env python3\n{SUM}"},
    }
    others = {
        "unclear": {"a.py": SUM, "b.py": SAMPLE_ONLY},
        "prompt": {"a.py": "print(sum(map(int, input('Enter two: ').split())))"},
        "sealed": {"hw.rar": "Rar!"},
    }
    folders = {
        name: f"{name}_{number}_assignsubmission_file"
        for number, name in enumerate(right | others, 1)
    }
    files = {
        f"{folders[name]}/{file}": text
        for name, own in (right | others).items()
        for file, text in own.items()
    }
    homework.write("class.zip", zipped(files | {"Nobody_99_assignsubmission_file/a.py": SUM}))
    people = [
        f"Participant {number},{name},,Submitted - 2 days late,,20.00,-,"
        for number, name in enumerate([*folders, "Away"], 1)
    ]
    homework.write("sheet.csv", "\n".join([WORKSHEET, *people]))
    options = (
        "class.zip",
        "--cases",
        "c",
        "--roster",
        "sheet.csv",
        "--upload",
        "up.csv",
        "--csv",
        "g.csv",
        "--feedback",
        "f.zip",
    )
    done = homework("grade", *options)
    filled = {row["Full name"]: row["Grade"] for row in table(homework, "up.csv")}
    assert done.code == 0
    assert filled == dict.fromkeys(right, "20") | {
        "unclear": "",
        "prompt": "0",
        "sealed": "",
        "Away": "0",
    }
    rows = {row["student"]: row for row in table(homework, "g.csv")}
    assert [rows["final"][key] for key in ("id", "late", "file")] == ["7", "LATE", "hw1_final.py"]
    assert rows["prompt"]["note"] == "only a prompt differs"
    assert all(
        line in done.out
        for line in ("Absent: Away", "on the roster: Nobody", "passes more samples than hw1.py")
    )
    with zipfile.ZipFile(homework.folder / "f.zip") as archive:
        assert b"which file starts" in archive.read(
            "unclear_10_assignsubmission_file_/feedback.html"
        )

    homework.write(
        "o.toml", done.out.partition("--overrides:")[2].replace("# score = 0", "score = 80")
    )
    assert homework("grade", *options, "--overrides", "o.toml", "--allow-prompts").code == 0
    filled = {row["Full name"]: row["Grade"] for row in table(homework, "up.csv")}
    assert [filled[name] for name in others] == ["20", "20", "16"]


def test_canvas_and_gradescope_go_back_to_a_gradebook(homework):
    gradebook = 'Student,ID,SIS User ID,Section,Quiz (7),HW 1 (8)\n    Points Possible,,,,5,10\n"Lee, Amy",501,s1,A,4,\n"Kim, Bo",502,s2,A,3,\n"Student, Test",9,,A,,\n'
    homework.write("book.csv", gradebook)
    homework.write("canvas/leeamy_LATE_501_9001_main-1.py", SUM)
    homework.write("canvas/kimbo_502_9002_main.py", MINUS)
    metadata = "submission_5:\n  :submitters:\n  - :name: A. Lee\n    :sid: s1\nsubmission_6:\n  :submitters:\n  - :name: Bo Kim\n    :sid:\n"
    export = {
        "submission_metadata.yml": metadata,
        "submission_5/a.py": SUM,
        "submission_6/a.py": MINUS,
    }
    homework.write(
        "scope.zip", zipped({f"assignment_1_export/{name}": text for name, text in export.items()})
    )
    options = "--cases", "c", "--roster", "book.csv", "--upload", "up.csv"
    assert homework("grade", "canvas", *options).refused("--column", "HW 1 (8)")
    for folder in ("canvas", "scope.zip"):
        assert homework("grade", folder, *options, "--column", "hw 1").code == 0
        assert (homework.folder / "up.csv").read_text() == gradebook.replace(
            "4,\n", "4,10\n"
        ).replace("3,\n", "3,2.5\n")


def test_a_full_grade_that_is_no_number_is_not_guessed(homework):
    homework.write("class/leeamy_501_9001_a.py", SUM)
    homework.write("book.csv", "Student,ID,Section,HW (8)\nPoints Possible,,,n/a\nAmy,501.0,,\n")
    command = "grade", "class", "--cases", "c", "--roster", "book.csv", "--upload", "up.csv"
    assert homework(*command).refused("n/a", "--points")
    assert "out of 7" in homework(*command, "--points", 7).out
    assert table(homework, "up.csv")[-1]["HW (8)"] == "7"


def test_grading_again_runs_only_what_has_changed_and_loses_no_edit(homework):
    # It passes a case only if its result is from the first run.
    mark = homework.write("shared/mark", "")
    rows = homework.write("l.toml", f"[python]\nreads = ['{mark.parent}']")
    homework.environment["HARNESS_LANGUAGES"] = str(rows)
    homework.write("class/amy.py", f"open({str(mark)!r})\n{SUM}")
    homework.write("class/bob.py", MINUS)
    homework.write("class/cy.py", "print(0)")
    assert grades(homework)[1]["amy"][3] == "100"
    mark.unlink()
    lines = (
        (homework.folder / "g.csv")
        .read_text("utf-8-sig")
        .replace("cy,WA,0,4,0,", "cy,WA,0,4,50,")
        .splitlines()
    )
    homework.write(
        "g.csv",
        "\n".join([f"{lines[0]},mine", *(f"{line},kept" for line in lines[1:])]).replace(",", ";"),
    )
    homework.write("class/bob.py", SUM)
    homework.write("c/5.in", "1 1\n")
    homework.write("c/5.out", "2\n")
    done, rows = grades(homework)
    assert {name: row[3] for name, row in rows.items()} == {"amy": "80", "bob": "100", "cy": "50"}
    assert "bob: 25 → 100" in done.out
    assert "Kept your edits" in done.out
    done, rows = grades(homework, "--only", "AMY")
    assert {name: row[3] for name, row in rows.items()} == {"amy": "0", "bob": "100", "cy": "50"}
    assert [row["mine"] for row in table(homework, "g.csv")] == ["kept"] * 3
    (homework.folder / ".g.csv.judged").unlink()
    assert "kept as g.csv.edited" in grades(homework)[0].out


def test_mistakes_are_told_apart_and_pages_stay_small_and_private(homework):
    homework.write("class/divides.py", "1 / 0")
    homework.write("class/indexes.py", "[][0]")
    homework.write("class/colon.py", "if x\n  pass")
    homework.write("class/bracket.py", "print((1)")
    homework.write("class/floods.py", "print('1\\n' * 3_000_000)")
    done, _ = grades(homework, "--feedback", "pages")
    assert "Mistake 5" in done.out
    assert "nobody passes" in done.err
    pages = homework.snapshot("pages").values()
    assert not [page for page in pages if len(page) > 50_000 or b"harness-" in page]


def test_what_cannot_be_run_as_the_student_ran_it_is_held(homework):
    cells = ["a, b = map(int, input().split())", "%time a += b", "print(a)"]
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in cells]}
    homework.write("class/magic/work.ipynb", json.dumps(notebook))
    homework.write("class/bare/solution", SUM)
    homework.write("class/beside/solution", SUM)
    homework.write("class/beside/notes.py", "print()")
    homework.write("class/script/run", "#!/bin/sh\n/home/me/solve")
    homework.write("class/word.docx", "PK")
    homework.write("names.txt", "magic\nbare\nbeside\nscript\nword\n")
    done, rows = grades(homework, "--roster", "names.txt")
    assert [row[3] for row in rows.values()] == [""] * 5
    assert "%time a += b" in done.out


def test_every_output_has_the_teachers_grade_whichever_flags_a_run_has(homework):
    homework.write("class/Amy_1_assignsubmission_file/a.py", SUM)
    homework.write("class/Bob_2_assignsubmission_file/a.py", MINUS)
    homework.write("ws.csv", f"{WORKSHEET}\nParticipant 1,Amy,,,,20,-,\nParticipant 2,Bob,,,,20,-,")
    grades(homework, "--feedback", "pages")
    command = "grade", "class", "--cases", "c", "--roster", "ws.csv", "--upload", "up.csv"
    homework.replace("g.csv", ",25,", ",80%,")
    assert homework(*command).refused("80%", "Bob")
    assert not (homework.folder / "up.csv").exists()

    homework.replace("g.csv", ",80%,", ",80,")
    done = homework(*command, "--only", "Amy", "--feedback", "pages")
    assert "Bob: 25 → 80" in done.out
    assert table(homework, "up.csv")[1]["Grade"] == "16"
    page = homework.snapshot("pages")["Bob.html"]
    assert b"Score: 80/100" in page
    assert b"<mark>-1</mark>" in page


def test_a_groups_page_goes_to_the_group_and_to_no_other(homework):
    homework.write("class/Red_7_assignsubmission_file/a.py", SUM)
    people = "Participant 8,Amy,Red,\nParticipant 9,Bob,Blue,"
    homework.write("ws.csv", f"Identifier,Full name,Group,Grade\n{people}")
    grades(homework, "--roster", "ws.csv", "--feedback", "f.zip")
    with zipfile.ZipFile(homework.folder / "f.zip") as archive:
        assert archive.namelist() == ["Red_7_assignsubmission_file_/feedback.html", "Bob.html"]


def test_one_who_hands_in_late_has_one_row_and_one_page(homework):
    homework.write("class/amy.py", SUM)
    homework.write("names.txt", "Amy\nDan Wu\n")
    grades(homework, "--roster", "names.txt", "--feedback", "pages")
    homework.write("class/dan_wu.py", SUM)
    _, rows = grades(homework, "--only", "dan_wu", "--feedback", "pages")
    assert list(rows) == ["amy", "dan_wu"]
    assert homework.snapshot("pages").keys() == {"amy.html", "dan_wu.html"}

"""Names, programs and rosters, as real classes have them."""

import tempfile
from pathlib import Path

import pytest

from harness.errors import UsageError
from harness.formats.classes.enrolment import enrol
from harness.formats.classes.feedback import file_names
from harness.formats.classes.names import System
from harness.formats.classes.overrides import read_overrides
from harness.formats.classes.programs import candidates
from harness.formats.classes.roster_formats import read_roster
from harness.formats.classes.students import Student, students_in
from harness.formats.classes.tables import number_in
from harness.formats.classes.unpacking import UnfitError, unpack_student
from harness.judging.prompts import without_prompts
from harness.model.problem import CodeRules
from harness.programs.runnable import Runnable
from tests.driver import SUM
from tests.workflows.submit.test_grade import ADD, MAIN, WORKSHEET, tarred, zipped

UUID = "0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (
            [
                "Amy Lee_11_assignsubmission_file_/a.py",
                "Amy Lee_11_assignsubmission_onlinetext/onlinetext.html",
            ],
            [("Amy Lee", "11")],
        ),
        (
            ["Bo_12_assignsubmission_file_main.c", "Bo_13_assignsubmission_file_main.c"],
            [("Bo (12)", "12"), ("Bo (13)", "13")],
        ),
        (["Default group_assignsubmission_file/a.py"], [("Default group", "")]),
        (["park_LATE_501_9001_Main-1.java", "park_LATE_501_9002_Makefile"], [("park", "501")]),
        (
            ["anon_aB3dE_9001_a.py", "LATE_anon_Zz9Yy_9002_a.py"],
            [("anon_aB3dE", "aB3dE"), ("anon_Zz9Yy", "Zz9Yy")],
        ),
        (
            ["team_a_501_9001_a.py", "team_1_502_9002_a.py", "kim_503_text.html"],
            [("kim", "503"), ("team_1", "502"), ("team_a", "501")],
        ),
        (
            ["lab_3_20231234_kim.py", "lab_3_20235678_lee.py"],
            [("lab_3_20231234_kim", ""), ("lab_3_20235678_lee", "")],
        ),
        (
            ["cs1_2026_20231234_kim.py", "cs1_2026_20235678_lee.py"],
            [("cs1_2026_20231234_kim", ""), ("cs1_2026_20235678_lee", "")],
        ),
        (["amy.tar.gz", "bob.py.txt", "syllabus.pdf"], [("amy", ""), ("bob", "")]),
    ],
)
def test_who_the_students_are(tmp_path, names, students):
    write(tmp_path, dict.fromkeys(names, ""))
    assert [
        (student.name, student.id) for student in students_in(tmp_path, []).students
    ] == students


def test_a_document_that_is_passed_over_is_named(tmp_path):
    write(
        tmp_path, {"amy.py": "", "amy.pdf": "", "wonho_502_9003_essay.pdf": "", "syllabus.pdf": ""}
    )
    assert [document.name for document in students_in(tmp_path, []).documents] == ["syllabus"]


def test_an_empty_roster_is_refused(tmp_path):
    write(tmp_path, {"r.csv": ",,\n"})
    with pytest.raises(UsageError, match="lists nobody"):
        read_roster(tmp_path / "r.csv", None)


@pytest.mark.parametrize(
    ("files", "programs"),
    [
        (ADD | {"cmake-build-debug/id.c": MAIN, "Makefile": ""}, [["main.c", "add.c"]]),
        ({"a.cpp": '#include "b.cpp"\nint main() {}', "b.cpp": "// int main() {}"}, [["a.cpp"]]),
        (
            {
                "A.java": "class A {}",
                "B.java": "class B { public static void main(String[] a) {} }",
            },
            [["B.java", "A.java"]],
        ),
        ({"a.c": "// Old line ends.\rint main() {}", "b.c": "int b;"}, [["a.c", "b.c"]]),
        ({"a.cpp": MAIN, "add.c": ADD["add.c"]}, [["a.cpp", "add.c"]]),
        (
            {"a.zip": zipped({"a.py": SUM, "copy/a.py": SUM, "unused.py": "def f(): pass"})},
            [["a.py"]],
        ),
        ({"a.c": MAIN, "old.c": MAIN + " "}, [["a.c"], ["old.c"]]),
        ({f"Main-{UUID}.py": "import util", "util-2.py": "x = 1"}, [["Main.py"]]),
        ({"a-1.c": '#include "part-1.c"\nint main() {}', "part-1.c": ""}, [["a.c"]]),
        ({"hw-1.tar.gz": tarred({"a.py": SUM})}, [["a.py"]]),
        ({"hw.tar-1.gz": tarred({"a.py": SUM})}, [["a.py"]]),
        ({"a.zip": zipped({"x.py": SUM}), "b.zip": zipped({"x.py/y.py": SUM})}, "refused"),
        ({"a.zip": zipped({"d/" * 900 + "x.py": SUM})}, "refused"),
        ({"a.tgz": tarred({"../x.py": SUM})}, "refused"),
        ({"a.tgz": tarred({"x.py": SUM})[:40]}, "refused"),
        ({"a.tgz": tarred({"x.txt": " " * (72 << 20)})}, "refused"),
        ({"text.html": "<p>print(1)</p>"}, "refused"),
        ({"essay.pdf": ""}, "no submission"),
        ({"essay.pdf": "%PDF"}, "refused"),
        ({"answer.docx": zipped({"word/document.xml": SUM})}, "refused"),
        ({"solution": SUM}, "refused"),
        ({"solve": f"#!/opt/mine/bin/python3.12\n{SUM}"}, [["solve.py"]]),
    ],
    ids=lambda value: "-".join(value)[:30] if isinstance(value, dict) else "",
)
def test_which_files_make_a_program(tmp_path, files, programs):
    write(tmp_path / "in", files)
    handed_in = {tmp_path / "in" / name: name for name in files if "/" not in name}
    try:
        unpacked = unpack_student(
            handed_in, tmp_path / "to", lambda: Path(tempfile.mkdtemp(dir=tmp_path)), True
        )
        listed = candidates(unpacked, CodeRules())
        found = [[path.name for path in one.builds[0]] for one in listed]
    except UnfitError as error:
        found = error.kind
    assert found == programs


ROWS = f"{WORKSHEET}\nParticipant 5,Müller,,,,20,-,\nParticipant 6,Bo,,,,20,-,\n"


@pytest.mark.parametrize(
    "content",
    [
        ROWS.encode("utf-8-sig"),
        ROWS.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        ROWS.replace(",", "\t").encode("utf-16"),
        f"Homework 1,,\n\n{ROWS},,,,,,,\n".encode(),
        f"sep=;\n{ROWS.replace(',', ';')}".encode(),
    ],
)
def test_a_roster_that_was_saved_again(tmp_path, content):
    write(tmp_path, {"r.csv": content})
    roster = read_roster(tmp_path / "r.csv", None)
    assert [",".join(row) for row in roster.rows] == ROWS.splitlines()
    assert [(one.name, one.id) for one in roster.students] == [("Müller", "5"), ("Bo", "6")]
    assert roster.points == 20


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("20,5", 20.5),
        ("1,000.00", 1000),
        ("1.000,50", 1000.5),
        ("1\u202f000,00", 1000),
        ("2.0E+01", 20),
        ("1.000.000", None),
        ("NaN", None),
        ("ca. 20", None),
    ],
)
def test_numbers_as_a_spreadsheet_writes_them(cell, number):
    assert number_in(cell) == number


@pytest.mark.parametrize(
    ("handed_in", "is_doubtful"),
    [
        ({"Müller": "5", "Left": "9"}, False),
        ({"Müller": "5", "Bo": "9"}, True),
        ({"Amy": "8", "Cy": "9"}, True),
    ],
)
def test_whether_a_stray_submission_may_be_an_absent_students(tmp_path, handed_in, is_doubtful):
    write(tmp_path, {"r.csv": ROWS})
    students = [
        Student(name, {tmp_path: ""}, System.MOODLE, number) for name, number in handed_in.items()
    ]
    enrolment = enrol(students, read_roster(tmp_path / "r.csv", None))
    assert enrolment.may_have_handed_in(enrolment.absent[-1]) == is_doubtful


def test_a_group_goes_to_its_members_and_not_to_the_participant_with_its_id(tmp_path):
    write(
        tmp_path,
        {
            "r.csv": "Identifier,Full name,Group,Grade\nParticipant 1,Amy,Red,\nParticipant 2,Bo,Blue,\nParticipant 3,Cy,Blue,\n"
        },
    )
    blue = Student("Blue", {tmp_path: ""}, System.MOODLE, "1")
    enrolment = enrol([blue], read_roster(tmp_path / "r.csv", None))
    assert [row.name for row in enrolment.rows["Blue"]] == ["Bo", "Cy"]
    assert [one.name for one in enrolment.absent] == ["Amy"]


def test_a_plain_list_is_matched_by_names_that_are_not_in_doubt(tmp_path):
    write(tmp_path, {"r.txt": "Lee, Amy\nBo Kim\nKim Bo\n"})
    students = [Student(name, {tmp_path: ""}) for name in ("amy_lee", "bokim")]
    enrolment = enrol(students, read_roster(tmp_path / "r.txt", None))
    assert [one.name for one in enrolment.unmatched] == ["bokim"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[ami]\nscore = 1", "did you mean amy"),
        ("[amy]\nscor = 1", "did you mean score"),
        ("[amy]\nscore = 101", "from 0 to 100"),
        ("[amy lee]", "needs quotes"),
        ("[amy]\nscore = '80'", "without quotes"),
        ("[amy]\nnote = 'Größe'".encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_mistake_in_the_overrides(tmp_path, text, cause):
    write(tmp_path, {"o.toml": text})
    with pytest.raises(UsageError, match=cause):
        read_overrides(tmp_path / "o.toml", [Student("amy", {})], 100)


@pytest.mark.parametrize(
    ("source", "output", "rest"),
    [
        (b'n = input("Enter n: ")', b"Enter n: 5\n", b"5\n"),
        (b'for i in a: x = input(f"Number {i}? ")', b"Number 1? Number 2? 5\n", b"5\n"),
        (
            b'printf("Enter n:\\n");\n  int n;\n  scanf("%d", &n); printf("Sum: %d", n);',
            b"Enter n:\nSum: 5",
            b"\nSum: 5",
        ),
        (b'System.out.print("n? "); int n = in.nextInt();', b"n? 5", b"5"),
        (b'print("YES")\nn = input()', b"YES\n", None),
    ],
)
def test_prompts(source, output, rest):
    assert without_prompts(Runnable("a", (), texts=(source,)), output) == rest


def test_pages_have_names_of_their_own():
    assert file_names(["Amy", "amy", "../b:c", ""]) == [
        "Amy.html",
        "amy (2).html",
        "_b_c.html",
        "_.html",
    ]

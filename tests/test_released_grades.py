"""A class that release 0.2.0 graded, and in whose spreadsheet the teacher gave Bob 80."""

import shutil
from pathlib import Path

import pytest

from tests.driver import SUM
from tests.workflows.submit.test_grade import table

COURSE = Path(__file__).parent / "released" / "9cba526" / "course"
UPLOAD = (
    "grade",
    "class",
    "--cases",
    "tests",
    "--roster",
    "worksheet.csv",
    "--upload",
    "upload.csv",
)
OTHERS = ("--csv", "grades.csv", "--feedback", "pages")


@pytest.fixture
def course(harness):
    shutil.copytree(COURSE, harness.folder, dirs_exist_ok=True)
    return harness


def assert_unchanged(course, *names):
    for name in names:
        assert (course.folder / name).read_bytes() == (COURSE / name).read_bytes()


def test_the_same_command_gives_the_same_grades(course):
    done = course(*UPLOAD, *OTHERS, "--overrides", "overrides.toml")
    assert done.code == 0
    assert "changed" not in done.out
    assert_unchanged(course, "grades.csv", "upload.csv")
    pages = course.snapshot("pages")
    assert b"Score: 80/100" in pages["Bob.html"]
    assert b"Explained it well" in pages["Eve.html"]


def test_only_leaves_the_others_rows_and_pages_as_they_were(course):
    assert course(*UPLOAD, *OTHERS, "--only", "Amy").code == 0
    assert_unchanged(course, "grades.csv", "upload.csv", "pages/Bob.html", "pages/Eve.html")


def test_the_grades_that_it_uploaded_are_known_in_a_new_download(course):
    shutil.copy(course.folder / "upload.csv", course.folder / "worksheet.csv")
    course.replace("worksheet.csv", "Amy,Submitted,20,", "Amy,Submitted,19,")
    course.replace("upload.csv", "Dan,No submission,0,", "Dan,No submission,7,")
    course.write("class/Cy_13_assignsubmission_file/second.py", SUM)
    assert course(*UPLOAD, *OTHERS, "--overrides", "overrides.toml").code == 0
    uploaded = {row["Full name"]: row["Grade"] for row in table(course, "upload.csv")}
    assert uploaded == {"Amy": "19", "Bob": "16", "Cy": "20", "Dan": "7", "Eve": "12"}

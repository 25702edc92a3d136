"""The layouts of Moodle's worksheet, Canvas's gradebook and plain lists."""

import pytest

from harness.errors import UsageError
from harness.formats.classes.enrolment import enrol
from harness.formats.classes.names import System
from harness.formats.classes.roster_formats import read_roster
from harness.formats.classes.students import Student


@pytest.fixture
def read(tmp_path):
    def read(text, column=None):
        (tmp_path / "r.csv").write_text(text)
        return read_roster(tmp_path / "r.csv", column)

    return read


GERMAN = """\
ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in7,Amy Lee,Abgegeben,Rot,,"20,00",-,
Teilnehmer/in8,Bo Kim,Abgegeben,Blau,,"20,00",-,
"""
JAPANESE = """\
識別子,フルネーム,ステータス,グループ,評定,最大評点,最終更新日時 (評定),フィードバックコメント
参加者7,Amy Lee,提出済み,Rot,,20.00,-,
参加者8,Bo Kim,提出済み,Blau,,20.00,-,
"""


@pytest.mark.parametrize(("text", "column"), [(GERMAN, "Bewertung"), (JAPANESE, "評定")])
def test_a_worksheet_in_another_language(read, text, column):
    roster = read(text, column)
    assert roster.system is System.MOODLE
    assert [student.id for student in roster.students] == ["7", "8"]
    assert roster.points == 20
    assert roster.comment_column == 7


def test_a_scale_in_another_language(read):
    assert read(GERMAN.replace("20,00", "1\n2\n3"), "Bewertung").is_a_scale


def test_a_group_is_never_taken_for_the_participant_with_its_id(read, tmp_path):
    blue = Student("Blau", {tmp_path: ""}, System.MOODLE, "7")
    green = Student("Grün", {tmp_path: ""}, System.MOODLE, "7")
    enrolment = enrol([blue, green], read(GERMAN, "Bewertung"))
    assert [row.name for row in enrolment.rows["Blau"]] == ["Bo Kim"]
    assert enrolment.rows["Grün"] == []


@pytest.mark.parametrize(
    ("headings", "blanks", "amy", "test_student"),
    [
        ("Student,ID,Section", ",,", '"Lee, Amy",501,A', '"Student, Test",9,A'),
        ("LastName,FirstName,ID,Section", ",,,", "Lee,Amy,501,A", "Student,Test,9,A"),
        (
            "LastName,FirstName,ID,SIS User ID,SIS Login ID,Integration ID,Section,Notes",
            ",,,,,,,",
            "Lee,Amy,501,s1,amy,,A,",
            "Student,Test,9,,,,A,",
        ),
    ],
)
def test_the_layouts_of_canvas(read, headings, blanks, amy, test_student):
    lines = [
        f"{headings},HW 1 (77),Current Score",
        f"{blanks},Manual Posting,",
        f"    Points Possible{blanks},20.00,(read only)",
        f"{amy},,",
        f"{test_student},,",
    ]
    roster = read("\n".join(lines))
    assert roster.system is System.CANVAS
    assert [student.id for student in roster.students] == ["501"]
    assert roster.points == 20
    assert roster.rows[0][roster.column] == "HW 1 (77)"


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,ID number\nAmy,Lee,1001\n",
        "Surname;First name\nLee;Amy\n",
        "Name,Surname\nAmy,Lee\n",
    ],
)
def test_a_name_in_two_columns(read, text):
    assert [student.name for student in read(text).students] == ["Amy Lee"]


@pytest.mark.parametrize("text", ["Vorname,Nachname\nAmy,Lee\n", "Amy Lee, 1001\n"])
def test_columns_that_are_not_understood_are_refused(read, text):
    with pytest.raises(UsageError, match="no column that is known to hold names"):
        read(text)


@pytest.mark.parametrize("name", ["amy_lee", "hw1 Amy", "essay_20231234"])
def test_a_document_is_the_submission_of_the_absent_student_whom_it_names(read, tmp_path, name):
    documents = [Student(one, {tmp_path / one: one}) for one in (name, "syllabus")]
    enrolment = enrol([], read("Name,ID\nAmy Lee,20231234\nBo Kim,20235678\n"), documents)
    assert [student.name for student in enrolment.absent] == ["Bo Kim"]

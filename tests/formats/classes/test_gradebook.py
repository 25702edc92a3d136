"""One record of each grade: whichever files a run names, the teacher's decisions stand."""

import csv
import io
import shutil
from itertools import permutations

import pytest

from harness.errors import UsageError
from harness.formats.classes.assignment import Assignment, Named
from harness.formats.classes.gradebook import Gradebook
from harness.formats.classes.grades import Judgement
from harness.formats.classes.names import System
from harness.formats.classes.record import RECORD_NAME
from harness.formats.classes.students import Student

WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade),Feedback comments
Participant 1,Amy,Submitted,,20.00,-,
Participant 2,Bob,Submitted,,20.00,-,
Participant 3,Dan,No submission,,20.00,-,
"""
ALL = {"roster": "ws.csv", "upload": "up.csv", "spreadsheet": "g.csv"}
UPLOAD = {"roster": "ws.csv", "upload": "up.csv"}


class Course:
    """Does what the command does, with `scores` in place of judging."""

    def __init__(self, folder):
        self.folder = folder
        self.scores = {"Amy": 100, "Bob": 25}
        self.ids = {"Amy": "1", "Bob": "2", "Dan": "3"}
        self.inputs = ["first case"]
        self.class_name = "class"
        self.write("ws.csv", WORKSHEET)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def open(self, replaces_grades=False, points=None, **files):
        students = [
            Student(name, {self.folder: ""}, System.MOODLE, self.ids[name]) for name in self.scores
        ]
        folder = self.folder / self.class_name
        assignment = Assignment(folder, self.folder / "tests", self.inputs, 100, students)
        paths = {key: self.folder / name for key, name in files.items()}
        return Gradebook(assignment, Named(**paths, points=points, replaces_grades=replaces_grades))

    def run(self, only=None, **options):
        """Returns everybody's score."""
        gradebook = self.open(**options)
        judged = {}
        for student in gradebook.students:
            if only in (None, student.name) or gradebook.lacks_a_grade(student):
                judged[student.name] = self._judged(student)
        grades = gradebook.settle(judged)
        if "upload" in options:
            self.filled = gradebook.upload.fill(grades)
            for name in (options["upload"], f".{options['upload']}.judged"):
                (self.folder / name).write_bytes(self.filled.content)
        assert gradebook.save() == []
        if "spreadsheet" in options:
            *earlier, spreadsheet = gradebook.spreadsheets
            spreadsheet.write(gradebook.grades_with(earlier))
        return {grade.name: grade.score for grade in grades}

    def _judged(self, student):
        if not student.handed_in:
            return Judgement("no submission", 0, 4, 0, "nothing was handed in")
        return Judgement("WA", 1, 4, self.scores[student.name], "first fails on 2", file="a.py")

    def problems(self, **options):
        gradebook = self.open(**(ALL | options))
        return " ".join([*gradebook.problems(), *gradebook.upload.problems()])

    def cell(self, student, column="Grade", name="up.csv"):
        text = (self.folder / name).read_text("utf-8-sig")
        [row] = [row for row in csv.DictReader(io.StringIO(text)) if student in row.values()]
        return row[column]

    def download_again(self):
        shutil.copy(self.folder / "up.csv", self.folder / "ws.csv")


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def by_override(course, score):
    course.write("o.toml", f"[Bob]\nscore = {score}")
    course.run(overrides="o.toml")


def in_the_spreadsheet(course, score):
    old = course.cell("Bob", "score", "g.csv")
    course.edit("g.csv", f"Bob,WA,1,4,{old},", f"Bob,WA,1,4,{score},")


def on_the_roster(course, score):
    course.edit("ws.csv", "Bob,Submitted,,", f"Bob,Submitted,{score / 5},")


def in_the_upload(course, score):
    course.edit("up.csv", f"Bob,Submitted,{course.cell('Bob')},", f"Bob,Submitted,{score / 5},")


WAYS = [by_override, in_the_spreadsheet, on_the_roster, in_the_upload]
RUNS = [{}, {"only": "Amy", **UPLOAD}, {"spreadsheet": "g.csv"}, {"only": "Bob", **ALL}]


@pytest.mark.parametrize("decide", WAYS)
def test_a_decision_stands_in_every_order_of_runs(tmp_path, decide):
    for number, runs in enumerate(permutations(RUNS)):
        (tmp_path / str(number)).mkdir()
        course = Course(tmp_path / str(number))
        course.run(**ALL)
        decide(course, 80)
        course.scores["Bob"] = 50
        for options in runs:
            assert course.run(**options) == {"Amy": 100, "Bob": 80, "Dan": 0}
        assert float(course.cell("Bob")) == 16
        assert course.cell("Bob", "score", "g.csv") == "80"


@pytest.mark.parametrize("between", [{}, ALL], ids=["no flags", "all flags"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        pair
        for pair in permutations(WAYS, 2)
        if pair not in [(on_the_roster, by_override), (in_the_upload, by_override)]
    ],
)
def test_the_later_of_two_decisions_counts(course, first, second, between):
    course.run(**ALL)
    first(course, 80)
    course.run(**between)
    second(course, 90)
    for _ in range(2):
        assert course.run(**ALL)["Bob"] == 90
        assert float(course.cell("Bob")) == 18
        assert course.cell("Bob", "score", "g.csv") == "90"


def test_an_override_replaces_a_grade_of_the_roster_only_on_request(course):
    on_the_roster(course, 90)
    by_override(course, 80)
    assert course.run(**UPLOAD)["Bob"] == 90
    assert course.filled.kept == [("Bob", "18.0", "16")]
    assert course.run(replaces_grades=True, **UPLOAD)["Bob"] == 80
    assert course.filled.replaced == [("Bob", "18.0", "16")]
    assert course.run(**UPLOAD)["Bob"] == 80


@pytest.mark.parametrize(("student", "cell"), [("Bob", "EX"), ("Bob", "N/A"), ("Dan", "12")])
def test_no_option_replaces_a_word_or_the_grade_of_one_who_is_absent(course, student, cell):
    course.write("ws.csv", WORKSHEET.replace(f"{student},", f"{student},-,{cell},20.00\n,"))
    course.run(replaces_grades=True, **UPLOAD)
    assert course.cell(student) == cell
    assert [change.student for change in course.filled.kept] == [student]


def test_grades_that_come_back_in_a_new_download_are_still_harnesss_own(course):
    course.run(**UPLOAD)
    course.download_again()
    course.edit("ws.csv", "Amy,Submitted,20,", "Amy,Submitted,19.00,")
    course.edit("ws.csv", "Bob,Submitted,5,", "Bob,Submitted,5.00,")
    course.class_name = "class (1).zip"
    course.scores["Bob"] = 50
    for _ in range(2):
        assert course.run(**UPLOAD) == {"Amy": 95, "Bob": 50, "Dan": 0}
    assert course.cell("Amy") == "19.00"
    assert course.cell("Bob") == "10"


def test_a_grade_that_only_passed_through_an_upload_stays_the_teachers(course):
    on_the_roster(course, 90)
    course.run(**UPLOAD)
    (course.folder / "up.csv").unlink()
    course.run()
    assert course.run(**UPLOAD)["Bob"] == 90


def test_a_download_of_a_part_of_the_class_lowers_no_grade(course):
    course.run(**UPLOAD)
    course.download_again()
    course.scores = {"Dan": 75}
    assert course.run(**UPLOAD) == {"Amy": 100, "Bob": 25, "Dan": 75}


def test_only_leaves_the_others_as_the_last_run_did(course):
    course.run(**ALL)
    course.scores["Bob"] = 50
    course.run(only="Bob")
    course.scores = {"Amy": 75, "Bob": 0, "Dan": 100}
    assert course.run(only="Amy", **ALL) == {"Amy": 75, "Bob": 50, "Dan": 100}


def test_a_decision_is_withdrawn_in_its_file(course):
    by_override(course, 80)
    course.write("o.toml", "")
    assert course.run()["Bob"] == 25
    by_override(course, 80)
    (course.folder / "o.toml").unlink()
    assert course.open().gone == [course.folder / "o.toml"]
    assert course.run()["Bob"] == 25


def test_the_next_assignment_in_the_same_folders_begins_anew(course):
    by_override(course, 80)
    course.inputs = ["another case"]
    assert course.open().left_behind["Bob"].source == "o.toml"
    assert course.run()["Bob"] == 25


def test_a_course_can_be_moved(tmp_path):
    (tmp_path / "old").mkdir()
    by_override(Course(tmp_path / "old"), 80)
    assert Course((tmp_path / "old").rename(tmp_path / "new")).run()["Bob"] == 80


def test_a_damaged_record_is_refused(course):
    course.write(RECORD_NAME, "{")
    with pytest.raises(UsageError, match="is damaged"):
        course.run()


def test_an_edit_outlasts_the_judges_agreeing_with_it(course):
    course.run(**ALL)
    in_the_spreadsheet(course, 50)
    for score in (50, 0):
        course.scores["Bob"] = score
        assert course.run(**ALL)["Bob"] == 50


@pytest.mark.parametrize("cell", ['"80,5"', "'80.5", " 80.50 ", "8.05E+01"])
def test_a_score_as_it_may_be_typed(course, cell):
    course.run(**ALL)
    in_the_spreadsheet(course, cell)
    assert course.problems() == ""
    assert course.run(**ALL)["Bob"] == 80.5


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (",25,", ",80%,", "80% as the score of Bob"),
        (",25,", ",=25+5,", "=25+5 as the score of Bob"),
        (",25,", ",,", "nothing as the score of Bob"),
        (",25,", ",101,", "from 0 to 100"),
        (",25,", ",-1,", "from 0 to 100"),
        (",25,", ",80,5,", "80,5 in two cells"),
        ("score", "points", "no column score"),
        ("Dan,", "Bob,", "two rows for Bob"),
        ("Bob,WA,1,4,25,first fails on 2,2", "Rob,WA,1,4,80,,", "80 for Rob"),
    ],
)
def test_an_edit_that_cannot_be_used_stops_the_upload(course, old, new, cause):
    course.run(**ALL)
    course.edit("g.csv", old, new)
    assert cause in course.problems()


def test_edits_that_cannot_be_told_stop_the_upload(course):
    course.run(**ALL)
    (course.folder / ".g.csv.judged").unlink()
    assert "lacks its hidden copy" in course.problems()


def test_an_edit_follows_its_id_and_the_teachers_own_rows_stay(course):
    course.run(**ALL)
    course.edit("g.csv", "Bob,WA,1,4,25,", "Average,,,,42\nRobert,WA,1,4,80,")
    assert course.problems() == ""
    assert course.run(**ALL)["Bob"] == 80
    assert course.cell("Average", "score", "g.csv") == "42"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("20.00", "", "states no maximum"),
        ("20.00", "0", "has 0 as its maximum"),
        ("20.00", '"1,000"', "has 1,000 as its maximum"),
        ("20.00", '"Fail\nPass"', "a scale (Fail, Pass)"),
        ("Participant ", "Participant 9", "matches nobody"),
    ],
)
def test_a_roster_that_cannot_be_filled_in(course, old, new, cause):
    course.edit("ws.csv", old, new)
    assert cause in course.problems()


def test_no_grade_is_written_that_moodle_would_skip(course):
    assert "no grade over 20.00" in course.problems(points=100)
    course.run(**UPLOAD)
    in_the_upload(course, 150)
    assert "30.0 for Bob" in course.problems()


def test_comments_get_the_note_as_text_unless_the_teacher_has_written_one(course):
    course.edit("ws.csv", "Amy,Submitted,,20.00,-,", "Amy,Submitted,,20.00,-,Neat!")
    course.run(**UPLOAD)
    assert course.cell("Amy", "Feedback comments") == "Neat!"
    assert course.cell("Bob", "Feedback comments") == "passes 1 of 4 cases"
    course.download_again()
    course.write("o.toml", "[Bob]\nnote = '=a<b'")
    course.run(overrides="o.toml", **UPLOAD)
    assert course.cell("Bob", "Feedback comments") == "&#61;a&lt;b"


def test_an_absent_student_who_may_have_handed_in_has_no_score_anywhere(course):
    course.ids["DAN"] = "9"
    course.scores["DAN"] = 100
    assert course.run(**ALL)["Dan"] is None
    assert course.cell("Dan") == ""
    assert course.cell("Dan", "score", "g.csv") == ""


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Зорькина", "cp1251"), ("Łukasz", "cp1250"), ("뱀", "cp949"), ("Şükrü", "cp857")],
)
def test_a_roster_in_a_legacy_encoding_keeps_its_bytes(course, name, encoding):
    (course.folder / "ws.csv").write_text(WORKSHEET.replace("Amy", name), encoding)
    course.run(**ALL)
    assert f"{name},Submitted,20,".encode(encoding) in course.filled.content

"""An assignment's grades: what the judge found, and what the teacher has decided in any file.

A run reads the files that it names, and those that earlier runs have named. A student's grade is
the judge's, then the overrides', then the roster's, and then the spreadsheets'.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path

from harness.data.files import name_key
from harness.formats.classes.assignment import (
    Assignment,
    Named,
    bring_up_to_date,
    decided_on_other_cases,
    record_for,
)
from harness.formats.classes.enrolment import Enrolment, enrol
from harness.formats.classes.grades import Decision, Judgement, Origin, StudentGrade
from harness.formats.classes.overrides import Override, read_overrides
from harness.formats.classes.record import Record, Recorded, records_in
from harness.formats.classes.roster_formats import read_roster
from harness.formats.classes.spreadsheet import Spreadsheet
from harness.formats.classes.students import Student
from harness.formats.classes.tables import as_text, unmarked
from harness.formats.classes.unpacking import Unfit
from harness.formats.classes.upload import Upload
from harness.model.groups import figure
from harness.model.verdict import Verdict


class Gradebook:
    """Making it reads and checks all the files, so that no judging is wasted."""

    def __init__(self, assignment: Assignment, named: Named) -> None:
        self._named = named
        self._folders = {path.parent for path in (assignment.folder, *named.outputs)}
        records = records_in(self._folders)
        found = record_for(assignment, named, records)
        record = self._record = deepcopy(found) if found else Record()
        known_uploads = found.uploads if found else []
        # What the teacher decided about this class on other cases, which does not count here.
        self.left_behind = {} if found else decided_on_other_cases(assignment, named, records)
        # The files that earlier runs named, and that are no longer there.
        self.gone = bring_up_to_date(record, assignment, named)

        self.students = assignment.students
        self.enrolment: Enrolment | None = None
        self.upload: Upload | None = None
        if record.rosters:
            roster = read_roster(record.rosters[-1], record.column)
            self.enrolment = enrol(self.students, roster, assignment.documents)
            self.students = self.enrolment.students
            self.upload = Upload(self.enrolment, record, assignment.full)
        self._overrides = {
            path: read_overrides(path, self.students, assignment.full) for path in record.overrides
        }
        self.spreadsheets = [
            Spreadsheet(path, self._current_names, assignment.full) for path in record.spreadsheets
        ]
        ids = {name: entry.id for name, entry in record.students.items()}
        self._renamed = self._current_names(ids)
        self.earlier = self._earlier_entries()
        self._judged = {name: entry.judged for name, entry in self.earlier.items()}
        self._note_edits()

        if self.upload:
            self._read_uploads(self.upload, known_uploads, records)

    def _read_uploads(self, upload: Upload, known: list[Path], records: list[Record]) -> None:
        """An upload that another assignment's record names holds nothing of this one."""
        latest = self._named.upload
        if latest and latest.exists() and not any(latest in one.uploads for one in records):
            held = [name for name, entry in self.earlier.items() if entry.score is None]
            upload.adopt(latest, held)
            known = [*known, latest]
        for path in known:
            upload.take_edits_from(path)

    @property
    def unnamed_files(self) -> list[Path]:
        """The files that count only because an earlier run has named them."""
        record = self._record
        files = (*record.rosters, *record.overrides, *record.outputs)
        return [path for path in files if path not in self._named]

    @property
    def former_names(self) -> list[str]:
        """What students were called in the last run, and are no longer."""
        return [old for old, new in self._renamed.items() if old != new]

    def _earlier_entries(self) -> dict[str, Recorded]:
        entries = self._record.students
        if not entries and self.spreadsheets:
            return self.spreadsheets[-1].entries()
        return {self._renamed.get(name, name): entry for name, entry in entries.items()}

    def _note_edits(self) -> None:
        """Note what each edited score was typed over, so that the later decision can be told."""
        seen = {}
        for spreadsheet in self.spreadsheets:
            for name, entry in self.earlier.items():
                cell = spreadsheet.edits_of(name).get("score")
                if cell is not None:
                    edit = f"{spreadsheet.path.name}, {name}, {cell}"
                    seen[edit] = self._record.typed_over.get(edit, entry.unedited)
                    spreadsheet.typed_over[name] = seen[edit]
        self._record.typed_over = seen

    def _current_names(self, ids: Mapping[str, str]) -> dict[str, str]:
        """One who was absent has another name once they hand in, and so does a namesake."""
        current: dict[str, str] = {}
        by_spelling = {name_key(name): name for name in ids}
        strangers = []
        for student in self.students:
            written = unmarked(as_text(student.name))
            known = [name for name in (student.name, written) if name in ids]
            if known:
                current[known[0]] = student.name
            else:
                strangers.append(student)
        for student in strangers:
            rows = self.enrolment.rows[student.name] if self.enrolment else []
            spellings = [student.name, rows[0].name] if len(rows) == 1 else [student.name]
            matches = [name for name, number in ids.items() if number and number == student.id]
            matches += [by_spelling[key] for key in map(name_key, spellings) if key in by_spelling]
            free = [name for name in matches if name not in current]
            if free:
                current[free[0]] = student.name
        return current

    def problems(self) -> Iterator[str]:
        """Yield each reason why a grade may not be what the teacher meant."""
        for spreadsheet in self.spreadsheets:
            yield from spreadsheet.problems({student.name for student in self.students})

    def main_of(self, student: Student) -> str | None:
        """Return the file that the teacher has named as the program."""
        mains = [override.main for _, override in self._overrides_of(student) if override.main]
        return mains[-1] if mains else None

    def _overrides_of(self, student: Student) -> Iterator[tuple[Path, Override]]:
        for path, overrides in self._overrides.items():
            if student.name in overrides:
                yield path, overrides[student.name]

    def lacks_a_grade(self, student: Student) -> bool:
        """Whether the record has nothing for a student that could stand."""
        judged = self._judged.get(student.name)
        if judged is None or judged.verdict in (Verdict.JE, Unfit.MISSING):
            return True
        return self.main_of(student) not in (None, judged.main)

    def settle(self, judged: Mapping[str, Judgement]) -> list[StudentGrade]:
        """Take in what the judge has found about some students, and return everybody's grade."""
        self._judged |= judged
        if self.upload and self._named.replaces_grades:
            for grade in map(self._overridden, self.students):
                is_edited = any("score" in one.edits_of(grade.name) for one in self.spreadsheets)
                is_judged = grade.student.handed_in and grade.score is not None
                if is_judged or is_edited or grade.decision:
                    self.upload.replace_numbers_of(grade.name)
        grades = self.grades_with(self.spreadsheets)
        entries = {grade.name: self._entry(grade) for grade in grades}
        self._record.students = self.earlier | entries
        return grades

    def grades_with(self, spreadsheets: Sequence[Spreadsheet]) -> list[StudentGrade]:
        grades = []
        for student in self.students:
            grade = self._unedited(student)
            for spreadsheet in spreadsheets:
                grade = spreadsheet.applied_to(grade)
            grades.append(grade)
        return grades

    def _unedited(self, student: Student) -> StudentGrade:
        grade = self._overridden(student)
        return self.upload.applied_to(grade) if self.upload else grade

    def _overridden(self, student: Student) -> StudentGrade:
        judged = self._judged[student.name]
        if judged.verdict == Unfit.MISSING and not student.handed_in:
            judged = self._of_an_absent(student, judged)
        grade = StudentGrade(student, judged, judged.note)
        for path, override in self._overrides_of(student):
            if override.note:
                grade = grade.remarked(override.note)
            if override.score is not None:
                decision = Decision(Origin.OVERRIDE, path, figure(override.score), override.score)
                grade = grade.decided(decision, "the score is the teacher's")
        return grade

    def _of_an_absent(self, student: Student, judged: Judgement) -> Judgement:
        """A download may hold only a part of the class, so absence lowers no grade."""
        assert self.enrolment is not None
        assert self.upload is not None
        score = self.upload.score_uploaded_for(student.name)
        if score:
            return judged._replace(score=score, note="the grade is from an earlier upload")
        if self.enrolment.may_have_handed_in(student):
            return judged._replace(
                score=None, note="a submission that matches nobody may be theirs"
            )
        return judged

    def _entry(self, grade: StudentGrade) -> Recorded:
        source = grade.decision.file.name if grade.decision else ""
        unedited = self._unedited(grade.student).score
        return Recorded(grade.student.id, self._judged[grade.name], unedited, grade.score, source)

    def save(self) -> list[OSError]:
        """Save the record. Returns the errors, if no copy of it could be written."""
        errors = []
        for folder in self._folders:
            try:
                self._record.save(folder)
            except OSError as error:
                errors.append(error)
        return errors if len(errors) == len(self._folders) else []

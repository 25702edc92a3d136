"""What judging a class finds about one student."""

import pickle
from dataclasses import replace
from typing import NamedTuple

from harness.data.blob import digest
from harness.data.text import counted
from harness.errors import Exit
from harness.formats.classes.grades import FIRST_FAILURE, Judgement
from harness.formats.classes.students import Student
from harness.formats.classes.unpacking import Unfit, UnfitError
from harness.model.case import Case
from harness.model.groups import rounded
from harness.model.results import SolutionResult
from harness.model.verdict import Verdict
from harness.tools.cache import ResultCache
from harness.tools.toolset import Toolset
from harness.workflows.submit.examiner import Entrant, digest_of_the_judge


class Details(NamedTuple):
    """What a page shows below the grade."""

    result: SolutionResult
    # Why this program was taken, if there was a choice.
    reason: str | None


class StudentRow(NamedTuple):
    """If there was no program to judge, `unfit` says why."""

    student: Student
    cases: int
    # The file that the teacher has named as the program.
    main: str | None
    result: SolutionResult | None = None
    unfit: UnfitError | None = None
    reason: str | None = None
    # What `recall_details` takes.
    details: str = ""
    # The program that was judged.
    entrant: Entrant | None = None

    @property
    def name(self) -> str:
        return self.student.name

    @property
    def exit_code(self) -> Exit:
        """What this student means for the command's exit code. A low grade is no failure."""
        code = self.result.exit_code if self.result else Exit.PASSED
        return Exit.PASSED if code is Exit.FAILED else code

    @property
    def judged(self) -> Judgement:
        if self.unfit:
            kind = self.unfit.kind
            score = 0 if kind is Unfit.MISSING else None
            note, choices = str(self.unfit), self.unfit.choices
            return Judgement(kind, 0, self.cases, score, note, main=self.main, choices=choices)
        result = self.result
        assert result is not None
        passed = sum(case.verdict is Verdict.AC for case in result.cases)
        share = rounded(100 * passed / self.cases, 100, decimals=2)
        earned = result.grade.score if result.grade else share
        return Judgement(
            result.verdict,
            passed,
            self.cases,
            score=None if self.exit_code else earned,
            note="; ".join(filter(None, [_outcome(result), self.reason])),
            groups={group.name: group.score for group in result.groups},
            file=result.path,
            main=self.main,
            details=self.details,
        )


def _outcome(result: SolutionResult) -> str | None:
    if result.error or result.fault:
        return result.error or result.fault
    prompted = [case for case in result.failures if case.failure and case.failure.is_only_a_prompt]
    if prompted and prompted == result.failures:
        return "only a prompt differs"
    if prompted:
        return f"only a prompt differs on {counted(len(prompted), 'case')}, and others are wrong"
    return FIRST_FAILURE + result.first_failure.name if result.first_failure else None


def keep_details(cache: ResultCache, details: Details) -> str:
    """Keep them for a later run that writes this student's page, but judges only others."""
    cases = []
    for one in details.result.cases:
        case = one.case
        name_only = Case(case.name, b"", family=case.family, purpose=case.purpose, heavy=case.heavy)
        cases.append(replace(one, case=name_only))
    content = pickle.dumps(details._replace(result=replace(details.result, cases=tuple(cases))))
    token = digest(content)
    cache.keep(_key(token), content)
    return token


async def recall_details(toolset: Toolset, token: str) -> Details | None:
    content = toolset.runner.cache.recall(_key(token))
    return pickle.loads(bytes(content)) if content else None


def _key(token: str) -> str:
    """What another release has pickled may not fit the classes of this one."""
    return digest(digest_of_the_judge(), token)

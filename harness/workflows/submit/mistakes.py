"""Sorting a class's failures into the mistakes that they show."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from harness.model.results import CaseResult, SolutionResult
from harness.model.verdict import Verdict
from harness.workflows.submit.rows import StudentRow

_EXCEPTION = re.compile(r"\b[A-Z]\w*(?:Error|Exception)\b")
_COMPILER_ERROR = re.compile(
    r"(?m)(?:error(?:\[\w+\])?: |^(?=\w+Error: )|(?=undefined reference))(.+)"
)


class Mistake(NamedTuple):
    """Students who fail the same cases in the same way, or whom a compiler tells the same."""

    students: list[str]
    result: SolutionResult
    # The smallest of the cases that best tell it from the others.
    example: CaseResult | None = None


def mistakes(rows: Sequence[StudentRow]) -> list[Mistake]:
    """Group the students by their mistakes, the commonest first."""
    found: dict[Hashable, Mistake] = {}
    for row in rows:
        result = row.result
        if result and not row.exit_code and (result.failures or result.compile_error):
            found.setdefault(_signature(result), Mistake([], result)).students.append(row.name)
    shared = Counter(
        _symptom(case) for mistake in found.values() for case in mistake.result.failures
    )

    def with_example(mistake: Mistake) -> Mistake:
        failures = mistake.result.failures
        best = min(
            failures, key=lambda case: (shared[_symptom(case)], len(case.case.input)), default=None
        )
        return mistake._replace(example=best)

    return sorted(map(with_example, found.values()), key=lambda mistake: -len(mistake.students))


def first_error(result: SolutionResult) -> str:
    text = result.compile_error.text if result.compile_error else ""
    match = _COMPILER_ERROR.search(text)
    return match[1].strip() if match else text.partition("\n")[0]


def _signature(result: SolutionResult) -> Hashable:
    if result.compile_error:
        # Names and numbers differ from student to student.
        return re.sub(r"[‘'`\"]\w{2,}[’'\"]|\d+", "", first_error(result))  # noqa: RUF001
    smallest = min(result.failures, key=lambda case: len(case.case.input))
    assert smallest.failure is not None
    is_plainly_wrong = smallest.verdict is Verdict.WA and not smallest.failure.is_only_a_prompt
    return tuple(map(_way, result.failures)), smallest.failure.reason if is_plainly_wrong else None


def _symptom(case: CaseResult) -> Hashable:
    return _way(case), case.failure.reason if case.failure else None


def _way(case: CaseResult) -> Hashable:
    """Say how a case is failed: a crash goes by its signal or its exception."""
    failure = case.failure
    assert failure is not None
    if case.verdict is not Verdict.RTE:
        return case.name, case.verdict, failure.is_only_a_prompt
    return case.name, failure.rejection.cause, tuple(_EXCEPTION.findall(failure.stderr.text)[-1:])


def passed_by_nobody(rows: Sequence[StudentRow]) -> list[str]:
    """List the cases whose answers may be wrong. One student alone shows nothing."""
    results = [row.result for row in rows if row.result and row.result.cases]
    passed = {case.name for result in results for case in result.cases if not case.failure}
    tried = dict.fromkeys(case.name for result in results for case in result.cases)
    return [name for name in tried if name not in passed] if len(results) > 1 else []

"""Results as CI systems read them."""

import io
from collections.abc import Iterable

from junitparser import Error, Failure, JUnitXml, TestCase, TestSuite

from harness.data.text import printable
from harness.model.results import SolutionResult
from harness.model.verdict import Verdict
from harness.reports.summary import (
    Report,
    as_text,
    group_cell,
    out_of,
    outcome,
    printable_lines,
    shortfall,
)

Result = Error | Failure


def render(report: Report) -> str:
    if report.findings is None:
        return document(report.title, map(_judged, report.solutions))
    return document(report.title, [checked(report)])


def document(title: str, suites: Iterable[TestSuite]) -> str:
    root = JUnitXml(printable(title))
    for suite in suites:
        root.add_testsuite(suite)
    root.update_statistics()  # type: ignore[no-untyped-call]
    buffer = io.BytesIO()
    root.write(buffer, pretty=False)
    return buffer.getvalue().decode() + "\n"


def broken(name: str, error: str) -> TestSuite:
    suite = TestSuite(printable(name))
    suite.add_testcase(_test(name, "the problem", 0, _fault(Verdict.JE, error)))
    return suite


def _test(suite: str, name: str, seconds: float = 0, *results: Result) -> TestCase:
    test = TestCase(printable(name), printable(suite), round(seconds, 4))
    test.result = list(results)
    return test


def _fault(verdict: str, message: str, text: str = "") -> Result:
    """Make a failure or an error. XML cannot hold most controls, so they are spelled out."""
    kind = Error if verdict == Verdict.JE else Failure
    fault = kind(printable(message), verdict)
    fault.text = printable_lines(text or message)
    return fault


def _judged(solution: SolutionResult) -> TestSuite:
    tests = []
    if not solution.cases:
        text = solution.compile_error.text if solution.compile_error else ""
        tests.append(
            _test(solution.path, "build", 0, _fault(solution.verdict, outcome(solution), text))
        )
    for result in solution.cases:
        faults = []
        if result.failure:
            faults.append(_fault(result.verdict, result.failure.reason, as_text(result)))
        tests.append(_test(solution.path, result.case.name, result.wall_seconds, *faults))
    if solution.grade and solution.cases and not solution.failures and not solution.grade.full:
        fault = _fault("JE" if solution.fault else "score", outcome(solution), shortfall(solution))
        tests.append(_test(solution.path, "score", 0, fault))
    suite = TestSuite(printable(solution.path))
    _add_scores(suite, solution)
    suite.add_testcases(tests)
    return suite


def _add_scores(suite: TestSuite, solution: SolutionResult, prefix: str = "") -> None:
    """Add each group's score as a property, since JUnit has no tables."""
    grade = solution.grade
    if grade:
        cells = {f"group {group.name}": group_cell(group) for group in solution.groups}
        for name, value in ({"score": out_of(grade.score, grade.max_score)} | cells).items():
            suite.add_property(printable(prefix + name), value)


def checked(report: Report, title: str = "harness check") -> TestSuite:
    """Make a test for every solution and one for the test set. Warnings are their output."""
    suite = TestSuite(printable(title))
    for solution in report.solutions:
        _add_scores(suite, solution, f"{solution.path}: ")
    for name in ("", *(solution.path for solution in report.solutions)):
        found = [finding for finding in report.findings or () if finding.solution == name]
        errors = "\n".join(finding.message for finding in found if finding.is_error)
        faults = [_fault("check", errors.partition("\n")[0], errors)] if errors else []
        test = _test(title, name or "the test set", 0, *faults)
        warnings = "\n".join(finding.message for finding in found if not finding.is_error)
        if warnings:
            test.system_out = printable_lines(warnings)
        suite.add_testcase(test)
    return suite

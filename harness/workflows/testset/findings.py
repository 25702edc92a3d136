"""The half of `check` that holds each known solution to what is promised of it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.data.files import shown
from harness.data.text import shell_words
from harness.model.groups import Grade, GroupResult, figure
from harness.model.problem import ResolvedProblem
from harness.model.results import CaseResult, Finding, Severity, SolutionResult
from harness.model.solutions import PARTIAL, GroupPromise, KnownSolution, Promise
from harness.model.spec import SPEC_NAME
from harness.model.verdict import Verdict
from harness.workflows.testset.solutions import near_misses

_SLACK = 1e-5


def findings_on_solutions(
    problem: ResolvedProblem, solutions: Sequence[KnownSolution], results: Sequence[SolutionResult]
) -> Iterator[Finding]:
    pairs = list(zip(solutions, results, strict=True))
    for known, result in pairs:
        search = _how_to_search(problem, known)
        findings = list(findings_on(known, result, search))
        yield from findings
        if not (known.accepted or any(finding.is_error for finding in findings)):
            yield from _too_near_the_limit(problem, known, result, search)
    if not any(known.accepted for known in solutions):
        yield Finding("solutions", "there is no accepted solution to show that one can pass")
    elif not any(known.accepted and result.cases for known, result in pairs):
        message = "no accepted solution was judged, so nothing shows that one can pass"
        yield Finding("solutions", message)
    if all(known.accepted for known in solutions):
        yield Finding("solutions", "there is no wrong solution to catch", Severity.WARNING)


def _how_to_search(problem: ResolvedProblem, known: KnownSolution) -> str:
    words = ["harness", "slowest", shown(known.path).removeprefix("./")]
    if problem.root.resolve() != Path.cwd():
        words += ["--problem", shown(problem.root)]
    if problem.plan is None:
        words += ["--spec", SPEC_NAME]
    return f". To search for a case, run `{shell_words([*words, '--save'])}`"


def _too_near_the_limit(
    problem: ResolvedProblem, known: KnownSolution, result: SolutionResult, search: str
) -> Iterator[Finding]:
    margin = problem.time_margins.too_slow
    for near in near_misses(result, problem.cases.scoring, margin):
        assert result.limits is not None
        used = f"{near.cpu_seconds:.2f} s against {result.limits.seconds:g} s, on {near.name}"
        message = f"is under {margin:g} times the time limit, and may pass elsewhere: {used}"
        yield Finding("solutions", f"{known.name} {message}{search}", Severity.WARNING, known.name)


def findings_on(
    known: KnownSolution, result: SolutionResult, search: str = ""
) -> Iterator[Finding]:
    """`search` is what to add if it passes where it should run out of time or memory."""

    def finding(message: str, severity: Severity = Severity.FAILED) -> Finding:
        return Finding("solutions", f"{known.name} {message}", severity, known.name)

    breaches = _all_breaches(known, result, search)
    if result.error:
        # A package may hold any language, but one that has a row needs its compiler.
        if known.optional and not result.language:
            yield finding("was not judged: add its language to languages.toml", Severity.WARNING)
        else:
            yield finding(f"was not judged: {result.error}", Severity.UNCHECKED)
    elif result.compile_error:
        yield finding(f"does not compile:\n{result.compile_error.text}")
    elif result.fault:
        yield finding(f"got {result.fault}", Severity.BROKEN)
    elif breaches:
        yield from (finding(message, severity) for message, severity in breaches)
    elif known.accepted:
        if result.limits and result.cpu_seconds > result.limits.seconds / 2:
            used = f"{result.cpu_seconds:.2f} s of {result.limits.seconds:g} s"
            yield finding(f"uses over half the time limit: {used}", Severity.WARNING)
    elif len(result.failures) == 1 and not result.grade:
        yield finding(
            f"is caught by only one case, {result.failures[0].case.name}", Severity.WARNING
        )


def _all_breaches(
    known: KnownSolution, result: SolutionResult, search: str
) -> list[tuple[str, Severity]]:
    """List the broken promises. A wrong verdict explains a wrong score, but a warning does not."""
    found = [breach for promise in known.promises for breach in _breaches(promise, result, search)]
    if all(severity is Severity.WARNING for _, severity in found):
        found += _breaches_of_grades(known, result, search)
    return found


def _breaches(
    promise: Promise, solution: SolutionResult, search: str
) -> Iterator[tuple[str, Severity]]:
    results = [result for result in solution.cases if promise.covers(result.case.name)]
    first = next((result for result in results if result.failure), None)
    stray = next((result for result in results if result.verdict not in promise.permitted), None)
    if stray and (stray is first or stray.verdict not in promise.tolerated):
        yield (
            f"got {_described(stray)}, but may only get {_either(promise.permitted)}",
            Severity.FAILED,
        )
    elif results and not any(result.verdict in promise.required for result in results):
        got = f"got {_described(first)}" if first else "passes every case"
        cure = search if _is_about_limits(promise.required) else ""
        yield f"{got}, but should get {_either(promise.required)}{cure}", Severity.FAILED
    elif stray:
        yield (
            f"also gets {_described(stray)}, to which a contest system may object",
            Severity.WARNING,
        )


def _breaches_of_grades(
    known: KnownSolution, result: SolutionResult, search: str
) -> Iterator[tuple[str, Severity]]:
    if result.grade is None:
        if known.path.parent.name == PARTIAL:
            yield "is partially accepted, but the problem has no groups", Severity.FAILED
        return
    for promise in known.grades:
        for message in _broken(promise, result.grade):
            cure = search if _is_about_limits(promise.verdicts) else ""
            yield message + cure, Severity.FAILED if promise.binding else Severity.WARNING


def _is_about_limits(verdicts: frozenset[Verdict]) -> bool:
    return Verdict.WA not in verdicts and not verdicts.isdisjoint({Verdict.TLE, Verdict.MLE})


def _broken(promise: GroupPromise, grade: Grade) -> Iterator[str]:
    least, most = promise.scores
    groups = [group for name, group in grade.groups.items() if re.fullmatch(promise.groups, name)]
    if not groups:
        yield f"promises a score for a group that does not exist: {promise.groups}"
    for group in groups:
        where = f" in {group.name}" if group.name else ""
        if group.verdict not in promise.verdicts:
            case = f" on {group.failed_on}" if group.failed_on else ""
            yield f"got {group.verdict}{where}{case}, but should get {_either(promise.verdicts)}"
        if not least - _SLACK <= group.score <= most + _SLACK:
            wanted = " to ".join(dict.fromkeys(map(figure, promise.scores)))
            why = _first_failure(grade, group) if group.score < least else ""
            yield f"scores {figure(group.score)}{where}, but should score {wanted}{why}"
    if promise.full is False and grade.full and grade.max_score is not None:
        yield "gets the full score, but should get only a part of it"
    if promise.full and not grade.full:
        yield f"scores {figure(grade.score)}, which is not the full score{_first_failure(grade)}"


def _first_failure(grade: Grade, within: GroupResult | None = None) -> str:
    groups = [within] if within and within.failed_on else grade.groups.values()
    failed = next((group for group in groups if group.failed_on), None)
    return f": it gets {failed.verdict} on {failed.failed_on}" if failed else ""


def _described(result: CaseResult) -> str:
    reason = f" ({result.failure.reason})" if result.failure else ""
    return f"{result.verdict} on {result.case.name}{reason}"


def _either(verdicts: frozenset[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts)

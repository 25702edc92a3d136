"""The half of `check` that holds each known solution to the verdict of its folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.errors import UsageError
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.groups import Grade, figure
from harness.model.limits import Limits
from harness.model.problem import Generators
from harness.model.results import CaseResult, Finding, Severity, SolutionResult
from harness.model.solutions import PARTIAL, GroupPromise, KnownSolution, Promise
from harness.model.verdict import EXHAUSTED, Verdict
from harness.programs.build import Unbuilt
from harness.programs.languages import languages, of_extension
from harness.programs.runnable import Runnable

_NO_FLUKE = 2
_SLACK = 1e-5


def with_those_of(plan: Generators, known: Sequence[KnownSolution]) -> tuple[KnownSolution, ...]:
    """The solutions, with what the plan promises of each, named with or without its folder."""
    names = {name for each in known for name in (each.name, each.path.name)}
    if unknown := plan.promises.keys() - names:
        raise UsageError(f"the plan has a promise for {min(unknown)}, which is no solution")
    return tuple(
        each._replace(
            grades=each.grades
            + plan.promises.get(each.name, ())
            + plan.promises.get(each.path.name, ())
        )
        for each in known
    )


async def build_known(engine: Engine, known: KnownSolution) -> Runnable | Unbuilt:
    """A package's language codes are ours, but for a version number; else the extension decides."""
    language = languages().get(known.language) or languages().get(known.language.removesuffix("3"))
    usual = of_extension(known.path.suffix)
    if known.language and not language and usual and usual.name not in known.language:
        return Unbuilt(known.name, error=UsageError(f"there is no row for {known.language}"))
    included = engine.project.included
    return await engine.builder.build(
        str(known.path), language, entry=known.entry, included=included
    )


async def judge_known(
    engine: Engine, known: KnownSolution, cases: Sequence[Case], limits: Limits, run_all: bool
) -> SolutionResult:
    """Unless `run_all`, a solution that is well caught skips the families that have caught it."""
    if isinstance(built := await build_known(engine, known), Unbuilt):
        return replace(built.result, path=known.name)
    trial = Trial(engine, built, engine.limits(built, limits), engine.project.cases.scoring)
    failures: list[CaseResult] = []
    thorough = run_all or any(promise.scope for promise in known.promises)

    if trial.scoring:
        return replace(await trial.graded(cases, thorough), path=known.name)

    def is_news(case: Case) -> bool:
        if thorough or not case.family or len(failures) < _NO_FLUKE:
            return True
        return all(failure.case.family != case.family for failure in failures)

    def go_on(result: CaseResult) -> bool:
        if not result.failure:
            return True
        failures.append(result)
        if result.verdict is Verdict.JE or known.accepted:
            return False
        # Each of these failures takes a whole limit to see.
        return thorough or sum(failure.verdict in EXHAUSTED for failure in failures) < _NO_FLUKE

    return replace(await trial.solution(filter(is_news, cases), go_on), path=known.name)


def all_findings(
    solutions: Sequence[KnownSolution], results: Sequence[SolutionResult]
) -> Iterator[Finding]:
    for known, result in zip(solutions, results, strict=True):
        yield from _findings(known, result)
    if not any(
        known.accepted and result.cases for known, result in zip(solutions, results, strict=True)
    ):
        yield Finding(
            "solutions", "no accepted solution was judged, so nothing shows that one can pass"
        )
    if all(known.accepted for known in solutions):
        yield Finding("solutions", "there is no wrong solution to catch", Severity.WARNING)


def _findings(known: KnownSolution, result: SolutionResult) -> Iterator[Finding]:
    def finding(message: str, severity: Severity = Severity.FAILED) -> Finding:
        return Finding("solutions", f"{known.name} {message}", severity, known.name)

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
    elif breaches := _all_breaches(known, result):
        yield from (finding(*breach) for breach in breaches)
    elif known.accepted:
        if result.limits and result.cpu_seconds > result.limits.seconds / 2:
            used = f"{result.cpu_seconds:.2f} s of {result.limits.seconds:g} s"
            yield finding(f"uses over half the time limit: {used}", Severity.WARNING)
    elif len(result.failures) == 1 and not result.grade:
        yield finding(
            f"is caught by only one case, {result.failures[0].case.name}", Severity.WARNING
        )


def _all_breaches(known: KnownSolution, result: SolutionResult) -> list[tuple[str, Severity]]:
    """A wrong verdict explains a wrong score, but a mere warning does not."""
    found = [each for promise in known.promises for each in _breaches(promise, result)]
    if all(severity is Severity.WARNING for _, severity in found):
        found += _breaches_of_grades(known, result)
    return found


def _breaches(promise: Promise, solution: SolutionResult) -> Iterator[tuple[str, Severity]]:
    results = [each for each in solution.cases if promise.covers(each.case.name)]
    first = next((each for each in results if each.failure), None)
    stray = next((each for each in results if each.verdict not in promise.permitted), None)
    if stray and (stray is first or stray.verdict not in promise.tolerated):
        yield (
            f"got {_described(stray)}, but may only get {_either(promise.permitted)}",
            Severity.FAILED,
        )
    elif results and not any(each.verdict in promise.required for each in results):
        got = f"got {_described(first)}" if first else "passes every case"
        yield f"{got}, but should get {_either(promise.required)}", Severity.FAILED
    elif stray:
        yield (
            f"also gets {_described(stray)}, to which a contest system may object",
            Severity.WARNING,
        )


def _breaches_of_grades(
    known: KnownSolution, result: SolutionResult
) -> Iterator[tuple[str, Severity]]:
    if result.grade is None:
        if known.path.parent.name == PARTIAL:
            yield "is partially accepted, but the problem has no groups", Severity.FAILED
        return
    for promise in known.grades:
        for message in _broken(promise, result.grade):
            yield message, Severity.FAILED if promise.binding else Severity.WARNING


def _broken(promise: GroupPromise, grade: Grade) -> Iterator[str]:
    (least, most), names = promise.scores, re.compile(promise.groups)
    if not (groups := [each for name, each in grade.groups.items() if names.fullmatch(name)]):
        yield f"promises a score for a group that does not exist: {promise.groups}"
    for group in groups:
        where = f" in {group.name}" if group.name else ""
        if group.verdict not in promise.verdicts:
            case = f" on {group.failed_on}" if group.failed_on else ""
            yield f"got {group.verdict}{where}{case}, but should get {_either(promise.verdicts)}"
        if not least - _SLACK <= group.score <= most + _SLACK:
            wanted = " to ".join(dict.fromkeys(map(figure, promise.scores)))
            yield f"scores {figure(group.score)}{where}, but should score {wanted}"
    if promise.full is False and grade.full and grade.max_score is not None:
        yield "gets the full score, but should get only a part of it"
    if promise.full and not grade.full:
        yield f"scores {figure(grade.score)}, which is not the full score"


def _described(result: CaseResult) -> str:
    reason = f" ({result.failure.reason})" if result.failure else ""
    return f"{result.verdict} on {result.case.name}{reason}"


def _either(verdicts: frozenset[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts)

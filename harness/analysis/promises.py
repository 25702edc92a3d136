"""The half of `check` that holds each known solution to the verdict of its folder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.core.errors import Exit
from harness.core.model import Case, Limits, Verdict
from harness.core.project import KnownSolution, Promise
from harness.core.results import CaseResult, Finding, SolutionResult
from harness.judging.judge import Judge
from harness.programs.build import Unbuilt
from harness.programs.languages import Language, languages
from harness.programs.program import Program

# Each of these failures takes a whole limit to see.
_COSTLY = (Verdict.TLE, Verdict.MLE, Verdict.OLE)
_NO_FLUKE = 2


def _language(known: KnownSolution) -> Language | None:
    """A package's language codes are ours, but for a version number; else the extension decides."""
    return languages().get(known.language.removesuffix("3"))


def build_known(judge: Judge, solutions: Sequence[KnownSolution]) -> list[Program | Unbuilt]:
    return judge.builder.build_all([(str(each.path), _language(each)) for each in solutions])


def judge_known(
    judge: Judge,
    known: KnownSolution,
    program: Program | Unbuilt,
    cases: Sequence[Case],
    limits: Limits,
    exact_seconds: float | None,
    run_all: bool,
) -> SolutionResult:
    """Unless `run_all`, a solution that is well caught skips the families that have caught it."""
    if isinstance(program, Unbuilt):
        return replace(program.result, path=known.name)
    failures: list[CaseResult] = []
    thorough = run_all or any(promise.covers for promise in known.promises)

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
        return thorough or sum(failure.verdict in _COSTLY for failure in failures) < _NO_FLUKE

    result = judge.solution(
        program, filter(is_news, cases), program.limits(limits, exact_seconds), go_on
    )
    return replace(result, path=known.name)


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
        yield Finding("solutions", "there is no wrong solution to catch", Exit.PASSED)


def _findings(known: KnownSolution, result: SolutionResult) -> Iterator[Finding]:
    def finding(message: str, code: Exit = Exit.FAILED) -> Finding:
        return Finding("solutions", f"{known.name} {message}", code, known.name)

    if result.error:
        # A package may hold any language, but one that has a row needs its compiler.
        if known.promises[0].strict and not result.language:
            yield finding("was not judged: add its language to languages.toml", Exit.PASSED)
        else:
            yield finding(f"was not judged: {result.error}", Exit.UNUSABLE)
    elif result.compile_error:
        yield finding(f"does not compile:\n{result.compile_error.text}")
    elif result.exit_code is Exit.BROKEN:
        yield finding(f"got {_described(result.cases[-1])}", Exit.BROKEN)
    elif breaches := [each for promise in known.promises for each in _breaches(promise, result)]:
        yield from (finding(*breach) for breach in breaches)
    elif known.accepted:
        if result.limits and result.cpu_seconds > result.limits.seconds / 2:
            used = f"{result.cpu_seconds:.2f} s of {result.limits.seconds:g} s"
            yield finding(f"uses over half the time limit: {used}", Exit.PASSED)
    elif len(result.failures) == 1:
        yield finding(f"is caught by only one case, {result.failures[0].case.name}", Exit.PASSED)


def _breaches(promise: Promise, solution: SolutionResult) -> Iterator[tuple[str, Exit]]:
    results = [
        each for each in solution.cases if not promise.covers or promise.covers(each.case.name)
    ]
    first = next((each for each in results if each.failure), None)
    stray = next((each for each in results if each.verdict not in promise.permitted), None)
    if stray and (promise.strict or stray is first):
        yield f"got {_described(stray)}, but may only get {_either(promise.permitted)}", Exit.FAILED
    elif results and not any(each.verdict in promise.required for each in results):
        got = f"got {_described(first)}" if first else "passes every case"
        yield f"{got}, but should get {_either(promise.required)}", Exit.FAILED
    elif stray:
        yield f"also gets {_described(stray)}, to which a contest system may object", Exit.PASSED


def _described(result: CaseResult) -> str:
    reason = f" ({result.failure.reason})" if result.failure else ""
    return f"{result.verdict} on {result.case.name}{reason}"


def _either(verdicts: frozenset[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts)

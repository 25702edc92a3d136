"""The half of `check` that holds each known solution to the verdict of its folder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.core.case import Case
from harness.core.errors import Exit, UsageError
from harness.core.known import KnownSolution, Promise
from harness.core.model import EXHAUSTED, Limits, Verdict
from harness.core.results import CaseResult, Finding, Severity, SolutionResult
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.programs.build import Unbuilt
from harness.programs.languages import languages, of_extension
from harness.programs.runnable import Runnable

_NO_FLUKE = 2


async def build_known(engine: Engine, known: KnownSolution) -> Runnable | Unbuilt:
    """A package's language codes are ours, but for a version number; else the extension decides."""
    language = languages().get(known.language.removesuffix("3"))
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
    failures: list[CaseResult] = []
    thorough = run_all or any(promise.scope for promise in known.promises)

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

    trial = Trial(engine, built, engine.limits(built, limits))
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
    elif result.exit_code is Exit.BROKEN:
        yield finding(f"got {_described(result.cases[-1])}", Severity.BROKEN)
    elif breaches := [each for promise in known.promises for each in _breaches(promise, result)]:
        yield from (finding(*breach) for breach in breaches)
    elif known.accepted:
        if result.limits and result.cpu_seconds > result.limits.seconds / 2:
            used = f"{result.cpu_seconds:.2f} s of {result.limits.seconds:g} s"
            yield finding(f"uses over half the time limit: {used}", Severity.WARNING)
    elif len(result.failures) == 1:
        yield finding(
            f"is caught by only one case, {result.failures[0].case.name}", Severity.WARNING
        )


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


def _described(result: CaseResult) -> str:
    reason = f" ({result.failure.reason})" if result.failure else ""
    return f"{result.verdict} on {result.case.name}{reason}"


def _either(verdicts: frozenset[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts)

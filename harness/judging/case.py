"""Judging one program on one case."""

import os
import signal
from dataclasses import replace
from typing import Any

from harness.core.case import Case
from harness.core.compare import Mismatch
from harness.core.excerpt import Excerpt
from harness.core.model import Limits, Verdict
from harness.core.results import CaseResult, Failure
from harness.judging.checkers import Rejection, check
from harness.judging.engine import Engine
from harness.judging.hints import hint
from harness.judging.verdict import misconduct
from harness.process.job import Run
from harness.programs.runnable import Runnable


async def judge_case(
    engine: Engine, runnable: Runnable, limits: Limits, case: Case, *, alone: bool = False
) -> CaseResult:
    limits = limits.for_answer(len(case.answer or b""))
    job: dict[str, Any] = {
        "stdin": engine.store.tidied(case.input),
        "files": case.files,
        "timed": True,
    }

    async def attempt(**details: bool) -> tuple[Run, Rejection | None]:
        run = await engine.run(runnable, limits, case.arguments, alone=alone, **job, **details)
        if fault := misconduct(run, limits, () if run.succeeded else runnable.out_of_memory):
            return run, (fault[0], Mismatch(fault[1]))
        return run, await check(engine, case, run.stdout)

    forked = None if alone else await engine.run_forked(runnable, limits, case.arguments, **job)
    if forked and forked.succeeded and not await check(engine, case, forked.stdout):
        return _result(case, forked, Verdict.AC)

    run, rejection = await attempt()
    if rejection and run.succeeded and run.reopened:
        run, rejection = await attempt(piped=True)
    if rejection is None:
        return _result(case, run, Verdict.AC)
    verdict, mismatch = rejection
    if verdict is Verdict.RTE and run.exit_code == -signal.SIGSEGV:
        again = await engine.run(runnable, limits, case.arguments, tripwire=True, **job)
        if again.exit_code == -signal.SIGSYS:
            verdict = Verdict.MLE
            mismatch = Mismatch("the program asked for more memory than the machine has")

    answer = None if case.answer is None else engine.store.tidied(case.answer)
    right = (
        verdict is Verdict.RTE
        and answer
        and run.stdout
        and not await check(engine, case, run.stdout)
    )
    failure = Failure(
        mismatch.reason,
        Excerpt.head(job["stdin"]),
        None if answer is None else Excerpt.around(answer, mismatch.in_answer),
        Excerpt.around(run.stdout, mismatch.in_output),
        Excerpt.of_errors(run.stderr, {path: os.path.basename(path) for path in runnable.sources}),
        hint(runnable, run, limits, verdict, right=bool(right), blank=answer == b""),
    )
    # Neighbours inflate a time, and so does any other work on the machine. They put none to sleep.
    borderline = verdict is Verdict.TLE and (
        not run.stopped or (run.stopped == "cpu" and run.crowded)
    )
    return replace(
        _result(case, run, verdict), failure=failure, borderline=borderline and not alone
    )


def _result(case: Case, run: Run, verdict: Verdict) -> CaseResult:
    return CaseResult(case, verdict, run.cpu_seconds, run.wall_seconds, run.memory_kib)

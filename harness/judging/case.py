"""Judging one program on one case."""

import os
import signal
from dataclasses import replace
from typing import Any

from harness.core.blob import Blob
from harness.core.case import Case
from harness.core.compare import Mismatch
from harness.core.excerpt import Excerpt
from harness.core.model import Limits, Verdict
from harness.core.results import CaseResult, Failure, Transcript
from harness.judging.checkers import Rejection, check
from harness.judging.engine import Engine
from harness.judging.hints import hint
from harness.judging.verdict import misconduct
from harness.process.job import Run
from harness.programs.runnable import Runnable


async def judge_case(
    engine: Engine, runnable: Runnable, limits: Limits, case: Case, *, alone: bool = False
) -> CaseResult:
    return await _Judging(engine, runnable, limits, case, alone).result()


class _Judging:
    def __init__(
        self, engine: Engine, runnable: Runnable, limits: Limits, case: Case, alone: bool
    ) -> None:
        self._engine, self._runnable, self._case, self._alone = engine, runnable, case, alone
        self._limits = limits.for_answer(len(case.answer or b""))
        self._input = engine.store.tidied(case.input)
        reads, self._writes = engine.project.files
        self._job: dict[str, Any] = {
            "stdin": b"" if reads else self._input,
            "files": {**case.files, reads: self._input} if reads else case.files,
            "collect": [self._writes] if self._writes else (),
            "timed": True,
        }

    async def result(self) -> CaseResult:
        engine, case = self._engine, self._case
        if not self._alone:
            forked = await engine.run_forked(
                self._runnable, self._limits, case.arguments, **self._job
            )
            if forked and not await self._rejection(run := self._with_output(forked)):
                return self._result(run, Verdict.AC)
        rejection = await self._rejection(run := await self._run())
        if rejection and run.succeeded and run.reopened:
            rejection = await self._rejection(run := await self._run(piped=True))
        if rejection is None:
            return self._result(run, Verdict.AC)
        crashed = rejection[0] is Verdict.RTE and run.exit_code == -signal.SIGSEGV
        if crashed and (await self._run(tripwire=True)).exit_code == -signal.SIGSYS:
            rejection = (
                Verdict.MLE,
                Mismatch("the program asked for more memory than the machine has"),
            )
        return await self._failed(run, *rejection)

    async def _run(self, **details: bool) -> Run:
        arguments, job = self._case.arguments, self._job | details
        return self._with_output(
            await self._engine.run(
                self._runnable, self._limits, arguments, alone=self._alone, **job
            )
        )

    def _with_output(self, run: Run) -> Run:
        if not self._writes:
            return run
        output = run.files.get(self._writes, b"")
        return replace(run, stdout=output, output_bytes=max(run.output_bytes, len(output)))

    async def _rejection(self, run: Run) -> Rejection | None:
        patterns = () if run.succeeded else self._runnable.out_of_memory
        if fault := misconduct(run, self._limits, patterns):
            return fault[0], Mismatch(fault[1])
        return await check(self._engine, self._case, run.stdout)

    def _result(self, run: Run, verdict: Verdict, failure: Failure | None = None) -> CaseResult:
        # Neighbours inflate a time, as does any other work on the machine, but put none to sleep.
        inflated = not run.stopped or (run.stopped == "cpu" and run.crowded)
        borderline = verdict is Verdict.TLE and inflated and not self._alone
        transcript = None
        if self._engine.choices.verbose:
            transcript = Transcript(self._input, self._answer, run.stdout, run.stderr)
        usage = run.cpu_seconds, run.wall_seconds, run.memory_kib
        return CaseResult(self._case, verdict, *usage, failure, borderline, transcript)

    @property
    def _answer(self) -> Blob | None:
        return None if self._case.answer is None else self._engine.store.tidied(self._case.answer)

    async def _failed(self, run: Run, verdict: Verdict, mismatch: Mismatch) -> CaseResult:
        answer, runnable = self._answer, self._runnable
        advice = hint(runnable, run, self._limits, verdict, self._engine.project.files)
        if verdict is Verdict.WA and answer == b"":
            advice = "The answer file is empty. If it should not be, the fault is in the case."
        elif (
            verdict is Verdict.RTE
            and answer
            and run.stdout
            and not await check(self._engine, self._case, run.stdout)
        ):
            advice = (
                f"The output is right, but a program must also exit with code 0. {advice}".strip()
            )
        failure = Failure(
            mismatch.reason,
            Excerpt.head(self._input),
            None if answer is None else Excerpt.around(answer, mismatch.in_answer),
            Excerpt.around(run.stdout, mismatch.in_output),
            Excerpt.of_errors(
                run.stderr, {path: os.path.basename(path) for path in runnable.sources}
            ),
            advice,
        )
        return self._result(run, verdict, failure)

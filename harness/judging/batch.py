"""One run of a program that reads its input, writes its output, and is then checked."""

import signal
from dataclasses import replace
from typing import Any, NamedTuple

from harness.judging.checkers import NO_FILES, Files, Ruling, rule
from harness.judging.engine import Engine
from harness.judging.verdict import misconduct
from harness.model.case import Case
from harness.model.comparison import Comparison, Mismatch
from harness.model.limits import Limits
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.process.job import Run
from harness.programs.runnable import Runnable


class Pass(NamedTuple):
    """One run that is to be judged. After the first, `case` has the input that the checker gave."""

    engine: Engine
    runnable: Runnable
    limits: Limits
    case: Case
    alone: bool
    number: int = 0
    feedback: Files = NO_FILES

    def misconduct(self, run: Run) -> Ruling | None:
        fault = misconduct(run, self.limits, () if run.succeeded else self.runnable.out_of_memory)
        return Ruling((fault[0], Mismatch(fault[1]))) if fault else None


async def run_batch(this: Pass, checker: Comparison | Program) -> tuple[Run, Ruling]:
    """The run's `stdout` is its output, wherever the problem has it written."""
    engine, runnable, limits, case = this[:4]
    data, (reads, writes) = engine.store.tidied(case.input), engine.project.files
    job: dict[str, Any] = {
        "stdin": b"" if reads else data,
        "files": {**case.files, reads: data} if reads else case.files,
        "collect": [writes] if writes else (),
        "timed": True,
        "room": this.number,
    }

    async def fresh(**details: bool) -> Run:
        return await engine.run(runnable, limits, case.arguments, alone=this.alone, **job | details)

    async def judged(run: Run) -> tuple[Run, Ruling]:
        if writes:
            output = run.files.get(writes, b"")
            run = replace(run, stdout=output, output_bytes=max(run.output_bytes, len(output)))
        return run, this.misconduct(run) or await rule(
            engine, checker, case, run.stdout, this.feedback
        )

    forked = (
        None if this.alone else await engine.run_forked(runnable, limits, case.arguments, **job)
    )
    if forked and not (outcome := await judged(forked))[1].rejection:
        return outcome
    run, ruling = await judged(await fresh())
    if ruling.rejection and run.succeeded and run.reopened:
        run, ruling = await judged(await fresh(piped=True))
    crashed = ruling.rejection and ruling.rejection[0] is Verdict.RTE
    segmentation_fault = crashed and run.exit_code == -signal.SIGSEGV
    if segmentation_fault and (await fresh(tripwire=True)).exit_code == -signal.SIGSYS:
        reason = "the program asked for more memory than the machine has"
        return run, Ruling((Verdict.MLE, Mismatch(reason)))
    return run, ruling

"""One pass of a program on a case, and how it is run when the program gets the whole input."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from harness.data.blob import Blob
from harness.judging.calls import result_mismatch
from harness.judging.checkers import Ruling, check_output
from harness.judging.prompts import without_prompts
from harness.judging.verdict import reject_run
from harness.model.call import RESULT_FORM
from harness.model.case import Case
from harness.model.limits import Limits
from harness.model.protocol import Protocol
from harness.model.rejection import Cause, Rejection
from harness.process.job import Run
from harness.process.sandbox import Sandbox
from harness.programs.runnable import Runnable
from harness.tools.toolset import Toolset


class Pass(NamedTuple):
    """One run that is to be judged. After the first, `case` has the input that the checker gave."""

    toolset: Toolset
    program: Runnable
    limits: Limits
    case: Case
    # Nothing is to run beside it.
    alone: bool = False
    # It is to be a new process, and neither a fork nor a scout.
    fresh: bool = False
    # How many passes came before, and what the checker left in the last of them.
    earlier_passes: int = 0
    feedback: Mapping[str, Blob] = {}
    # It may go on for so many times its limit, to show how far over that it is.
    leeway: float = 1

    @property
    def allowed(self) -> Limits:
        """The limits at which it is stopped. Its verdict goes by `limits`."""
        if self.leeway == 1:
            return self.limits
        return replace(self.limits, seconds=self.limits.seconds * self.leeway)

    @property
    def protocol(self) -> Protocol:
        return self.toolset.problem.protocol_of(self.case)

    @property
    def sandbox(self) -> Sandbox:
        return self.toolset.isolation.sandbox_for(self.program, self.earlier_passes)

    def reject(self, run: Run) -> Rejection | None:
        patterns = () if run.succeeded else self.program.out_of_memory
        return reject_run(run, self.limits, patterns)


class Outcome(NamedTuple):
    """A run and the ruling on it. Its `stdout` is its output, wherever that was written."""

    run: Run
    ruling: Ruling

    @property
    def cause(self) -> Cause | None:
        return self.ruling.rejection.cause if self.ruling.rejection else None


async def run_batch(current: Pass, *, tripwire: bool = False) -> Run:
    """Give the program its input, on standard input or in its file, and collect its output."""
    runner = current.toolset.runner
    protocol = current.protocol
    case = current.case
    stdin = runner.store.tidied(case.input)
    own = {
        name: data for name, data in current.program.data.items() if name != protocol.output_file
    }
    files = {**own, **case.files} if own else case.files
    if protocol.input_file:
        files = {**files, protocol.input_file: stdin}
        stdin = b""
    run = await runner.run(
        current.program,
        current.allowed,
        current.sandbox,
        case.arguments,
        alone=current.alone,
        may_fork=current.program.fork_is_exact and not (current.alone or current.fresh),
        scouts=None if current.fresh or protocol.passes > 1 else current.toolset.scouts,
        stdin=stdin,
        files=files,
        collect=_files_to_collect(current),
        timed=True,
        tripwire=tripwire,
    )
    if protocol.output_file is None:
        return run
    output = run.files.get(protocol.output_file, b"")
    return run._replace(stdout=output, output_bytes=max(run.output_bytes, len(output)))


def _files_to_collect(current: Pass) -> list[str]:
    if current.toolset.problem.code.call:
        return [RESULT_FORM]
    return [current.protocol.output_file] if current.protocol.output_file else []


async def judge_batch(current: Pass, run: Run) -> Outcome:
    rejection = current.reject(run)
    if rejection:
        return Outcome(run, Ruling(rejection))
    answer, comparison = current.case.answer, current.protocol.comparison
    if current.toolset.problem.code.call and comparison and answer is not None:
        answer = current.toolset.runner.store.tidied(answer)
        return Outcome(run, Ruling(result_mismatch(comparison, answer, run)))
    ruling = await check_output(current.toolset, current.case, run.stdout, current.feedback)
    if ruling.rejection and current.toolset.problem.marking.allows_prompts:
        return Outcome(run, await ruling_without_prompts(current, run) or ruling)
    return Outcome(run, ruling)


async def ruling_without_prompts(current: Pass, run: Run) -> Ruling | None:
    """Return the ruling on an output that is only wrong for its prompts, and None for any other."""
    output = without_prompts(current.program, run.stdout)
    if output is None or not current.protocol.is_batch:
        return None
    ruling = await check_output(current.toolset, current.case, output)
    return None if ruling.rejection else ruling

"""Running programs on cases, and saying what went wrong."""

from __future__ import annotations

import errno
import os
import signal
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import Self

from harness.core.compare import Comparison, Mismatch
from harness.core.errors import UsageError
from harness.core.excerpt import Excerpt
from harness.core.model import Case, Limits, Verdict, read
from harness.core.problem import Checker
from harness.core.results import CaseResult, Failure, SolutionResult
from harness.judging import checkers
from harness.judging.checkers import Rejection
from harness.judging.hints import hint
from harness.judging.verdict import misconduct
from harness.process.job import Job, Run
from harness.process.pool import Pool
from harness.process.sandbox import Sandbox
from harness.process.workspace import Workspace
from harness.programs import places
from harness.programs.build import Builder
from harness.programs.program import Program

_NOT_STARTABLE = {
    errno.ENOENT: "check that the interpreter in its #! line exists, and that the line ends in LF",
    errno.ENOEXEC: "it is not a program for this machine",
    errno.EACCES: "check its permissions",
}


class Judge:
    """Owns the launchers and the build cache. Leaving it ends every process that it started."""

    def __init__(self, checker: Comparison | Checker, sandbox: Sandbox, jobs: int) -> None:
        with ExitStack() as stack:
            self.workspace = stack.enter_context(closing(Workspace(places.cache_folder())))
            self.builder = stack.enter_context(Builder(sandbox, jobs, self.workspace))
            self.pool = stack.enter_context(Pool(sandbox, jobs, self.workspace))
            self.check: Callable[[Case, bytes], Rejection | None]
            if isinstance(checker, Comparison):
                self.check = partial(checkers.compare, checker)
            else:
                program = self.builder.build_tool(checker.path, "checker")
                pool = stack.enter_context(Pool(sandbox, 1, self.workspace))
                self.check = partial(checkers.consult, pool, checker, program)
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def solution(
        self,
        program: Program,
        cases: Iterable[Case],
        limits: Limits,
        go_on: Callable[[CaseResult], bool] = lambda result: not result.failure,
    ) -> SolutionResult:
        """Judge case after case, for as long as `go_on` says so of each result."""
        language = program.language.name if program.language else "executable"
        judged = []
        try:
            with closing(self.results(program, cases, limits)) as results:
                for result in results:
                    judged.append(result)
                    if not go_on(result):
                        break
        except UsageError as error:
            return SolutionResult(program.name, language, error=str(error))
        return SolutionResult(program.name, language, limits, tuple(judged))

    def results(
        self, program: Program, cases: Iterable[Case], limits: Limits, *, recheck: bool = True
    ) -> Generator[CaseResult]:
        """The result of each case, in order. `cases` is read only a little ahead."""
        patterns, base = program.out_of_memory, limits
        jobs = ((case, _job(program.as_read(), case, base)) for case in cases)
        too_slow = False
        with closing(self.pool.map(jobs)) as runs:
            for case, job, run in runs:
                limits = base.for_answer(_size(case.answer))
                if program.as_read() is not program and job != _job(program.as_read(), case, base):
                    run = self.pool.alone(job := _job(program.as_read(), case, base))
                if run.errno in _NOT_STARTABLE:
                    raise UsageError(f"{program.name} {run.ending}: {_NOT_STARTABLE[run.errno]}")
                fault = misconduct(run, limits, patterns)
                if recheck and fault and fault[0] is Verdict.TLE:
                    # Neighbours inflate a time. Once a solution has been too slow alone, its
                    # verdict is settled, and only near misses are worth another run.
                    if not run.stopped or (self.pool.is_parallel and not too_slow):
                        run = self.pool.alone(job)
                        fault = misconduct(run, limits, patterns)
                    too_slow |= fault is not None and fault[0] is Verdict.TLE
                if run.stopped == "starved":
                    raise UsageError(f"{program.name} {run.ending}: judge it again")
                if fault and fault[0] is Verdict.RTE and self._was_refused_memory(job, run):
                    fault = Verdict.MLE, "the program asked for more memory than the machine has"
                if run.reopened and not fault and self.check(case, run.stdout):
                    run = self.pool.alone(replace(job, piped=True))
                    fault = misconduct(run, limits, patterns)
                yield self._result(program, case, run, limits, fault)

    def _was_refused_memory(self, job: Job, run: Run) -> bool:
        if run.exit_code != -signal.SIGSEGV:
            return False
        return self.pool.alone(replace(job, tripwire=True)).exit_code == -signal.SIGSYS

    def _result(
        self,
        program: Program,
        case: Case,
        run: Run,
        limits: Limits,
        fault: tuple[Verdict, str] | None,
    ) -> CaseResult:
        usage = run.cpu_seconds, run.wall_seconds, run.memory_kib
        rejection = (fault[0], Mismatch(fault[1])) if fault else self.check(case, run.stdout)
        if rejection is None:
            return CaseResult(case, Verdict.AC, *usage)
        verdict, mismatch = rejection
        failure = Failure(
            mismatch.reason,
            Excerpt.around(case.read_answer(), mismatch.in_answer),
            Excerpt.around(run.stdout, mismatch.in_output),
            Excerpt.of_errors(
                run.stderr, {path: os.path.basename(path) for path in program.sources}
            ),
            self._hint(case, run, verdict) or hint(program, run, limits, verdict),
        )
        return CaseResult(case, verdict, *usage, failure)

    def _hint(self, case: Case, run: Run, verdict: Verdict) -> str:
        if verdict is Verdict.RTE and run.stdout and self.check(case, run.stdout) is None:
            return "The output is right, but a program must also exit with code 0."
        if verdict is Verdict.WA and not case.read_answer():
            return "The answer file is empty. If it should not be, the fault is in the case."
        return ""


def _size(content: str | bytes) -> int:
    return len(content) if isinstance(content, bytes) else os.path.getsize(content)


def _job(program: Program, case: Case, limits: Limits) -> Job:
    return replace(
        program.job(limits.for_answer(_size(case.answer)), case.arguments),
        stdin=case.read_input(),
        files={name: read(path) for name, path in case.files.items()},
    )

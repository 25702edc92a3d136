"""Deciding whether an output is right: by comparison, or by the problem's checker program."""

import re
from dataclasses import replace
from typing import NamedTuple

from harness.core.compare import Comparison, Mismatch
from harness.core.model import Case, Verdict, read
from harness.core.problem import Checker
from harness.core.text import cut, printable
from harness.process.pool import Pool
from harness.programs.program import Program

ICPC_ACCEPTS, ICPC_REJECTS = 42, 43
_CRASH = re.compile(
    rb"(?m)^(?:Traceback \(most recent call last\)|Exception in thread |Node\.js v|panic: "
    rb"|Unhandled Exception|\S+:\d+:in [`'])"
)

# testlib exits with the score, so none at all looks like an acceptance.
_PARTIAL = re.compile(rb"(?m)^(?:partially correct \(\d+\)|points [-\d.])")

Rejection = tuple[Verdict, Mismatch]


class _Convention(NamedTuple):
    arguments: tuple[str, ...]
    accepts: int
    rejects: tuple[int, ...]


_CONVENTIONS = {
    "icpc": _Convention(("input", "answer", "feedback/"), ICPC_ACCEPTS, (ICPC_REJECTS,)),
    # Wrong answer, presentation error, extra output, early end. 3 is the checker's own failure.
    "testlib": _Convention(("input", "output", "answer"), 0, (1, 2, 4, 8)),
}


def compare(comparison: Comparison, case: Case, output: bytes) -> Rejection | None:
    if output == read(case.answer):
        return None
    if case.verbatim:
        comparison = Comparison.from_flags(case.checker_arguments)
    mismatch = comparison.mismatch(case.read_answer(), output)
    return (Verdict.WA, mismatch) if mismatch else None


def consult(
    pool: Pool, checker: Checker, program: Program, case: Case, output: bytes
) -> Rejection | None:
    convention = _CONVENTIONS[checker.style]
    files = {"input": case.read_input(), "answer": case.read_answer(), "feedback/.keep": b""}
    if "output" in convention.arguments:
        files["output"] = output
    run = pool.alone(
        replace(
            program.job(
                checker.limits,
                (*convention.arguments, *(case.checker_arguments or checker.arguments)),
            ),
            stdin=output,
            files=files,
            collect=("feedback/judgemessage.txt", "feedback/teammessage.txt"),
        )
    )
    finished = not (run.stopped or run.error)
    if (
        finished
        and run.exit_code >= 0
        and checker.style == "testlib"
        and _PARTIAL.search(run.stderr)
    ):
        return Verdict.WA, Mismatch(one_line(cut(run.stderr, 0, 300)))
    if finished and run.exit_code == convention.accepts:
        return None
    said = run.collected or run.stderr or run.stdout
    # An interpreter exits with 1 on an uncaught exception, which testlib takes for a rejection.
    if finished and run.exit_code in convention.rejects and not _CRASH.search(run.stderr):
        return Verdict.WA, Mismatch(
            one_line(cut(said, 0, 300)) or "the checker rejected the output"
        )
    reason = f"the checker {checker.path} {run.ending}"
    if finished and run.exit_code >= 0:
        reason += f", where one of style {checker.style} accepts with {convention.accepts}"
    return Verdict.JE, Mismatch(
        f"{reason}. {one_line(cut(said, len(said) - 300, len(said)))}".strip()
    )


def one_line(said: bytes) -> str:
    return printable(b" ".join(said.split()))

"""Deciding whether an output is right: by comparison, or by the problem's checker program."""

import re
from typing import NamedTuple

from harness.core.blob import Blob
from harness.core.case import Case
from harness.core.compare import Comparison, Mismatch
from harness.core.model import Verdict
from harness.core.text import one_line
from harness.core.tools import Program
from harness.judging import tools
from harness.judging.engine import Engine
from harness.judging.tools import ICPC_ACCEPTS, ICPC_REJECTS
from harness.process.job import Run

_MESSAGES = ("feedback/judgemessage.txt", "feedback/teammessage.txt")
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


async def check(engine: Engine, case: Case, output: Blob) -> Rejection | None:
    checker = case.checker or engine.project.checker
    answer = None if case.answer is None else engine.store.tidied(case.answer)
    if isinstance(checker, Comparison):
        mismatch = None if answer is None else checker.mismatch(answer, output)
        return (Verdict.WA, mismatch) if mismatch else None
    convention = _CONVENTIONS[checker.style]
    files = {"input": engine.store.tidied(case.input), "answer": answer or b"", "feedback/": b""}
    by_name = "output" in convention.arguments
    run = await tools.execute(
        engine,
        checker,
        "checker",
        lambda run: ruling(checker, run) is None,
        convention.arguments,
        stdin=output,
        files=files | {"output": output} if by_name else files,
        collect=_MESSAGES,
    )
    return ruling(checker, run)


def ruling(checker: Program, run: Run) -> Rejection | None:
    """What a checker meant by the way that it ended."""
    convention = _CONVENTIONS[checker.style]
    exited = not (run.stopped or run.error) and run.exit_code >= 0
    if exited and checker.style == "testlib" and _PARTIAL.search(run.stderr):
        return Verdict.WA, Mismatch(one_line(run.stderr))
    if exited and run.exit_code == convention.accepts:
        return None
    feedback = b"".join(run.files.get(name, b"")[:4096] for name in _MESSAGES)
    said = feedback or run.stderr or run.stdout[:4096]
    # An interpreter exits with 1 on an uncaught exception, which testlib takes for a rejection.
    if exited and run.exit_code in convention.rejects and not _CRASH.search(run.stderr):
        return Verdict.WA, Mismatch(one_line(said) or "the checker rejected the output")
    reason = f"the checker {checker.path} {run.ending}"
    if exited:
        reason += f", where one of style {checker.style} accepts with {convention.accepts}"
    return Verdict.JE, Mismatch(f"{reason}. {one_line(said, -300)}".strip())

"""One sentence on a failure's likely cause, where the verdict alone would mislead."""

import os
import re
from pathlib import Path

from harness.data.text import one_line
from harness.model.limits import Limits
from harness.model.protocol import Protocol
from harness.model.rejection import Cause, Rejection
from harness.model.results import SourceLine
from harness.model.verdict import Verdict
from harness.process import inherited
from harness.process.job import Run
from harness.programs.runnable import Runnable

_THREAD_DIED = re.compile(
    rb"(?m)^Exception in thread |^thread '.*panicked at |terminated with exception"
    rb"|^Exception ignored in thread"
)


def advice_on(
    program: Runnable, run: Run, limits: Limits, rejection: Rejection, protocol: Protocol
) -> str:
    verdict = rejection.verdict
    if verdict is Verdict.JE:
        return ""
    if rejection.cause is Cause.DEADLOCK:
        return (
            "Flush after each line: `cout << endl`, `fflush(stdout)`, `print(…, flush=True)` or "
            "`System.out.flush()`. If you do, see whether you read more than you are sent."
        )
    if verdict is Verdict.WA and _THREAD_DIED.search(run.stderr):
        return "An exception ended one of the threads, but the exit code was 0, so this is no RTE."
    output_file = protocol.output_file
    if verdict is Verdict.WA and output_file and output_file not in run.files:
        return f"The program must write its answer to {output_file}, and made no such file."
    if program.local_file and not protocol.uses_files:
        return f"The program opens {program.local_file}, but the case is on standard input."
    if verdict is Verdict.OLE and run.output_bytes:
        return "If so much output is right, raise --output-limit."
    shortfalls = inherited.shortfalls(limits.memory_mib)
    if verdict is not Verdict.WA and shortfalls:
        return f"This may not be the program's fault: {'; '.join(shortfalls)}."
    row = program.language
    if row and row.has_sanitizers and verdict is Verdict.WA and "-g" not in row.flags:
        return "If it may overflow or read out of bounds, --debug will name the line."
    return ""


def faulty_line(program: Runnable, run: Run, rejection: Rejection) -> SourceLine | None:
    """Find the first line of the user's own that a sanitizer's report of a crash passes through."""
    row = program.language
    if not (row and row.has_sanitizers and program.files and rejection.verdict is Verdict.RTE):
        return None
    paths = b"|".join(re.escape(os.fsencode(path)) for path in program.files)
    pattern = rb"(?m)(?:^|#\d+ .* )(%b):(\d+)(?::\d+: runtime error|(?::\d+)?$)" % paths
    place = re.search(pattern, run.stderr)
    if place is None:
        return None
    path = Path(os.fsdecode(place[1]))
    number = int(place[2])
    try:
        code = path.read_bytes().split(b"\n")[number - 1]
    except (OSError, IndexError):
        code = b""
    return SourceLine(path.name, number, one_line(code, 120))

"""One sentence on a failure's likely cause, where the verdict alone would mislead."""

import os
import re
from pathlib import Path

from harness.data.text import one_line
from harness.model.limits import Limits
from harness.model.verdict import Verdict
from harness.process import inherited
from harness.process.job import Run
from harness.programs.runnable import Runnable

_THREAD_DIED = re.compile(
    rb"(?m)^Exception in thread |^thread '.*panicked at |terminated with exception"
    rb"|^Exception ignored in thread"
)


def hint(
    program: Runnable, run: Run, limits: Limits, verdict: Verdict, files: tuple[str, str]
) -> str:
    """`files` are those that the program should read and write, if any."""
    if verdict is Verdict.JE:
        return ""
    if run.stopped == "deadlock":
        return (
            "Flush after each line: `cout << endl`, `fflush(stdout)`, `print(…, flush=True)` or "
            "`System.out.flush()`. If you do, see whether you read more than you are sent."
        )
    if verdict is Verdict.WA and _THREAD_DIED.search(run.stderr):
        return "An exception ended one of the threads, but the exit code was 0, so this is no RTE."
    if verdict is Verdict.WA and files[1] and files[1] not in run.files:
        return f"The program must write its answer to {files[1]}, and made no such file."
    if program.local_file and not any(files):
        return f"The program opens {program.local_file}, but the case is on standard input."
    if verdict is Verdict.OLE and run.output_bytes:
        return "If so much output is right, raise --output-limit."
    if verdict is not Verdict.WA and (shortfalls := inherited.shortfalls(limits.memory_mib)):
        return f"This may not be the program's fault: {'; '.join(shortfalls)}."
    row = program.language
    if row and row.has_sanitizers and verdict is Verdict.RTE:
        return faulty_line(program, run.stderr)
    if row and row.has_sanitizers and verdict is Verdict.WA and "-g" not in row.flags:
        return "If it may overflow or read out of bounds, --debug will name the line."
    return ""


def faulty_line(program: Runnable, report: bytes) -> str:
    """The first line of the user's own that a sanitizer's report passes through."""
    paths = b"|".join(re.escape(os.fsencode(path)) for path in (*program.sources, *program.inputs))
    place = re.search(
        rb"(?m)(?:^|#\d+ .* )(%b):(\d+)(?::\d+: runtime error|(?::\d+)?$)" % paths, report
    )
    if not (paths and place):
        return ""
    path, number = Path(os.fsdecode(place[1])), int(place[2])
    try:
        code = b"".join(path.read_bytes().split(b"\n")[number - 1 : number])
    except OSError:
        code = b""
    return f"The fault is at {path.name}:{number}: {one_line(code, 120)}"

"""One sentence on a failure's likely cause, where the verdict alone would mislead."""

import re

from harness.core.model import Limits, Verdict
from harness.process import inherited
from harness.process.job import Run
from harness.programs.program import Program

_THREAD_DIED = re.compile(
    rb"(?m)^Exception in thread |^thread '.*panicked at |terminated with exception"
    rb"|^Exception ignored in thread"
)


def hint(program: Program, run: Run, limits: Limits, verdict: Verdict) -> str:
    if verdict is Verdict.JE:
        return ""
    if verdict is Verdict.WA and _THREAD_DIED.search(run.stderr):
        return "An exception ended one of the threads, but the exit code was 0, so this is no RTE."
    if program.local_file:
        return f"The program opens {program.local_file}, but the case is on standard input."
    if verdict is Verdict.OLE and run.output_bytes:
        return "If so much output is right, raise --output-limit."
    if verdict is not Verdict.WA and (shortfalls := inherited.shortfalls(limits.memory_mib)):
        return f"This may not be the program's fault: {'; '.join(shortfalls)}."
    return ""

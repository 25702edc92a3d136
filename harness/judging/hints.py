"""One sentence on a failure's likely cause, where the verdict alone would mislead."""

import re

from harness.core.model import Limits, Verdict
from harness.process import inherited
from harness.process.job import Run
from harness.programs.runnable import Runnable

_THREAD_DIED = re.compile(
    rb"(?m)^Exception in thread |^thread '.*panicked at |terminated with exception"
    rb"|^Exception ignored in thread"
)


def hint(
    program: Runnable, run: Run, limits: Limits, verdict: Verdict, *, right: bool, blank: bool
) -> str:
    """The output may be `right` for all that, and the answer may be `blank`."""
    if verdict is Verdict.JE:
        return ""
    if right:
        return "The output is right, but a program must also exit with code 0."
    if verdict is Verdict.WA and blank:
        return "The answer file is empty. If it should not be, the fault is in the case."
    if verdict is Verdict.WA and _THREAD_DIED.search(run.stderr):
        return "An exception ended one of the threads, but the exit code was 0, so this is no RTE."
    if program.local_file:
        return f"The program opens {program.local_file}, but the case is on standard input."
    if verdict is Verdict.OLE and run.output_bytes:
        return "If so much output is right, raise --output-limit."
    if verdict is not Verdict.WA and (shortfalls := inherited.shortfalls(limits.memory_mib)):
        return f"This may not be the program's fault: {'; '.join(shortfalls)}."
    return ""

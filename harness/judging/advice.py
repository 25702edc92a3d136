"""One sentence on a failure's likely cause, where the verdict alone would mislead."""

import os
import re
from pathlib import Path

from harness.data.text import one_line, shell_words, to_utf8
from harness.model.call import RESULT_FORM
from harness.model.limits import Limits
from harness.model.protocol import Protocol
from harness.model.rejection import Cause, Rejection
from harness.model.results import SourceLine
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.process import inherited
from harness.process.job import Run
from harness.programs.runnable import Runnable

_THREAD_DIED = re.compile(
    rb"(?m)^Exception in thread |^thread '.*panicked at |terminated with exception"
    rb"|^Exception ignored in thread"
)

_COMMENT_LINE = re.compile(rb"(?m)^\s*(?://|# ).*")
_FILE_NAME = re.compile(rb"""["']([^"'\n/]*\.(?:txt|inp?|out))["']""")
# How a sanitizer or Node.js names a line, and how Python does. Then which of those is innermost.
_REPORTS = (
    (rb"(?m)(?:^|#\d+ .* )(%b):(\d+)(?::\d+: runtime error|(?::\d+)?$)", 0),
    (rb'(?m)^  File "[^"\n]*?(%b)", line (\d+)', -1),
)
_JAVA_FRAME = re.compile(
    rb"(?m)^\tat (?!java\.|jdk\.|kotlin\.|HarnessDriver\.)[^(\n]*\(([^:)\n]+):(\d+)\)"
)


def advice_on(
    program: Runnable, run: Run, limits: Limits, rejection: Rejection, protocol: Protocol
) -> str:
    verdict = rejection.verdict
    if verdict is Verdict.JE:
        return _on_the_style(protocol.interactor) if protocol.interactor else ""
    if rejection.cause is Cause.DEADLOCK and run.left_unread:
        return "The program does not read the replies, which have piled up: read each one."
    if rejection.cause is Cause.DEADLOCK:
        return (
            "Flush after each line: `cout << endl`, `fflush(stdout)`, `print(…, flush=True)` or "
            "`System.out.flush()`. If you do, see whether you read more than you are sent."
        )
    if protocol.interactor and rejection.in_answer is not None:
        return (
            "That output is the interactor's, from its file `tout`, and was compared with the "
            "answer. If it may differ, as a count of queries does, a checker would settle it."
        )
    if verdict is Verdict.WA and _THREAD_DIED.search(run.stderr):
        return "An exception ended one of the threads, but the exit code was 0, so this is no RTE."
    if verdict is Verdict.WA and RESULT_FORM in run.files and run.stdout == b"None\n":
        return "The function must return its answer. What it prints is not looked at."
    output_file = protocol.output_file
    if verdict is Verdict.WA and output_file and output_file not in run.files:
        return f"The program must write its answer to {output_file}, and made no such file."
    opens_a_file = None if protocol.uses_files else _on_files(program)
    if opens_a_file:
        return opens_a_file
    if verdict is Verdict.OLE and run.output_bytes:
        return "If so much output is right, raise --output-limit."
    shortfalls = inherited.shortfalls(limits.memory_mib)
    if verdict is not Verdict.WA and shortfalls:
        return f"This may not be the program's fault: {'; '.join(shortfalls)}."
    row = program.language
    if row and row.has_sanitizers and verdict is Verdict.WA and "-g" not in row.flags:
        return "If it may overflow or read out of bounds, --debug will name the line."
    return ""


def _on_the_style(interactor: Program) -> str:
    other = "testlib" if interactor.style == "icpc" else "icpc"
    return f"If the interactor is of style {other}, say so: --checker-style {other}."


def _on_files(program: Runnable) -> str | None:
    """Name the option that suits a program that opens files in place of its standard streams."""
    code = _COMMENT_LINE.sub(b"", b"\n".join(program.texts))
    names = [os.fsdecode(name) for name in _FILE_NAME.findall(code)]
    reads = next((name for name in names if "out" not in name.lower()), "")
    writes = next((name for name in names if "out" in name.lower()), "")
    option = f"--files {shell_words([reads, writes])}"
    is_local = program.language is not None and "LOCAL" in program.language.environment
    if is_local and names and re.search(rb"ONLINE_JUDGE|LOCAL", code):
        cause = f"--debug unsets ONLINE_JUDGE and sets LOCAL, so the program opens {names[0]}"
        return f"{cause}. Add {option}."
    if program.local_file:
        cause = f"The program opens {program.local_file}, but the case is on standard input"
        return f"{cause}. Add {option}."
    return None


def faulty_line(program: Runnable, run: Run, rejection: Rejection) -> SourceLine | None:
    """Find the innermost line of the user's own that the report of a crash passes through."""
    if not (program.language and program.files and rejection.verdict is Verdict.RTE):
        return None
    paths = b"|".join(re.escape(os.fsencode(path)) for path in program.files)
    for report, innermost in _REPORTS:
        places = re.findall(report % paths, run.stderr)
        if places:
            path, number = places[innermost]
            return _line_of(program, os.fsdecode(path), int(number))
    return _line_in_java(program, run)


def _line_in_java(program: Runnable, run: Run) -> SourceLine | None:
    """Java names a file without its folder, and may have built a lone one under another name."""
    sources = {os.path.basename(path): path for path in program.files}
    _, _, deepest_cause = run.stderr.rpartition(b"Caused by: ")
    for name, number in _JAVA_FRAME.findall(deepest_cause):
        path = program.files[0] if len(sources) == 1 else sources.get(os.fsdecode(name))
        if path:
            return _line_of(program, path, int(number))
    return None


def _line_of(program: Runnable, path: str, number: int) -> SourceLine:
    try:
        code = to_utf8(Path(path).read_bytes()).splitlines()[number - 1]
    except (OSError, IndexError):
        code = b""
    # What was built may be a copy of the user's file, under another name.
    is_the_named_file = path == program.files[0] and os.path.isfile(program.name)
    name = os.path.basename(program.name if is_the_named_file else path)
    return SourceLine(name, number, one_line(code, 120))

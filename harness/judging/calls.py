"""What a function has returned: whether it is the answer, and the call as a person reads it."""

import re
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from harness.data.blob import Blob, sha256
from harness.model.call import RESULT_FORM
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.rejection import Cause, Rejection
from harness.model.spec_questions import ShowArguments
from harness.model.verdict import Verdict
from harness.process.job import Run
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset

_ITEM = re.compile(rb'"(?:\\.|[^"\\])*"|\S+')
# Of a larger input, the arguments are not shown.
_MAX_INPUT_BYTES = 2000
# What the arguments may take of a line, and each of the two results.
_ARGUMENTS_WIDTH, _RESULT_WIDTH = 50, 36


class Form(NamedTuple):
    """How many lists lie around the values of a result, and whether those are texts."""

    depth: int
    has_texts: bool


def form_of(run: Run) -> Form | None:
    """Return None unless a driver has printed the output."""
    match bytes(run.files.get(RESULT_FORM, b"")[:20]).split():
        case [depth, has_texts] if depth.isdigit():
            return Form(int(depth), has_texts == b"1")
    return None


def result_mismatch(comparison: Comparison, answer: Blob, run: Run) -> Rejection | None:
    """Compare as usual, but equal values may be spelt otherwise, and rows and spaces count."""
    form = form_of(run)
    rejection = comparison.mismatch(answer, run.stdout)
    if form is None or comparison.space_sensitive or sha256(answer) == sha256(run.stdout):
        return rejection
    expected, actual = bytes(answer), bytes(run.stdout)
    if form == Form(0, has_texts=True):
        exactly = replace(comparison, space_sensitive=True)
        return rejection or exactly.mismatch(expected.rstrip(b"\n"), actual.removesuffix(b"\n"))
    if rejection:
        expected, actual = _in_one_spelling(expected, actual, form)
        if comparison.mismatch(expected, actual):
            return rejection
    return _row_mismatch(expected, actual)


def _in_one_spelling(expected: bytes, actual: bytes, form: Form) -> tuple[bytes, bytes]:
    """`2.0` is `2` and `true` is `1`. A grid may be a list of texts, or lists of letters."""
    if not form.has_texts:
        return _as_numbers(expected), _as_numbers(actual)
    if form.depth == 2:
        return expected, _as_texts(actual)
    return _as_texts(expected), actual


def _as_numbers(text: bytes) -> bytes:
    text = re.sub(rb"(?<=\d)\.0+(?!\S)", b"", text)
    text = re.sub(rb"(?<!\S)-0(?!\S)", b"0", text)
    return re.sub(rb"(?i)\btrue\b", b"1", re.sub(rb"(?i)\bfalse\b", b"0", text))


def _as_texts(text: bytes) -> bytes:
    rows = _rows(text)
    if any(len(token) > 1 for row in rows for token in row):
        return text
    return b" ".join(map(b"".join, rows)) + b"\n"


def _row_mismatch(expected: bytes, actual: bytes) -> Rejection | None:
    """A person may have left empty lines at the end of an answer."""
    wanted, got = ([len(line.split()) for line in text.splitlines()] for text in (expected, actual))
    for row, (length, other) in enumerate(zip_longest(wanted, got, fillvalue=0), 1):
        if length != other:
            return Cause.WRONG_ROW.rejection(row=row, expected=length, actual=other)
    if len(got) > max(len(wanted), 1):
        return Cause.EXTRA_ROW.rejection()
    return None


def _rows(text: bytes) -> list[list[bytes]]:
    return [_ITEM.findall(line) for line in text.rstrip().splitlines()]


async def shown_call(
    toolset: Toolset, case: Case, run: Run, verdict: Verdict, expected: Blob | None
) -> str:
    """Return such a line as `scale([-7], 3) returned [21]; expected [-21]`."""
    call, spec = toolset.problem.code.call, toolset.problem.spec
    if call is None:
        return ""
    arguments = None
    if spec and len(case.input) <= _MAX_INPUT_BYTES:
        data = toolset.runner.store.tidied(case.input)
        question = spec.tool(ShowArguments(call.text))
        arguments = (await toolset.call(ToolCall(question, "spec", data))).value
    text = f"{call.function}({_short('…' if arguments is None else arguments, _ARGUMENTS_WIDTH)})"
    form = form_of(run)
    if form is None or verdict is not Verdict.WA:
        return text
    text += f" returned {_written(run.stdout, form)}"
    if expected is None:
        return text
    return f"{text}; expected {_written(expected, _form_for(expected, form))}"


def _form_for(expected: Blob, returned: Form) -> Form:
    """An answer has the form of the result, unless it holds too much for that."""
    rows = _rows(expected[:_MAX_INPUT_BYTES])
    if len(rows) > 1:
        return returned._replace(depth=2)
    is_single = returned.has_texts or list(map(len, rows)) == [1]
    return returned if is_single else returned._replace(depth=max(returned.depth, 1))


def _written(output: Blob, form: Form) -> str:
    def value(token: bytes) -> str:
        text = token.decode(errors="replace")
        is_quoted = form.depth and text.startswith('"')
        return repr(text) if form.has_texts and not is_quoted else text

    start = output[:_MAX_INPUT_BYTES]
    rows = [f"[{', '.join(map(value, row))}]" for row in _rows(start)]
    if form.depth == 0:
        text = value(start.rstrip(b"\n"))
    elif form.depth == 1 and rows:
        text = rows[0]
    else:
        text = f"[{', '.join(rows)}]"
    return _short(text, _RESULT_WIDTH)


def _short(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"

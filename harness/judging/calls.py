"""What a function has returned: whether its rows are right, and the call as a person reads it."""

from itertools import zip_longest
from typing import NamedTuple

from harness.data.blob import Blob
from harness.model.call import RESULT_FORM
from harness.model.case import Case
from harness.model.rejection import Cause, Rejection
from harness.model.spec_questions import ShowArguments
from harness.model.verdict import Verdict
from harness.process.job import Run
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset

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


def row_mismatch(run: Run, answer: Blob) -> Rejection | None:
    """A list of lists is wrong if its values are right, but fall into other rows."""
    form = form_of(run)
    if form is None or form.depth < 2:
        return None
    lengths = ([len(row) for row in _rows(bytes(text))] for text in (answer, run.stdout))
    for row, (expected, actual) in enumerate(zip_longest(*lengths, fillvalue=0), 1):
        if expected != actual:
            return Cause.WRONG_ROW.rejection(row=row, expected=expected, actual=actual)
    return None


def _rows(text: bytes) -> list[list[bytes]]:
    return [line.split() for line in text.rstrip().splitlines()]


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
        return repr(text) if form.has_texts else text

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

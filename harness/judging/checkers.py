"""Deciding whether an output is right: by comparison, by a spec, or by a checker program."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from harness.data.blob import Blob
from harness.data.text import one_line
from harness.model.case import Case
from harness.model.comparison import Comparison
from harness.model.groups import Points, figure
from harness.model.problem import ResolvedProblem
from harness.model.rejection import Cause, Rejection
from harness.model.spec import SpecChecker
from harness.model.spec_questions import CheckOutput
from harness.model.tools import Program
from harness.process.job import Run
from harness.tools.calls import ToolCall, last_words
from harness.tools.toolset import Toolset
from harness.tools.validation import ICPC_ACCEPTS, ICPC_REJECTS

FEEDBACK = "feedback"
NEXT_PASS = f"{FEEDBACK}/nextpass.in"
TESTLIB_POINTS_EXIT = 7
_MESSAGE_FILES = (f"{FEEDBACK}/judgemessage.txt", f"{FEEDBACK}/teammessage.txt")
_SCORE_FILE, _SHARE_FILE = f"{FEEDBACK}/score.txt", f"{FEEDBACK}/score_multiplier.txt"
_MESSAGE_BYTES = 4096
_CRASH = re.compile(
    rb"(?m)^(?:Traceback \(most recent call last\)|Exception in thread |Node\.js v|panic: "
    rb"|Unhandled Exception|\S+:\d+:in [`'])"
)
_FAILED_ASSERT = re.compile(rb"(?m)^AssertionError\b")
_POINTS = re.compile(rb"points (-?\d*\.?\d+)")
_PERCENT = re.compile(rb"partially correct \((\d+)\)")
_ASKS_FOR_ITS_GROUP = re.compile(rb"(?:\.|->)\s*(?:group|testset)\s*\(\s*\)|getGroup|--group")

Files = Mapping[str, Blob]


class Convention(NamedTuple):
    """How a checker or an interactor of one style is called, and what its exit codes mean."""

    arguments: tuple[str, ...]
    accepts: int
    rejects: tuple[int, ...]


CONVENTIONS = {
    "icpc": Convention(("input", "answer", f"{FEEDBACK}/"), ICPC_ACCEPTS, (ICPC_REJECTS,)),
    # Wrong answer, presentation error, extra output, early end. 3 is the checker's own failure.
    "testlib": Convention(("input", "output", "answer"), 0, (1, 2, 4, 8)),
    "cph": Convention(("input", "output"), 0, tuple(range(1, 256))),
}


class Ruling(NamedTuple):
    """What is decided about one run."""

    rejection: Rejection | None = None
    points: Points | None = None
    # What the checker has left in its feedback folder.
    feedback: Mapping[str, Blob] = {}
    # As in `CaseResult`.
    unconfirmed: int | None = None

    def all_or_nothing(self) -> "Ruling":
        """Turn a part of the score into a wrong answer, for where there is no score."""
        points = self.points
        if self.rejection or points is None or not points.is_share or points.value == 1:
            return self
        if points.message:
            return self._replace(rejection=Cause.CHECKER_SAYS.rejection(message=points.message))
        return self._replace(rejection=Cause.PARTIAL_SCORE.rejection(share=figure(points.value)))


async def reject_output(toolset: Toolset, case: Case, output: Blob) -> Rejection | None:
    """Return why an output is not wholly right. None also if only a real run could tell."""
    if not toolset.problem.protocol_of(case).is_batch:
        return None
    ruling = await check_output(toolset, case, output)
    return ruling.all_or_nothing().rejection


async def check_output(
    toolset: Toolset, case: Case, output: Blob, feedback: Files | None = None
) -> Ruling:
    """Have the case's checker decide. `feedback` is what it left in the pass before."""
    checker = toolset.problem.protocol_of(case).checker
    if isinstance(checker, Comparison):
        if case.answer is None:
            return Ruling()
        return Ruling(checker.mismatch(toolset.runner.store.tidied(case.answer), output))
    if isinstance(checker, SpecChecker):
        return await _ask_the_spec(toolset, checker, case, output)
    arguments = CONVENTIONS[checker.style].arguments
    files = checker_files(toolset, case, feedback or {})
    if "output" in arguments:
        files["output"] = output
    checker = await _told_its_group(toolset, checker, case)
    call = ToolCall(checker, "checker", output, arguments, files=files, collect=[FEEDBACK])
    result = await toolset.call(call)
    assert result.run is not None
    return interpret(toolset.problem, checker, "checker", result.run, feedback or {})


async def _ask_the_spec(toolset: Toolset, checker: SpecChecker, case: Case, output: Blob) -> Ruling:
    tidied = toolset.runner.store.tidied
    files = {"output": output}
    if case.answer is not None:
        files["answer"] = tidied(case.answer)
    tool = checker.spec.tool(CheckOutput(checker.comparison))
    result = await toolset.call(ToolCall(tool, "checker", tidied(case.input), files=files))
    if result.value is None:
        message = result.exception or str(result.error(f"on {case.name}"))
        return Ruling(Cause.SPEC_FAILED.rejection(message=message))
    rejection, unconfirmed = result.value
    return Ruling(rejection, unconfirmed=unconfirmed if case.answer is None else None)


async def _told_its_group(toolset: Toolset, checker: Program, case: Case) -> Program:
    """Only a checker that asks is told, since an older testlib.h refuses these arguments."""
    if checker.style != "testlib" or case.group is None:
        return checker
    built = await toolset.build(checker, "checker")
    if not built.mentions(_ASKS_FOR_ITS_GROUP):
        return checker
    told = "--testset", "tests", "--group", case.group
    return replace(checker, arguments=(*checker.arguments, *told))


def checker_files(toolset: Toolset, case: Case, feedback: Files) -> dict[str, Blob]:
    """Return what a checker or an interactor finds in its folder."""
    tidied = toolset.runner.store.tidied
    files = {"input": tidied(case.input), "answer": tidied(case.answer or b"")}
    return {**files, f"{FEEDBACK}/": b"", **feedback}


def interpret(
    problem: ResolvedProblem, tool: Program, role: str, run: Run, earlier: Files
) -> Ruling:
    """Return what a checker or an interactor meant by the way that it ended."""
    convention = CONVENTIONS[tool.style]
    feedback = {name: data for name, data in run.files.items() if name.startswith(FEEDBACK)}
    said = _new_messages(feedback, earlier) or run.stderr or run.stdout[:_MESSAGE_BYTES]

    def broken(fault: str) -> Ruling:
        facts = {"role": role, "path": str(tool.path), "fault": fault, "message": last_words(said)}
        return Ruling(Cause.CHECKER_FAILED.rejection(**facts))

    scored = _testlib_points(problem, run) if run.exited and tool.style == "testlib" else None
    if scored:
        return scored
    try:
        points = _written_points(feedback, one_line(said))
    except ValueError as error:
        if problem.cases.scoring:
            return broken(str(error))
        points = None
    if run.exited and run.exit_code == convention.accepts:
        return Ruling(None, points, feedback)
    if problem.protocol.passes > 1 and NEXT_PASS in feedback:
        return broken(f"wrote nextpass.in, and yet {run.ending}")
    if not run.exited:
        return broken(run.ending)
    # An interpreter exits with 1 on an uncaught exception, which testlib takes for a rejection.
    if _CRASH.search(run.stderr):
        if _FAILED_ASSERT.search(run.stderr):
            return broken("failed an assert, which is a crash and rejects nothing")
        return broken("crashed with an uncaught exception")
    if run.exit_code not in convention.rejects:
        return broken(
            f"{run.ending}, where one of style {tool.style} accepts with {convention.accepts}"
        )
    if said.strip():
        return Ruling(Cause.CHECKER_SAYS.rejection(message=one_line(said)), points)
    return Ruling(Cause.CHECKER_REJECTS.rejection(role=role), points)


def _new_messages(feedback: Files, earlier: Files) -> bytes:
    said = b""
    for name in _MESSAGE_FILES:
        start = len(earlier.get(name, b""))
        said += feedback.get(name, b"")[start : start + _MESSAGE_BYTES]
    return said


def _testlib_points(problem: ResolvedProblem, run: Run) -> Ruling | None:
    """Read the score that testlib prints as it exits, after whatever else the checker printed."""
    partly = _last_report(_PERCENT, run.stderr)
    if partly:
        percent = int(partly[1])
        # It exits with the percentage, so none at all looks like an acceptance.
        if run.exit_code in (percent, percent + 50):
            return Ruling(None, Points(percent / 100, True, _message_from(partly)))
    given = _last_report(_POINTS, run.stderr)
    if run.exit_code != TESTLIB_POINTS_EXIT or given is None:
        return None
    message = _message_from(given)
    value = float(given[1])
    if problem.marking.testlib_full_points:
        return Ruling(None, Points(value / problem.marking.testlib_full_points, True, message))
    if problem.cases.scoring:
        return Ruling(None, Points(value, False, message))
    return Ruling(Cause.CHECKER_SAYS.rejection(message=message))


def _last_report(score: re.Pattern[bytes], said: bytes) -> re.Match[bytes] | None:
    """Find the score in the last line that has one, since a message may run over several lines.

    In that line the first counts: the checker's own message follows it.
    """
    for line in reversed(said.splitlines()):
        if line.startswith(b"ok "):
            return None
        found = score.search(line)
        if found:
            return found
    return None


def _message_from(score: re.Match[bytes]) -> str:
    return one_line(score.string[score.start() :])


def _written_points(feedback: Files, message: str) -> Points | None:
    """Read the score in the feedback folder. Raises ValueError with what the checker did wrong."""
    written = [name for name in (_SCORE_FILE, _SHARE_FILE) if name in feedback]
    if not written:
        return None
    if len(written) > 1:
        raise ValueError("wrote both score.txt and score_multiplier.txt")
    [name] = written
    text = feedback[name][:100]
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"wrote '{one_line(text)}' to {name}, which must hold one number")
    return Points(value, name == _SHARE_FILE, message)

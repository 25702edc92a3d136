"""Deciding whether an output is right: by comparison, or by the problem's checker program."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from harness.data.blob import Blob
from harness.data.text import one_line
from harness.judging import tools
from harness.judging.engine import Engine
from harness.judging.tools import ICPC_ACCEPTS, ICPC_REJECTS
from harness.model.case import Case
from harness.model.comparison import Comparison, Mismatch
from harness.model.groups import Points, figure
from harness.model.problem import Project
from harness.model.tools import Interaction, Program
from harness.model.verdict import Verdict
from harness.process.job import Run

FEEDBACK = "feedback"
NEXT_PASS = f"{FEEDBACK}/nextpass.in"
_MESSAGES = (f"{FEEDBACK}/judgemessage.txt", f"{FEEDBACK}/teammessage.txt")
_SCORES = {f"{FEEDBACK}/score.txt": False, f"{FEEDBACK}/score_multiplier.txt": True}
_CRASH = re.compile(
    rb"(?m)^(?:Traceback \(most recent call last\)|Exception in thread |Node\.js v|panic: "
    rb"|Unhandled Exception|\S+:\d+:in [`'])"
)
# testlib exits with the percentage, so none at all looks like an acceptance.
_TESTLIB_POINTS = re.compile(rb"(?m)^(?:partially correct \((\d+)\)|points (-?\d*\.?\d+))")

Rejection = tuple[Verdict, Mismatch]
Files = Mapping[str, Blob]
NO_FILES: Files = {}


class Convention(NamedTuple):
    arguments: tuple[str, ...]
    accepts: int
    rejects: tuple[int, ...]


CONVENTIONS = {
    "icpc": Convention(("input", "answer", f"{FEEDBACK}/"), ICPC_ACCEPTS, (ICPC_REJECTS,)),
    # Wrong answer, presentation error, extra output, early end. 3 is the checker's own failure.
    "testlib": Convention(("input", "output", "answer"), 0, (1, 2, 4, 8)),
}


class Ruling(NamedTuple):
    rejection: Rejection | None = None
    points: Points | None = None
    # What the checker has left in its feedback folder.
    feedback: Files = NO_FILES

    def all_or_nothing(self) -> "Ruling":
        """For where there is no score, and so no part of one."""
        if self.rejection or not (self.points and self.points.is_share) or self.points.value == 1:
            return self
        reason = self.points.message or f"the checker gave {figure(self.points.value)} of the score"
        return self._replace(rejection=(Verdict.WA, Mismatch(reason)))


async def check(engine: Engine, case: Case, output: Blob) -> Rejection | None:
    """Whether the output is wholly right. Only an interactor can tell, if there is one."""
    checker = case.checker or engine.project.checker
    if isinstance(checker, Interaction) or engine.project.passes > 1:
        return None
    return (await rule(engine, checker, case, output)).all_or_nothing().rejection


async def rule(
    engine: Engine,
    checker: Comparison | Program,
    case: Case,
    output: Blob,
    feedback: Files = NO_FILES,
) -> Ruling:
    """`feedback` is what the checker left in the pass before."""
    if isinstance(checker, Comparison):
        answer = None if case.answer is None else engine.store.tidied(case.answer)
        mismatch = None if answer is None else checker.mismatch(answer, output)
        return Ruling((Verdict.WA, mismatch) if mismatch else None)
    arguments, files = CONVENTIONS[checker.style].arguments, files_for(engine, case, feedback)
    run = await tools.execute(
        engine,
        checker,
        "checker",
        lambda run: not ruling(engine.project, checker, run).rejection,
        arguments,
        stdin=output,
        files=files | {"output": output} if "output" in arguments else files,
        collect=[FEEDBACK],
    )
    return ruling(engine.project, checker, run, feedback)


def files_for(engine: Engine, case: Case, feedback: Files) -> dict[str, Blob]:
    """What a checker or an interactor finds in its folder."""
    data, answer = map(engine.store.tidied, (case.input, case.answer or b""))
    return {"input": data, "answer": answer, f"{FEEDBACK}/": b"", **feedback}


def ruling(
    project: Project, tool: Program, run: Run, earlier: Files = NO_FILES, role: str = "checker"
) -> Ruling:
    """What a checker meant by the way that it ended."""
    convention = CONVENTIONS[tool.style]
    feedback = {name: data for name, data in run.files.items() if name.startswith(FEEDBACK)}
    news = (feedback.get(name, b"")[len(earlier.get(name, b"")) :] for name in _MESSAGES)
    said = b"".join(each[:4096] for each in news) or run.stderr or run.stdout[:4096]
    exited = not (run.stopped or run.error) and run.exit_code >= 0

    def broken(how: str) -> Ruling:
        reason = f"the {role} {tool.path} {how}. {tools.last_words(said)}"
        return Ruling((Verdict.JE, Mismatch(reason.strip())))

    if exited and tool.style == "testlib" and (given := _TESTLIB_POINTS.search(run.stderr)):
        return _with_testlib_points(project, given, one_line(run.stderr))
    try:
        points = _written_points(feedback, one_line(said))
    except ValueError as error:
        if project.cases.scoring:
            return broken(str(error))
        points = None
    if exited and run.exit_code == convention.accepts:
        return Ruling(None, points, feedback)
    if project.passes > 1 and NEXT_PASS in feedback:
        return broken(f"wrote nextpass.in, and yet {run.ending}")
    # An interpreter exits with 1 on an uncaught exception, which testlib takes for a rejection.
    if exited and run.exit_code in convention.rejects and not _CRASH.search(run.stderr):
        reason = one_line(said) or f"the {role} rejected the output"
        return Ruling((Verdict.WA, Mismatch(reason)), points)
    usual = f", where one of style {tool.style} accepts with {convention.accepts}"
    return broken(run.ending + usual * exited)


def _with_testlib_points(project: Project, given: re.Match[bytes], message: str) -> Ruling:
    value, whole = (int(given[1]), 100) if given[1] else (float(given[2]), project.testlib_whole)
    if whole:
        return Ruling(None, Points(value / whole, True, message))
    if project.cases.scoring:
        return Ruling(None, Points(value, False, message))
    return Ruling((Verdict.WA, Mismatch(message)))


def _written_points(feedback: Files, message: str) -> Points | None:
    """Raises ValueError with what the checker did wrong."""
    written = [name for name in _SCORES if name in feedback]
    if written[1:]:
        raise ValueError("wrote both score.txt and score_multiplier.txt")
    for name in written:
        text = feedback[name][:100]
        try:
            if math.isfinite(value := float(text)):
                return Points(value, _SCORES[name], message)
        except ValueError:
            pass
        raise ValueError(f"wrote '{one_line(text)}' to {name}, which must hold one number")
    return None

"""Judging one program on one case."""

import os
from dataclasses import replace

from harness.data.blob import Blob
from harness.data.excerpt import Excerpt
from harness.judging.batch import Pass, run_batch
from harness.judging.checkers import NEXT_PASS, Ruling, check
from harness.judging.engine import Engine
from harness.judging.hints import hint
from harness.model.case import Case
from harness.model.comparison import Mismatch
from harness.model.limits import Limits
from harness.model.results import CaseResult, Failure, Transcript
from harness.model.tools import Interaction
from harness.model.verdict import Verdict
from harness.process.job import Run
from harness.programs.runnable import Runnable


async def judge_case(
    engine: Engine,
    runnable: Runnable,
    limits: Limits,
    case: Case,
    *,
    alone: bool = False,
    scored: bool = False,
) -> CaseResult:
    """Unless it is `scored`, a part of the score is a wrong answer."""
    first = Pass(engine, runnable, limits.for_answer(len(case.answer or b"")), case, alone)
    last, runs, ruling = await run_passes(first)
    rejection, run = (ruling if scored else ruling.all_or_nothing()).rejection, runs[-1]
    verdict = rejection[0] if rejection else Verdict.AC
    failure = await _failure(last, run, *rejection) if rejection else None
    # Neighbours inflate a time, as does any other work on the machine, but put none to sleep.
    inflated = not run.stopped or (run.stopped == "cpu" and run.crowded)
    transcript = None
    if engine.choices.verbose or (failure and engine.choices.whole_samples and case.is_sample):
        data = engine.store.tidied(case.input)
        transcript = Transcript(data, _answer(last), _said(run), run.stderr)
    return CaseResult(
        case,
        verdict,
        max(each.cpu_seconds for each in runs),
        max(each.wall_seconds for each in runs),
        max(each.memory_kib for each in runs),
        failure,
        verdict is Verdict.TLE and inflated and not alone,
        transcript,
        ruling.points,
    )


async def run_passes(this: Pass) -> tuple[Pass, list[Run], Ruling]:
    """The last pass, the run of each, and the ruling on the last."""
    project, runs = this.engine.project, []
    checker = this.case.checker or project.checker
    while True:
        if isinstance(checker, Interaction):
            from harness.judging.interaction import run_interaction

            run, ruling = await run_interaction(this, checker)
        else:
            run, ruling = await run_batch(this, checker)
        runs.append(run)
        if project.passes == 1 or NEXT_PASS not in ruling.feedback:
            return this, runs, ruling
        if len(runs) == project.passes:
            reason = f"the checker asked for more than the problem's {project.passes} passes"
            return this, runs, Ruling((Verdict.JE, Mismatch(reason)))
        feedback = dict(ruling.feedback)
        case = replace(this.case, input=feedback.pop(NEXT_PASS))
        this = this._replace(case=case, number=len(runs), feedback=feedback)


def _answer(this: Pass) -> Blob | None:
    """The answer file of an interactive case is for the interactor, and is no expected output."""
    answer = this.case.answer
    if answer is None or isinstance(this.engine.project.checker, Interaction):
        return None
    return this.engine.store.tidied(answer)


def _said(run: Run) -> Blob:
    if run.conversation is None:
        return run.stdout
    from harness.judging.interaction import as_text

    return as_text(run.conversation)


async def _failure(this: Pass, run: Run, verdict: Verdict, mismatch: Mismatch) -> Failure:
    engine, runnable, answer = this.engine, this.runnable, _answer(this)
    advice = hint(runnable, run, this.limits, verdict, engine.project.files)
    if isinstance(engine.project.checker, Interaction) and run.conversation is None:
        advice = f"{advice} A second run went differently, so the conversation is not known."
    elif not engine.project.hides_inputs and verdict is Verdict.WA and answer == b"":
        advice = "The answer file is empty. If it should not be, the fault is in the case."
    elif (
        verdict is Verdict.RTE
        and not engine.project.hides_inputs
        and answer
        and run.stdout
        and not await check(engine, this.case, run.stdout)
    ):
        advice = f"The output is right, but a program must also exit with code 0. {advice}"
    return Failure(
        f"in pass {this.number + 1}, " * (engine.project.passes > 1) + mismatch.reason,
        Excerpt.head(engine.store.tidied(this.case.input)),
        None if answer is None else Excerpt.around(answer, mismatch.in_answer),
        Excerpt.around(run.stdout, mismatch.in_output),
        Excerpt.of_errors(run.stderr, {path: os.path.basename(path) for path in runnable.sources}),
        advice.strip(),
        conversation=None if run.conversation is None else Excerpt.tail(_said(run)),
    )

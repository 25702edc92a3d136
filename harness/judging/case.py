"""Judging one program on one case."""

import os
from dataclasses import replace
from typing import NamedTuple

from harness.data.blob import Blob
from harness.data.excerpt import Excerpt
from harness.judging.advice import advice_on, faulty_line
from harness.judging.calls import shown_call
from harness.judging.checkers import NEXT_PASS, Ruling, reject_output
from harness.judging.protocols import Outcome, Pass, judge_batch, ruling_without_prompts
from harness.judging.reruns import is_borderline, run_pass
from harness.model.case import Case
from harness.model.rejection import Cause, Rejection
from harness.model.results import CaseResult, Failure, Transcript
from harness.model.tools import Program, Style
from harness.model.verdict import Verdict
from harness.process.job import Run

_PROMPT = "Only a prompt differs: print nothing but the answer, and ask for no input."


class Passes(NamedTuple):
    """The last pass on a case, its outcome, and the runs of the passes before it."""

    last: Pass
    outcome: Outcome
    earlier: list[Run]


async def run_passes(current: Pass) -> Passes:
    """Run the first pass, and each further one that the checker asks for."""
    allowed = current.protocol.passes
    earlier: list[Run] = []
    while True:
        outcome = await run_pass(current)
        if allowed == 1 or NEXT_PASS not in outcome.ruling.feedback:
            return Passes(current, outcome, earlier)
        if len(earlier) + 1 == allowed:
            ruling = Ruling(Cause.TOO_MANY_PASSES.rejection(passes=allowed))
            return Passes(current, Outcome(outcome.run, ruling), earlier)
        earlier.append(outcome.run)
        feedback = dict(outcome.ruling.feedback)
        case = replace(current.case, input=feedback.pop(NEXT_PASS))
        current = current._replace(case=case, earlier_passes=len(earlier), feedback=feedback)


async def judge_case(first: Pass, *, scored: bool = False, transcribed: bool = False) -> CaseResult:
    """Judge a case, from its first pass on. Unless `scored`, part of the score is a WA."""
    passes = await run_passes(first)
    last, outcome, _ = passes
    result = await _result(first.case, passes, scored, transcribed)
    if not is_borderline(last, outcome):
        return result
    result = replace(result, borderline=True)
    if outcome.run.stopped or last.protocol.interactor:
        return result
    # It ended by itself, so it may be wrong or have crashed as well as being slow.
    untimed = await judge_batch(last, outcome.run._replace(cpu_seconds=0))
    in_time = passes._replace(outcome=Outcome(outcome.run, untimed.ruling))
    other = await _result(first.case, in_time, scored, transcribed)
    return replace(result, if_in_time=other) if other.failure else result


async def _result(case: Case, passes: Passes, scored: bool, transcribed: bool) -> CaseResult:
    last, (run, ruling), earlier = passes
    rejection = ruling.rejection if scored else ruling.all_or_nothing().rejection
    runner = last.toolset.runner
    transcript = None
    is_a_failed_sample = rejection and runner.options.whole_samples and case.is_sample
    if transcribed or runner.options.verbose or is_a_failed_sample:
        data = runner.store.tidied(case.input)
        transcript = Transcript(data, _expected(last), _output(run), run.stderr)
    runs = [*earlier, run]
    return CaseResult(
        case,
        rejection.verdict if rejection else Verdict.AC,
        cpu_seconds=max(run.cpu_seconds for run in runs),
        wall_seconds=max(run.wall_seconds for run in runs),
        memory_kib=max(run.memory_kib for run in runs),
        failure=await _failure(last, run, rejection) if rejection else None,
        transcript=transcript,
        points=ruling.points,
        unconfirmed=ruling.unconfirmed,
    )


def _expected(current: Pass) -> Blob | None:
    """Return the expected output. An interactive case has none: its answer is the interactor's."""
    if current.case.answer is None or current.protocol.interactor:
        return None
    return current.toolset.runner.store.tidied(current.case.answer)


def _output(run: Run) -> Blob:
    if run.conversation is None:
        return run.stdout
    from harness.judging.interaction import as_text

    return as_text(run.conversation)


async def _failure(current: Pass, run: Run, rejection: Rejection) -> Failure:
    program = current.program
    expected = _expected(current)
    short_names = {path: os.path.basename(path) for path in program.sources}
    is_wrong = rejection.verdict is Verdict.WA
    is_a_prompt = is_wrong and await ruling_without_prompts(current, run) is not None
    return Failure(
        rejection,
        input=Excerpt.head(current.toolset.runner.store.tidied(current.case.input)),
        expected=None if expected is None else Excerpt.around(expected, rejection.in_answer),
        output=Excerpt.around(run.stdout, rejection.in_output),
        stderr=Excerpt.of_errors(run.stderr, short_names),
        advice=_PROMPT if is_a_prompt else await _advice(current, run, rejection, expected),
        is_only_a_prompt=is_a_prompt,
        faulty_line=faulty_line(program, run, rejection),
        conversation=None if run.conversation is None else Excerpt.tail(_output(run)),
        pass_number=current.earlier_passes + 1 if current.protocol.passes > 1 else None,
        call=await shown_call(current.toolset, current.case, run, rejection.verdict, expected),
    )


async def _advice(current: Pass, run: Run, rejection: Rejection, expected: Blob | None) -> str:
    protocol = current.protocol
    advice = advice_on(current.program, run, current.limits, rejection, protocol)
    if rejection.cause is Cause.CHECKER_FAILED and protocol.is_batch:
        return await _style_that_works(current, expected or run.stdout)
    if protocol.interactor and run.conversation is None:
        return f"{advice} A second run went differently, so the conversation is not known.".strip()
    if protocol.is_batch and rejection.verdict is Verdict.WA and expected == b"":
        return "The answer file is empty. If it should not be, the fault is in the case."
    may_be_right = (
        protocol.is_batch and rejection.verdict is Verdict.RTE and expected and run.stdout
    )
    if may_be_right and not await reject_output(current.toolset, current.case, run.stdout):
        return f"The output is right, but a program must also exit with code 0. {advice}".strip()
    return advice


async def _style_that_works(current: Pass, right_output: Blob) -> str:
    """See whether a checker that has failed accepts a right output when it is called otherwise."""
    checker = current.protocol.checker
    assert isinstance(checker, Program)
    style: Style = "testlib" if checker.style == "icpc" else "icpc"
    protocol = current.protocol._replace(checker=replace(checker, style=style))
    case = replace(current.case, protocol=protocol)
    if await reject_output(current.toolset, case, right_output):
        return ""
    return f"The checker works in the style {style}: give --checker-style {style}."

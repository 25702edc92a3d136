"""The policy for running a program a second time on a case. docs/verdicts.md has it as a table.

A second run may explain a failure, or time a run again. It never turns a wrong answer or a crash
into a pass. What a scout does is no such run: it can only pass, or be followed by a first run.

Below this, `Runner.run` and the executor start a run anew if it is void: if its source was saved
meanwhile, if it could not be forked, if it reopened standard output, or if it stood in the way of
a run alone. They do so without a look at its output.
"""

import sys
from collections.abc import Callable
from dataclasses import replace

from harness.judging.checkers import Ruling
from harness.judging.protocols import Outcome, Pass, judge_batch, run_batch
from harness.model.case import Case
from harness.model.limits import Limits
from harness.model.rejection import Cause
from harness.model.results import CaseResult
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.process.job import Run
from harness.process.tasks import Work
from harness.programs.runnable import OVERRUN

# A longer conversation is too slow to pass through the judge.
_RELAYED_TURNS = 2000


async def run_pass(current: Pass) -> Outcome:
    """Run and judge one pass, by the problem's protocol."""
    interactor = current.protocol.interactor
    if interactor:
        return await _interact(current, interactor)
    outcome = await judge_batch(current, await run_batch(current))
    if outcome.run.scouted and outcome.cause:
        outcome = await _confirm(current)
    if outcome.run.forked and _is_near_a_limit(outcome.run, current.limits):
        current.toolset.runner.unforked.add(current.program)
        if not outcome.cause:
            outcome = await judge_batch(current, await run_batch(current))
    if outcome.cause is Cause.SEGMENTATION_FAULT:
        return await _explain_crash(current, outcome)
    return outcome


async def _confirm(current: Pass) -> Outcome:
    """Give an ordinary run to a program whose scout has been rejected."""
    outcome = await judge_batch(current, await run_batch(current._replace(fresh=True)))
    if current.toolset.scouts and not outcome.cause:
        current.toolset.scouts.dismiss(current.program)
    return outcome


def _is_near_a_limit(fork: Run, limits: Limits) -> bool:
    """Whether the cost of a new interpreter, which a fork is spared, might change the verdict."""
    seconds = fork.cpu_seconds + fork.start_seconds
    memory_kib = fork.memory_kib + fork.start_kib
    return seconds > limits.seconds / 2 or memory_kib > limits.memory_mib * 1024 / 2


async def _explain_crash(current: Pass, crash: Outcome) -> Outcome:
    """Turn a crash into an MLE, if it follows a request for more memory than there is."""
    again = await run_batch(current._replace(fresh=True), tripwire=True)
    if again.killer == "SIGSYS":
        return Outcome(crash.run, Ruling(Cause.MACHINE_MEMORY.rejection()))
    return crash


async def _interact(current: Pass, interactor: Program) -> Outcome:
    """Relay a conversation so that it can be shown, but a long one only to explain a failure."""
    from harness.judging.interaction import converse, judge_conversation

    talkative = current.toolset.runner.talkative
    if current.program not in talkative:
        runs = await converse(current, interactor, _RELAYED_TURNS)
        if runs.interactor.stopped != "talkative":
            return await judge_conversation(current, interactor, runs)
        talkative.add(current.program)
    first = await judge_conversation(current, interactor, await converse(current, interactor, 0))
    if not first.cause:
        return first
    runs = await converse(current, interactor, sys.maxsize)
    second = await judge_conversation(current, interactor, runs)
    # Only a relay can see a flood, which may be what brought the interactor down.
    if second.cause and second.cause.verdict in (first.cause.verdict, Verdict.OLE):
        run = second.run._replace(cpu_seconds=first.run.cpu_seconds, stopped=first.run.stopped)
        return Outcome(run, second.ruling)
    return first


def is_borderline(current: Pass, outcome: Outcome) -> bool:
    """Whether a run was too slow, but might not be if nothing ran beside it.

    Neighbours inflate a time, as does any other work on the machine, but put no program to sleep.
    """
    run = outcome.run
    if current.alone or outcome.cause is not Cause.CPU_TIME:
        return False
    return run.stopped is None or run.crowded


class Retiming:
    """Times the borderline results of one program again, alone."""

    def __init__(self, limits: Limits, judge_alone: Callable[[Case], Work[CaseResult]]) -> None:
        self._limits = limits
        self._judge_alone = judge_alone
        self._was_too_slow_alone = False

    async def settle(self, first: CaseResult) -> CaseResult:
        # Once the solution's verdict is known, only near misses are worth another run.
        is_far_over = first.cpu_seconds > self._limits.seconds * OVERRUN
        if not first.borderline or (self._was_too_slow_alone and is_far_over):
            return first
        second = await self._judge_alone(first.case)
        self._was_too_slow_alone |= second.verdict is Verdict.TLE
        if first.if_in_time and not second.failure:
            return first.if_in_time
        return second


def is_killed_by_a_signal(result: CaseResult) -> bool:
    """Whether a result is a crash of the kind that a build with checks might explain."""
    if result.failure is None or result.verdict is not Verdict.RTE:
        return False
    return result.failure.rejection.cause is not Cause.EXIT_CODE


def with_faulty_line(crash: CaseResult, checked: CaseResult) -> CaseResult:
    """Add to a crash the line at which a build with checks stopped, if it did."""
    if not (crash.failure and checked.failure and checked.failure.faulty_line):
        return crash
    failure = crash.failure._replace(
        faulty_line=checked.failure.faulty_line, stderr=checked.failure.stderr
    )
    return replace(crash, failure=failure)

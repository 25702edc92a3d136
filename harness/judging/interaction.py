"""One run of a program that talks with an interactor, and which of the two is to blame."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from harness.data.blob import MIB
from harness.judging.checkers import (
    CONVENTIONS,
    FEEDBACK,
    TESTLIB_POINTS_EXIT,
    Ruling,
    check_output,
    checker_files,
    interpret,
)
from harness.judging.protocols import Outcome, Pass
from harness.model.rejection import Cause
from harness.model.tools import CHECKER_LIMITS, Program
from harness.process.dialogue import run_dialogue
from harness.process.job import Dialogue, Run
from harness.tools.runner import require_fair_start


class Conversation(NamedTuple):
    solution: Run
    interactor: Run


async def converse(current: Pass, interactor: Program, relayed_turns: int) -> Conversation:
    """Run both sides. With 0 `relayed_turns` they are joined directly, and nothing is kept."""
    toolset = current.toolset
    case = current.case
    tool = await toolset.build(interactor, "interactor")
    seconds = max(CHECKER_LIMITS.seconds, 2 * current.allowed.seconds)
    convention = CONVENTIONS[interactor.style]
    good_exits = [convention.accepts]
    if interactor.style == "testlib":
        good_exits.append(TESTLIB_POINTS_EXIT)
    version = current.program.as_read()
    solution_job = version.job(
        current.allowed,
        case.arguments,
        side="solution",
        program=0,
        files={**current.program.data, **case.files},
    )
    interactor_job = tool.as_read().job(
        interactor.limits or replace(CHECKER_LIMITS, seconds=seconds),
        (*convention.arguments, *interactor.arguments),
        side="interactor",
        program=0,
        files=checker_files(toolset, case, current.feedback),
        collect=[FEEDBACK, "output"],
        good_exits=tuple(good_exits),
        relay=relayed_turns,
        peer_bytes=current.limits.output_mib * MIB,
    )
    dialogue = Dialogue(solution_job, interactor_job)
    sandboxes = current.sandbox, toolset.isolation.sandbox
    runs = await run_dialogue(toolset.runner.executor, dialogue, sandboxes, current.alone)
    if version is not current.program.as_read():
        return await converse(current, interactor, relayed_turns)
    conversation = Conversation(*runs)
    require_fair_start(current.program, conversation.solution)
    require_fair_start(tool, conversation.interactor)
    return conversation


async def judge_conversation(current: Pass, interactor: Program, runs: Conversation) -> Outcome:
    """The outcome's `stdout` is what the interactor wrote to its output file, if it has one."""
    toolset = current.toolset
    output = runs.interactor.files.get("output", b"")
    run = runs.solution._replace(stdout=output, conversation=runs.interactor.conversation)
    said = interpret(toolset.problem, interactor, "interactor", runs.interactor, current.feedback)
    blame = _first_to_fail(current, runs, said)
    if blame:
        return Outcome(run, blame)
    # With no checker of its own, an interactor that writes nothing has had the last word.
    can_be_checked = current.protocol.comparison is None or (output and current.case.answer)
    if interactor.style == "testlib" and not said.points and can_be_checked:
        return Outcome(run, await check_output(toolset, current.case, output))
    return Outcome(run, said)


def _first_to_fail(current: Pass, runs: Conversation, said: Ruling) -> Ruling | None:
    """Return the ruling against the side that failed first, if either did."""
    solution, interactor = runs
    if interactor.stopped == "flooded":
        return Ruling(Cause.OUTPUT_SIZE.rejection(mib=current.limits.output_mib))
    # It is stopped like this only if it had no complaint by the time that the solution failed.
    if interactor.stopped == "peer" or not said.rejection:
        rejection = None if solution.stopped == "peer" else current.reject(solution)
        if rejection:
            return Ruling(rejection)
    if not said.rejection:
        return None
    crashed = said.rejection.cause is Cause.CHECKER_FAILED and not interactor.stopped
    if crashed and interactor.heard_the_end:
        return Ruling(said.rejection._replace(cause=Cause.EARLY_END))
    return said


def as_text(conversation: Sequence[tuple[bool, bytes]]) -> bytes:
    """Write it as a package's samples do: the solution's lines after ">", the others after "<"."""
    lines = []
    for by_solution, turn in groupby(conversation, key=lambda said: said[0]):
        mark = b">" if by_solution else b"<"
        text = b"".join(piece for _, piece in turn)
        lines += [mark + line + b"\n" for line in text.splitlines()]
    return b"".join(lines)

"""One run of a program that talks with an interactor, and which of the two is to blame.

A conversation is relayed, so that it can be shown. Relaying is slow, so a program that turns out to
be talkative is joined to the interactor directly, and relayed only to explain a failure.
"""

import os
import socket
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from harness.data.blob import MIB
from harness.judging.batch import Pass
from harness.judging.checkers import CONVENTIONS, FEEDBACK, Ruling, files_for, rule, ruling
from harness.model.comparison import Comparison, Mismatch
from harness.model.tools import CHECKER_LIMITS, Interaction, Program
from harness.model.verdict import Verdict
from harness.process.job import Run

_RELAYED_TURNS = 2000
_TESTLIB_POINTS_EXIT = 7


async def run_interaction(this: Pass, interaction: Interaction) -> tuple[Run, Ruling]:
    """The run's `stdout` is what the interactor wrote to its output file, if it has one."""
    talkative = this.engine.talkative
    if this.runnable not in talkative:
        solution, interactor = await _converse(this, interaction.interactor, _RELAYED_TURNS)
        if interactor.stopped != "talkative":
            return await _judged(this, interaction, solution, interactor)
        talkative.add(this.runnable)
    run, first = await _judged(this, interaction, *await _converse(this, interaction.interactor, 0))
    if not first.rejection:
        return run, first
    relayed = await _converse(this, interaction.interactor, sys.maxsize)
    again, second = await _judged(this, interaction, *relayed)
    # Only a relay can see a flood, which may be what brought the interactor down.
    if second.rejection and second.rejection[0] in (first.rejection[0], Verdict.OLE):
        return replace(again, cpu_seconds=run.cpu_seconds, stopped=run.stopped), second
    return run, first


async def _converse(this: Pass, program: Program, relay: int) -> tuple[Run, Run]:
    engine, case = this.engine, this.case
    tool = await engine.builder.tool(program.path, "interactor")
    usual = replace(CHECKER_LIMITS, seconds=max(CHECKER_LIMITS.seconds, 2 * this.limits.seconds))
    convention = CONVENTIONS[program.style]
    with ExitStack() as ours:
        lines = [end.detach() for end in socket.socketpair()]
        (heard, said), (asked, told) = os.pipe(), os.pipe()
        for descriptor in (*lines, heard, said, asked, told):
            ours.callback(os.close, descriptor)
        version = this.runnable.as_read()
        solution = version.job(
            this.limits,
            case.arguments,
            side="solution",
            program=0,
            files=case.files,
            streams={"stdin": asked, "stdout": said, "line": lines[0]}
            | {"peer_stdin": heard, "peer_stdout": told},
        )
        interactor = tool.as_read().job(
            program.limits or usual,
            (*convention.arguments, *program.arguments),
            side="interactor",
            program=0,
            files=files_for(engine, case, this.feedback),
            collect=[FEEDBACK, "output"],
            streams={"stdin": heard, "stdout": told, "line": lines[1]}
            | {"peer_stdin": asked, "peer_stdout": said},
            good_exits=(convention.accepts, *[_TESTLIB_POINTS_EXIT] * (program.style == "testlib")),
            relay=relay,
            peer_bytes=this.limits.output_mib * MIB,
        )
        orders = [(engine.room(this.runnable, this.number), solution), (engine.sandbox, interactor)]
        runs = await engine.executor.run_together(orders, ours.close, alone=this.alone)
    if version is not this.runnable.as_read():
        return await _converse(this, program, relay)
    return engine.started(this.runnable, runs[0]), engine.started(tool, runs[1])


async def _judged(
    this: Pass, interaction: Interaction, solution: Run, interactor: Run
) -> tuple[Run, Ruling]:
    output = interactor.files.get("output", b"")
    run = replace(solution, stdout=output, conversation=interactor.conversation)
    said = ruling(
        this.engine.project, interaction.interactor, interactor, this.feedback, "interactor"
    )
    if blame := blamed(this, solution, interactor, said):
        return run, blame
    checks = interaction.interactor.style == "testlib" and not said.points
    # With no checker of its own, an interactor that writes nothing has had the last word.
    if checks and (
        not isinstance(interaction.checker, Comparison) or (output and this.case.answer)
    ):
        return run, await rule(this.engine, interaction.checker, this.case, output)
    return run, said


def blamed(this: Pass, solution: Run, interactor: Run, said: Ruling) -> Ruling | None:
    """The ruling against the side that failed first, if either did."""
    if interactor.stopped == "flooded":
        reason = f"the program printed more than {this.limits.output_mib} MiB"
        return Ruling((Verdict.OLE, Mismatch(reason)))
    # It is stopped like this only if it had no complaint by the time that the solution failed.
    if interactor.stopped == "peer" or not said.rejection:
        fault = None if solution.stopped == "peer" else this.misconduct(solution)
        return fault or (said if said.rejection else None)
    verdict, mismatch = said.rejection
    if verdict is Verdict.JE and interactor.heard_the_end and not interactor.stopped:
        remark = "The solution had ended by then: if that was too soon, it should be rejected."
        return Ruling((verdict, Mismatch(f"{mismatch.reason} {remark}")))
    return said


def as_text(conversation: Sequence[tuple[bool, bytes]]) -> bytes:
    """As in a package's samples: the solution's lines follow a ">", and the others a "<"."""
    turns: list[tuple[bool, list[bytes]]] = []
    for by_solution, piece in conversation:
        if not turns or turns[-1][0] != by_solution:
            turns.append((by_solution, []))
        turns[-1][1].append(piece)
    return b"".join(
        b"%b%b\n" % (b">" if by_solution else b"<", line)
        for by_solution, pieces in turns
        for line in b"".join(pieces).splitlines()
    )

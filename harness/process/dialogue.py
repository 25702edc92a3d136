"""Running a solution and its interactor: in two launchers, or in one plain worker."""

import os
import socket
from contextlib import ExitStack
from dataclasses import replace

from harness.process.executor import Executor
from harness.process.job import Dialogue, Run
from harness.process.sandbox import Sandbox, is_plain


async def run_dialogue(
    executor: Executor, dialogue: Dialogue, sandboxes: tuple[Sandbox, Sandbox], alone: bool
) -> list[Run]:
    """The sandboxes, and the runs, are the solution's and the interactor's."""
    if is_plain():
        return await executor.run(sandboxes[0], dialogue, alone=alone)
    with ExitStack() as ours:
        solution_streams, interactor_streams = _connect(ours)
        jobs = [
            (sandboxes[0], replace(dialogue.solution, streams=solution_streams)),
            (sandboxes[1], replace(dialogue.interactor, streams=interactor_streams)),
        ]
        return await executor.run_together(jobs, ours.close, alone=alone)


def _connect(ours: ExitStack) -> tuple[dict[str, int], dict[str, int]]:
    """Open the streams of the solution's launcher and the interactor's. `ours` closes them."""
    one_line, other_line = (end.detach() for end in socket.socketpair())
    from_solution, to_interactor = os.pipe()
    from_interactor, to_solution = os.pipe()
    solution = {"stdin": from_interactor, "stdout": to_interactor, "line": one_line}
    interactor = {"stdin": from_solution, "stdout": to_solution, "line": other_line}
    for descriptor in (*solution.values(), *interactor.values()):
        ours.callback(os.close, descriptor)
    return (
        solution | {"peer_stdin": from_solution, "peer_stdout": to_solution},
        interactor | {"peer_stdin": from_interactor, "peer_stdout": to_interactor},
    )

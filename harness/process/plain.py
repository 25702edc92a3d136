"""The judge's end of one plain worker. Data travels in files, in a folder for each job."""

from __future__ import annotations

import os
import shutil
import sys
from collections import deque
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

from harness import system
from harness.data.blob import Blob, chunks, on_disk, write
from harness.launcher import archive, wire
from harness.plain.line_ends import as_on_linux
from harness.process import boot
from harness.process.job import SHOWN_BYTES, Dialogue, Job, Run
from harness.process.worker import Ticket, Worker, WorkerPool
from harness.process.workspace import Workspace

_BOOT = (
    "import sys; sys.path[:] = sys.argv[5:]; del sys.argv[5:];"
    "from harness.plain.serve import main; main()"
)


class _Sent(NamedTuple):
    serial: int
    jobs: tuple[Job, ...]
    # For each job. It holds the input, the output, and the scratch folder `run`.
    folders: list[str]


class PlainWorker(Worker):
    def __init__(self, pool: WorkerPool, workspace: Workspace) -> None:
        self._cancel, cancelled = system.socket_pair()
        sockets = cancelled, workspace.lifeline
        rest = str(workspace.root), *map(os.path.abspath, sys.path)
        # It shares the judge's standard streams, which `run` lends to a program.
        streams = {"stdin": 0, "stdout": 1, "stderr": 2}
        super().__init__(pool, boot.connect(("-I", "-S", "-c", _BOOT), sockets, rest, **streams))
        cancelled.close()
        self._workspace = workspace
        self._serials = count(1)
        self._sent: deque[_Sent] = deque()
        self._interrupted = 0

    def _send(self, ticket: Ticket[Any]) -> None:
        request = ticket.request
        assert isinstance(request, Job | Dialogue)
        jobs = (request,) if isinstance(request, Job) else (request.solution, request.interactor)
        sent = _Sent(next(self._serials), jobs, [self._workspace.store.new_path() for _ in jobs])
        self._sent.append(sent)
        laid_out = list(map(_laid_out, jobs, sent.folders))
        self._post(wire.packet_of({"serial": sent.serial, "jobs": laid_out}))

    def _on_reply(self, ticket: Ticket[Any], reply: wire.Message) -> None:
        sent = self._sent.popleft()
        is_cancelled = any(facts.get("stopped") == "cancelled" for facts in reply["runs"])
        if not (is_cancelled or ticket.abandoned):
            runs = map(self._run_of, sent.jobs, sent.folders, reply["runs"])
            _settle(ticket, [run._replace(crowded=ticket.crowded) for run in runs])
        for folder in sent.folders:
            shutil.rmtree(folder, ignore_errors=True)

    def _run_of(self, job: Job, folder: str, facts: wire.Message) -> Run:
        run = Run(**facts)
        scratch = job.folder or f"{folder}/run"
        names = archive.regular_files(scratch, job.collect)
        files = {name: self._taken(f"{scratch}/{name}") for name in names}
        stdout = self._taken(f"{folder}/output")
        size = len(stdout)
        if size > job.output_bytes or run.stopped:
            stdout = stdout[:SHOWN_BYTES]
        stderr = b"".join(as_on_linux([run.stderr]))
        return run._replace(stdout=stdout, output_bytes=size, stderr=stderr, files=files)

    def _taken(self, path: str) -> Blob:
        with suppress(FileNotFoundError, PermissionError):
            file = on_disk(path)
            return self._workspace.store.keep(as_on_linux(chunks(file)))
        return b""

    def _on_death(self, ticket: Ticket[Any]) -> None:
        _settle(ticket, [Run(error="the process that watched it was killed")] * 2)

    def interrupt_unwanted(self) -> None:
        if not (self.tickets and self._sent and self.alive):
            return
        ticket = self.tickets[0]
        serial = self._sent[0].serial
        if (ticket.abandoned or ticket.in_the_way) and self._interrupted != serial:
            self._interrupted = serial
            with suppress(ConnectionError):
                wire.send(self._cancel, {"serial": serial})

    def watch(self) -> None:
        """The worker keeps its programs to their limits."""

    def hang_up(self) -> None:
        super().hang_up()
        self.alive = False
        self._cancel.close()


def _settle(ticket: Ticket[Any], runs: list[Run]) -> None:
    ticket.succeed(runs if isinstance(ticket.request, Dialogue) else runs[0])


def _laid_out(job: Job, folder: str) -> wire.Message:
    """Write a job's files, and return it as the worker takes it."""
    scratch = os.path.normpath(f"{folder}/run")
    os.makedirs(scratch)
    write(f"{folder}/input", job.stdin)
    for name, content in job.files.items():
        os.makedirs(os.path.dirname(f"{scratch}/{name}"), exist_ok=True)
        if not name.endswith("/"):
            write(f"{scratch}/{name}", content)
    for name, target in job.links.items():
        with suppress(OSError):
            os.symlink(target, f"{scratch}/{name}")
    output_bytes = job.output_bytes * (2 if system.PRINTS_CRLF else 1)
    return vars(job) | {
        "folder": job.folder or scratch,
        "environment": dict.fromkeys(("HOME", "TMPDIR", "TMP", "TEMP"), scratch)
        | dict(job.environment),
        "stdin": f"{folder}/input",
        "output": f"{folder}/output",
        "output_bytes": output_bytes,
        "file_bytes": max(job.file_bytes, output_bytes + 1),
        "files": None,
        "fork": None,
    }

"""Handing submissions to a Dask scheduler, and taking their results back in order."""

import logging
import os
import pickle
import queue
import re
import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from distributed import Client

from harness.cluster import upload, worker
from harness.cluster.bundle import Packer
from harness.cluster.upload import TaskReply, TaskRequest
from harness.cluster.workers import Workers
from harness.errors import UsageError
from harness.model.events import Reads, Steps
from harness.model.results import SolutionResult
from harness.tools.toolset import Toolset
from harness.workflows.submit.submission import Submission, locate

_CONNECT_SECONDS, _SURVEY_SECONDS = 4, 0.5
# How long to wait for a worker: before any has been seen, and after the last has gone.
_FIRST_PATIENCE, _PATIENCE = 20, 120
# So that a worker's next task is already there when it ends one.
_TASKS_A_THREAD = 2
_MAX_MISHAPS = 5


class Cluster:
    def __init__(self, address: str) -> None:
        # Whatever goes wrong is told in one line of ours.
        for name in ("distributed", "distributed.client", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        # Dask's own timeout does not cover a port that is open, but never answers.
        outcomes: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=lambda: outcomes.put(_connect(address)), daemon=True).start()
        try:
            self._client = outcomes.get(timeout=_CONNECT_SECONDS + 1)
        except queue.Empty:
            self._client = TimeoutError()
        if isinstance(self._client, Exception):
            cause = str(self._client.__cause__ or self._client) or "it gave no answer"
            cause = re.sub(r"^in <.*>: ", "", cause)
            raise UsageError(f"cannot reach a Dask scheduler at {address}: {cause}")

    def close(self) -> None:
        """The scheduler cancels the tasks of a client that has left."""
        with suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)

    def judge(
        self, toolset: Toolset, submissions: Sequence[Submission], run_all: bool, explain: bool
    ) -> Generator[SolutionResult, None, None]:
        if any(submission.is_command for submission in submissions):
            raise UsageError("a --command cannot be sent to a cluster: give its source file")
        for flag in toolset.runner.options.tuning.flags:
            if re.match(r"(?:-[IL])?/", flag):
                cure = "put it beside the sources"
                raise UsageError(f"--flags names {flag}, which workers cannot see: {cure}")
        batch = _Batch(self._client, toolset, submissions, (run_all, explain))
        try:
            for index in range(len(submissions)):
                while index not in batch.results:
                    batch.advance()
                yield batch.results.pop(index)
        finally:
            batch.cancel()


def _connect(address: str) -> Any:
    """Return a client, or the error that connecting raised."""
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        return error


@dataclass
class _Job:
    index: int
    request: TaskRequest
    # The worker that has it now. It is our choice, so that a frozen one's work can be taken back.
    worker: str | None = None
    # The workers that could not judge it, each with its result.
    declined: dict[str, SolutionResult] = field(default_factory=dict)
    mishaps: int = 0


class _Batch:
    def __init__(
        self,
        client: Any,
        toolset: Toolset,
        submissions: Sequence[Submission],
        options: tuple[bool, bool],
    ) -> None:
        self._client = client
        self._toolset = toolset
        self._runner = toolset.runner
        self._options = options
        self._packer = Packer(toolset.isolation.sandbox.hides)
        self._problem, blobs = upload.pack_problem(toolset, self._packer)
        self._workers = Workers(client, blobs, self._runner.warn)
        self._cases = {case.name: case for case in toolset.problem.cases.cases}
        self._rivals = {os.path.abspath(submission.name) for submission in submissions}
        self.results: dict[int, SolutionResult] = {}
        # Each is read now, as a local run builds them all first.
        jobs = [self._job(index, submission) for index, submission in enumerate(submissions)]
        self._waiting = deque(job for job in jobs if job)
        self._running: dict[Any, _Job] = {}
        self._ended: queue.SimpleQueue[tuple[Any, object]] = queue.SimpleQueue()
        # When the workers were last surveyed, and when one was last ready.
        self._surveyed = 0.0
        self._started = self._served = time.monotonic()
        self._patience = _FIRST_PATIENCE

    def _job(self, index: int, submission: Submission) -> _Job | None:
        try:
            row, files = locate(self._toolset, submission)
            folder = submission.area.builds if submission.area else Path(submission.name)
            bundle = self._packer.pack([*files, folder] if folder.is_dir() else files)
        except (UsageError, OSError) as error:
            self._settle(index, SolutionResult(submission.name, "", error=str(error)))
            return None
        self._runner.emit(Reads(tuple(bundle)))
        names = tuple(map(os.path.abspath, files))
        rivals = tuple(self._rivals.intersection(bundle))
        private = submission.area is not None
        return _Job(
            index,
            TaskRequest(submission.name, row, names, bundle, rivals, private, submission.data),
        )

    def advance(self) -> None:
        try:
            if time.monotonic() - self._surveyed > self._survey_seconds:
                self._survey()
            self._hand_out()
        except (OSError, RuntimeError, TimeoutError) as error:
            self._give_up(f"the scheduler was lost ({error})")
        else:
            self._collect()

    def _hand_out(self) -> None:
        """Give each waiting job to the least busy worker that has not declined it."""
        ready = self._workers.ready
        load = Counter(job.worker for job in self._running.values())
        while self._waiting and ready:
            job = self._waiting[0]
            willing = ready.keys() - job.declined.keys()
            if not willing and self._workers.is_enrolling:
                return
            if not willing:
                self._settle(self._waiting.popleft().index, list(job.declined.values())[-1])
                continue
            address = min(willing, key=lambda address: load[address] / ready[address])
            if load[address] >= _TASKS_A_THREAD * ready[address]:
                return
            load[address] += 1
            self._submit(self._waiting.popleft(), address)

    @property
    def _survey_seconds(self) -> float:
        is_starting = (
            self._workers.is_enrolling and time.monotonic() - self._started < _CONNECT_SECONDS
        )
        return _SURVEY_SECONDS / 20 if is_starting else _SURVEY_SECONDS

    def _collect(self) -> None:
        with suppress(queue.Empty):
            future, reply = self._ended.get(timeout=self._survey_seconds)
            job = self._running.pop(future, None)
            if job:
                self._take(job, reply)

    def cancel(self) -> None:
        with suppress(Exception):
            if self._running and self._client.status == "running":
                self._client.cancel(list(self._running))

    def _survey(self) -> None:
        workers = self._workers
        workers.update()
        for future, job in list(self._running.items()):
            if job.worker not in workers.present:
                self._waiting.appendleft(self._running.pop(future))
                future.cancel()
        self._surveyed = time.monotonic()
        waited = self._surveyed - self._served
        if workers.ready:
            self._served = self._surveyed
            self._patience = _PATIENCE
        elif workers.is_enrolling:
            self._served = self._surveyed
        elif workers.present and self._patience == _FIRST_PATIENCE and waited > _CONNECT_SECONDS:
            self._give_up(f"no worker is fit to judge: {'; '.join(workers.unfit.values())}")
        elif waited > self._patience:
            self._give_up(f"no worker came in {self._patience} s: start one with `dask worker`")
        elif not workers.present:
            self._runner.warn(f"the cluster has no worker: waiting {self._patience} s for one")

    def _submit(self, job: _Job, address: str) -> None:
        job.worker = address
        future = self._client.submit(
            worker.judge,
            self._problem,
            pickle.dumps(job.request),
            *self._options,
            key=f"harness-{uuid.uuid4().hex}",
            workers=[address],
        )
        self._running[future] = job
        future.add_done_callback(self._fetch)

    def _fetch(self, future: Any) -> None:
        """Take a task's result, in a thread of Dask's, since that waits if the result was lost."""
        try:
            self._ended.put((future, future.result()))
        except BaseException as error:
            self._ended.put((future, error))

    def _take(self, job: _Job, reply: object) -> None:
        if isinstance(reply, TaskReply) and reply.fault:
            raise reply.fault
        if not (isinstance(reply, TaskReply) and reply.result):
            self._after_mishap(job, reply)
            return
        name = self._workers.name(reply.worker)
        result = upload.unpack_result(reply.result, self._cases)
        for warning in reply.warnings:
            self._runner.warn(f"on {name}, {warning}")
        if not result.error:
            self._settle(job.index, result)
            return
        job.declined[reply.worker] = replace(result, error=f"on {name}, {result.error}")
        if self._workers.ready.keys() - job.declined.keys():
            self._runner.warn(f"on {name}, {result.error}. Other workers are tried")
        self._waiting.appendleft(job)

    def _after_mishap(self, job: _Job, reply: object) -> None:
        job.mishaps += 1
        if isinstance(reply, TaskReply):
            self._workers.ready.pop(reply.worker, None)
            reply = f"{self._workers.name(reply.worker)} cannot keep the cases in its cache"
        self._surveyed = 0
        if job.mishaps < _MAX_MISHAPS:
            self._waiting.appendleft(job)
        else:
            self._fail(job, f"the cluster failed {job.mishaps} times to judge it: {reply}")

    def _give_up(self, cause: str) -> None:
        """Fail every job that is left. The results that have come in are kept."""
        if self._patience == _FIRST_PATIENCE:
            raise UsageError(cause)
        while not self._ended.empty():
            self._collect()
        self.cancel()
        for job in (*self._waiting, *self._running.values()):
            self._fail(job, cause)
        self._waiting.clear()
        self._running.clear()

    def _fail(self, job: _Job, cause: str) -> None:
        language = job.request.row.name if job.request.row else ""
        self._settle(job.index, SolutionResult(job.request.name, language, error=cause))

    def _settle(self, index: int, result: SolutionResult) -> None:
        self.results[index] = result
        self._runner.emit(Steps(len(self._cases) + 1))

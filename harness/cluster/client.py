"""Handing submissions to a Dask scheduler, and taking their results back in order."""

import logging
import os
import pickle
import queue
import re
import threading
import time
import uuid
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import starmap
from pathlib import Path
from typing import Any

from distributed import Client

from harness.cluster import upload, worker
from harness.cluster.bundle import Packer
from harness.cluster.roster import Roster
from harness.cluster.upload import Order, Reply
from harness.errors import UsageError
from harness.judging.engine import Engine
from harness.model.events import Reads, Steps
from harness.model.limits import Limits
from harness.model.results import SolutionResult
from harness.workflows.submit import judge as submit
from harness.workflows.submit.judge import Submission

_CONNECT_SECONDS, _SURVEY_SECONDS = 4, 0.5
# How long to wait for a worker: before any has been seen, and after the last has gone.
_FIRST_PATIENCE, _PATIENCE = 20, 120
# So that a worker's next task is already there when it ends one.
_TASKS_A_THREAD = 3
_MOST_MISHAPS = 5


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
        self,
        engine: Engine,
        submissions: Sequence[Submission],
        limits: Limits,
        run_all: bool,
        explain: bool,
    ) -> Generator[SolutionResult, None, None]:
        if any(each.is_command for each in submissions):
            raise UsageError("a --command cannot be sent to a cluster: give its source file")
        if paths := [
            each for each in engine.choices.tuning.flags if re.match(r"(?:-[IL])?/", each)
        ]:
            raise UsageError(
                f"--flags names {paths[0]}, which workers cannot see: put it beside the sources"
            )
        batch = _Batch(self._client, engine, limits, submissions, (run_all, explain))
        try:
            for index in range(len(submissions)):
                while index not in batch.results:
                    batch.advance()
                yield batch.results.pop(index)
        finally:
            batch.cancel()


def _connect(address: str) -> Any:
    """The client, or the error."""
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        return error


@dataclass
class _Job:
    index: int
    order: Order
    # The workers that may take it now, and those that could not judge it, each with its result.
    allowed: list[str] = field(default_factory=list)
    declined: dict[str, SolutionResult] = field(default_factory=dict)
    mishaps: int = 0


class _Batch:
    def __init__(
        self,
        client: Any,
        engine: Engine,
        limits: Limits,
        submissions: Sequence[Submission],
        options: tuple[bool, bool],
    ) -> None:
        self._client, self._engine, self._options = client, engine, options
        self._packer = Packer(engine.sandbox.hides)
        self._problem, blobs = upload.pack_problem(engine, limits, self._packer)
        self._roster = Roster(client, blobs, engine.caution)
        self._cases = {case.name: case for case in engine.project.cases.cases}
        self._rivals = {os.path.abspath(each.name) for each in submissions}
        self.results: dict[int, SolutionResult] = {}
        # Each is read now, as a local run builds them all first.
        self._waiting = deque(filter(None, starmap(self._job, enumerate(submissions))))
        self._running: dict[Any, _Job] = {}
        self._ended: queue.SimpleQueue[tuple[Any, object]] = queue.SimpleQueue()
        self._surveyed, self._served, self._patience = 0.0, time.monotonic(), _FIRST_PATIENCE

    def _job(self, index: int, submission: Submission) -> _Job | None:
        try:
            row, files = submit.located(self._engine, submission)
            folder = submission.cell.builds if submission.cell else Path(submission.name)
            bundle = self._packer.pack([*files, *[folder] * folder.is_dir()])
        except (UsageError, OSError) as error:
            self._settle(index, SolutionResult(submission.name, "", error=str(error)))
            return None
        self._engine.emit(Reads(tuple(bundle)))
        names, rivals = tuple(map(os.path.abspath, files)), tuple(self._rivals.intersection(bundle))
        return _Job(
            index, Order(submission.name, row, names, bundle, rivals, bool(submission.cell))
        )

    def advance(self) -> None:
        try:
            if time.monotonic() - self._surveyed > _SURVEY_SECONDS:
                self._survey()
            window = _TASKS_A_THREAD * sum(self._roster.ready.values())
            while self._waiting and len(self._running) < window:
                self._submit(self._waiting.popleft())
        except (OSError, RuntimeError, TimeoutError) as error:
            self._give_up(f"the scheduler was lost ({error})")
        else:
            self._collect()

    def _collect(self) -> None:
        with suppress(queue.Empty):
            future, reply = self._ended.get(timeout=_SURVEY_SECONDS)
            if job := self._running.pop(future, None):
                self._take(job, reply)

    def cancel(self) -> None:
        with suppress(Exception):
            if self._running and self._client.status == "running":
                self._client.cancel(list(self._running))

    def _survey(self) -> None:
        roster = self._roster
        roster.update()
        for future, job in list(self._running.items()):
            if not roster.present.keys() & job.allowed:
                self._waiting.appendleft(self._running.pop(future))
                future.cancel()
        self._surveyed = time.monotonic()
        if roster.ready:
            self._served, self._patience = self._surveyed, _PATIENCE
        elif (
            roster.present
            and self._patience == _FIRST_PATIENCE
            and self._surveyed - self._served > _CONNECT_SECONDS
        ):
            self._give_up(f"no worker is fit to judge: {'; '.join(roster.unfit.values())}")
        elif self._surveyed - self._served > self._patience:
            self._give_up(f"no worker came in {self._patience} s: start one with `dask worker`")
        elif not roster.present:
            self._engine.caution(f"the cluster has no worker: waiting {self._patience} s for one")

    def _submit(self, job: _Job) -> None:
        job.allowed = [each for each in self._roster.ready if each not in job.declined]
        if not job.allowed:
            self._settle(job.index, list(job.declined.values())[-1])
            return
        future = self._client.submit(
            worker.judge,
            self._problem,
            pickle.dumps(job.order),
            *self._options,
            key=f"harness-{uuid.uuid4().hex}",
            workers=job.allowed,
        )
        self._running[future] = job
        future.add_done_callback(self._fetch)

    def _fetch(self, future: Any) -> None:
        """In a thread of Dask's, since it waits while a lost result is being made again."""
        try:
            self._ended.put((future, future.result()))
        except BaseException as error:
            self._ended.put((future, error))

    def _take(self, job: _Job, reply: object) -> None:
        if isinstance(reply, Reply) and reply.fault:
            raise reply.fault
        if not (isinstance(reply, Reply) and reply.result):
            self._after_mishap(job, reply)
            return
        name = self._roster.name(reply.worker)
        result = upload.unpack_result(reply.result, self._cases)
        for caution in reply.cautions:
            self._engine.caution(f"on {name}, {caution}")
        if not result.error:
            self._settle(job.index, result)
            return
        job.declined[reply.worker] = replace(result, error=f"on {name}, {result.error}")
        if self._roster.ready.keys() - job.declined.keys():
            self._engine.caution(f"on {name}, {result.error}. Other workers are tried")
        self._waiting.appendleft(job)

    def _after_mishap(self, job: _Job, reply: object) -> None:
        job.mishaps += 1
        if isinstance(reply, Reply):
            self._roster.ready.pop(reply.worker, None)
            reply = f"{self._roster.name(reply.worker)} cannot keep the cases in its cache"
        self._surveyed = 0
        if job.mishaps < _MOST_MISHAPS:
            self._waiting.appendleft(job)
        else:
            self._fail(job, f"the cluster failed {job.mishaps} times to judge it: {reply}")

    def _give_up(self, cause: str) -> None:
        """The results that have come in are kept."""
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
        language = job.order.row.name if job.order.row else ""
        self._settle(job.index, SolutionResult(job.order.name, language, error=cause))

    def _settle(self, index: int, result: SolutionResult) -> None:
        self.results[index] = result
        self._engine.emit(Steps(len(self._cases) + 1))

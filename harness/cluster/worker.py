"""What a client has a Dask worker do. Data is kept in the worker's cache, hidden from programs."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import get_worker

from harness.cluster import upload
from harness.cluster.bundle import mirrored, unpack
from harness.cluster.service import Service
from harness.cluster.upload import TaskReply, TaskRequest
from harness.data.blob import Blob
from harness.errors import HarnessError
from harness.programs import languages, places
from harness.system import core_count
from harness.tools import cache
from harness.tools.cache import ResultCache
from harness.tools.isolation import Isolation
from harness.tools.runner import Runner
from harness.tools.toolset import Toolset
from harness.workflows.submit.judge import judge_built
from harness.workflows.submit.submission import Submission, build_all


class _LostError(Exception):
    """The cache no longer has all of the problem."""


def introduce(dask_worker: Any) -> tuple[str, str]:
    """Return the worker's name and version. Every version must keep this function as it is."""
    return str(dask_worker.name), upload.version()


def lacking(digests: Sequence[str]) -> list[str]:
    return [digest for digest in digests if not cache.holds(places.cache_folder(), digest)]


def keep(blobs: Mapping[str, bytes]) -> None:
    for digest, data in blobs.items():
        cache.write(places.cache_folder(), digest, data)


def judge(problem: str, request: bytes, run_all: bool, explain: bool) -> TaskReply | None:
    """Judge one submission. The request is pickled, or Dask would search it for tasks."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with Service.shared(min(worker.state.nthreads, core_count())) as service:
        try:
            return service.perform(
                lambda: _judge(
                    service, worker.address, problem, pickle.loads(request), run_all, explain
                ),
                # Dask cannot stop a thread, and only marks the task that nobody waits for.
                lambda: task.state != "cancelled",
            )
        except _LostError:
            return TaskReply(worker.address)
        except HarnessError as error:
            return TaskReply(worker.address, fault=error)


async def _judge(
    service: Service, address: str, problem: str, request: TaskRequest, run_all: bool, explain: bool
) -> TaskReply:
    if problem not in service.problems:
        service.problems[problem] = _open(service, problem)
    toolset, problem_mirror = service.problems[problem]
    workspace = service.executor.workspace
    area = workspace.private_area() if request.private else None
    mirror = (area or workspace).readable_folder()
    unpack(request.bundle, mirror)
    row = request.row
    if row and row.name in languages.languages():
        # The client says how to build and what to allow, and the worker where its tools are.
        row = replace(row, tools={**row.tools, **languages.languages()[row.name].tools})
    files = tuple(mirrored(mirror, name) for name in request.files)
    rivals = [mirrored(mirror, name) for name in request.rivals]
    submission = Submission(request.name, row, files=files, area=area, data=request.data)
    [built] = await build_all(toolset, [submission], rivals)
    result = await judge_built(toolset, submission, built, run_all, explain)
    packed = upload.pack_result(result, [mirror, problem_mirror])
    return TaskReply(address, packed, warnings=list(toolset.runner.warnings))


def _open(service: Service, problem: str) -> tuple[Toolset, Path]:
    """Return the problem's toolset, and the folder in which the client's files are mirrored."""
    workspace = service.executor.workspace
    mirror = workspace.readable_folder()
    kept = ResultCache(places.cache_folder(), workspace.store)

    def recall(digest: str) -> Blob:
        data = kept.recall(digest)
        if data is None:
            raise _LostError
        return data

    uploaded = upload.unpack_problem(problem, recall, mirror)
    runner = Runner(service.executor, uploaded.options, lambda event: None)
    # A path of the client's may mean something else here.
    hidden = [path for path in uploaded.hidden if not workspace.root.is_relative_to(path)]
    isolation = Isolation(
        runner,
        uploaded.problem,
        hidden=(*hidden, str(service.home)),
        spared=(*uploaded.spared, str(workspace.root)),
    )
    return Toolset(runner, uploaded.problem, isolation), mirror

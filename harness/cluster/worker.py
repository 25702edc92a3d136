"""What a client has a Dask worker do. Data is kept in the worker's cache, hidden from programs."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from distributed import get_worker

from harness.cluster import upload
from harness.cluster.bundle import mirrored, unpack
from harness.cluster.service import Service
from harness.cluster.upload import Order, Reply
from harness.data.blob import Blob
from harness.errors import HarnessError
from harness.judging.engine import Engine
from harness.process.executor import core_count
from harness.process.host import Hosts
from harness.programs import languages, places
from harness.tools import cache as memo
from harness.tools.cache import Memo
from harness.workflows.submit import judge as submit
from harness.workflows.submit.judge import Submission


class _LostError(Exception):
    """The cache no longer has all of the problem."""


def introduce(dask_worker: Any) -> tuple[str, str]:
    """Its name, and its version. Every version must keep this function as it is."""
    return str(dask_worker.name), upload.version()


def lacking(digests: Sequence[str]) -> list[str]:
    return [each for each in digests if not memo.holds(places.cache_folder(), each)]


def keep(blobs: Mapping[str, bytes]) -> None:
    for digest, data in blobs.items():
        memo.write(places.cache_folder(), digest, data)


def judge(problem: str, order: bytes, run_all: bool, explain: bool) -> Reply | None:
    """The order is pickled, or Dask would search it for tasks."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with Service.shared(min(worker.state.nthreads, core_count())) as service:
        try:
            return service.perform(
                lambda: _judge(
                    service, worker.address, problem, pickle.loads(order), run_all, explain
                ),
                # Dask cannot stop a thread, and only marks the task that nobody waits for.
                lambda: task.state != "cancelled",
            )
        except _LostError:
            return Reply(worker.address)
        except HarnessError as error:
            return Reply(worker.address, fault=error)


async def _judge(
    service: Service, address: str, problem: str, order: Order, run_all: bool, explain: bool
) -> Reply:
    if problem not in service.engines:
        service.engines[problem] = _open(service, problem)
    engine, workspace = service.engines[problem], service.executor.workspace
    cell = workspace.cell() if order.apart else None
    unpack(order.bundle, mirror := (cell or workspace).shelf())
    row = order.row
    if row and (own := languages.languages().get(row.name)):
        # The client says how to build and what to allow, and the worker where its tools are.
        row = replace(row, tools={**row.tools, **own.tools})
    files, rivals = (
        [mirrored(mirror, each) for each in names] for names in (order.files, order.rivals)
    )
    submission = Submission(order.name, row, files=tuple(files), cell=cell)
    [built] = await submit.build(engine, [submission], rivals)
    result = await submit.judge_built(
        engine, submission, built, engine.project.limits, run_all, explain
    )
    mirrors = [mirror, engine.hosts.root]
    return Reply(address, upload.pack_result(result, mirrors), cautions=list(engine.cautions))


def _open(service: Service, problem: str) -> Engine:
    executor, mirror = service.executor, service.executor.workspace.shelf()
    kept = Memo(places.cache_folder(), executor.workspace.store)

    def recall(digest: str) -> Blob:
        if (data := kept.recall(digest)) is None:
            raise _LostError
        return data

    project, choices = upload.unpack_problem(problem, recall, mirror)
    root = executor.workspace.root
    # A path of the client's may mean something else here.
    theirs = [each for each in choices.hidden if not root.is_relative_to(each)]
    choices = choices._replace(
        hidden=(*theirs, str(service.home)), spared=(*choices.spared, str(root))
    )
    return Engine(project, executor, Hosts(mirror), choices, lambda event: None)

"""Which of a cluster's workers are fit to judge, and have been sent the problem."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from threading import Thread
from typing import Any

from harness.cluster import upload, worker
from harness.data.blob import MIB, Blob

_BATCH_BYTES = 32 * MIB
_SCHEDULER_SECONDS = 60
# A worker's heart beats every half second in a small cluster, and every five in a large one.
_MIN_SILENCE_SECONDS, _SILENCE_SECONDS_A_WORKER = 8, 0.05


class UnfitWorkerError(Exception):
    """A worker cannot be used. The message says why, as the predicate of a sentence."""


class Workers:
    """All of these go by a worker's address."""

    def __init__(
        self, client: Any, blobs: Mapping[str, Blob], warn: Callable[[str], object]
    ) -> None:
        self._client = client
        self._blobs = blobs
        self._warn = warn
        # The number of threads of each worker that responds, and of those that are ready.
        self.present: dict[str, int] = {}
        self.ready: dict[str, int] = {}
        self.unfit: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self._enrolments: dict[str, Future[None]] = {}
        # The scheduler's time of a worker's last heartbeat, and our own when that last changed.
        self._heartbeats: dict[str, tuple[float, float]] = {}

    @property
    def is_enrolling(self) -> bool:
        return not self.present.keys().isdisjoint(self._enrolments)

    def name(self, address: str) -> str:
        name = self._names.get(address, address)
        return f"worker {name}" if name == address else f"worker {name} ({address})"

    def update(self) -> None:
        ask = self._client.scheduler.identity
        known = self._client.sync(ask, n_workers=-1, callback_timeout=_SCHEDULER_SECONDS)["workers"]
        self._names |= {address: str(facts["name"]) for address, facts in known.items()}
        silent = {address for address in known if self._is_silent(address, known)}
        self.present = {address: known[address]["nthreads"] for address in known.keys() - silent}
        for address in silent:
            self._warn(f"{self.name(address)} does not respond, and its work goes to the others")
        for address in self.ready.keys() - known.keys():
            self._warn(f"{self.name(address)} has gone, and its work goes to the others")
        self.ready = {address: self.ready[address] for address in self.ready.keys() & self.present}
        for address in self.present.keys() - self.ready.keys() - self.unfit.keys():
            self._enrol(address)

    def _is_silent(self, address: str, known: Mapping[str, Any]) -> bool:
        """Whether a worker is frozen. Dask itself would wait for five minutes."""
        now = time.monotonic()
        last_seen = known[address]["last_seen"]
        if address not in self._heartbeats or self._heartbeats[address][0] != last_seen:
            self._heartbeats[address] = last_seen, now
        _, changed_at = self._heartbeats[address]
        return now - changed_at > _MIN_SILENCE_SECONDS + _SILENCE_SECONDS_A_WORKER * len(known)

    def _enrol(self, address: str) -> None:
        """Get a worker ready in a thread of its own, so that a frozen one holds up no other."""
        if address not in self._enrolments:
            self._enrolments[address] = Future()
            arguments = address, self._enrolments[address]
            Thread(target=self._send_problem, args=arguments, daemon=True).start()
        if not self._enrolments[address].done():
            return
        error = self._enrolments.pop(address).exception()
        if error is None:
            self.ready[address] = self.present[address]
            return
        if isinstance(error, ImportError):
            cause = f"has another version of harness, or none ({error})"
        else:
            cause = str(error) if isinstance(error, UnfitWorkerError) else f"has failed ({error})"
        self.unfit[address] = f"{self.name(address)} {cause}"
        self._warn(f"{self.unfit[address]}, so it is not used")

    def _send_problem(self, address: str, outcome: Future[None]) -> None:
        def ask(function: Callable[..., object], *arguments: object) -> Any:
            return self._client.run(function, *arguments, workers=[address])[address]

        try:
            _, version = ask(worker.introduce)
            if version != upload.version():
                raise UnfitWorkerError(f"runs harness version {version}, not {upload.version()}")
            for batch in self._batches(ask(worker.lacking, list(self._blobs))):
                ask(worker.keep, batch)
        except Exception as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    def _batches(self, digests: list[str]) -> Iterator[dict[str, bytes]]:
        batch = {}
        size = 0
        for digest in digests:
            batch[digest] = bytes(self._blobs[digest])
            size += len(batch[digest])
            if size > _BATCH_BYTES or digest == digests[-1]:
                yield batch
                batch = {}
                size = 0

"""Which of a cluster's workers are fit to judge, and have been sent the problem."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from harness.cluster import upload, worker
from harness.data.blob import MIB, Blob

_BATCH_BYTES = 32 * MIB
_SILENCE_SECONDS = 60


class Roster:
    def __init__(
        self, client: Any, blobs: Mapping[str, Blob], warn: Callable[[str], object]
    ) -> None:
        self._client, self._blobs, self._warn = client, blobs, warn
        # By address: the threads of each worker that there is, and of those that are ready.
        self.present: dict[str, int] = {}
        self.ready: dict[str, int] = {}
        self.unfit: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def name(self, address: str) -> str:
        name = self._names.get(address, address)
        return f"worker {name}" + f" ({address})" * (name != address)

    def update(self) -> None:
        self.present = self._client.nthreads(callback_timeout=_SILENCE_SECONDS)
        for gone in self.ready.keys() - self.present.keys():
            self._warn(f"{self.name(gone)} has gone, and its work goes to the others")
            del self.ready[gone]
        if new := list(self.present.keys() - self.ready.keys() - self.unfit.keys()):
            self._enrol(new)

    def _enrol(self, addresses: list[str]) -> None:
        alike = []
        for address, (name, version) in self._ask(addresses, worker.introduce).items():
            self._names[address] = name
            if version == upload.version():
                alike.append(address)
            else:
                self._refuse(address, f"runs harness version {version}, not {upload.version()}")
        # Those that lack the same data get it by one upload to the scheduler.
        needs: dict[tuple[str, ...], list[str]] = {}
        for address, lacks in self._ask(alike, worker.lacking, list(self._blobs)).items():
            needs.setdefault(tuple(lacks), []).append(address)
        for digests, served in needs.items():
            for batch in self._batches(digests):
                served = list(self._ask(served, worker.keep, batch))
            self.ready |= {address: self.present[address] for address in served}

    def _batches(self, digests: tuple[str, ...]) -> Iterator[dict[str, bytes]]:
        batch, size = {}, 0
        for digest in digests:
            batch[digest] = bytes(self._blobs[digest])
            if (size := size + len(batch[digest])) > _BATCH_BYTES or digest == digests[-1]:
                yield batch
                batch, size = {}, 0

    def _ask(
        self, addresses: list[str], function: Callable[..., object], *arguments: object
    ) -> dict[str, Any]:
        """The replies of those that gave one."""
        if not addresses:
            return {}
        replies = self._client.run(function, *arguments, workers=addresses, on_error="return")
        for address, reply in replies.items():
            if isinstance(reply, Exception):
                missing = "No module named" in str(reply)
                cause = "has another version of harness, or none" if missing else "has failed"
                self._refuse(address, f"{cause} ({reply})")
        return {address: reply for address, reply in replies.items() if address not in self.unfit}

    def _refuse(self, address: str, cause: str) -> None:
        self.unfit[address] = f"{self.name(address)} {cause}"
        self._warn(f"{self.unfit[address]}, so it is not used")

"""What containment is asked for, and what the system grants."""

import os
from dataclasses import dataclass

from harness.core.errors import UsageError
from harness.launcher import LANDLOCK_SIGNALS

_FEATURES = ("namespaces", "landlock", "proc")


@dataclass(frozen=True)
class Sandbox:
    """Programs may read all but `hidden`, and write only to their scratch folder and `writable`."""

    enabled: bool = True
    hidden: tuple[str, ...] = ()
    # What lies directly in a hidden folder, and stays readable all the same.
    spared: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    # Paths that programs are known to need, so that nothing is mounted over them.
    needed: tuple[str, ...] = ()

    def disabled_features(self) -> list[str]:
        names = os.environ.get("HARNESS_DISABLE", "").replace(",", " ").split()
        if unknown := set(names).difference(_FEATURES):
            known = ", ".join(_FEATURES)
            raise UsageError(f"HARNESS_DISABLE names {min(unknown)!r}: choose from {known}")
        return names if self.enabled else [*names, "namespaces", "landlock"]


@dataclass(frozen=True)
class Protections:
    namespaces: bool
    landlock: int
    proc: bool

    @property
    def guarantees(self) -> dict[str, bool]:
        """What a program might do, and whether it is kept from doing so."""
        files = self.namespaces or self.landlock > 0
        return {
            "read the answers": files,
            "write outside its scratch folder": files,
            "write to /dev/shm, or change the mode of your files": self.namespaces,
            # Landlock refuses a plain connection, but not one by MPTCP or TCP Fast Open.
            "open a TCP connection": self.namespaces,
            "use the network in other ways": self.namespaces,
            "signal the judge": self.namespaces or self.landlock >= LANDLOCK_SIGNALS,
            "leave a process behind": self.proc,
        }

    @property
    def gaps(self) -> list[str]:
        return [action for action, prevented in self.guarantees.items() if not prevented]

"""The deadline for sleepers, which a busy machine must not bring any closer."""

# However busy the machine is, a run is given up after a minute and this many times its deadline.
_PATIENCE = 30
_PATIENCE_SECONDS = 60


class Deadline:
    """Charges a program for the time that it runs or sleeps, but not for waiting its turn.

    The kernel's own count of that wait, schedstat, is lost when a thread ends, so it is sampled.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._charged = self._elapsed = self._cpu = 0.0
        self._was_awake = True

    def check(self, elapsed: float, cpu: float, awake: bool) -> str | None:
        """Take a sample. Returns "wall" for a sleeper, and "starved" if there is no telling."""
        passed = elapsed - self._elapsed
        used = max(cpu - self._cpu, 0)
        self._charged += min(passed, used) if awake or self._was_awake else passed
        self._elapsed = elapsed
        self._cpu = cpu
        self._was_awake = awake
        if self._charged > self._seconds:
            return "wall"
        if elapsed > _PATIENCE * self._seconds + _PATIENCE_SECONDS:
            return "starved"
        return None

"""What one run may use."""

from __future__ import annotations

from dataclasses import dataclass, replace

from harness.data.blob import MIB

MAX_SOURCE_MIB = 1
MAX_FILE_MIB = 256
MAX_OUTPUT_MIB = 1024


@dataclass(frozen=True)
class Limits:
    """What one run may use. With `allowance`, slower languages get their customary extra."""

    seconds: float = 1.0
    memory_mib: int = 512
    output_mib: int = 64
    allowance: bool = True

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and self.memory_mib > 0 and 0 < self.output_mib <= MAX_OUTPUT_MIB):
            raise ValueError(f"limits must be positive, and output at most {MAX_OUTPUT_MIB} MiB")

    def for_answer(self, size: int) -> Limits:
        """Return limits with room for twice an answer of this size, if these are too tight.

        A package, which has no allowance, keeps its limit for as long as the answer fits.
        """
        needed = 2 * size if self.allowance else size
        if needed <= self.output_mib * MIB:
            return self
        return replace(self, output_mib=2 * (size // MIB + 1))

    def __str__(self) -> str:
        return f"{self.seconds:g} s, {self.memory_mib} MiB"

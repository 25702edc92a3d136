"""Limits and verdicts."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

MIB = 1 << 20
MAX_SOURCE_MIB = 1
MAX_FILE_MIB = 256
MAX_OUTPUT_MIB = 1024


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RTE = "RTE"
    CE = "CE"
    JE = "JE"

    @property
    def words(self) -> str:
        return _WORDS[self]


FAILURES = frozenset(Verdict) - {Verdict.AC, Verdict.CE, Verdict.JE}
EXHAUSTED = (Verdict.TLE, Verdict.MLE, Verdict.OLE)
_WORDS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong answer",
    Verdict.TLE: "time limit exceeded",
    Verdict.MLE: "memory limit exceeded",
    Verdict.OLE: "output limit exceeded",
    Verdict.RTE: "run-time error",
    Verdict.CE: "compile error",
    Verdict.JE: "judge error",
}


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
        """With room for twice an answer of this many bytes, if the output limit is too tight."""
        if size * (1 + self.allowance) <= self.output_mib * MIB:
            return self
        return replace(self, output_mib=2 * (size // MIB + 1))

    def __str__(self) -> str:
        return f"{self.seconds:g} s, {self.memory_mib} MiB"

"""What `stress` and `slowest` come to. The fields are the keys of their JSON."""

from typing import NamedTuple

from harness.model.verdict import Verdict


class StressFailure(NamedTuple):
    verdict: Verdict
    message: str | None = None
    input: str | None = None
    expected: str | None = None
    output: str | None = None


class StressResult(NamedTuple):
    tried: int
    # How many stored cases were left.
    untried: int
    seed: int
    failure: StressFailure | None
    # How many inputs the brute force gave up on.
    unanswered: int
    # Whether the spec has guessed rules. None if there is no spec.
    guessed: bool | None
    # How many parts of the outputs a spec could not check, for want of an answer.
    unconfirmed: int = 0


class SlowestResult(NamedTuple):
    verdict: Verdict
    seed: int
    tried: int = 0
    cpu_ms: float | None = None
    memory_kib: int | None = None
    shape: str | None = None
    # The k in "time grows as size^k".
    growth: float | None = None
    time_limit_seconds: float | None = None
    memory_limit_mib: int | None = None

"""Why a run is rejected. The engine goes by the cause, and only people read its words."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from harness.data.tokens import Span
from harness.model.verdict import Verdict


class Cause(Enum):
    """Each has its verdict, and a sentence with places for the facts."""

    WRONG_TOKEN = Verdict.WA, "expected {expected}, got {actual}"
    NO_OUTPUT = Verdict.WA, "expected {expected}, but the program printed nothing"
    SHORT_OUTPUT = Verdict.WA, "expected {expected}, but the output ended"
    EXTRA_OUTPUT = Verdict.WA, "the output goes on after the answer, with {actual}"
    WRONG_ROW = Verdict.WA, "the length of row {row} is {actual}, and should be {expected}"
    EXTRA_ROW = Verdict.WA, "the result has an empty row after its last"
    CHECKER_SAYS = Verdict.WA, "{message}"
    CHECKER_REJECTS = Verdict.WA, "the {role} rejected the output"
    PARTIAL_SCORE = Verdict.WA, "the checker gave {share} of the score"

    CPU_TIME = Verdict.TLE, "the program used more than {seconds:g} s of CPU time"
    WAITING = Verdict.TLE, "the program was still waiting or asleep after {seconds:.1f} s"
    DEADLOCK = Verdict.TLE, "the program and the interactor were both waiting for the other"

    MEMORY_USED = Verdict.MLE, "the program used more than {mib} MiB"
    MEMORY_REFUSED = Verdict.MLE, "the program asked for more than its {mib} MiB"
    MACHINE_MEMORY = Verdict.MLE, "the program asked for more memory than the machine has"

    OUTPUT_SIZE = Verdict.OLE, "the program printed more than {mib} MiB"
    FILE_SIZE = Verdict.OLE, "the program wrote a file of more than {mib} MiB"

    EXIT_CODE = Verdict.RTE, "the program exited with code {code}"
    KILLED = Verdict.RTE, "the program {ending}"
    SEGMENTATION_FAULT = (
        Verdict.RTE,
        "the program {ending}: often an index out of bounds, a null pointer or endless recursion",
    )
    ARITHMETIC_FAULT = Verdict.RTE, "the program {ending}: often a division by zero"
    ABORTED = Verdict.RTE, "the program {ending}: often a failed assertion or an uncaught exception"

    NOT_RUN = Verdict.JE, "the program {ending}"
    CHECKER_FAILED = Verdict.JE, "the {role} {path} {fault}. {message}"
    EARLY_END = (
        Verdict.JE,
        "the {role} {path} {fault}. {message} The solution had ended by then: "
        "if that was too soon, it should be rejected.",
    )
    JURY_AT_FAULT = Verdict.JE, "{message}"
    SPEC_FAILED = Verdict.JE, "the spec could not check the output: {message}"
    TOO_MANY_PASSES = Verdict.JE, "the checker asked for more than the problem's {passes} passes"

    def __init__(self, verdict: Verdict, sentence: str) -> None:
        self.verdict = verdict
        self.sentence = sentence

    def rejection(self, **facts: object) -> Rejection:
        return Rejection(self, facts)


class Rejection(NamedTuple):
    """A cause with its facts and, for a difference, its place in the answer and in the output."""

    cause: Cause
    facts: Mapping[str, object]
    in_answer: Span | None = None
    in_output: Span | None = None

    @property
    def verdict(self) -> Verdict:
        return self.cause.verdict

    @property
    def reason(self) -> str:
        return self.cause.sentence.format_map(self.facts).strip()

"""A problem's own solutions, and the verdicts that are promised of them."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from harness.model.verdict import FAILURES, Verdict

AC, WA, TLE, MLE, OLE, RTE = map(Verdict, ("AC", "WA", "TLE", "MLE", "OLE", "RTE"))
PARTIAL = "partially_accepted"


class VerdictFolder(NamedTuple):
    """What a folder of solutions promises, and its name in an export."""

    verdicts: frozenset[Verdict]
    in_a_package: str


# The folders of reference/solutions. Packages know no MLE or OLE.
FOLDERS = {
    "accepted": VerdictFolder(frozenset({AC}), "accepted"),
    "wrong_answer": VerdictFolder(frozenset({WA}), "wrong_answer"),
    "time_limit_exceeded": VerdictFolder(frozenset({TLE}), "time_limit_exceeded"),
    "memory_limit_exceeded": VerdictFolder(frozenset({MLE}), "run_time_error"),
    "output_limit_exceeded": VerdictFolder(frozenset({OLE}), "rejected"),
    "run_time_error": VerdictFolder(frozenset({RTE}), "run_time_error"),
    "time_or_memory_limit_exceeded": VerdictFolder(frozenset({TLE, MLE}), "brute_force"),
    "rejected": VerdictFolder(FAILURES, "rejected"),
    PARTIAL: VerdictFolder(FAILURES | {AC}, PARTIAL),
}


class Promise(NamedTuple):
    """A promise that some case gets a `required` verdict, and that all get `permitted` ones.

    After the first failure, a `tolerated` verdict is only worth a warning.
    """

    required: frozenset[Verdict]
    permitted: frozenset[Verdict]
    tolerated: frozenset[Verdict] = frozenset()
    # A regular expression for the names of the cases, if it is not about all of them.
    scope: str = ""
    # Whether a time limit that is not stated must leave room for these runs.
    sets_time_limit: bool = False

    def covers(self, case_name: str) -> bool:
        return not self.scope or re.fullmatch(self.scope, case_name) is not None


class GroupPromise(NamedTuple):
    """A promise of a verdict and a score: of the groups whose names match, or of the whole."""

    groups: str = ""
    verdicts: frozenset[Verdict] = frozenset(Verdict)
    scores: tuple[float, float] = (-math.inf, math.inf)
    # Whether it must get the full score, or must not.
    full: bool | None = None
    # If not, breaking it is only worth a warning.
    binding: bool = True


class KnownSolution(NamedTuple):
    path: Path
    promises: tuple[Promise, ...]
    language: str = ""
    # True if it may be in a language that nobody here has heard of.
    optional: bool = False
    # The file or class that starts it, if it is a folder.
    entry: str = ""
    # What is promised besides, if the problem is scored.
    grades: tuple[GroupPromise, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def accepted(self) -> bool:
        return any(promise.permitted == {AC} and not promise.scope for promise in self.promises)

    @property
    def is_meant_to_be_slow(self) -> bool:
        return any(
            TLE in promise.required and not promise.required & {AC, WA} for promise in self.promises
        )

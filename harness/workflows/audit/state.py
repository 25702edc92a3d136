"""What an audit has found so far."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.results import Finding
from harness.model.spec import Learnt
from harness.model.verdict import EXHAUSTED
from harness.spec.draft.draft import broken_habit
from harness.workflows.audit.contenders import Contender
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.source import Source
from harness.workflows.search.sources.spec import SpecFamilies

# From the worst down.
KINDS = ("solution", "checker", "validator", "gap", "bound")


class Hole(NamedTuple):
    """A finding that a new case would close. With a `trial`, any case on which that fails does."""

    finding: Finding
    # It has its answer.
    case: Case
    trial: Trial | None = None


@dataclass
class Audit:
    """It is filled in as it goes, so that an error or a Ctrl-C loses nothing."""

    seed: int
    name: str = ""
    cases: int = 0
    findings: list[Finding] = field(default_factory=list)
    holes: list[Hole] = field(default_factory=list)
    # What could not be done, or not all of it.
    notes: list[str] = field(default_factory=list)
    # Whether the time ran out for some step.
    is_cut_short: bool = False
    # A case of the group in which new ones belong.
    model: Case | None = None
    # Whether a validator vouches for the new inputs.
    is_validated: bool = False
    learnt: Learnt | None = None
    attacked: list[str] = field(default_factory=list)
    # Those that have not been shown to be wrong. A new case must not reject them.
    standing: list[Contender] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    # How many planted mistakes were judged.
    variants: int = 0

    @property
    def drawn(self) -> int:
        """How many inputs of the spec the validators were asked about."""
        return _of_the_spec(self.coverage.asked)

    @property
    def accepted(self) -> int:
        return self.drawn - _of_the_spec(self.coverage.refused)

    @property
    def worst_first(self) -> list[Finding]:
        return sorted(self.findings, key=lambda one: (not one.is_error, KINDS.index(one.check)))

    @property
    def proved(self) -> list[Finding]:
        return [finding for finding in self.worst_first if finding.is_error]

    @property
    def suspected(self) -> list[Finding]:
        return [finding for finding in self.worst_first if not finding.is_error]

    def note_lack_of_time(self, note: str) -> None:
        self.notes.append(note)
        self.is_cut_short = True

    async def failure_of_another(self, case: Case) -> str | None:
        """The answer at a bound or a gap is only one solution's, so the others must confirm it."""
        for contender in self.standing:
            if not (contender.is_slow_here and case.heavy):
                result = await contender.trial.judge(case)
                if result.failure and not (contender.is_slow_here and result.verdict in EXHAUSTED):
                    return f"{contender.name} gets {result.verdict} on its input"
        return None

    def doubt_about(self, case: Case) -> str | None:
        """Say why the statement may forbid an input that the validator accepts."""
        habit = broken_habit(self.learnt, bytes(case.input)) if self.learnt else None
        return habit and f"Every case has `{habit}`, which the statement may promise"

    def add(self, finding: Finding, trial: Trial | None = None) -> None:
        """Its case closes it, if that has an answer."""
        self.findings.append(finding)
        if finding.case and finding.case.answer is not None:
            self.holes.append(Hole(finding, finding.case, trial))


def _of_the_spec(counts: Counter[Source]) -> int:
    return sum(count for source, count in counts.items() if isinstance(source, SpecFamilies))

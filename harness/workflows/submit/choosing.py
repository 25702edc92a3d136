"""Deciding which of a student's programs is the one that was meant."""

from collections.abc import Sequence
from typing import NamedTuple

from harness.data.text import first_few
from harness.formats.classes.programs import Likelihood
from harness.formats.classes.unpacking import Unfit, UnfitError, Unpacked, language_of
from harness.model.case import Case, input_size
from harness.model.results import SolutionResult
from harness.model.verdict import Verdict
from harness.workflows.submit.examiner import Entrant

_STAND_INS = 3


class Tried(NamedTuple):
    entry: Entrant
    result: SolutionResult

    @property
    def name(self) -> str:
        return self.entry.candidate.name

    @property
    def passed(self) -> int:
        return sum(case.verdict is Verdict.AC for case in self.result.cases)

    @property
    def is_near(self) -> bool:
        """Whether it passes a case, or would but for a prompt."""
        return self.passed > 0 or self.result.fails_only_for_prompts


class Choice(NamedTuple):
    tried: Tried
    reason: str | None = None


def samples_among(cases: Sequence[Case]) -> list[Case]:
    """Where no case is a sample, the smallest stand in."""
    return [case for case in cases if case.is_sample] or sorted(cases, key=input_size)[:_STAND_INS]


def finalists(on_samples: Sequence[Tried]) -> list[Tried]:
    """Return those that do best on the samples, and of them those with the likeliest names."""

    def merit(tried: Tried) -> tuple[int, bool, int]:
        return tried.passed, tried.is_near, tried.entry.candidate.likelihood

    best = max(map(merit, on_samples))
    return [tried for tried in on_samples if merit(tried) == best]


def choose(on_samples: Sequence[Tried], on_all: Sequence[Tried]) -> Choice:
    """Raises UnfitError if it is still unclear. `on_all` has the finalists."""
    first, *rivals = on_all
    names = tuple(dict.fromkeys(tried.name for tried in (*on_all, *on_samples)))
    unjudged = next((tried for tried in on_samples if tried.result.error), None)
    if unjudged and first.result.verdict is not Verdict.AC:
        return Choice(unjudged)
    if len(names) == 1:
        return _alone(first)
    is_named_main = first.entry.candidate.likelihood is Likelihood.MAIN and not rivals
    if not (first.is_near or is_named_main):
        cause = f"none of these passes a sample: {first_few(names)}"
        raise UnfitError(Unfit.AMBIGUOUS, cause, names)
    if any(_verdicts(rival) != _verdicts(first) for rival in rivals):
        scores = first_few([f"{tried.name} passes {tried.passed}" for tried in on_all])
        raise UnfitError(Unfit.AMBIGUOUS, f"the samples cannot tell these apart: {scores}", names)
    return Choice(first, f"took {first.name}, as {_why(first, on_samples, len(on_all))}")


def require_fitting(tried: Tried) -> None:
    """Raise UnfitError if it lacks the function. Naming a file could not help with that."""
    message = tried.result.compile_error
    if tried.result.is_a_misfit and message:
        cause = "; ".join(" ".join(line.text.split()) for line in message.lines[:3])
        raise UnfitError(Unfit.REFUSED, f"in {tried.name}, {cause}")


def require_fair(tried: Tried, unpacked: Unpacked) -> None:
    """Raise UnfitError if a program may fail only because it is not run as the student ran it."""
    if tried.result.verdict in (Verdict.AC, Verdict.JE):
        return
    names = tuple(unpacked.code.values())
    if unpacked.doubts:
        cause = f"{unpacked.doubts[0]}, so it cannot be run as it was in Jupyter"
        raise UnfitError(Unfit.REFUSED, cause, names)
    if tried.is_near:
        return
    if unpacked.unopened:
        cause = (
            f"{tried.name} passes no case, but {first_few(unpacked.unopened)} may hold the program"
        )
        raise UnfitError(Unfit.REFUSED, cause, names)
    if tried.name.lower().endswith(".ipynb"):
        cause = f"the cells of {tried.name}, run in order, pass no case"
        raise UnfitError(Unfit.AMBIGUOUS, cause, names)
    if language_of(tried.entry.candidate.builds[0][0]) is None:
        cause = f"{tried.name} passes no case, and may need something of the student's machine"
        raise UnfitError(Unfit.REFUSED, cause, names)


def _alone(tried: Tried) -> Choice:
    if not tried.name.lower().endswith(".ipynb"):
        return Choice(tried)
    return Choice(tried, f"ran the cells of {tried.name} in order")


def _verdicts(tried: Tried) -> list[object]:
    return [tried.result.score, *(case.verdict for case in tried.result.cases)]


def _why(chosen: Tried, on_samples: Sequence[Tried], finalist_count: int) -> str:
    own = next(tried for tried in on_samples if tried.name == chosen.name)
    others = [tried for tried in on_samples if tried is not own]
    names = first_few([tried.name for tried in others])
    if all(tried.passed < own.passed for tried in others):
        return f"it passes more samples than {names}"
    if finalist_count > 1:
        return f"it does no worse than {names}"
    return f"it is likelier than {names}"

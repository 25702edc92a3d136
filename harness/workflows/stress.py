"""Searching for an input on which a solution fails, and reducing it to its essence."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.casefiles.save import save_case
from harness.core.blob import line_count
from harness.core.budget import Budget
from harness.core.case import Case
from harness.core.errors import UsageError
from harness.core.events import Note, Stage, Steps
from harness.core.model import Verdict
from harness.core.project import Generators
from harness.core.results import CaseResult, SolutionResult
from harness.judging.answers import Teacher, belongs
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.programs.build import Unbuilt
from harness.workflows.families import load_plan
from harness.workflows.inputs import FreshInputs, cases_of_the_problem, own_cases
from harness.workflows.shrink import Shrinker, fails_like
from harness.workflows.submit import Submission, build

_REPEATS = 10
_LEAST_SHRINKING_SECONDS = 60


@dataclass
class Hunt:
    """How far `stress` has come. It is filled in as it goes, so that an error loses nothing."""

    unbuilt: SolutionResult | None = None
    tried: int = 0
    fresh: int = 0
    untried_cases: int = 0
    found: CaseResult | None = None
    shrinker: Shrinker | None = None
    # None until shrinking has ended, and then whether nothing more can be removed.
    minimal: bool | None = None
    # Another run on the same input that ended differently.
    contradiction: CaseResult | None = None

    @property
    def failure(self) -> CaseResult | None:
        return self.shrinker.failure if self.shrinker else self.found


async def stress(
    engine: Engine, hunt: Hunt, submission: Submission, seed: int, seconds: float
) -> None:
    plan, cases = await load_plan(engine), await cases_of_the_problem(engine)
    [built] = await build(engine, [submission])
    if isinstance(built, Unbuilt):
        if built.error:
            raise built.error
        hunt.unbuilt = built.result
        return
    origin = engine.project.cases.origin
    engine.emit(Note(f"Trying the cases from {origin}, then fresh inputs with --seed {seed}"))
    trial, budget = Trial(engine, built, engine.limits(built)), engine.budget(seconds)
    await _search(trial, hunt, cases, FreshInputs(engine, plan, seed, cases), budget)
    if hunt.found and await belongs(engine, hunt.found.case):
        untried = [*await own_cases(engine), *cases[hunt.tried :]]
        await _reduce(
            trial, hunt, plan, untried, budget.another(max(seconds, _LEAST_SHRINKING_SECONDS))
        )


async def explained(engine: Engine, failure: CaseResult) -> CaseResult:
    return await Teacher(engine).teach(failure)


async def save(engine: Engine, case: Case, folder: Path, prefix: str) -> Path:
    answer = None if case.answer is None else engine.store.tidied(case.answer)
    return save_case(folder, prefix, engine.store.tidied(case.input), answer)


async def _search(
    trial: Trial, hunt: Hunt, cases: Sequence[Case], fresh: FreshInputs, budget: Budget
) -> None:
    def fails(result: CaseResult) -> bool:
        hunt.tried += 1
        trial.engine.emit(Steps())
        return result.failure is not None

    trial.engine.emit(Stage("inputs"))
    hunt.found = await trial.first(budget.spend_on(cases), fails)
    hunt.untried_cases = len(cases) - hunt.tried
    if not hunt.found:
        hunt.found = await trial.first(
            budget.spend_on(fresh), lambda each: fresh.is_news(each.case) and fails(each)
        )
        hunt.fresh = hunt.tried - len(cases)
    if not hunt.found and not hunt.tried:
        raise UsageError("nothing was tried in so short a time: raise --budget")


async def _reduce(
    trial: Trial, hunt: Hunt, plan: Generators, untried: Sequence[Case], budget: Budget
) -> None:
    """Shrinking can stall, so the `untried` cases that are smaller still get their turn."""
    engine, found = trial.engine, hunt.found
    assert found is not None
    if other := await _contradiction(trial, found):
        hunt.contradiction = other
        return
    hunt.shrinker = shrinker = Shrinker(trial, plan, found)
    minimal = await shrinker.shrink(budget)
    lines = line_count(shrinker.failure.case.input)
    shorter = [
        case for case in untried if line_count(case.input) < lines and await belongs(engine, case)
    ]
    if restart := await trial.first(budget.spend_on(shorter), fails_like(found)):
        shrinker.failure = restart
        minimal = await shrinker.shrink(budget)
    # Shrinking does not measure times again, so its last word may have been a fluke.
    failure = shrinker.failure
    if (
        failure is not found
        and failure.verdict is Verdict.TLE
        and not await trial.first([failure.case])
    ):
        shrinker.failure, minimal = found, False
    hunt.minimal, hunt.contradiction = minimal, await _contradiction(trial, shrinker.failure)


async def _contradiction(trial: Trial, failure: CaseResult) -> CaseResult | None:
    if failure.verdict not in (Verdict.WA, Verdict.RTE):
        return None

    def differs(result: CaseResult) -> bool:
        if result.failure is None or failure.failure is None or result.verdict != failure.verdict:
            return True
        return result.failure.output != failure.failure.output

    return await trial.first([failure.case] * _REPEATS, differs)

"""Searching for an input on which a solution fails, and reducing it to its essence."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.data.blob import line_count
from harness.errors import UsageError
from harness.formats.cases.save import save_case
from harness.judging import tools
from harness.judging.answers import Teacher, belongs
from harness.judging.checkers import check
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.model.case import Case
from harness.model.events import Note, Stage, Steps
from harness.model.problem import Generators
from harness.model.results import CaseResult, SolutionResult
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.programs.build import Unbuilt
from harness.workflows.search.budget import Budget
from harness.workflows.search.generated import Generated, Joined
from harness.workflows.search.inputs import FreshInputs, by_size, cases_of_the_problem, own_cases
from harness.workflows.search.seeded import Seeded
from harness.workflows.search.shrink import Shrinker, fails_like
from harness.workflows.submit.judge import Submission, build, diagnosed, heading
from harness.workflows.testset.plan import load_plan
from harness.workflows.timing import settled_limits
from harness.workflows.unmade import all_cases

_REPEATS = 10
_LONGER_SECONDS = 3
_SAMPLE_BYTES = 100
_LEAST_SHRINKING_SECONDS = 60


@dataclass
class Hunt:
    """How far `stress` has come. It is filled in as it goes, so that an error loses nothing."""

    unbuilt: SolutionResult | None = None
    tried: int = 0
    fresh: int = 0
    untried: list[Case] = field(default_factory=list)
    found: CaseResult | None = None
    shrinker: Shrinker | None = None
    # Whether it was shrunk for as long as that could help, and why it was not shrunk at all.
    minimal: bool = False
    unshrunk: str = ""
    # Another run on the same input that ended differently.
    contradiction: CaseResult | None = None

    @property
    def failure(self) -> CaseResult | None:
        return self.shrinker.failure if self.shrinker else self.found


@dataclass(frozen=True)
class Parts:
    """The user's own programs, each in place of the problem's."""

    generator: Program | None = None
    brute: Program | None = None
    validator: Program | None = None
    multi: bool = False


async def stress(
    engine: Engine, hunt: Hunt, submission: Submission, parts: Parts, seed: int, seconds: float
) -> None:
    tools_given = (each.path for each in (parts.generator, parts.brute, parts.validator) if each)
    engine.need([submission.name, *tools_given])
    if engine.project.cases.unmade:
        await all_cases(engine)
    plan = await _adopt(engine, parts)
    is_own = plan is not None and parts == Parts()
    cases = await cases_of_the_problem(engine) if is_own else engine.project.cases.cases
    if parts.generator:
        seeded = engine.executor.loop.start(Seeded.prepare(engine, parts.generator, seed))
    [built] = await build(engine, [submission])
    if isinstance(built, Unbuilt):
        if built.error:
            raise built.error
        hunt.unbuilt = built.result
        return
    first = f"the {heading(engine)}, then " if cases else ""
    source = f"inputs from {parts.generator.path}" if parts.generator else "fresh inputs"
    engine.emit(Note(f"Trying {first}{source} with --seed {seed}"))
    trial = Trial(engine, built, engine.limits(built, await settled_limits(engine)))
    fresh: FreshInputs | Generated
    if parts.generator:
        fresh = Generated(engine, parts.generator, await seeded, seed, parts.multi)
    else:
        assert plan is not None
        fresh = FreshInputs(engine, plan, seed, cases)
    await _test_the_brute_force(engine, parts.brute)
    await _search(trial, hunt, cases, fresh, budget := engine.budget(seconds))
    if hunt.found is None:
        return
    if other := await _contradiction(trial, hunt.found):
        hunt.contradiction = other
        return
    hunt.shrinker = Shrinker(trial, plan.simplify if plan else None, hunt.found)
    patience = budget.another(max(seconds, _LEAST_SHRINKING_SECONDS))
    if isinstance(fresh, Generated) and isinstance(hunt.found.case, Joined):
        await _reduce_generated(trial, hunt, hunt.shrinker, fresh, patience, budget)
    elif await belongs(engine, hunt.found.case):
        untried = [*(await own_cases(engine) if plan else ()), *hunt.untried]
        await _reduce(trial, hunt.shrinker, untried, patience)
    elif engine.project.validators and engine.project.reference:
        hunt.unshrunk = "the validator or the reference disagrees with this case"
    else:
        hunt.unshrunk = "a case that the generator did not write needs --validator and --brute"
    await _confirm(trial, hunt, hunt.shrinker, patience)
    hunt.shrinker.failure = await diagnosed(engine, submission, built, hunt.shrinker.failure)


async def _adopt(engine: Engine, parts: Parts) -> Generators | None:
    """Put the user's programs in their places. Returns the problem's generators, if in use."""
    project = engine.project
    accepted = [each.path for each in project.solutions if each.accepted]
    if parts.brute:
        project = replace(
            project, reference=parts.brute, reference_role="brute force", second_opinion=None
        )
    elif not project.reference and accepted:
        project = replace(project, reference=project.main_solution or Program(accepted[0]))
    if parts.validator:
        project = replace(project, validators=(parts.validator,))
    engine.project = project
    if parts.generator:
        return None
    if project.plan is None:
        raise UsageError(f"{project.name} has no generator: give one with --gen, or a --problem")
    return await load_plan(engine)


async def _test_the_brute_force(engine: Engine, brute: Program | None) -> None:
    """On the smallest sample, so that a wrong one is not believed."""
    cases = [case for case in engine.project.cases.cases if case.answer is not None]
    if (
        brute
        and not engine.project.hides_inputs
        and (small := [case for case in cases if len(case.input) <= _SAMPLE_BYTES])
    ):
        case = min(small, key=lambda case: len(case.input))
        data = engine.store.tidied(case.input)
        output = await tools.solve(engine, brute, "brute force", case.name, data)
        if rejection := await check(engine, case, output):
            raise brute.blame(
                f"the brute force is wrong {tools.on(case.name, data)}: {rejection[1].reason}"
            )


async def explained(engine: Engine, failure: CaseResult) -> CaseResult:
    return await Teacher(engine).teach(failure)


async def save(engine: Engine, case: Case, folder: Path, prefix: str) -> Path:
    answer = None if case.answer is None else engine.store.tidied(case.answer)
    return save_case(folder, prefix, engine.store.tidied(case.input), answer)


async def _search(
    trial: Trial, hunt: Hunt, cases: Sequence[Case], fresh: FreshInputs | Generated, budget: Budget
) -> None:
    def fails(result: CaseResult) -> bool:
        hunt.tried += 1
        trial.engine.emit(Steps())
        return result.failure is not None

    trial.engine.emit(Stage("inputs"))
    small, large = by_size(cases)
    hunt.untried = [*small, *large]

    def case_fails(result: CaseResult) -> bool:
        hunt.untried.pop(0)
        return fails(result)

    def input_fails(result: CaseResult) -> bool:
        if not fresh.is_news(result.case):
            return False
        hunt.fresh += 1
        return fails(result)

    # A large case takes as long as hundreds of small inputs, and its failure is harder to read.
    hunt.found = await trial.first(budget.spend_on(small), case_fails)
    if large and not hunt.found:
        hunt.found = await trial.first(budget.share(1 / 3).spend_on(fresh), input_fails)
        hunt.found = hunt.found or await trial.first(budget.spend_on(large), case_fails)
    hunt.found = hunt.found or await trial.first(
        budget.share(3 / 4 if large else 1).spend_on(fresh), input_fails
    )
    if large and isinstance(fresh, FreshInputs):
        fresh.frugal = False
    hunt.found = hunt.found or await trial.first(budget.spend_on(fresh), input_fails)
    if not hunt.found and not hunt.tried:
        raise UsageError("nothing was tried in so short a time: raise --budget")


async def _reduce_generated(
    trial: Trial, hunt: Hunt, shrinker: Shrinker, fresh: Generated, patience: Budget, search: Budget
) -> None:
    """A generator whose draws cannot be replayed gets a little longer to write a smaller one."""
    if not await fresh.shrink(shrinker, patience):
        longer = patience.another(max(_LONGER_SECONDS, search.seconds - search.left))
        fresh.shorter_than = len(shrinker.failure.case.input)
        while await shrinker.try_each(longer.spend_on(fresh)):
            await fresh.shrink(shrinker, patience)
            fresh.shorter_than = len(shrinker.failure.case.input)
        if not trial.engine.project.validators:
            hunt.unshrunk = "this is the smallest that the generator wrote. --validator can do more"
    if trial.engine.project.validators:
        await shrinker.shrink(patience)


async def _reduce(
    trial: Trial, shrinker: Shrinker, untried: Sequence[Case], budget: Budget
) -> None:
    """Shrinking can stall, so the `untried` cases that are smaller still get their turn."""
    await shrinker.shrink(budget)
    lines = line_count(shrinker.failure.case.input)
    shorter = [
        case
        for case in untried
        if line_count(case.input) < lines and await belongs(trial.engine, case)
    ]
    if restart := await trial.first(budget.spend_on(shorter), fails_like(shrinker.failure)):
        shrinker.restart(restart)
        await shrinker.shrink(budget)


async def _confirm(trial: Trial, hunt: Hunt, shrinker: Shrinker, budget: Budget) -> None:
    """Shrinking does not measure times again, so its last word may have been a fluke."""
    failure, hunt.minimal = shrinker.failure, bool(budget.left)
    if hunt.found is None or failure is hunt.found:
        return
    if failure.verdict is Verdict.TLE and not await trial.first([failure.case]):
        shrinker.failure, hunt.minimal = hunt.found, False
    hunt.contradiction = await _contradiction(trial, shrinker.failure)


async def _contradiction(trial: Trial, failure: CaseResult) -> CaseResult | None:
    if failure.verdict not in (Verdict.WA, Verdict.RTE):
        return None

    def differs(result: CaseResult) -> bool:
        if result.failure is None or failure.failure is None or result.verdict != failure.verdict:
            return True
        return result.failure.output != failure.failure.output

    return await trial.first([failure.case] * _REPEATS, differs)

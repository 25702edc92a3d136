"""Planting mistakes in right solutions, to find what the test set would let through."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from harness.authoring.rng import Rng
from harness.data.files import shown
from harness.data.text import counted
from harness.errors import UsageError
from harness.model.events import Note, Stage
from harness.model.problem import LoadedPlan
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.tools.toolset import Toolset
from harness.workflows.prepare import look_over_cases, with_time_limit
from harness.workflows.search.budget import Budget
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.engine import Engine
from harness.workflows.search.learning import with_a_source
from harness.workflows.search.mutants import Mutant, grammar_of, kill, original_of
from harness.workflows.search.objectives.survivors import Survivors
from harness.workflows.search.own_tools import OwnTools, with_own_tools
from harness.workflows.search.sources.spec import fresh_source
from harness.workflows.search.sources.stored import (
    Stored,
    by_size,
    require_cases_of_the_problem,
    unused_own_cases,
)
from harness.workflows.search.variants import variants
from harness.workflows.testset.plan import load_plan

# The rest of the budget is kept for the search, without which a survivor tells nothing.
_JUDGING_SHARE = 0.75


async def mutation_test(
    toolset: Toolset, mutants: list[Mutant], names: Sequence[str], seed: int, seconds: float
) -> None:
    """`mutants` is filled in as it goes, so that an error loses nothing."""
    toolset, seconds = await with_a_source(with_own_tools(toolset, names, OwnTools()), seconds)
    budget = Budget(seconds)
    toolset = await with_time_limit(toolset)
    problem = toolset.problem
    plan = await load_plan(toolset)
    if problem.spec and not problem.cases.cases:
        raise UsageError("there are no cases to test: give --cases, or make some with `gen --spec`")
    if problem.spec is None or problem.spec.is_own:
        await require_cases_of_the_problem(toolset)
    look_over_cases(toolset)
    small, large = by_size(problem.cases.cases)
    names = names or _usual_solutions(toolset)
    found: list[Mutant] = []
    for name in names:
        original = await original_of(toolset, name, small, large, budget)
        first = original.source.files[0]
        grammar = grammar_of(first.path)
        assert grammar is not None
        found += [Mutant(variant, original) for variant in variants(first.text, grammar)]
    if not found:
        raise UsageError(f"there is nothing to change in {', '.join(names)}")
    what = f"{counted(len(found), 'variant')} of {counted(len(names), 'solution')}"
    where = f"{counted(len(problem.cases.cases), 'case')} from {problem.cases.origin}"
    toolset.runner.emit(Note(f"Judging {what} on {where}"))
    mutants += Rng("mutants", seed).shuffled(found)
    judging = budget.share(_JUDGING_SHARE)
    # All of them meet the small cases before any meets a large one.
    await kill(toolset, mutants, small, judging, are_large=False)
    await kill(toolset, mutants, large, judging, are_large=True)
    if not any(mutant.judged for mutant in mutants):
        raise UsageError("the budget ran out before any variant was judged: raise --budget")
    if any(mutant.undistinguished for mutant in mutants):
        await _find_gaps(toolset, mutants, plan, seed, budget)


def _usual_solutions(toolset: Toolset) -> list[str]:
    """Choose the accepted solutions in Python, which are far quicker to try, or else the others."""
    problem = toolset.problem
    paths = [known.path for known in problem.known_solutions() if known.accepted]
    if not paths and isinstance(problem.solvers.reference, Program):
        paths = [Path(problem.solvers.reference.path)]
    usable = [path for path in paths if grammar_of(path)]
    chosen = [path for path in usable if grammar_of(path) == "python"] or usable
    if not chosen:
        raise UsageError(f"{problem.name} has no accepted solution that can be mutated: give one")
    others = [path.name for path in paths if path not in chosen]
    if others:
        toolset.runner.emit(Note(f"Left out, unless you name them: {', '.join(others)}"))
    return [shown(path) for path in chosen]


async def _find_gaps(
    toolset: Toolset, mutants: Sequence[Mutant], plan: LoadedPlan, seed: int, budget: Budget
) -> None:
    """Try the survivors on other inputs, and shrink those on which they fail."""
    toolset.runner.emit(Stage("inputs"))
    small, _ = by_size(await unused_own_cases(toolset))
    unused = Stored(toolset, small, plan.simplify)
    fresh = await fresh_source(toolset, plan, seed, mutants[0].original.source.files[0].text)
    engine = Engine(toolset, Coverage())
    await engine.search(chain(unused.draw(), fresh.draw()), Survivors(mutants), budget)

    budget = budget.for_the_find()
    gaps = [mutant.disagreement for mutant in mutants if mutant.gap]
    # Each step of shrinking a TLE takes a whole time limit, so those come last.
    gaps.sort(key=lambda gap: Verdict.TLE in gap.verdicts)
    for place, gap in enumerate(gaps):
        assert gap.input is not None
        await engine.shrink(gap.input, gap, budget.share(min(2 / (len(gaps) - place), 1)))

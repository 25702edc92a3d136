"""Mistakes that the cases let through, or nearly do."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.authoring.rng import Rng
from harness.data.files import shown
from harness.judging.trial import JudgeError, Trial
from harness.model.case import Case
from harness.model.events import Stage
from harness.model.results import Finding, Severity
from harness.model.solutions import KnownSolution
from harness.model.tools import Program
from harness.programs.runnable import Runnable
from harness.tools.toolset import Toolset
from harness.workflows.audit.record import Record
from harness.workflows.audit.state import Audit
from harness.workflows.search.budget import Budget
from harness.workflows.search.coverage import Coverage
from harness.workflows.search.engine import Engine
from harness.workflows.search.mutants import Mutant, grammar_of, kill, original_of
from harness.workflows.search.objectives.survivors import Survivors
from harness.workflows.search.source import Source
from harness.workflows.search.sources.stored import by_size
from harness.workflows.search.variants import variants

# The parts of what is left for the small cases, then for new inputs, and then for the large cases.
_SMALL_SHARE, _SEARCH_SHARE, _LARGE_SHARE = 0.45, 0.45, 0.8


async def plant_mistakes(
    toolset: Toolset,
    audit: Audit,
    stored: Sequence[Case],
    path: Path,
    source: Source,
    budget: Budget,
) -> None:
    """Only a variant that some new input tells from the original has to meet the large cases."""
    small, large = by_size(stored)
    solvers = toolset.problem.solvers._replace(reference=Program(path), reference_role="reference")
    cases = toolset.problem.cases._replace(cases=tuple(small), scoring=None)
    toolset = replace(toolset, problem=replace(toolset.problem, solvers=solvers, cases=cases))
    engine = Engine(toolset, Coverage(), goes_on=True)
    judging = budget.share(_SMALL_SHARE)
    original = await original_of(toolset, shown(path), small, (), judging)
    file = original.source.files[0]
    changed = Rng("mutants", audit.seed).shuffled(variants(file.text, grammar_of(file.path) or ""))
    mutants = [Mutant(variant, original) for variant in changed]
    await engine.within(
        judging, kill(toolset, mutants, small, judging, are_large=False, goes_on=True)
    )
    audit.variants = sum(mutant.judged for mutant in mutants)
    if any(mutant.undistinguished for mutant in mutants):
        toolset.runner.emit(Stage("inputs for the survivors"))
        await engine.search(source.draw(), Survivors(mutants), budget.share(_SEARCH_SHARE))

    suspects = [mutant for mutant in mutants if mutant.gap]
    gaps: list[Mutant] = []

    async def confirm() -> None:
        while suspects:
            with suppress(JudgeError):
                if await suspects[-1].disagreement.trial.find(large, retime=False) is None:
                    gaps.append(suspects[-1])
            suspects.pop()

    await engine.within(budget.share(_LARGE_SHARE), confirm())
    unsettled = len(suspects) + sum(not one.judged or one.unsearched for one in mutants)
    if unsettled:
        audit.note_lack_of_time(
            f"the time ran out for {unsettled} of {len(mutants)} planted mistakes"
        )
    for place, mutant in enumerate(gaps):
        failing = mutant.disagreement.input
        assert failing is not None
        await engine.shrink(failing, mutant.disagreement, budget.share(1 / (len(gaps) - place)))
        audit.add(await _gap(audit, mutant, path), mutant.disagreement.trial)


async def _gap(audit: Audit, mutant: Mutant, path: Path) -> Finding:
    assert mutant.gap is not None
    name = f"{path.parent.name}/{path.name}"
    place = f"{name}:{mutant.variant.line}"
    doubt = audit.doubt_about(mutant.gap.case) or await audit.failure_of_another(mutant.gap.case)
    fault = ". ".join(filter(None, [f"every case passes this mistake at {place}", doubt]))
    lines = [fault, *mutant.variant.difference]
    severity = Severity.FAILED if audit.is_validated and not doubt else Severity.WARNING
    return Finding("gap", "\n".join(lines), severity, name, mutant.gap.case, mutant.gap)


async def weakly_caught(
    toolset: Toolset, known: KnownSolution, built: Runnable, cases: Sequence[Case]
) -> Finding | None:
    """Name a wrong solution that no two cases reject."""
    record = Record(Trial(toolset, built, toolset.limits_for(built)))
    order = cases[::-1] if known.is_meant_to_be_slow else cases
    await record.judge(order, retime=False, most_failures=2)
    failures = record.failures
    if len(failures) > 1:
        return None
    fault = f"is caught by only one case, {failures[0].name}" if failures else "passes every case"
    return Finding("gap", f"the wrong solution {known.name} {fault}", Severity.WARNING, known.name)

"""The time limit of a package that leaves it to be derived from its solutions."""

import math
from dataclasses import replace

from harness.errors import UsageError
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.model.limits import Limits
from harness.model.results import CaseResult
from harness.model.solutions import KnownSolution
from harness.programs.runnable import Runnable
from harness.workflows.testset.promises import build_known


async def settled_limits(engine: Engine) -> Limits:
    if engine.project.time_rule is None or engine.choices.seconds:
        return engine.project.limits
    return await engine.executor.loop.once(settled_limits, lambda: _measure(engine))


async def _measure(engine: Engine) -> Limits:
    project = engine.project
    assert project.time_rule is not None
    multiplier, resolution, cases, scoring = project.time_rule
    # The limit binds fresh runs, so it is derived from those.
    engine = replace(engine, choices=engine.choices._replace(fresh=True))

    async def time_of(known: KnownSolution) -> float | None:
        if not isinstance(built := await build_known(engine, known), Runnable):
            return None
        promises = [promise for promise in known.promises if promise.sets_time_limit]
        covered = (case for case in cases if any(each.covers(case.name) for each in promises))
        timed = {case.twin_of or case.name: case for case in covered}.values()

        def is_kept(result: CaseResult) -> bool:
            return all(
                result.verdict in each.permitted for each in promises if each.covers(result.name)
            )

        result = await Trial(engine, built, project.limits, scoring).solution(timed, is_kept)
        return result.cpu_seconds if result.cases and all(map(is_kept, result.cases)) else None

    bounding = (
        known
        for known in project.known_solutions()
        if any(each.sets_time_limit for each in known.promises)
    )
    with engine.executor.nested(map(time_of, bounding)) as results:
        times = [seconds async for seconds in results if seconds is not None]
    if not times:
        cause = "states no time limit, and none of its accepted solutions passes here"
        raise UsageError(f"{project.root} {cause}: give one with -t")
    steps = max(1, math.ceil(max(times) * multiplier / resolution))
    return replace(project.limits, seconds=steps * resolution)

"""The time limit of a package that leaves it to be derived from its accepted solutions."""

import math
from dataclasses import replace

from harness.core.errors import UsageError
from harness.core.known import KnownSolution
from harness.core.model import Limits, Verdict
from harness.judging.engine import Engine
from harness.judging.trial import Trial
from harness.programs.runnable import Runnable
from harness.workflows.promises import build_known


async def settled_limits(engine: Engine) -> Limits:
    if engine.project.time_rule is None or engine.choices.seconds:
        return engine.project.limits
    return await engine.executor.loop.once(settled_limits, lambda: _measure(engine))


async def _measure(engine: Engine) -> Limits:
    project = engine.project
    assert project.time_rule is not None
    multiplier, resolution, cases = project.time_rule
    # The limit binds fresh runs, so it is derived from those.
    engine = replace(engine, choices=engine.choices._replace(fresh=True))

    async def time_of(known: KnownSolution) -> float | None:
        if not isinstance(built := await build_known(engine, known), Runnable):
            return None
        result = await Trial(engine, built, project.limits).solution(cases)
        return result.cpu_seconds if result.verdict is Verdict.AC else None

    accepted = (known for known in project.known_solutions() if known.accepted)
    with engine.executor.nested(map(time_of, accepted)) as results:
        times = [seconds async for seconds in results if seconds is not None]
    if not times:
        cause = "states no time limit, and none of its accepted solutions passes here"
        raise UsageError(f"{project.root} {cause}: give one with -t")
    steps = max(1, math.ceil(max(times) * multiplier / resolution))
    return replace(project.limits, seconds=steps * resolution)

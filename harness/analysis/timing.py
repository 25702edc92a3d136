"""The time limit of a package that leaves it to be derived from its accepted solutions."""

import math
from dataclasses import replace

from harness.analysis.promises import build_known
from harness.core.errors import UsageError
from harness.core.model import Limits, Verdict
from harness.core.project import Project
from harness.judging.judge import Judge
from harness.programs.program import Program


def settle_limits(judge: Judge, project: Project, exact_seconds: float | None) -> Limits:
    limits, rule = project.problem.limits, project.time_rule
    if rule is None or exact_seconds:
        return limits
    cases = project.cases().cases
    programs = build_known(judge, [known for known in project.solutions() if known.accepted])
    results = [
        judge.solution(each, cases, limits) for each in programs if isinstance(each, Program)
    ]
    if not (times := [each.cpu_seconds for each in results if each.verdict is Verdict.AC]):
        cause = "states no time limit, and none of its accepted solutions passes here"
        raise UsageError(f"{project.root} {cause}: give one with -t")
    steps = max(1, math.ceil(max(times) * rule.multiplier / rule.resolution))
    return replace(limits, seconds=steps * rule.resolution)

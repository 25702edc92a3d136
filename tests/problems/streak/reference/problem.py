"""The problem, as harness sees it."""

from harness import Limits, Problem
from reference.solvers import solve, try_every_streak
from reference.validator import parse

PROBLEM = Problem(
    name="Best Streak",
    limits=Limits(seconds=1, memory_mib=256),
    validator=parse,
    reference=solve,
    second_opinion=try_every_streak,
)

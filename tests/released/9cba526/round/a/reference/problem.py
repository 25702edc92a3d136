"""The problem, as harness sees it. Paths start at the problem's folder."""

from harness import Limits, Problem, Spec
from reference.solvers import solve, try_every_streak

SPEC = Spec("reference/input.spec")
PROBLEM = Problem(
    name="Best Streak",
    uuid="6cc33662-0d7e-458a-aafb-34243a9b3324",
    limits=Limits(seconds=1, memory_mib=256),
    spec=SPEC,
    reference=lambda data: solve(SPEC.read(data)["profits"]),
    second_opinion=lambda data: try_every_streak(SPEC.read(data)["profits"]),
)

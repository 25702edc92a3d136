"""The problem, as harness sees it. Paths start at the problem's folder."""

from harness import Limits, Problem, Program, Spec

SPEC = Spec("reference/input.spec")
PROBLEM = Problem(
    name="Higher or Lower",
    uuid="00000000-0000-0000-0000-000000000000",
    limits=Limits(seconds=1, memory_mib=256),
    spec=SPEC,
    interactor=Program("reference/interactor.py"),
    # `gen` has it talk with the interactor, and so proves that each case can be solved.
    reference=Program("reference/solutions/accepted/halving.py"),
)

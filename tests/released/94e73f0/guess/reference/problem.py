"""The problem, as harness sees it. Paths start at the problem's folder."""

from harness import Limits, Problem, Program
from reference.validator import validate

PROBLEM = Problem(
    name="Higher or Lower",
    limits=Limits(seconds=1, memory_mib=256),
    validator=validate,
    interactor=Program("reference/interactor.py"),
    # `gen` has it talk with the interactor, and so proves that each case can be solved.
    reference=Program("reference/solutions/accepted/halving.py"),
)

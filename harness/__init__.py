"""A test-case generator and judge for competitive programming.

The names below are the whole public Python API: what a problem folder needs to describe itself.
"""

from harness.core.compare import Comparison
from harness.core.model import Limits
from harness.core.problem import Checker, Family, Plan, Problem, family
from harness.core.rng import Rng

__all__ = ["Checker", "Comparison", "Family", "Limits", "Plan", "Problem", "Rng", "family"]

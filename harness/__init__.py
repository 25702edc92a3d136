"""A test-case generator and judge for competitive programming.

The names below are the whole public Python API. Each is imported when it is first used, so that
the command starts quickly.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from harness.api import Judge
    from harness.core.compare import Comparison
    from harness.core.errors import HarnessError
    from harness.core.model import Limits
    from harness.core.problem import Family, Group, Plan, Problem, family
    from harness.core.reader import Reader
    from harness.core.rng import Rng
    from harness.core.tools import Checker, Program

__all__ = [
    "Checker",
    "Comparison",
    "Family",
    "Group",
    "HarnessError",
    "Judge",
    "Limits",
    "Plan",
    "Problem",
    "Program",
    "Reader",
    "Rng",
    "family",
]

_HOMES = {
    "Checker": "core.tools",
    "Comparison": "core.compare",
    "HarnessError": "core.errors",
    "Judge": "api",
    "Limits": "core.model",
    "Program": "core.tools",
    "Reader": "core.reader",
    "Rng": "core.rng",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    return getattr(__import__(f"harness.{_HOMES.get(name, 'core.problem')}", fromlist=[name]), name)

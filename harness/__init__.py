"""A test-case generator and judge for competitive programming.

The names below are the whole public Python API. Each is imported when it is first used, so that
the command starts quickly.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from harness.api import Judge
    from harness.authoring.plan import Family, Group, Plan, family
    from harness.authoring.problem import Problem
    from harness.authoring.reader import Reader
    from harness.authoring.rng import Rng
    from harness.errors import HarnessError
    from harness.model.comparison import Comparison
    from harness.model.limits import Limits
    from harness.model.tools import Checker, Program
    from harness.spec.spec import Spec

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
    "Spec",
    "family",
]

_HOMES = {
    "Checker": "model.tools",
    "Comparison": "model.comparison",
    "Family": "authoring.plan",
    "Group": "authoring.plan",
    "HarnessError": "errors",
    "Judge": "api",
    "Limits": "model.limits",
    "Plan": "authoring.plan",
    "Problem": "authoring.problem",
    "Program": "model.tools",
    "Reader": "authoring.reader",
    "Rng": "authoring.rng",
    "Spec": "spec.spec",
    "family": "authoring.plan",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'harness' has no attribute {name!r}")
    module = __import__(f"harness.{_HOMES[name]}", fromlist=[name])
    return getattr(module, name)

"""Reading a rule about neighbours in a list as one about the step from a value to the next."""

from harness.spec.analysis import algebra
from harness.spec.analysis.needs import NEXT, Limit, Steps
from harness.spec.syntax.description import Condition, Description, Variable
from harness.spec.syntax.expression import Expression, expression
from harness.spec.syntax.source import SourceLine

_BEFORE = "_before"


def looking_forward(
    description: Description, test: Expression, element: str, variable: Variable
) -> Expression:
    """Say a rule about `element`, the value in the row before, as seen from that row."""
    level = variable.level
    shifted = expression(test.source.replace(element, _BEFORE))
    following = f"{level.position} + 1"
    # The position goes first, since the other replacements bring it in.
    shifted = shifted.replacing(level.position, expression(following))
    for name in shifted.names:
        if name == variable.name:
            shifted = shifted.replacing(name, expression(NEXT))
        elif name not in (_BEFORE, level.position) and description.level_of(name) is level:
            whole = description.aggregate("list", [expression(name)], level.outer, name)
            shifted = shifted.replacing(name, expression(f"_element({whole}, {following})"))
    return shifted.replacing(_BEFORE, expression(variable.name))


def add_step(steps: Steps, test: Expression, variable: Variable, rule: SourceLine) -> None:
    """Add a condition on a value and NEXT: as limits on their difference, as far as it is."""
    solved = algebra.inequalities(test, NEXT) if variable.is_integer else []
    limits = [one for one in solved if one.subject.name and _rises_with(one.limit, variable.name)]
    if not solved or limits != solved:
        steps.tests.append(Condition(test, rule))
    for _, limit, upper, strict in limits:
        gap = limit.replacing(variable.name, expression("0"))
        if strict:
            gap = expression(f"ceil({gap}) - 1" if upper else f"floor({gap}) + 1")
        (steps.highs if upper else steps.lows).append(Limit(gap, rule))


def _rises_with(formula: Expression, name: str) -> bool:
    """Whether a formula is the name plus something that does not depend on it."""
    if name not in formula.names:
        return False
    solved = algebra.inequalities(expression(f"{formula} >= 0"), name)
    return len(solved) == 1 and solved[0].subject.name == name and not solved[0].upper

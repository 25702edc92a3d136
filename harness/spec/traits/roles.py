"""The roles that each name of a spec has, which decide the traits that suit it."""

from itertools import pairwise

from harness.spec.analysis.blueprint import Blueprint
from harness.spec.analysis.needs import Graph
from harness.spec.analysis.wishes import wishes_of
from harness.spec.syntax.description import Variable
from harness.spec.traits.trait import Role


def roles_of(blueprint: Blueprint, variable: Variable) -> Role:
    if variable in blueprint.description.made:
        return Role.MADE
    roles = _in_a_graph(blueprint, variable)
    if variable.name in blueprint.sizes:
        return Role.SIZE | (roles & Role.NODES)
    needs = blueprint.needs[variable.name]
    if needs.figure:
        return Role.FIGURE
    if needs.parents:
        return Role.PARENTS
    if needs.graph:
        return roles
    if _is_a_member(blueprint, variable):
        roles |= Role.MEMBER
    is_list = variable.level.parent is not None
    if is_list or variable.pattern:
        roles |= Role.LIST
        if not needs.order:
            roles |= Role.UNSORTED
        if not needs.order and not needs.distinct:
            roles |= Role.REPEATING
    if variable.pattern:
        return roles | Role.TEXT
    if variable.choices:
        return roles | (Role.CHOICES if is_list else Role.CHOICE)
    return roles | _as_a_number(blueprint, variable, roles)


def _is_a_member(blueprint: Blueprint, variable: Variable) -> bool:
    for code in blueprint.description.code:
        is_beside = code.level is variable.level
        if is_beside and wishes_of(code, [variable], blueprint.needs)[variable.name].among:
            return True
    return False


def _as_a_number(blueprint: Blueprint, variable: Variable, known: Role) -> Role:
    roles = Role.NUMBERS if Role.LIST in known else Role.NUMBER
    if Role.UNSORTED in known:
        roles |= Role.UNSORTED_NUMBERS
    if Role.REPEATING in known:
        roles |= Role.REPEATING_NUMBERS
    if Role.LIST in known and blueprint.graph_before(variable):
        roles |= Role.WEIGHT
    highs = blueprint.needs[variable.name].highs
    if any(variable.level.position in high.value.names for high in highs):
        roles |= Role.EARLIER
    if blueprint.is_wide(variable):
        roles |= Role.WIDE
        if variable.is_integer:
            roles |= Role.WIDE_INTEGER
    if Role.WIDE_INTEGER in roles and Role.LIST in known:
        roles |= Role.KEYS
        if not blueprint.needs[variable.name].distinct:
            roles |= Role.REPEATING_KEYS
        if abscissa_of(blueprint, variable):
            roles |= Role.ORDINATE
    return roles


def abscissa_of(blueprint: Blueprint, variable: Variable) -> Variable | None:
    """Return the name just before this one, if the two could be the coordinates of a point."""
    pairs = pairwise(blueprint.description.variables.values())
    before = next((one for one, other in pairs if other is variable), None)
    if before is None or before.level is not variable.level or before.when != variable.when:
        return None
    for one in (before, variable):
        is_a_number = one.is_integer and one.name not in blueprint.sizes
        if not is_a_number or not blueprint.is_wide(one) or blueprint.is_index(one):
            return None
    return before


def node_counts(blueprint: Blueprint, graph: Graph) -> list[Variable]:
    """Return the names that limit a graph's nodes, as n does in `1 <= u, v <= n`."""
    highs = blueprint.needs[graph.start.name].highs
    limits = blueprint.description.variables_in([name for one in highs for name in one.value.names])
    return [one for one in limits if one.is_integer and one.level is graph.start.level.parent]


def _in_a_graph(blueprint: Blueprint, variable: Variable) -> Role:
    roles = Role.NONE
    for graph in blueprint.graphs.values():
        if variable in node_counts(blueprint, graph):
            roles |= Role.NODES
        if variable is graph.end:
            roles |= Role.END
        if variable is graph.start:
            roles |= Role.START
            if "tree" not in graph.rules:
                roles |= Role.START_OF_NO_TREE
            if not graph.is_connected:
                roles |= Role.START_OF_PARTS
    return roles

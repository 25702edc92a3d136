"""Taking out of an input the turns whose asserts fail."""

from collections import defaultdict
from collections.abc import Mapping

from harness.spec.check.running import Stopped
from harness.spec.check.table import Column, Table
from harness.spec.check.walk import Recovery, Step, Walk
from harness.spec.syntax.description import Level, Repeat

# Taking out a turn moves the positions of the later ones, which may then fail in their turn.
_MAX_ROUNDS = 3


class LenientWalk(Walk):
    """It goes on after a turn whose assert has failed."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.failed: defaultdict[Level, set[int]] = defaultdict(set)

    def _recovery(self, node: Repeat, turn: Step) -> Recovery:
        can_go = is_counted_freely(self.table, node.level)

        def leave_out(row: int) -> bool:
            if can_go:
                self.failed[node.level].add(row)
            return can_go

        return leave_out


def is_counted_freely(table: Table, level: Level) -> bool:
    """Whether its count is one name, which counts nothing else, and no `from` spans its turns."""
    description = table.description
    count = description.variables.get(level.count.source)
    if count is None or count.level is not level.outer or count.name.startswith("_"):
        return False
    for maker in description.makers:
        is_made = any(level.encloses(one.level) for one in (*maker.targets, *maker.arguments))
        if is_made and not level.encloses(maker.level):
            return False
    others = (other for other in description.levels.values() if other is not level)
    return not any(count.name in other.count.names for other in others)


def pruned(table: Table) -> Table:
    """Return a table without the turns that fail. It may still be invalid."""
    for _ in range(_MAX_ROUNDS):
        walk = LenientWalk(table)
        try:
            walk.run()
        except Stopped:
            break
        if not walk.failed:
            break
        table = without(table, walk.failed)
    return table


def without(table: Table, turns: Mapping[Level, set[int]]) -> Table:
    description = table.description
    columns = dict(table.columns)
    for level, rows in turns.items():
        groups = table.groups(level, level.outer)
        name = level.count.source
        counts = zip(columns[name], groups, strict=True)
        columns[name] = [count and count - len(rows.intersection(own)) for count, own in counts]

    def kept(column: Column, level: Level) -> Column:
        gone: set[int] = set()
        for outer in set(level.path).intersection(turns):
            groups = table.groups(level, outer)
            gone.update(row for turn in turns[outer] for row in groups[turn])
        return [value for row, value in enumerate(column) if row not in gone]

    for name, variable in description.variables.items():
        columns[name] = kept(columns[name], variable.level)
    smaller = Table(description, columns)
    smaller.choices = {maker: kept(each, maker.level) for maker, each in table.choices.items()}
    return smaller

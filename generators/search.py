"""Finding boards with a property, by small edits that keep a board valid."""

from __future__ import annotations

from collections.abc import Callable, Collection

from generators.measures import Jumps, rolls
from harness import Rng
from reference.board import INNER_CELLS, MOST_OF_A_KIND, Board

Edit = Callable[[Rng, Jumps], Jumps]
_PATIENCE = 400
_MOST_DRAWS = 100_000


def is_valid(jumps: Jumps) -> bool:
    cells = {*jumps, *jumps.values()}
    ladders = sum([start < end for start, end in jumps.items()])
    return (
        len(cells) == 2 * len(jumps)
        and 1 <= ladders <= MOST_OF_A_KIND
        and 1 <= len(jumps) - ladders <= MOST_OF_A_KIND
        and min(cells) in INNER_CELLS
        and max(cells) in INNER_CELLS
        and rolls(jumps) > 0
    )


def _elsewhere(rng: Rng, cell: int) -> int:
    return cell + rng.between(-6, 6) if rng.between(0, 2) else rng.choice(INNER_CELLS)


def move(rng: Rng, jumps: Jumps, fixed: Collection[int] = ()) -> Jumps:
    """Move one jump, unless by a `fixed` cell. Every line keeps its place and its kind."""
    old = rng.choice(list(jumps))
    start, end = old, jumps[old]
    how = rng.between(0, 4)
    if how >= 3 and end not in fixed:
        end = _elsewhere(rng, end)
    elif start not in fixed:
        start = _elsewhere(rng, start)
        end += start - old if how == 0 and end not in fixed else 0
    if (start < end) != (old < jumps[old]) or (start != old and start in jumps):
        return jumps
    return dict((start, end) if pair[0] == old else pair for pair in jumps.items())


def slide(rng: Rng, jumps: Jumps) -> Jumps:
    """Take one cell out of the board and put it back elsewhere, shifting all that lie between."""
    cells = list(INNER_CELLS)
    cell = rng.choice(INNER_CELLS)
    cells.remove(cell)
    cells.insert(_elsewhere(rng, cell) - INNER_CELLS.start, cell)
    place = {cell: number for number, cell in enumerate(cells, INNER_CELLS.start)}
    return {place.get(start, start): place.get(end, end) for start, end in jumps.items()}


def reshape(rng: Rng, jumps: Jumps) -> Jumps:
    """Any small change: a jump may move, come, go, or trade its end with another."""
    how = rng.between(0, 11)
    if how >= 9:
        return slide(rng, jumps)
    if how >= 4:
        return move(rng, jumps)
    changed = dict(jumps)
    first, second = rng.choice(list(jumps)), rng.choice(list(jumps))
    if how == 0:
        changed[first], changed[second] = jumps[second], jumps[first]
    if how in (1, 2):
        del changed[first]
    if how in (2, 3):
        start = _elsewhere(rng, second)
        changed[start] = _elsewhere(rng, start)
    return changed


def climb(
    rng: Rng,
    jumps: Jumps,
    score: Callable[[Jumps], float],
    steps: int,
    edit: Edit = move,
    goal: float = float("inf"),
) -> Jumps:
    """Keep each edit that does not lower the score, until `goal` or the last step."""
    best = score(jumps)
    for _ in range(steps):
        if best >= goal:
            break
        edited = edit(rng, jumps)
        if edited != jumps and is_valid(edited) and (scored := score(edited)) >= best:
            jumps, best = edited, scored
    return jumps


def find(
    rng: Rng,
    start: Callable[[], Jumps],
    score: Callable[[Jumps], float],
    goal: float = 1,
    edit: Edit = move,
) -> Jumps:
    """A board whose score reaches `goal`. A climb that gets stuck starts afresh."""
    return draw(
        lambda: climb(rng, start(), score, _PATIENCE, edit, goal),
        lambda jumps: score(jumps) >= goal and is_valid(jumps),
    )


def draw(make: Callable[[], Jumps], holds: Callable[[Jumps], object]) -> Jumps:
    """The first board with a property: quicker than climbing when there is no slope."""
    for _ in range(_MOST_DRAWS):
        if holds(jumps := make()):
            return jumps
    raise RuntimeError("no board with this property was found")


def board_of(jumps: Jumps) -> Board:
    return Board.of(jumps.items())

"""Attack the test set with thousands of modelled mistakes, and list those that survive.

    python -m benchmarks.attack

A model is wrong if it errs on the set or on one of many fresh boards. It survives if it is wrong
and the set does not show it.
"""

import operator
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import get_args, get_type_hints

from tqdm import tqdm

from generators import mistakes
from generators.boards import scatter
from generators.measures import Jumps, rolls
from generators.mistakes import EXPLODED, Mistake, Search, with_rule
from generators.plan import PLAN
from harness import Rng
from reference.board import FACES, INNER_CELLS, Board

FRESH_PER_FAMILY = 12
FRESH_UNIFORM = 1000
Models = Iterator[tuple[str, Mistake]]


def searches() -> Models:
    choices = [get_args(kind) or (False, True) for kind in get_type_hints(Search).values()]
    for values in product(*choices):
        search = Search(*values)
        # Without a ride on push, the landing and the end are one cell.
        if search.rides == "on push" or search.marks == "end":
            yield repr(search), search


def _overlooking(measure: Callable[[int, int], int], low: int, high: int) -> Mistake:
    return lambda jumps: rolls({a: b for a, b in jumps.items() if not low <= measure(a, b) <= high})


def _dropping_line(line: int) -> Mistake:
    return lambda jumps: rolls(dict(jump for n, jump in enumerate(jumps.items(), 2) if n != line))


def _only_on_face(face: int, outcomes: Callable[[int, int], Sequence[int]]) -> Mistake:
    return with_rule(lambda cell, at, end: outcomes(at, end) if at - cell == face else (end,))


def _giving_up(cap: int) -> Mistake:
    return lambda jumps: min(rolls(jumps), cap)


def misreadings() -> Models:
    for cell in INNER_CELLS:
        yield f"overlooks a jump from {cell}", _overlooking(lambda start, _: start, cell, cell)
        yield f"overlooks a jump to {cell}", _overlooking(lambda _, end: end, cell, cell)
    lengths: dict[str, Callable[[int, int], int]] = {
        "ladders": lambda start, end: end - start,
        "snakes": operator.sub,
    }
    for size, (kind, length) in product(range(1, 98), lengths.items()):
        yield f"overlooks {kind} of {size} or more", _overlooking(length, size, 100)
        yield f"overlooks {kind} up to {size}", _overlooking(length, 1, size)
    for line in range(2, 32):
        yield f"drops line {line}", _dropping_line(line)


def wrong_rules() -> Models:
    slips: dict[str, Callable[[int, int], Sequence[int]]] = {
        "refuses a ladder": lambda landing, end: (end, min(landing, end)),
        "refuses a snake": lambda landing, end: (end, max(landing, end)),
        "misses a ladder": lambda landing, end: (min(landing, end),),
        "misses a snake": lambda landing, end: (max(landing, end),),
        "avoids a snake": lambda landing, end: (end,) * (end >= landing),
        "never rolls": lambda landing, end: (),
    }
    for face, (name, outcomes) in product(FACES, slips.items()):
        yield f"{name}, on face {face}", _only_on_face(face, outcomes)
    for cell in INNER_CELLS:
        yield f"never rests on {cell}", mistakes.never_resting_on(cell)
    for passes in range(1, 12):
        yield f"sweeps {passes} times", mistakes.sweeps(passes)
    for cap in range(2, 24):
        yield f"gives up at {cap} rolls", _giving_up(cap)
    yield "plays greedily", mistakes.greedy
    yield "searches depth first", mistakes.depth_first
    yield "never loses ground", mistakes.never_losing_ground
    yield "starts from unreached cells", mistakes.unreached_is_free


def fresh_boards() -> Iterator[Jumps]:
    for family, index in product(PLAN.families, range(FRESH_PER_FAMILY)):
        assert callable(family.build)
        board = family.build(Rng("attack", family.name, index), index)
        assert isinstance(board, Board)
        yield dict(board.jumps)
    rng = Rng("attack")
    for _ in range(FRESH_UNIFORM):
        yield scatter(rng, rng.between(1, 15), rng.between(1, 15))


def main() -> int:
    paths = sorted(Path("cases").glob("*.in"))
    the_set = [(jumps := dict(Board.read(path.read_bytes()).jumps), rolls(jumps)) for path in paths]
    fresh = [(jumps, rolls(jumps)) for jumps in fresh_boards()]
    models = [*searches(), *misreadings(), *wrong_rules()]
    caught, overflowed, survivors = 0, 0, []
    for name, model in tqdm(models, disable=None):
        answers = ((model(jumps), answer) for jumps, answer in the_set)
        erred = next((given for given, answer in answers if given != answer), None)
        if erred is not None:
            caught += erred != EXPLODED
            overflowed += erred == EXPLODED
        elif exposing := sum(model(jumps) not in (answer, EXPLODED) for jumps, answer in fresh):
            survivors.append(f"{name}: wrong on {exposing} of {len(fresh)} fresh boards")
    print(*survivors, sep="\n")
    print(
        f"{len(models)} models: {caught} give a wrong answer on the set, {overflowed} overflow"
        f" their queue first, {len(survivors)} survive; no board was found to fault the rest"
    )
    return bool(survivors)


if __name__ == "__main__":
    sys.exit(main())

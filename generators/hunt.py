"""The long search behind the record boards in pinned.py.

python -m generators.hunt longest --steps 1000000
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click

from generators import classes, measures, pinned
from generators.boards import scatter
from generators.measures import Jumps
from generators.search import climb, is_valid, reshape
from harness import Rng
from reference.board import Board

_CYCLE = 100_000


class Quarry(NamedTuple):
    score: Callable[[Jumps], float]
    start: Board
    heat: float


QUARRIES = {
    "longest": Quarry(measures.rolls, pinned.LONGEST, 0.12),
    "snakes": Quarry(measures.snakes_ridden, pinned.TEN_SNAKES, 0.12),
    "ladders": Quarry(measures.ladders_ridden, pinned.THIRTEEN_LADDERS, 0.15),
    "ties": Quarry(lambda jumps: math.log(measures.tied_routes(jumps)), pinned.MANY_TIES, 0.25),
    "requeues": Quarry(
        lambda jumps: math.log(1 + measures.requeued(jumps)), pinned.QUEUE_BLOW_UP, 0.25
    ),
    "deciding": Quarry(lambda jumps: len(measures.deciding(jumps)), pinned.LONGEST, 0.35),
}


def anneal(quarry: Quarry, seed: int, steps: int) -> Iterator[tuple[int, float, Jumps]]:
    """Each new record with its step. Every cycle cools from the latest board that held one."""
    rng = Rng("hunt", seed)
    jumps = best = dict(quarry.start.jumps)
    score = record = quarry.score(jumps)
    for step in range(steps):
        if step % _CYCLE == 0:
            jumps, score = best, record
            heat = quarry.heat * (0.3 + rng.fraction())
        edited = reshape(rng, jumps)
        if rng.between(0, 3) == 0 and edited:
            edited = reshape(rng, edited)
        if not is_valid(edited):
            continue
        scored = quarry.score(edited)
        temperature = heat * (1 - step % _CYCLE / _CYCLE)
        if scored >= score or rng.fraction() < math.exp((scored - score) / temperature):
            jumps, score = edited, scored
        if score > record:
            yield step, score, jumps
        if score >= record:
            best, record = jumps, score


def cover(known: list[Jumps], seed: int, steps: int) -> Iterator[tuple[int, Jumps]]:
    """Board after board, each deciding as many as it can of the models that are still left."""
    left, rng = set(classes.MODELS), Rng("classes", seed)
    for jumps in known:
        left.difference_update(classes.decided(jumps, left))

    def score(jumps: Jumps) -> int:
        return len(classes.decided(jumps, left))

    while True:
        scattered = [scatter(rng, rng.between(1, 6), rng.between(1, 6)) for _ in range(3000)]
        starts = [*sorted(scattered, key=score)[-2:], *sorted(known, key=score)[-1:]]
        starts += [dict(board.jumps) for board in (pinned.ALL_DECIDING, pinned.LONGEST)]
        best = max((climb(rng, each, score, steps // 4, reshape) for each in starts), key=score)
        jumps = climb(rng, best, score, steps, reshape)
        if not (decided := classes.decided(jumps, left)):
            return
        left.difference_update(decided)
        yield len(decided), jumps


def _pinned(jumps: Jumps) -> str:
    return " ".join(f"{start}>{end}" for start, end in sorted(jumps.items()))


@click.command()
@click.argument("quarry", type=click.Choice([*QUARRIES, "classes"]))
@click.option("--seed", default=0)
@click.option("--steps", default=1_000_000)
def main(quarry: str, seed: int, steps: int) -> None:
    """Print each board that beats the last, in the notation of pinned.py."""
    if quarry == "classes":
        paths = (path for path in Path("cases").glob("*.in") if "some-jumps" not in path.name)
        known = [dict(Board.read(path.read_bytes()).jumps) for path in sorted(paths)]
        for decided, jumps in cover(known, seed, steps):
            click.echo(f"{decided} more models: {_pinned(jumps)}")
        return
    for step, score, jumps in anneal(QUARRIES[quarry], seed, steps):
        click.echo(f"step {step}, score {score:g}: {_pinned(jumps)}")


if __name__ == "__main__":
    main()

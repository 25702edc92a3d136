"""The test set of Snakes and Ladders."""

from typing import TYPE_CHECKING

from generators import basic, dice, forced, lines, placement, queues, routes, rules
from generators.simplify import simplify
from harness import Plan

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from reference.board import Board


def strategy() -> "SearchStrategy[Board]":
    """Hypothesis takes longer to import than the cases take to make, and only searches need it."""
    from generators.strategy import boards

    return boards()


PLAN = Plan(
    families=[
        basic.sample,
        basic.small,
        basic.uniform,
        basic.record,
        routes.every_answer,
        routes.snake_shortcut,
        routes.ladder_chain,
        forced.forced_ladder,
        forced.forced_snake,
        forced.wall,
        forced.unreachable_cells,
        forced.greedy_trap,
        forced.depth_first_trap,
        dice.each_face,
        dice.tight_ends,
        dice.narrow_start,
        dice.last_stretch,
        placement.edge_jump,
        placement.every_cell,
        placement.guarded_finish,
        placement.some_jumps,
        lines.extreme_size,
        lines.every_line,
        queues.free_jump_order,
        queues.second_visit,
        queues.queue_blow_up,
        queues.many_ties,
    ],
    bounds=rules.BOUNDS,
    malformed=rules.MALFORMED,
    strategy=strategy,
    simplify=simplify,
)

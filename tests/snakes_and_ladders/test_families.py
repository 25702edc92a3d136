"""Each family has the property that it claims, as seen by the reference's own solvers."""

import json

import pytest

from generators import (
    classes,
    dice,
    forced,
    hunt,
    lines,
    measures,
    mistakes,
    placement,
    queues,
    routes,
)
from generators.plan import PLAN
from harness import Rng
from reference.bfs import shortest_route
from reference.board import Board
from reference.validator import validate
from tests.driver import ROOT

SEEDS = range(8)
THE_SET = [Board.read(path.read_bytes()) for path in sorted((ROOT / "cases").glob("*.in"))]


def boards_of(family):
    for seed in SEEDS:
        for index in range(family.count):
            yield index, validate(bytes(family.build(Rng(seed, index), index)))


def answer(board):
    return len(shortest_route(board) or ())


def decides(board, jump):
    return answer(Board.of(each for each in board.jumps if each != jump)) != answer(board)


def fewest_rides(board, kind):
    """Over the routes of exactly the shortest length, by brute force."""
    jumps = {jump.start: jump for jump in board.jumps}
    states = {(1, 0)}
    for _ in range(answer(board)):
        landed = {(cell + face, rides) for cell, rides in states for face in range(1, 7)}
        states = {
            (jumps[cell].end, rides + (jumps[cell].kind == kind))
            if cell in jumps
            else (cell, rides)
            for cell, rides in landed
        }
    return min(rides for cell, rides in states if cell == 100)


def test_the_set_is_small_and_starts_small():
    manifest = json.loads((ROOT / "cases" / "manifest.json").read_text())
    assert len(set(THE_SET)) == len(THE_SET) <= 120
    assert all(len(board.jumps) <= 4 for board in THE_SET[2:30])
    assert all(case["purpose"].endswith(".") for case in manifest["cases"])
    assert {case["family"] for case in manifest["cases"]} == {each.name for each in PLAN.families}


def test_the_set_has_every_answer_and_every_number_of_rides():
    assert set(map(answer, THE_SET)) == set(range(2, 25))
    assert {fewest_rides(board, "snake") for board in THE_SET} >= set(range(11))
    assert {fewest_rides(board, "ladder") for board in THE_SET} >= set(range(14))


def test_a_jump_from_any_cell_decides_some_board():
    starts = {jump.start for board in THE_SET for jump in board.jumps if decides(board, jump)}
    assert starts >= set(range(2, 99))


def test_the_quick_solver_of_the_searches_is_right():
    assert all(measures.rolls(dict(board.jumps)) == answer(board) for board in THE_SET)
    assert all(mistakes.Search()(dict(board.jumps)) == answer(board) for board in THE_SET)


def test_every_answer():
    assert all(answer(board) == 2 + index for index, board in boards_of(routes.every_answer))


@pytest.mark.parametrize(
    ("family", "kind", "least"),
    [(routes.snake_shortcut, "snake", 1), (routes.ladder_chain, "ladder", 4)],
)
def test_rides(family, kind, least):
    assert all(fewest_rides(board, kind) == least + index for index, board in boards_of(family))


@pytest.mark.parametrize(
    ("family", "models"),
    [
        (forced.forced_ladder, [mistakes.optional_ladders]),
        (forced.forced_snake, [mistakes.optional_snakes]),
        (forced.unreachable_cells, [mistakes.unreached_is_free]),
        (forced.greedy_trap, [mistakes.greedy]),
        (forced.depth_first_trap, [mistakes.depth_first]),
        (dice.each_face, [mistakes.lacking_face(face) for face in range(1, 7)]),
        (dice.tight_ends, dice.SLIPS),
        (dice.narrow_start, [mistakes.never_resting_on(cell) for cell in (6, 5)]),
        (dice.last_stretch, [mistakes.never_resting_on(cell) for cell in (89, 90)]),
        (queues.free_jump_order, queues.FREE_STEPS),
        (queues.second_visit, queues.MISMARKINGS),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_mistake_changes_the_answer(family, models):
    for index, board in boards_of(family):
        assert models[index % len(models)](dict(board.jumps)) != answer(board)


def test_each_face_is_rolled_first_and_last():
    for index, board in boards_of(dice.each_face):
        route = shortest_route(board)
        assert {roll.landing - roll.start for roll in route} == {index + 1}


def test_walls():
    for index, board in boards_of(forced.wall):
        width, of_ladders = forced.WALLS[index]
        starts = {jump.start for jump in (board.ladders if of_ladders else board.snakes)}
        assert any(starts.issuperset(range(first, first + width)) for first in starts)
        refusing = mistakes.optional_ladders if of_ladders else mistakes.optional_snakes
        assert refusing(dict(board.jumps)) < answer(board)


def test_edge_jumps():
    def in_one_row(start, end):
        return (start - 1) // 10 == (end - 1) // 10

    shapes = [
        lambda start, end: (start, end) == (2, 99),
        lambda start, end: (start, end) == (99, 2),
        lambda start, end: end == 2,
        lambda start, end: end == 99,
        lambda start, end: end == start + 1,
        lambda start, end: end == start - 1,
        lambda start, end: end > start and in_one_row(start, end),
        lambda start, end: end < start and in_one_row(start, end),
    ]
    for index, board in boards_of(placement.edge_jump):
        edges = [jump for jump in board.jumps if shapes[index](*jump)]
        assert any(placement.matters(dict(board.jumps), jump.start) for jump in edges)


def test_every_cell():
    for _, board in boards_of(placement.every_cell):
        assert all(decides(board, ladder) for ladder in board.ladders)


def test_guarded_finish():
    for _, board in boards_of(placement.guarded_finish):
        assert {snake.start for snake in board.snakes if decides(board, snake)} == {*range(94, 99)}


def test_extreme_sizes():
    for index, board in boards_of(lines.extreme_size):
        assert (len(board.ladders), len(board.snakes)) == [(1, 1), (1, 15), (15, 1), (15, 15)][
            index
        ]
        assert decides(board, board.ladders[-1])
        assert decides(board, board.snakes[-1])


def test_every_line_decides_in_each_order():
    for index, board in boards_of(lines.every_line):
        assert sum(decides(board, jump) for jump in board.jumps) == 30
        for kind in map(list, board):
            assert (kind == sorted(kind)) == (index == 0)
            assert (kind == sorted(kind)[::-1]) == (index == 1)


@pytest.mark.parametrize(
    ("family", "work"),
    [(queues.queue_blow_up, measures.requeued), (queues.many_ties, measures.tied_routes)],
)
def test_blow_ups(family, work):
    for index, board in boards_of(family):
        # The first board is small enough to follow by hand, and so less overwhelming.
        assert work(dict(board.jumps)) >= (2 * 10**10 if index else 10**7)


def test_ties_are_counted_right():
    # Seventeen sixes overshoot by 3, and there are C(19, 3) ways to shed that.
    assert measures.tied_routes({}) == 969


def test_the_hunt_improves_on_its_start():
    quarry = hunt.QUARRIES["ties"]
    *_, (_, _, jumps) = hunt.anneal(quarry, seed=0, steps=3000)
    assert validate(bytes(Board.of(jumps.items())))
    assert measures.tied_routes(jumps) > measures.tied_routes(dict(quarry.start.jumps))


def test_rules_that_are_broken_only_for_some_jumps():
    left = set(classes.MODELS)
    for board in THE_SET:
        left.difference_update(classes.decided(dict(board.jumps), left))
    assert len(classes.MODELS) - len(left) >= 1778


def test_the_quick_models_agree_with_a_plain_search():
    refusing = classes.Model("may refuse", "snakes", "start", frozenset(range(100)))
    assert all(
        refusing(dict(each.jumps)) == mistakes.optional_snakes(dict(each.jumps)) for each in THE_SET
    )

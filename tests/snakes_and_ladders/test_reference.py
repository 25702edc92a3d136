import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators import pinned
from generators.plan import PLAN
from generators.strategy import boards
from harness import Rng
from reference.bfs import shortest_route
from reference.board import Board
from reference.relaxation import fewest_rolls
from reference.validator import InvalidBoardError, parse, validate

WALL = "1 6\n2 3\n" + "".join(f"{50 + n} {10 + n}\n" for n in range(6))


@pytest.mark.parametrize(
    ("board", "rolls"),
    [(pinned.SAMPLE_1, 3), (pinned.SAMPLE_2, 5), (pinned.FORCED_JUMP, 12), (pinned.LONGEST, 24)],
)
def test_published_answers(board, rolls):
    assert len(shortest_route(board)) == fewest_rolls(board) == rolls


@given(boards())
def test_the_two_solvers_agree(board):
    assert len(shortest_route(board)) == fewest_rolls(board)


def test_neither_solver_crosses_a_wall():
    board = Board.of([(2, 3), *((50 + n, 10 + n) for n in range(6))])
    assert shortest_route(board) is fewest_rolls(board) is None


@given(boards())
def test_the_route_can_be_played(board):
    cell = 1
    for roll in shortest_route(board):
        assert roll.start == cell
        assert 1 <= roll.landing - cell <= 6
        cell = dict(board.jumps).get(roll.landing, roll.landing)
    assert cell == 100


@given(st.sampled_from(PLAN.families), st.integers(0, 300), st.integers())
def test_generators_make_valid_boards(family, index, seed):
    board = family.build(Rng(seed), index)
    assert validate(bytes(board)) == board


@given(boards())
def test_the_parser_round_trips(board):
    assert validate(bytes(board)) == board


@st.composite
def damaged_boards(draw):
    data = bytes(draw(boards()))
    cut = draw(st.integers(0, len(data)))
    return data[:cut] + draw(st.binary(max_size=3)) + data[cut + draw(st.integers(0, 3)) :]


@given(st.binary() | damaged_boards())
def test_any_bytes_give_a_board_or_a_located_error(data):
    try:
        outcome = bytes(validate(data))
    except InvalidBoardError as error:
        outcome = error.line
    assert outcome == data or outcome in range(1, len(data) + 3)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "empty"),
        ("0 1\n5 3\n", 1, "N, the number of ladders, is 0"),
        ("1 16\n", 1, "M, the number of snakes, is 16"),
        ("1 1\n3 40\n", 3, "a snake is missing"),
        ("1 1\n3 40\n9 5\n8 6\n", 4, "one too many"),
        ("1 1\n3 40 7\n9 5\n", 2, "expected two numbers"),
        ("1 1\n03 40\n9 5\n", 2, "'03' is not a plain integer"),
        (f"1 1\n3 {'9' * 5000}\n9 5\n", 2, "not a plain integer"),
        ("1 1\n1 40\n9 5\n", 2, "not on 1"),
        ("1 1\n3 40\n100 5\n", 3, "not on 100"),
        ("1 1\n40 3\n9 5\n", 2, "must go up"),
        ("1 1\n3 40\n9 9\n", 3, "must go down"),
        ("1 1\n3 37\n37 5\n", 3, "cell 37 is already the end of the ladder on line 2"),
        (WALL, 1, "cannot be reached"),
        ("1 1\r\n3 40\r\n9 9\r\n", 3, "must go down"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_broken_rule_is_located(text, line, words):
    with pytest.raises(InvalidBoardError, match=words) as caught:
        validate(text.encode())
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        (b"1 1\r\n3 40\r\n9 5\r\n", 1, "CRLF"),
        (b"\xef\xbb\xbf1 1\n3 40\n9 5\n", 1, "byte-order mark"),
        ("1 1\n3 40\n9 5\n".encode("utf-16"), 1, "UTF-16"),
        (b"1 1\n3 40 \n9 5\n", 2, "stray white space"),
        (b"1 1\n3\t40\n9 5\n", 2, "stray white space"),
        (b"1 1\n3 40\n9 5\n\n", 4, "blank line"),
        (b"1 1\n3 40\n9 5", 3, "newline"),
    ],
)
def test_a_flaw_of_form_is_named_as_the_only_fault(data, line, words):
    assert parse(data) == Board.of([(3, 40), (9, 5)])
    with pytest.raises(InvalidBoardError, match=f"obeys the rules, but .*{words}") as caught:
        validate(data)
    assert caught.value.line == line


def test_validate_names_the_file_and_goes_on(harness):
    harness.write("good.in", "1 1\n3 40\n9 5\n")
    done = harness("validate", "-", "good.in", stdin=b"1 1\n3 40\n40 5\n")
    assert done.code == 1
    assert done.out.splitlines() == [
        "<stdin>:3: cell 40 is already the end of the ladder on line 2",
        "good.in: valid",
    ]
    assert harness("validate", "good.in").code == 0
    assert harness("validate", "absent.in", "good.in").refused("absent.in")

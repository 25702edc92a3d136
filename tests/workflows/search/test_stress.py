import pytest

from harness.workflows.search.sources.text import simplify_text
from reference.bfs import shortest_route
from reference.board import Board
from reference.validator import validate
from tests.driver import BFS, ROOT, SOLUTIONS, SUM

WRONG = SOLUTIONS / "wrong_answer"


def saved_board(harness):
    [path] = (harness.folder / "found").glob("*.in")
    return validate(path.read_bytes())


def write_cases(harness, folder, boards):
    for number, board in enumerate(boards):
        harness.write(f"{folder}/{number}.in", bytes(board))
        harness.write(f"{folder}/{number}.out", f"{len(shortest_route(board))}\n")


@pytest.fixture
def full_board(harness):
    path = next((ROOT / "cases").glob("*-every-line-1.in"))
    write_cases(harness, "full", [Board.read(path.read_bytes())])


@pytest.mark.usefixtures("full_board")
@pytest.mark.parametrize("name", ["optional_jumps.py", "forward_table.py"])
def test_a_large_failure_shrinks_to_a_minimal_board(harness, name):
    done = harness("stress", WRONG / name, "--cases", "full", "--save", "found")
    assert done.code == 1
    assert "A shortest route" in done.out
    board = saved_board(harness)
    assert len(board.jumps) <= 4
    assert harness.judge(WRONG / name, "--cases", "found").verdict == "WA"

    smaller = [Board.of(each for each in board.jumps if each != jump) for jump in board.jumps]
    write_cases(harness, "smaller", [each for each in smaller if each.ladders and each.snakes])
    write_cases(harness, "smaller/anchor", [Board.of([(3, 40), (9, 5)])])
    assert harness.judge(WRONG / name, "--cases", "smaller").verdict == "AC"


@pytest.mark.usefixtures("full_board")
@pytest.mark.parametrize(
    ("trouble", "verdict"),
    [("exit(1)", "RTE"), ("sum(range(10**9))", "TLE"), ("kept = b'x' * (200 << 20)", "MLE")],
)
def test_other_verdicts_shrink_too(harness, trouble, verdict):
    harness.write("a.py", f"{BFS.read_text()}if snakes >= 3: {trouble}\n")
    done = harness("stress", "a.py", "--cases", "full", "--save", "found", "-t", 0.3, "-m", 48, "--budget", 200)  # fmt: skip
    assert f"{verdict} after shrinking" in done.out
    assert tuple(map(len, saved_board(harness))) == (1, 3)


def test_fresh_inputs_find_what_the_cases_miss_and_a_seed_repeats_them(samples):
    arguments = "stress", WRONG / "forward_table.py", "--cases", "samples", "--seed", 7
    first = samples(*arguments)
    assert first.code == 1
    assert "a fresh input" in first.out
    assert samples(*arguments, "-j", 1).out == first.out


def test_the_progress_of_a_long_shrinking_goes_to_standard_error(harness):
    harness.write("input.spec", "n\nwhere\n1 <= n <= 9\n")
    harness.write("found/1.in", "3\n")
    harness.write("found/1.out", "3\n")
    harness.write("right.py", "print(input())\n")
    harness.write("a.py", "import time\nassert input() != '3'\ntime.sleep(1.1)\n")
    done = harness("stress", "a.py", "--brute", "right.py", "--cases", "found", "-t", 5)
    assert done.code == 1
    assert "RTE" in done.out
    assert "1 word so far" in done.err
    assert "so far" not in done.out


def test_a_right_solution_passes_and_nothing_is_left_behind(samples):
    done = samples("stress", BFS, "--cases", "samples", "--budget", 3)
    assert done.code == 0
    assert "No failure in" in done.out
    assert [path.name for path in samples.folder.iterdir()] == ["samples"]


def test_a_program_that_changes_its_mind_is_reported(harness):
    harness.write("a.py", "import random; print(random.randrange(100, 10**9))")
    done = harness("stress", "a.py")
    assert done.code == 1
    assert "answers differently on the same input" in done.out


def test_judge_prints_a_command_that_can_be_pasted(harness):
    harness.write("it's\u2005mine.py", "print(3)")
    hint = harness("judge", "it's\u2005mine.py", "-t", 2).out.splitlines()[-1]
    assert hint == r"  Shrink it: harness stress $'it\x27s\xe2\x80\x85mine.py' -t 2.0"


def test_another_problems_cases_get_no_route_and_no_stress(sums):
    done = sums.submit("a.py", "print(4)")
    assert "stress" not in done.err
    assert "route" not in done.err
    sums.write("a.py", SUM)
    assert sums("stress", "a.py", "--cases", "sums").refused("--problem")


def test_any_text_can_be_simplified():
    candidates = set(simplify_text(b"2\n7 8\n5 6\n"))
    assert {b"1\n5 6\n", b"2\n7\n5 6\n", b"2\n3 8\n5 6\n"} <= candidates


def test_a_number_that_bounds_another_shrinks_in_few_steps():
    data, steps = b"1000000 971590\n", 0

    def fails(text):
        return len(numbers := list(map(int, text.split()))) == 2 and numbers[0] >= numbers[1] > 20

    while smaller := next((each for each in simplify_text(data) if fails(each)), None):
        data, steps = smaller, steps + 1
    assert data == b"21 21\n"
    assert steps < 100

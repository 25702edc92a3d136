"""What `harness check` holds the cases and the validator to."""

from collections.abc import Callable

from reference.board import MOST_OF_A_KIND, Board, Jump


def _some_board(holds: Callable[[Board], bool]) -> Callable[[bytes], bool]:
    return lambda data: holds(Board.read(data))


def _some_jump(holds: Callable[[Jump], bool]) -> Callable[[bytes], bool]:
    return _some_board(lambda board: any(map(holds, board.jumps)))


def _size(ladders: int, snakes: int) -> Callable[[bytes], bool]:
    return _some_board(lambda board: (len(board.ladders), len(board.snakes)) == (ladders, snakes))


BOUNDS = {
    **{
        f"N = {n} and M = {m}": _size(n, m)
        for n in (1, MOST_OF_A_KIND)
        for m in (1, MOST_OF_A_KIND)
    },
    "a ladder starts on 2": _some_jump(lambda jump: jump.start == 2),
    "a ladder ends on 99": _some_jump(lambda jump: jump.end == 99),
    "a snake starts on 99": _some_jump(lambda jump: jump.start == 99),
    "a snake ends on 2": _some_jump(lambda jump: jump.end == 2),
    "a ladder of length 1": _some_jump(lambda jump: jump.end - jump.start == 1),
    "a snake of length 1": _some_jump(lambda jump: jump.start - jump.end == 1),
    "the longest ladder": _some_jump(lambda jump: jump == (2, 99)),
    "the longest snake": _some_jump(lambda jump: jump == (99, 2)),
}

_SIXTEEN = range(10, 90, 5)

MALFORMED = {
    "an empty file": b"",
    "N is 0": b"0 1\n9 5\n",
    "M is 0": b"1 0\n3 40\n",
    "N is 16": bytes(Board.of([*((cell, cell + 1) for cell in _SIXTEEN), (9, 5)])),
    "M is 16": bytes(Board.of([(5, 9), *((cell + 1, cell) for cell in _SIXTEEN)])),
    "a line too few": b"1 2\n3 40\n9 5\n",
    "a line too many": b"1 1\n3 40\n9 5\n19 15\n",
    "one number on a line": b"1 1\n3\n9 5\n",
    "three numbers on a line": b"1 1\n3 40 41\n9 5\n",
    "a word for a number": b"1 1\n3 forty\n9 5\n",
    "a leading zero": b"1 1\n03 40\n9 5\n",
    "a plus sign": b"1 1\n+3 40\n9 5\n",
    "a ladder goes down": b"1 1\n40 3\n9 5\n",
    "a snake goes up": b"1 1\n3 40\n5 9\n",
    "a jump goes nowhere": b"1 1\n3 40\n9 9\n",
    "a ladder starts on 1": b"1 1\n1 40\n9 5\n",
    "a ladder ends on 100": b"1 1\n3 100\n9 5\n",
    "a snake starts on 100": b"1 1\n3 40\n100 5\n",
    "a snake ends on 1": b"1 1\n3 40\n9 1\n",
    "a cell is off the board": b"1 1\n3 101\n9 5\n",
    "two jumps share a start": b"1 1\n9 40\n9 5\n",
    "two jumps share an end": b"1 1\n3 40\n50 40\n",
    "jumps chain": b"1 1\n3 40\n40 5\n",
    "the finish is out of reach": bytes(Board.of([(2, 3), *((50 + n, 10 + n) for n in range(6))])),
    "CRLF": b"1 1\r\n3 40\r\n9 5\r\n",
    "a byte-order mark": b"\xef\xbb\xbf1 1\n3 40\n9 5\n",
    "a trailing space": b"1 1\n3 40 \n9 5\n",
    "a blank line": b"1 1\n3 40\n9 5\n\n",
    "no final newline": b"1 1\n3 40\n9 5",
}

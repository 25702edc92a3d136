"""The rules of the input. Every complaint names its line."""

from __future__ import annotations

import codecs
import re

from reference.bfs import can_finish
from reference.board import FINISH, INNER_CELLS, MOST_OF_A_KIND, Board, Jump

_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}")


class InvalidBoardError(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def validate(data: bytes) -> Board:
    """Read a board that is exact to the byte. A broken rule is named before a flaw of form."""
    board = parse(data)
    if data != bytes(board):
        line, flaw = _flaw_of_form(data)
        raise InvalidBoardError(line, f"the board obeys the rules, but {flaw}")
    return board


def parse(data: bytes) -> Board:
    """Read a board as people save it, with any line ends, blank lines and extra spaces."""
    lines = enumerate(re.split(r"\r+\n|[\r\n]", _decode(data)), 1)
    rows = [(number, text.split()) for number, text in lines if text.strip()]
    if not rows:
        raise InvalidBoardError(1, "the file is empty: it must start with N and M")
    ladders, snakes = _pair(*rows[0], "N and M")
    for name, count in (
        ("N, the number of ladders,", ladders),
        ("M, the number of snakes,", snakes),
    ):
        if not 1 <= count <= MOST_OF_A_KIND:
            raise InvalidBoardError(
                rows[0][0], f"{name} is {count} but must be from 1 to {MOST_OF_A_KIND}"
            )

    kinds = ["ladder"] * ladders + ["snake"] * snakes
    taken: dict[int, str] = {}
    jumps = [_jump(*rows[n], kind, taken) for n, kind in enumerate(kinds, 1) if n < len(rows)]
    promised = f"N + M is {len(kinds)}"
    if len(jumps) < len(kinds):
        raise InvalidBoardError(
            rows[-1][0] + 1,
            f"a {kinds[len(jumps)]} is missing: {promised}, but the file ends after {len(jumps)}",
        )
    if len(rows) > len(kinds) + 1:
        raise InvalidBoardError(rows[len(kinds) + 1][0], f"this line is one too many: {promised}")
    board = Board.of(jumps)
    if not can_finish(board):
        raise InvalidBoardError(rows[0][0], f"cell {FINISH} cannot be reached on this board")
    return board


def _decode(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def _pair(line: int, words: list[str], meaning: str) -> tuple[int, int]:
    if len(words) != 2:
        raise InvalidBoardError(line, f"expected two numbers, {meaning}, but found {len(words)}")
    for word in words:
        if not _NUMBER.fullmatch(word):
            raise InvalidBoardError(
                line, f"{word[:20]!a} is not a plain integer (up to 9 digits, no + or leading 0)"
            )
    return int(words[0]), int(words[1])


def _jump(line: int, words: list[str], kind: str, taken: dict[int, str]) -> Jump:
    jump = Jump(*_pair(line, words, f"the start and end of a {kind}"))
    for cell in jump:
        if cell not in INNER_CELLS:
            raise InvalidBoardError(
                line, f"a {kind} must start and end on cells 2 to 99, not on {cell}"
            )
    if jump.kind != kind or jump.start == jump.end:
        way = "up" if kind == "ladder" else "down"
        raise InvalidBoardError(
            line, f"a {kind} must go {way}, not from {jump.start} to {jump.end}"
        )
    for cell, role in ((jump.start, "start"), (jump.end, "end")):
        if cell in taken:
            raise InvalidBoardError(line, f"cell {cell} is already {taken[cell]}")
        taken[cell] = f"the {role} of the {kind} on line {line}"
    return jump


def _flaw_of_form(data: bytes) -> tuple[int, str]:
    if b"\0" in data:
        return 1, "the file is UTF-16 with a byte-order mark: save it as plain ASCII"
    if data.startswith(codecs.BOM_UTF8):
        return 1, "the file starts with a byte-order mark (BOM): save it without one"
    lines = data.split(b"\n")
    for number, line in enumerate(lines, 1):
        if b"\r" in line:
            ending = "CRLF (Windows)" if line.endswith(b"\r") and number < len(lines) else "CR"
            return number, f"the line ends in {ending}: save the file with LF line endings"
        if not line and number < len(lines):
            return number, "this blank line is stray white space: remove it"
        if line and not re.fullmatch(rb"\d+ \d+", line):
            return number, "the line has stray white space: keep one space, between the numbers"
    return len(lines), "the last line does not end in a newline: add one"

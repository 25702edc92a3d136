"""The terminal: lines, colour and progress."""

import os
import re
import sys
import unicodedata
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import click

from harness.data.text import printable
from harness.model.verdict import Verdict

_COLOURS = {Verdict.AC: "green", Verdict.WA: "red", Verdict.JE: "magenta"}
# GitHub Actions obeys a line that starts with "::", and "##[" anywhere in a line.
_WORKFLOW_COMMAND = re.compile(r"^(\s*:):|(##)\[")


class Styled(str):
    """Text that is already safe to print, and may hold colours."""


def paint(
    text: str, colour: str | None = None, *, bold: bool | None = None, dim: bool | None = None
) -> Styled:
    return Styled(click.style(printable(text), fg=colour, bold=bold, dim=dim))


def badge(verdict: Verdict) -> Styled:
    return paint(verdict, _COLOURS.get(verdict, "yellow"), bold=True)


class Console:
    """Prints to one stream. All that is not `Styled` is escaped, wherever it came from."""

    def __init__(self, *, stderr: bool = False) -> None:
        self._stderr = stderr
        self._stream = sys.stderr if stderr else sys.stdout
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._colour = wanted and self._stream.isatty()

    def line(self, *parts: str) -> None:
        text = _WORKFLOW_COMMAND.sub(_defuse, "".join(map(_safe, parts)))
        with _above_progress_bar():
            click.echo(text.rstrip(), err=self._stderr, color=self._colour)

    def clear(self) -> None:
        """Clear a terminal's screen, and leave what has scrolled off it."""
        if self._stream.isatty() and os.environ.get("TERM") != "dumb":
            self._stream.write("\x1b[H\x1b[2J")
            self._stream.flush()

    def lines(self, text: str, indent: str = "") -> None:
        for line in text.rstrip("\n").split("\n") if text else ():
            self.line(indent, line)

    def table(self, rows: Sequence[Sequence[str]], align: str = "", gap: int = 2) -> None:
        """Print rows in columns. `align` has a ">" for each column that is flush right."""
        cells = [[_safe(cell) for cell in row] for row in rows]
        widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            padded = []
            for cell, width, side in zip(row, widths, align.ljust(len(row)), strict=True):
                fill = " " * (width - _width(cell))
                padded.append(fill + cell if side == ">" else cell + fill)
            self.line(Styled((" " * gap).join(padded)))


def warn(message: str) -> None:
    Console(stderr=True).line("harness: ", paint("warning", "yellow"), f": {message}")


def _safe(part: str) -> str:
    return part if isinstance(part, Styled) else printable(part)


def _defuse(command: re.Match[str]) -> str:
    return f"{command[1] or command[2]}\\x{ord(command[0][-1]):02x}"


def _width(cell: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in click.unstyle(cell)
    )


def _above_progress_bar() -> AbstractContextManager[None]:
    bars = sys.modules.get("tqdm")
    return bars.tqdm.external_write_mode() if bars else nullcontext()

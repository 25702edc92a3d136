"""Shrinking an input by changing its text, which only a validator makes safe."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from harness.data.orders import halvings
from harness.model.tools import Function
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset
from harness.workflows.search.source import Draw, Input, Simplification, ready

T = TypeVar("T")

SHRUNK = "the shrunk input"


def by_text(toolset: Toolset, simplify: Function | None) -> Simplification:
    """Use the problem's own function if it has one. That gives a page of texts at a time."""

    async def simpler(failing: Input, start: int) -> Iterable[tuple[int, Draw]]:
        data = bytes(toolset.runner.store.tidied(failing.case.input))
        texts: Iterable[tuple[int, bytes]]
        if simplify:
            result = await toolset.call(ToolCall(simplify, "simplify", data, (start,)))
            texts = result.require_on(SHRUNK)
        else:
            texts = islice(enumerate(simplify_text(data)), start, None)
        return ((position, ready(failing.changed(SHRUNK, text))) for position, text in texts)

    return simpler


def simplify_text(data: bytes) -> Iterator[bytes]:
    """Drop lines or words, mending a count on the first line, then lower numbers."""
    header, *lines = [line.split() for line in data.splitlines()] or [[]]
    for body, length in chain(_cuts(lines), _line_cuts(lines)):
        for head in (header, *_lowered(header, length)):
            yield b"".join(b" ".join(words) + b"\n" for words in (head, *body))
    # Every number takes its long steps before any takes a short one, since one may bound another.
    numbers = [(match, _lower(int(match[0]))) for match in re.finditer(rb"[0-9]{1,100}", data)]
    for step in range(max((len(lower) for _, lower in numbers), default=0)):
        for number, lower in numbers:
            if step < len(lower):
                yield b"%b%d%b" % (data[: number.start()], lower[step], data[number.end() :])


def _lower(value: int) -> list[int]:
    """List 0, 1, and then numbers that come ever closer to the value."""
    closer = (value - 1 - ((value - 1) >> shift) for shift in range(1, value.bit_length() + 1))
    return list(dict.fromkeys([0, 1, *closer]))


def _cuts(items: list[T]) -> Iterator[tuple[list[T], int]]:
    """Yield the items without one run of them, and the length of that run, longest first."""
    for length in halvings(len(items)):
        for first in range(0, len(items) - length + 1, length):
            yield items[:first] + items[first + length :], length


def _line_cuts(lines: list[list[bytes]]) -> Iterator[tuple[list[list[bytes]], int]]:
    for index, words in enumerate(lines):
        for rest, length in _cuts(words):
            yield [*lines[:index], rest, *lines[index + 1 :]], length


def _lowered(header: list[bytes], amount: int) -> Iterator[list[bytes]]:
    for index, word in enumerate(header):
        if word.isdigit() and len(word) < 10:
            yield [*header[:index], b"%d" % (int(word) - amount), *header[index + 1 :]]

"""Where inputs come from."""

from dataclasses import dataclass
from typing import NamedTuple

from harness.data.blob import Blob
from harness.model.limits import Limits
from harness.model.tools import Tool

SAMPLE_FAMILY = "sample"
KEPT_FAMILY = "kept"


@dataclass(frozen=True)
class LoadedFamily:
    """A family of a plan, a contestant's generator, or the generator of a package's test."""

    name: str
    # A tool that makes an input from a seed, or the inputs themselves.
    maker: Tool | tuple[Blob, ...]
    count: int = 1
    # What a contestant reads who fails on one of its cases.
    purpose: str = ""
    # Whether its cases are meant to exhaust time or memory.
    heavy: bool = False
    # The file that a program writes the input to, and all the files that one run of it writes.
    file: str | None = None
    files_written: tuple[str, ...] = ()
    # The file that holds the input if the program writes it. Otherwise it prints the input.
    optional_file: str | None = None
    # For a spec's: a case that repeats another, or that cannot be made, is left out.
    optional: bool = False
    # Whether it is aimed at a library, which the reference may use too.
    attack: bool = False
    # For a spec's: its cases are chosen among many candidates, by what the reference answers.
    sifted: bool = False
    # For a program: the arguments of each case in turn, in place of its own.
    variants: tuple[tuple[str, ...], ...] = ()
    # For the inputs themselves: what each is called, in place of its number.
    names: tuple[str, ...] = ()
    # For a spec's: limits in place of a tool's. An input that passes them is left out.
    limits: Limits | None = None


class Seed(NamedTuple):
    """Which input to make. A function gets `Rng(*names)`, and a program a number in {seed}."""

    names: tuple[object, ...] = ()
    # For a family: which of its cases, from 0.
    place: int = 0
    # The number for {seed}, if it is not to be drawn from the names.
    number: int | None = None

"""What a generators.yaml says, once it has been read. Names are paths below data/."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

GENERATORS_FILE = Path("generators", "generators.yaml")
JUDGED_FOLDERS = ("sample", "secret")
SHOWN_SUFFIXES = (".in.statement", ".ans.statement", ".in.download", ".ans.download")
TEXT_SUFFIXES = (".in", ".ans", ".out", *SHOWN_SUFFIXES, ".interaction", ".yaml")
PICTURE_SUFFIXES = (".png", ".jpg", ".svg", ".pdf")
# What a generator may write, and what `copy` takes along.
SUFFIXES = (*TEXT_SUFFIXES, *PICTURE_SUFFIXES)
# Older versions had these in place of a case's .yaml.
OLD_SUFFIXES = (".hint", ".desc")
# What a generator calls the case that it writes, whatever its name is.
STEM = "testcase"
SEED = re.compile(r"\{seed(?::[0-9]+)?\}")
SEED_COUNT = 2**31


class Command(NamedTuple):
    # A name of the `generators` table, or a path below generators/.
    generator: str
    # The place of the seed, if there is one, is always spelt {seed}.
    arguments: tuple[str, ...]
    seed: int
    # How many seeds to try, counting up from that one.
    tries: int

    @property
    def is_seeded(self) -> bool:
        return any("{seed}" in word for word in self.arguments)


class Solution(NamedTuple):
    """What a `solution` key says: a path below the package's root, or None for no solution."""

    path: str | None


class CaseRule(NamedTuple):
    """How one case is made. Copied files replace generated ones, and `texts` replace both."""

    name: str
    command: Command | None
    # A path below generators/, without a suffix.
    copy: str | None
    # These three go by suffix: a file's content, the suffix that it is a link to, and the
    # regular expressions that should be found in it.
    texts: Mapping[str, bytes]
    links: Mapping[str, str]
    patterns: Mapping[str, tuple[str, ...]]
    # None if the file does not say.
    solution: Solution | None

    @property
    def is_judged(self) -> bool:
        return top_folder(self.name) in JUDGED_FOLDERS


class Listing(NamedTuple):
    """A whole generators.yaml."""

    # In the order in which they are numbered.
    cases: list[CaseRule]
    # The cases that are links, each to one of `cases`: by `include`, or by a `count` of equals.
    links: dict[str, str]
    # The test_group.yaml and testdata.yaml files.
    group_files: dict[str, bytes]
    # The files of each generator of the `generators` table, with its entry point first.
    sources: dict[str, tuple[str, ...]]
    warnings: list[str]


def top_folder(name: str) -> str:
    return name.partition("/")[0]

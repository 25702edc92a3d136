"""How a setter writes a problem down. On loading, this is turned into a `ResolvedProblem`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from harness.authoring.plan import Data
from harness.model.comparison import Comparison
from harness.model.limits import Limits
from harness.model.statement import LICENSES, Credits
from harness.model.tools import TOOL_LIMITS, Program

if TYPE_CHECKING:
    from harness.spec.spec import Spec


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The rules of a problem: the value of `PROBLEM` in `reference/problem.py`."""

    name: str
    limits: Limits = field(default_factory=Limits)
    checker: Comparison | Program = field(default_factory=Comparison)
    # It talks with the solution, which then never sees the input.
    interactor: Program | None = None
    # How many times the checker or interactor may have the solution run on one case.
    passes: int = 1
    # For solutions that are functions: a folder with a grader for each language, or their files.
    graders: str | Path | Sequence[str | Path] = ()
    # What a valid input is. A validator beside it adds to it.
    spec: Spec | None = None
    # Raises ValueError for a bad input. A `line` attribute on the error locates the fault.
    validator: Callable[[bytes], object] | Program | None = None
    reference: Callable[[bytes], Data] | Program | None = None
    second_opinion: Callable[[bytes], Data] | Program | None = None
    # Right, but only quick on small inputs.
    brute: Callable[[bytes], Data] | Program | None = None
    explain: Callable[[bytes], str] | None = None
    picture: Callable[[bytes], str] | None = None
    svg: Callable[[bytes], str] | None = None
    # What one call of any of these functions, or of a generator, may use.
    tool_limits: Limits = TOOL_LIMITS
    # These go into an export. A contest system knows a problem by its uuid, whatever its name.
    author: str | None = None
    source: str | None = None
    license: str | None = None
    uuid: str | None = None

    def __post_init__(self) -> None:
        if self.spec is not None and not hasattr(self.spec, "families"):
            raise ValueError('the spec must be a Spec, as in spec=Spec("reference/input.spec")')
        self._check_credits()
        if not isinstance(self.interactor, Program | None):
            raise ValueError("the interactor must be a Program")
        if not (isinstance(self.passes, int) and self.passes >= 1):
            raise ValueError("passes must be a whole number, 1 or more")
        decides = self.interactor or self.checker
        in_icpc_style = isinstance(decides, Program) and decides.style == "icpc"
        if self.passes > 1 and not in_icpc_style:
            raise ValueError("several passes need a checker or an interactor of style icpc")
        if self.interactor and in_icpc_style and isinstance(self.checker, Program):
            raise ValueError("an interactor of style icpc decides alone: leave out the checker")

    @property
    def grader_paths(self) -> list[Path]:
        given = [self.graders] if isinstance(self.graders, str | Path) else self.graders
        if not (isinstance(given, Sequence) and all(isinstance(one, str | Path) for one in given)):
            raise ValueError('graders is a path, as in graders="reference/graders", or some paths')
        return list(map(Path, given))

    def _check_credits(self) -> None:
        for name in Credits._fields:
            if not isinstance(getattr(self, name), str | None):
                raise ValueError(f"the {name} must be a string")
        licence = (self.license or "unknown").lower()
        if licence not in LICENSES:
            raise ValueError(f"the license is one of {', '.join(LICENSES)}, not {self.license!r}")
        if licence not in ("unknown", "public domain") and not (self.author or self.source):
            raise ValueError("a license needs an author or a source, who owns the rights")
        if self.uuid and not re.fullmatch(
            r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", self.uuid
        ):
            raise ValueError(f"{self.uuid!r} is no uuid: `python3 -m uuid` or `uuidgen` makes one")

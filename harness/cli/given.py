"""What the user has typed, as one value with a type for each option."""

from dataclasses import dataclass
from pathlib import Path

from harness.errors import UsageError
from harness.model.comparison import Comparison
from harness.model.tools import Checker, Program, Style


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Options:
    """The options that several commands share, by their names in click.

    A command makes it of click's values, as `Options(**values)`. What it does not offer keeps its
    default, and a command with many options of its own adds them in a subclass.
    """

    problem: Path | None = None
    cases: Path | None = None
    spec_file: Path | None = None
    where: tuple[str, ...] = ()
    no_samples: bool = False

    seconds: float | None = None
    memory_mib: int | None = None
    output_mib: int | None = None

    command: str | None = None
    lang: str | None = None
    flags: tuple[str, ...] = ()
    debug: bool = False
    files: tuple[str, str] | None = None
    graders: tuple[Path, ...] = ()
    call: str | None = None

    tolerance: float | None = None
    exact: bool = False
    ignore_case: bool = False
    checker: Path | None = None
    interactor: Path | None = None
    checker_style: Style | None = None
    allow_prompts: bool = False

    jobs: int | None = None
    fresh: bool = False
    no_sandbox: bool = False
    scheduler: str | None = None
    run_all: bool = False
    watch: bool = False
    remember: bool = False
    no_settings: bool = False

    verbose: bool = False
    json_file: str | None = None
    junit_file: str | None = None
    html_file: str | None = None

    def chosen_checker(self) -> Comparison | Checker | None:
        """Return how outputs are to be compared, or None to keep the problem's own way."""
        has_tolerance = self.tolerance is not None
        if [has_tolerance, self.exact, self.checker is not None].count(True) > 1:
            raise UsageError("give only one of --tolerance, --exact and --checker")
        if self.checker and self.ignore_case:
            raise UsageError("a checker decides for itself: leave out --ignore-case")
        if self.checker:
            return Checker(self.checker, self.checker_style or "icpc")
        if self.checker_style and not self.interactor:
            raise UsageError("--checker-style needs --checker or --interactor")
        if self.exact or has_tolerance or self.ignore_case:
            return Comparison(not self.ignore_case, self.exact, self.tolerance, self.tolerance)
        return None

    def chosen_interactor(self) -> Program | None:
        return Program(self.interactor, self.checker_style or "icpc") if self.interactor else None

    @property
    def programs(self) -> list[str]:
        paths = self.checker, self.interactor, self.spec_file, *self.graders
        return [str(path) for path in paths if path]

"""A build that gave no program."""

from typing import NamedTuple

from harness.data.excerpt import Excerpt
from harness.errors import UsageError
from harness.model.results import SolutionResult
from harness.programs.languages import Language


class FailedBuild(NamedTuple):
    """Either the compiler's `message`, or an `error` that is no fault of the source."""

    name: str
    language: str = ""
    message: Excerpt | None = None
    error: UsageError | None = None
    # Another row of its language, as which it does compile.
    fits: Language | None = None
    # The compiler's words in full.
    said: str = ""
    is_a_misfit: bool = False

    @property
    def result(self) -> SolutionResult:
        error = str(self.error or "")
        return SolutionResult(
            self.name,
            self.language,
            compile_error=self.message,
            error=error,
            is_a_misfit=self.is_a_misfit,
        )

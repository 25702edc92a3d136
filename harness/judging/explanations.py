"""What a problem can say about the case on which a solution has failed."""

from dataclasses import replace

from harness.data.blob import MIB, Blob, sha256
from harness.errors import HarnessError
from harness.judging.answers import belongs
from harness.model.case import Case
from harness.model.results import CaseResult, Explanation
from harness.model.tools import Function
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset

# Nobody reads the explanation of a larger case, and nobody should wait longer for one.
_MAX_BYTES = MIB
_MAX_SECONDS = 10


class Explainer:
    """Adds explanations to failures. Whatever goes wrong here costs a warning, and no more."""

    def __init__(self, toolset: Toolset) -> None:
        problem = toolset.problem
        seconds = min(problem.tool_limits.seconds, _MAX_SECONDS)
        limits = replace(problem.tool_limits, seconds=seconds)
        self._toolset = replace(toolset, problem=replace(problem, tool_limits=limits))
        self._known: dict[tuple[str, str], Explanation | None] = {}
        self._broken: set[Function] = set()
        self._can_validate = True

    async def explained(self, result: CaseResult, *, draw: bool = False) -> CaseResult:
        if result.failure is None or self._toolset.problem.plan is None:
            return result
        explanation = await self.explanation(result.case, draw=draw)
        return replace(result, failure=result.failure._replace(explanation=explanation))

    async def explanation(self, case: Case, *, draw: bool = False) -> Explanation | None:
        """Explain a case, or return None if it may not be one of this problem."""
        problem = self._toolset.problem
        if len(case.input) > _MAX_BYTES:
            return Explanation() if problem.cases.folder == problem.case_folder else None
        data = self._toolset.runner.store.tidied(case.input)
        key = sha256(data), sha256(case.answer or b"")
        if key not in self._known:
            self._known[key] = await self._explain(case, data)
        explanation = self._known[key]
        if explanation and draw and not explanation.svg:
            svg = await self._text(problem.explainers.svg, case.name, data)
            self._known[key] = explanation._replace(svg=svg)
        return self._known[key]

    async def _explain(self, case: Case, data: Blob) -> Explanation | None:
        try:
            if not (self._can_validate and await belongs(self._toolset, case)):
                return None
        except HarnessError as error:
            self._can_validate = False
            self._warn(error)
            return None
        problem = self._toolset.problem
        text = await self._text(problem.explainers.explain, case.name, data)
        picture = await self._text(problem.explainers.picture, case.name, data)
        return Explanation(text, picture)

    async def _text(self, function: Function | None, name: str, data: Blob) -> str:
        if function is None or function in self._broken:
            return ""
        result = await self._toolset.call(ToolCall(function, "explanation", data))
        try:
            return str(result.require_on(name))
        except HarnessError as error:
            self._broken.add(function)
            self._warn(error)
            return ""

    def _warn(self, error: HarnessError) -> None:
        self._toolset.runner.warn(f"some failures go unexplained: {error}")

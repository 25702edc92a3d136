"""Questions about one input."""

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.model.results import Explanation
from harness.model.tools import Function
from harness.tools.calls import Complaint, ToolCall
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about


async def validate_input(toolset: Toolset, name: str, data: Blob) -> Complaint | None:
    problem = toolset.problem
    if not problem.validators:
        raise UsageError(f"{problem.name} has no validator: set one in reference/problem.py")
    return await complaint_about(toolset, name, data)


async def show_input(
    toolset: Toolset, name: str, data: bytes, draw: bool
) -> Explanation | Complaint:
    problem = toolset.problem
    if problem.explainers.picture is None or (draw and problem.explainers.svg is None):
        missing = "svg" if problem.explainers.picture else "picture"
        raise UsageError(f"{problem.name} has no {missing}: set one in reference/problem.py")

    async def text_from(function: Function | None) -> str:
        if function is None:
            return ""
        return str((await toolset.call(ToolCall(function, "explanation", data))).require_on(name))

    picture = await toolset.call(ToolCall(problem.explainers.picture, "picture", data))
    if picture.complaint:
        return picture.complaint
    return Explanation(
        picture=picture.require_on(name),
        text=await text_from(problem.explainers.explain),
        svg=await text_from(problem.explainers.svg if draw else None),
    )

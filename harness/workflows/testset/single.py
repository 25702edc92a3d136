"""Questions about one input."""

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.judging import tools
from harness.judging.engine import Engine
from harness.judging.tools import Complaint
from harness.model.results import Lesson


async def validate(engine: Engine, name: str, data: Blob) -> Complaint | None:
    if not engine.project.validators:
        raise UsageError(f"{engine.project.name} has no validator: set one in reference/problem.py")
    return await tools.complaint(engine, name, data)


async def show(engine: Engine, name: str, data: bytes, draw: bool) -> Lesson | Complaint:
    project = engine.project
    if project.picture is None or (draw and project.svg is None):
        missing = "svg" if project.picture else "picture"
        raise UsageError(f"{project.name} has no {missing}: set one in reference/problem.py")
    texts = {}
    for key, function in {
        "picture": project.picture,
        "explanation": project.explain,
        "svg": project.svg,
    }.items():
        if function and (draw or key != "svg"):
            reply = await engine.call(function, data)
            if reply.invalid and key == "picture":
                return Complaint(*reply.invalid)
            texts[key] = reply.require(function, tools.on(name, data))
    return Lesson(**texts)

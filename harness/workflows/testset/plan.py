"""Loading a problem's plan."""

from harness.data.blob import Blob, on_disk
from harness.data.files import shown, visible
from harness.errors import UsageError
from harness.model.inputs import KEPT_FAMILY, LoadedFamily
from harness.model.problem import LoadedPlan
from harness.tools.calls import ToolCall
from harness.tools.toolset import Toolset
from harness.tools.validation import complaint_about
from harness.workflows.spec_answers import completed_by_spec, plan_of_spec

_KEPT_PURPOSE = "A case kept because it once exposed a mistake that the others missed."


async def load_plan(toolset: Toolset) -> LoadedPlan:
    """Return the setter's plan, with one more family for the cases that were kept."""
    problem = toolset.problem
    if problem.spec and not problem.spec.is_own:
        return await plan_of_spec(toolset, problem.spec)
    if problem.plan is None:
        cure = "this needs a folder from `harness new`"
        raise UsageError(f"{problem.root} has no generators: {cure}")
    if not (problem.root / "generators" / "plan.py").is_file():
        raise UsageError(f"{problem.plan.place} does not exist: it must define PLAN")
    cached = toolset.runner.options.remembers_plans
    result = await toolset.call(ToolCall(problem.plan, "plan", cached=cached))
    plan: LoadedPlan = result.require("as it was imported")
    if problem.spec:
        plan = await completed_by_spec(toolset, plan, problem.spec)
    kept = await _kept_inputs(toolset)
    if not kept:
        return plan
    inputs, names = tuple(kept.values()), tuple(kept)
    family = LoadedFamily(KEPT_FAMILY, inputs, len(kept), _KEPT_PURPOSE, names=names)
    return plan._replace(families=(*plan.families, family))


async def _kept_inputs(toolset: Toolset) -> dict[str, Blob]:
    inputs = {}
    for path in visible(toolset.problem.kept_folder):
        if path.suffix.lower() != ".in":
            continue
        data = toolset.runner.store.tidied(on_disk(path, untidy=True))
        complaint = await complaint_about(toolset, path.name, data)
        if complaint:
            raise UsageError(f"{shown(path)}{complaint}")
        inputs[path.stem] = data
    return inputs

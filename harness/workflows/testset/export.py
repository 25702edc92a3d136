"""Writing a problem folder as a contest package, and proving that the package works."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.data.blob import Blob
from harness.errors import Exit, HarnessError, UsageError
from harness.formats import problems
from harness.formats.cases import folder
from harness.formats.icpc.deliver import deliver
from harness.formats.icpc.export import Export, Material
from harness.model.case import Case, CaseSet
from harness.model.events import Note
from harness.model.groups import GroupEntry, Subtask, with_the_rest
from harness.model.problem import ResolvedProblem
from harness.model.results import SolutionResult
from harness.model.solutions import KnownSolution
from harness.model.tools import Function, Program
from harness.tools.calls import ToolCall
from harness.tools.runner import Runner
from harness.tools.toolset import Caching, Toolset
from harness.workflows.prepare import with_all_cases
from harness.workflows.testset.gen import make_test_set, whole_set_as_in
from harness.workflows.testset.generate import numbered
from harness.workflows.testset.groups import grouped
from harness.workflows.testset.plan import load_plan
from harness.workflows.testset.solutions import judge_known

_QUICKEST_FIRST = (".cpp", ".cc", ".c", ".rs", ".py")


async def export_problem(toolset: Toolset, version: str, out: Path) -> int:
    """Write the package, and return its number of cases."""
    problem = toolset.problem
    toolset = replace(toolset, caching=Caching.ON)
    plan = await load_plan(toolset)
    cases, manifest = await make_test_set(toolset, plan, whole_set_as_in(problem.case_folder))
    faults = folder.audit(problem.case_folder, manifest)
    if faults and problem.case_folder.exists():
        cure = "run `harness gen`, so that what you export is what you tested"
        raise UsageError(f"{faults[0]}: {cure}")
    # A package is judged in the order of its names.
    if not all(case.name[:3].isdigit() for case in cases):
        cases = numbered(cases)
    groups = await grouped(toolset, plan.groups, cases)
    material = Material(
        cases,
        plan.malformed,
        groups,
        validators=await _standalone_validators(toolset),
        needs=await _files_of_tools(toolset),
        results=await _scores(toolset, cases, groups) if groups else {},
        conversations=await _conversations(toolset, [case for case in cases if case.is_sample]),
    )
    package = Export(problem, material, version)
    deliver(package.files, out, at_root=version == "domjudge")
    for note in package.notes:
        toolset.runner.emit(Note(note))
    await _prove(toolset.runner, out)
    return len(cases)


async def _standalone_validators(toolset: Toolset) -> dict[str, Blob]:
    problem = toolset.problem
    makers = {"spec.py": problem.spec.tool("standalone")} if problem.spec else {}
    for validator in problem.validators:
        if isinstance(validator, Function) and validator.key == "validator":
            makers["validate.py"] = replace(validator, key="standalone")
    programs = {}
    for name, maker in makers.items():
        result = await toolset.call(ToolCall(maker, "validator"))
        programs[name] = result.require("as it was exported")
    return programs


async def _files_of_tools(toolset: Toolset) -> dict[Path, list[str]]:
    """Return the headers and modules of each program that goes into the package."""
    files = {}
    for tool in (*toolset.problem.validators, *toolset.problem.protocol.programs):
        if isinstance(tool, Program):
            built = await toolset.build(tool, "tool")
            modules = built.snapshot.contents if built.snapshot else ()
            files[Path(tool.path)] = [*built.headers, *map(str, modules)]
    return files


async def _scores(
    toolset: Toolset, cases: list[Case], groups: list[GroupEntry]
) -> dict[str, SolutionResult]:
    """Judge the solutions, since where each belongs in a package depends on what it scores."""
    total = Subtask.total([group.subtask for group in groups])
    scoring = with_the_rest(total, [case.name for case in cases])
    first_groups = {name: group.name for group in reversed(groups) for name in group.cases}
    in_groups = tuple(replace(case, group=first_groups.get(case.name)) for case in cases)
    toolset = toolset.with_cases(
        CaseSet(toolset.problem.case_folder, in_groups, "", scoring=scoring)
    )
    work = (judge_known(toolset, known, False) for known in toolset.problem.known_solutions())
    results = await toolset.runner.executor.gather(work, nested=True)
    return {result.path: result for result in results}


async def _conversations(toolset: Toolset, samples: Sequence[Case]) -> dict[str, Blob]:
    """Return what an accepted solution and the interactor say on each sample."""
    problem = toolset.problem
    if problem.protocol.interactor is None:
        return {}
    runner = toolset.runner
    verbose = Runner(runner.executor, runner.options._replace(verbose=True), runner.emit)
    toolset = replace(toolset, runner=verbose)
    toolset = toolset.with_cases(CaseSet(problem.case_folder, tuple(samples), ""))
    for known in _accepted(problem):
        result = await judge_known(toolset, known, False)
        if result.exit_code is Exit.PASSED:
            return {case.name: case.transcript.output for case in result.cases if case.transcript}
    return {}


def _accepted(problem: ResolvedProblem) -> list[KnownSolution]:
    def rank(known: KnownSolution) -> int:
        suffix = known.path.suffix
        return _QUICKEST_FIRST.index(suffix) if suffix in _QUICKEST_FIRST else len(_QUICKEST_FIRST)

    return sorted((known for known in problem.known_solutions() if known.accepted), key=rank)


async def _prove(runner: Runner, out: Path) -> None:
    """Read the package back, as anyone's would be, and judge an accepted solution from it."""
    package, _ = await problems.load(runner, out)
    toolset = await with_all_cases(Toolset.open(runner, package))
    failed: list[SolutionResult] = []
    for known in _accepted(package):
        result = await judge_known(toolset, known, False)
        if result.exit_code is Exit.PASSED:
            runner.emit(Note(f"Judged from the package, {known.name} passes"))
            return
        if not result.error:
            failed.append(result)
    if not failed:
        runner.warn("the package is unproved, since it has no accepted solution that runs here")
        return
    result = failed[0]
    first = result.first_failure
    why = f" on {first.name}: {first.failure.reason}" if first and first.failure else ""
    got = result.fault or f"{result.verdict}{why}"
    raise HarnessError(f"{out} is written, but does not work: in it {result.path} gets {got}")

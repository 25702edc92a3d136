"""Deciding once what the problem is, from the folder, the cases and the user's flags."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import File
from harness.data.files import shown
from harness.errors import UsageError
from harness.formats import problems
from harness.formats.cases import find, marks
from harness.formats.cases.discover import generated_cases
from harness.model.case import LOCAL_CASES, Case, CaseSet
from harness.model.comparison import Comparison
from harness.model.limits import Limits
from harness.model.problem import ExactLimits, ResolvedProblem
from harness.model.protocol import Protocol
from harness.model.tools import Program
from harness.tools.runner import Runner
from harness.tools.toolset import Hosts, Toolset
from harness.workflows import bundled
from harness.workflows.spec import (
    SpecRequest,
    checked_by,
    find_spec,
    hosts_for_a_spec,
    says_outputs,
    with_spec,
)
from harness.workflows.spec_answers import require_sound


class SampleSearch(NamedTuple):
    """For a contestant's commands: with no problem at hand, look for samples near a solution."""

    solution: Path | None
    # The user brings the inputs, so no samples are needed.
    own_generator: bool = False


class ProblemRequest(NamedTuple):
    """What the user has said about the problem. None keeps what the problem itself says."""

    folder: Path | None = None
    cases: Path | None = None
    samples: SampleSearch | None = None
    limits: Limits | None = None
    seconds: float | None = None
    memory_mib: int | None = None
    output_mib: int | None = None
    checker: Comparison | Program | None = None
    interactor: Program | None = None
    files: tuple[str, str] | None = None
    spec: SpecRequest | None = None
    allows_prompts: bool = False
    graders: tuple[Path, ...] = ()
    call: str | None = None


async def resolve(runner: Runner, request: ProblemRequest) -> Toolset:
    problem, hosts = await _choose_with_spec(runner, request)
    checker = request.checker or (None if request.interactor else problem.cases.checker)
    if checker or request.interactor:
        problem = _with_checker(problem, checker, request.interactor)
    files = request.files or (None if request.interactor else problem.cases.files)
    if files:
        problem = _with_files(problem, *files)
    spec = problem.spec
    is_a_checker = spec is not None and says_outputs(spec.path)
    if spec and is_a_checker:
        programs = problem.protocol.programs
        if programs and not isinstance(checker, Program):
            runner.warn(f"{shown(Path(programs[0].path))} checks the outputs, and not the spec")
        problem = _with_protocols(problem, partial(checked_by, spec))
    if request.spec and request.spec.ignores_samples:
        problem = replace(problem, cases=CaseSet(problem.cases.folder, (), problem.cases.origin))
    if request.limits:
        problem = replace(problem, limits=request.limits, time_rule=None)
    if request.output_mib:
        problem = replace(problem, limits=replace(problem.limits, output_mib=request.output_mib))
    problem = replace(
        problem,
        exact=ExactLimits(request.seconds, request.memory_mib),
        marking=problem.marking._replace(allows_prompts=request.allows_prompts),
    )
    toolset = Toolset.open(runner, problem, hosts)
    if request.call or request.graders or problem.code.graders:
        from harness.workflows.functions import for_functions

        toolset = await for_functions(toolset, request.graders, request.call)
    if spec and is_a_checker and not spec.is_own:
        await require_sound(toolset, will_generate=False)
    return toolset


async def _choose_with_spec(
    runner: Runner, request: ProblemRequest
) -> tuple[ResolvedProblem, Hosts | None]:
    wanted = request.spec
    if wanted is None:
        return await _choose(runner, request)
    path = find_spec(wanted, request.samples.solution if request.samples else None)
    is_in_a_problem = request.folder or (_is_the_one_here(request) and not wanted.alone)
    if path is None or is_in_a_problem:
        problem, hosts = await _choose(runner, request)
        # A problem's own generators come before a spec that was only found nearby.
        if problem.plan and path and wanted.path is None:
            runner.warn(
                f"{path} is not used, as {problem.name} has generators: give --spec to use it"
            )
            path = None
    else:
        # A manifest names its problem, and so that name must not change with the samples.
        name = path.name if wanted.alone else None
        problem, hosts = bundled.bare(_cases_nearby(runner, request, path), name), None
    if path and hosts is None:
        hosts = hosts_for_a_spec(runner, problem)
    return with_spec(problem, wanted, path), hosts


def _cases_nearby(runner: Runner, request: ProblemRequest, spec: Path) -> CaseSet:
    needs_answers = request.interactor is None
    if request.cases:
        return find.at(request.cases, runner.workspace.hidden_folder, needs_answers)
    samples = None
    try:
        samples = request.samples and find.near(request.samples.solution, needs_answers)
    except UsageError as error:
        # `gen` only checks the spec against them, and may be the very cure.
        if request.spec and request.spec.alone:
            runner.warn(f"the spec was not tried on the samples: {error}")
        elif not (request.spec and request.spec.ignores_samples):
            raise
    return samples or CaseSet(Path("tests"), (), spec.name)


async def _choose(runner: Runner, request: ProblemRequest) -> tuple[ResolvedProblem, Hosts | None]:
    """Take the named problem, or the one here, the samples nearby, or the problem above."""
    here = Path.cwd()
    if request.folder or _is_the_one_here(request):
        return await _load(runner, request.folder or here, request)
    needs_answers = request.interactor is None
    samples = None
    if request.samples and not request.cases:
        samples = find.near(request.samples.solution, needs_answers)
    above = next(filter(problems.is_problem, here.parents), None)
    if above and not samples and not marks.was_received(_home(request)):
        return await _load(runner, above, request)
    chosen = None
    if request.cases:
        chosen = find.at(request.cases, runner.workspace.hidden_folder, needs_answers)
    own_generator = request.samples is not None and request.samples.own_generator
    mark = marks.first_mark([_home(request), Path()])
    if mark and not (chosen or samples or own_generator) and bundled.gives_way_to(mark):
        return _without_samples(request, mark), None
    problem, hosts = await bundled.fall_back(
        runner, chosen, samples, own_generator, needs_answers, mark
    )
    is_a_guess = request.samples and not (chosen or samples) and problem.provenance.output_folder
    if request.samples and is_a_guess and problem.cases.folder != LOCAL_CASES:
        places = find.places_searched(request.samples.solution)
        reason = (
            f"No samples were found {places}. So this was taken for a solution of {problem.name}"
        )
        problem = replace(problem, provenance=problem.provenance._replace(why_this_one=reason))
    return problem, hosts


def _home(request: ProblemRequest) -> Path:
    """Return the solution's folder, or else the current one."""
    solution = request.samples.solution if request.samples else None
    return solution.parent if solution and solution.parent.is_dir() else Path()


def _is_the_one_here(request: ProblemRequest) -> bool:
    """Whether the current folder is a problem, and the solution does not lie in another's."""
    home = _home(request)
    is_elsewhere = marks.was_received(home) and home.resolve() != Path.cwd()
    return problems.is_problem(Path.cwd()) and not is_elsewhere


def _without_samples(request: ProblemRequest, mark: Path) -> ResolvedProblem:
    """Make a problem on which a solution can be run by hand, and not judged."""
    tests = _home(request) / "tests"
    lack = (
        f"{mark} describes a problem of its own, which has no samples or generators here: "
        f"write {tests}/1.in and {tests}/1.out, or give --cases, --spec or --problem"
    )
    return bundled.bare(CaseSet(tests, (), str(mark), error=lack))


async def _load(
    runner: Runner, folder: Path, request: ProblemRequest
) -> tuple[ResolvedProblem, Hosts | None]:
    problem, hosts = await problems.load(runner, folder)
    is_listed = os.path.isfile(Path(os.path.abspath(folder)).parent / "problems.yaml")
    if is_listed and not (request.seconds or request.limits):
        from harness.formats.contest import as_listed

        problem = as_listed(problem, folder)
    if request.cases:
        needs_answers = request.interactor is None and problem.protocol.is_batch
        found = find.at(request.cases, runner.workspace.hidden_folder, needs_answers)
        cases = _with_own_protocols(problem, found)
    else:
        cases = generated_cases(problem) if problem.plan else problem.cases
    provenance = problem.provenance._replace(guessed=request.folder is None)
    return replace(problem, cases=cases, provenance=provenance), hosts


def _with_own_protocols(problem: ResolvedProblem, found: CaseSet) -> CaseSet:
    """Let each chosen case that is also one of the problem's keep its own way of comparing."""
    own = {case.input.path: case for case in problem.cases.cases if isinstance(case.input, File)}
    if not own:
        return found

    def adjusted(case: Case) -> Case:
        path = os.path.realpath(case.input.path) if isinstance(case.input, File) else None
        return replace(case, protocol=own[path].protocol) if path in own else case

    return found._replace(cases=tuple(map(adjusted, found.cases)))


def _with_checker(
    problem: ResolvedProblem, checker: Comparison | Program | None, interactor: Program | None
) -> ResolvedProblem:
    protocol = problem.protocol
    if protocol.interactor:
        interactor = interactor or protocol.interactor
    own = protocol.checker if protocol.interactor else Comparison()
    protocol = protocol._replace(checker=checker or own, interactor=interactor)
    if interactor:
        if interactor.style == "icpc" and protocol.checker != Comparison():
            raise UsageError("an interactor of style icpc decides alone: leave out the comparison")
        protocol = protocol._replace(input_file=None, output_file=None)
    found = problem.cases
    if found.folder == problem.case_folder and any(case.protocol for case in found.cases):
        raise UsageError("a package brings its own comparison: to change it, give --cases")
    full_points = problem.marking.testlib_full_points if found.scoring else None
    problem = _with_protocols(problem, lambda _: protocol)
    return replace(problem, marking=problem.marking._replace(testlib_full_points=full_points))


def _with_files(problem: ResolvedProblem, input_file: str, output_file: str) -> ResolvedProblem:
    is_path = any("/" in name or name in (".", "..") for name in (input_file, output_file))
    if is_path or input_file == output_file:
        raise UsageError("--files takes two different file names, with no folder")
    if problem.protocol.interactor:
        raise UsageError("an interactive solution uses no files: leave out --files")
    return _with_protocols(
        problem,
        lambda old: old._replace(input_file=input_file or None, output_file=output_file or None),
    )


def _with_protocols(
    problem: ResolvedProblem, change: Callable[[Protocol], Protocol]
) -> ResolvedProblem:
    """Change the problem's protocol, and that of every case that has its own."""
    problem.cases.require_generated()
    cases = tuple(
        replace(case, protocol=change(case.protocol)) if case.protocol else case
        for case in problem.cases.cases
    )
    protocol = change(problem.protocol)
    return replace(problem, protocol=protocol, cases=problem.cases._replace(cases=cases))

"""The one place that falls back on the problem that comes with harness, when there is no other."""

import os
from dataclasses import replace
from pathlib import Path

import harness
from harness.data.blob import MIB, digest, sha256
from harness.data.files import visible
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats import problems
from harness.formats.cases import marks
from harness.formats.cases.discover import generated_cases, manifest_in
from harness.formats.native import load as native
from harness.judging.answers import belongs
from harness.model.case import LOCAL_CASES, CaseSet, input_size
from harness.model.limits import Limits
from harness.model.problem import ResolvedProblem
from harness.tools.runner import Runner
from harness.tools.toolset import Hosts, Toolset

# Files that show a folder to be meant for a problem, though it lacks what would make it one.
_TRACES = ("generators/plan.py", "reference/solutions", "problem.yml", "data/secret")


async def fall_back(
    runner: Runner,
    chosen: CaseSet | None,
    samples: CaseSet | None,
    own_generator: bool,
    needs_answers: bool,
    mark: Path | None,
) -> tuple[ResolvedProblem, Hosts | None]:
    """Return the bundled problem, or else one of which nothing is known but its cases.

    The user has `chosen` cases, or `samples` were found nearby, or neither. A `mark` is a file
    nearby that describes a problem: the cases must then prove to be this one's.
    """
    if own_generator:
        return bare(chosen or samples or CaseSet(Path("tests"), (), "the generator")), None
    if not needs_answers:
        inputs = chosen or samples
        if inputs is None:
            raise UsageError("the interactor has no inputs: put them in tests/, or give --cases")
        return bare(inputs), None
    problem, hosts = await native.load(runner, _root(), installed=True)
    provenance = problem.provenance._replace(output_folder=LOCAL_CASES, guessed=True)
    problem = replace(problem, provenance=provenance)
    given = chosen or samples
    is_in_doubt = mark is not None and gives_way_to(mark)
    if given and is_in_doubt:
        are_ours = await _are_its_own(Toolset.open(runner, problem, hosts), given)
        if not are_ours:
            return bare(given), None
    if chosen:
        return replace(problem, cases=chosen, limits=chosen.limits or problem.limits), hosts
    problem = replace(problem, cases=generated_cases(problem, "the bundled set"))
    if samples is None or problem.cases.folder == LOCAL_CASES:
        return problem, hosts
    if await _are_its_own(Toolset.open(runner, problem, hosts), samples):
        return problem, hosts
    return bare(samples), None


def gives_way_to(mark: Path) -> bool:
    """Whether a file that describes a problem counts, or `gen` has written our cases beside it."""
    if marks.was_received(mark.parent) or mark.parent.resolve() != Path.cwd():
        return True
    manifest = manifest_in(LOCAL_CASES)
    ours = manifest_in(_root() / "cases")
    return not (manifest and ours and manifest.problem == ours.problem)


def require_meant(problem: ResolvedProblem) -> None:
    """Refuse to vouch for the bundled problem where the user may have another in mind."""
    is_bare = problem.plan is None and problem.case_folder == _root() / "cases"
    if is_bare and problem.spec is None:
        problem.cases.required()
    if problem.provenance.output_folder is None or problem.cases.folder == LOCAL_CASES:
        return
    others = _problems_below(Path(), depth=2)
    if others:
        names = first_few(others)
        raise UsageError(f"this folder is no problem, but holds {names}: give one with --problem")
    for name in _TRACES:
        if os.path.exists(name):
            lacks = "no reference/problem.py, problem.yaml or problem.xml"
            raise UsageError(f"this folder has {name}, but {lacks}: add one, or give --problem")


def _problems_below(folder: Path, depth: int) -> list[Path]:
    found = []
    for path in visible(folder) if os.access(folder, os.R_OK | os.X_OK) else ():
        if problems.is_problem(path) or problems.is_zipped_problem(path):
            found.append(path)
        elif depth > 1 and path.is_dir():
            found += _problems_below(path, depth - 1)
    return found


def _root() -> Path:
    package = Path(harness.__file__).resolve().parent
    # An editable install has no copy, and uses the checkout itself.
    return package / "_bundled" if (package / "_bundled").is_dir() else package.parent


def bare(cases: CaseSet, name: str | None = None) -> ResolvedProblem:
    """Make a problem of nothing but cases. The bundled answers stay hidden all the same."""
    return ResolvedProblem(
        name=name or cases.origin,
        root=Path.cwd(),
        cases=cases,
        case_folder=_root() / "cases",
        limits=cases.limits or Limits(),
    )


async def _are_its_own(toolset: Toolset, samples: CaseSet) -> bool:
    """Whether samples are of this problem. That is remembered, since asking takes a while."""
    few = sorted(samples.cases, key=input_size)[:3]
    few = [case for case in few if len(case.input) <= MIB]
    hashes = [(sha256(case.input), sha256(case.answer or b"")) for case in few]
    key = digest(toolset.problem.name, hashes)
    known = toolset.runner.cache.recall(key)
    if known is None:
        verdicts = [await belongs(toolset, case) for case in few]
        known = b"yes" if any(verdicts) else b"no"
        toolset.runner.cache.keep(key, known)
    return known == b"yes"

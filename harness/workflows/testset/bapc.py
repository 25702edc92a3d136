"""`gen` for a package with a generators.yaml, and the same for a command that only needs cases."""

from dataclasses import replace
from pathlib import Path

from harness.data.files import shown
from harness.data.text import counted, first_few
from harness.formats.bapc import folder
from harness.formats.bapc.files import DataFiles
from harness.formats.bapc.folder import DataFolder
from harness.formats.bapc.rules import GENERATORS_FILE, JUDGED_FOLDERS, top_folder
from harness.model.events import Note
from harness.model.problem import ResolvedProblem
from harness.tools.toolset import Toolset
from harness.workflows.testset.bapc_cases import CaseMaker, package_with


def has_generators_file(problem: ResolvedProblem) -> bool:
    """Whether it is a package in a folder, which `gen` can write the data of."""
    is_a_package = problem.plan is None and (problem.root / "problem.yaml").is_file()
    is_a_folder = problem.provenance.paths == (problem.root,)
    return is_a_package and is_a_folder and (problem.root / GENERATORS_FILE).is_file()


async def write(toolset: Toolset) -> int:
    """Bring data/ in step, and return its number of sample and secret cases."""
    root = toolset.problem.root
    runner = toolset.runner
    maker = CaseMaker(toolset)
    files = await maker.make_all()
    kept = [shown(path) for path in folder.write(root, files)]
    if kept:
        what = f"{counted(len(kept), 'file')} that gen had not written, or that had been edited"
        runner.emit(Note(f"Kept {what}: {first_few(kept)}"))
    strays = DataFolder(root, files).strays
    if strays:
        runner.warn(f"left in data/, though not in {GENERATORS_FILE}: {first_few(strays)}")
    for text in maker.left_out():
        runner.emit(Note(text))
    return _case_count(files)


async def audit(toolset: Toolset) -> tuple[int, list[str]]:
    """Return the same number, and one line for each file that is out of step."""
    files = await CaseMaker(toolset).make_all()
    data = DataFolder(toolset.problem.root, files)
    faults = data.faults()
    for name in data.strays:
        if name.endswith(".in"):
            faults[name] = f"not in {GENERATORS_FILE}; list it there, or remove it"
    place = Path(shown(toolset.problem.case_folder))
    return _case_count(files), [f"{place / name}: {fault}" for name, fault in faults.items()]


def _case_count(files: DataFiles) -> int:
    return sum(name.endswith(".in") and top_folder(name) in JUDGED_FOLDERS for name in files)


async def with_generated_cases(toolset: Toolset) -> Toolset:
    """Return the problem as it would be after `gen`. Nothing is written into the package."""
    problem = toolset.problem
    toolset.runner.emit(Note(f"Making the cases of {GENERATORS_FILE}: `harness gen` saves them"))
    files = await CaseMaker(toolset).make_all()
    with package_with(toolset, files) as package:
        made = package.problem()
    made.cases.required()
    there, here = str(made.case_folder), str(problem.case_folder)
    warnings = tuple(text.replace(there, here) for text in made.cases.warnings)
    cases = made.cases._replace(
        folder=problem.cases.folder,
        origin=problem.cases.origin,
        hidden=problem.cases.hidden,
        warnings=warnings,
    )
    time_rule = made.time_rule if problem.time_rule else None
    problem = replace(problem, cases=cases, checks=made.checks, time_rule=time_rule)
    return replace(toolset, problem=problem)

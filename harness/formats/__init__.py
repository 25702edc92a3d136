"""The ways that a problem is written down. Each loads into a `Project`."""

import os
from dataclasses import replace
from pathlib import Path

import harness
from harness.data.blob import File, on_disk
from harness.data.files import shown, visible
from harness.errors import UsageError
from harness.formats.cases import find
from harness.formats.cases.discover import LOCAL_CASES, discover, generated_here
from harness.formats.native import load as native
from harness.model.case import CaseSet
from harness.model.limits import Limits
from harness.model.problem import Project
from harness.process.executor import Executor
from harness.process.host import Hosts
from harness.process.workspace import Workspace


async def load(
    executor: Executor, folder: Path | None, cases: Path | None, answered: bool = True
) -> tuple[Project, Hosts]:
    """The problem in `folder`; without one, that in the current folder, or else the bundled one."""
    root, workspace = (folder or Path.cwd()).resolve(), executor.workspace
    hosts = Hosts(root)
    if (root / "reference" / "problem.py").is_file():
        project = await native.load(executor, hosts)
    elif package := _package(root, workspace, named=folder is not None):
        project = package
    elif folder is None:
        project = await native.load(executor, hosts := Hosts(_bundled_root(), bundled=True))
    else:
        cause = "is not a folder or a zip"
        if root.is_dir() or root.suffix.lower() == ".zip":
            cause = "has no reference/problem.py, problem.yaml or problem.xml"
        raise UsageError(f"{folder} {cause}: give a problem folder, or make one with `harness new`")
    answered = answered and not project.hides_inputs
    chosen = (
        _chosen(project, find.at(cases, workspace.secret, answered)) if cases else _usual(project)
    )
    if project.bundled and chosen.limits:
        project = replace(project, limits=chosen.limits)
    return replace(project, cases=chosen, guessed=folder is None), hosts


def _package(root: Path, workspace: Workspace, named: bool = True) -> Project | None:
    if root.is_file() and root.suffix.lower() == ".zip":
        return _archive(root, workspace)
    if (root / "problem.yaml").is_file():
        from harness.formats.icpc.load import Package

        return Package(root, workspace.shelf).project()
    # In a folder that was not named as a problem, the file may be anything.
    xml = root / "problem.xml"
    if xml.is_file() and (named or on_disk(xml).find(b"<judging", 0) >= 0):
        from harness.formats import polygon

        return polygon.Package(root, workspace.store).project()
    return None


def _archive(path: Path, workspace: Workspace) -> Project | None:
    """A package may lie at the root of a zip, or in its only folder."""
    from harness.data.archive import unzip

    root = unzip(path, workspace.shelf() / path.stem, find.ZIP_MIB, find.ZIP_FILES)
    if len(inside := visible(root)) == 1:
        [root] = inside
    try:
        project = _package(root, workspace) if root.is_dir() else None
    except UsageError as error:
        raise UsageError(str(error).replace(str(root), shown(path))) from None
    if project is None:
        return None
    found = project.cases._replace(origin=shown(path), hidden=(*project.cases.hidden, str(path)))
    return replace(project, cases=found, parts=(path,))


def bare(bundled: Project, cases: CaseSet) -> Project:
    """A problem of which nothing is known but these cases. The bundled answers stay hidden."""
    limits = cases.limits or Limits()
    return Project(
        name=cases.origin,
        root=Path.cwd(),
        cases=cases,
        case_folder=bundled.case_folder,
        limits=limits,
    )


def _bundled_root() -> Path:
    package = Path(harness.__file__).resolve().parent
    # An editable install has no copy, and uses the checkout itself.
    return package / "_bundled" if (package / "_bundled").is_dir() else package.parent


def _chosen(project: Project, found: CaseSet) -> CaseSet:
    """One that is also a case of the problem keeps its own way of comparing."""
    checkers = {
        case.input.path: case.checker
        for case in project.cases.cases
        if isinstance(case.input, File)
    }
    if not checkers:
        return found
    cases = (
        replace(case, checker=checkers.get(os.path.realpath(case.input.path)))
        if isinstance(case.input, File)
        else case
        for case in found.cases
    )
    return found._replace(cases=tuple(cases))


def _usual(project: Project) -> CaseSet:
    folder = project.case_folder
    try:
        if project.plan is None:
            return project.cases
        if generated_here(project.name):
            return discover(LOCAL_CASES, "./cases", generated=True)
        return discover(
            folder, "the bundled set" if project.bundled else shown(folder), generated=True
        )
    except UsageError as error:
        return CaseSet(folder, (), shown(folder), error=str(error))

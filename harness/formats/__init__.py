"""The ways that a problem is written down. Each loads into a `Project`."""

import os
from dataclasses import replace
from pathlib import Path

import harness
from harness.casefiles import find
from harness.casefiles.discover import LOCAL_CASES, discover, generated_here
from harness.core.blob import File
from harness.core.case import CaseSet
from harness.core.errors import UsageError
from harness.core.files import shown
from harness.core.model import Limits
from harness.core.project import Project
from harness.formats.native import load as native
from harness.process.executor import Executor
from harness.process.host import Hosts


async def load(
    executor: Executor, folder: Path | None, cases: Path | None
) -> tuple[Project, Hosts]:
    """The problem in `folder`; without one, that in the current folder, or else the bundled one."""
    root = (folder or Path.cwd()).resolve()
    if (root / "reference" / "problem.py").is_file():
        project = await native.load(executor, hosts := Hosts(root))
    elif (root / "problem.yaml").is_file():
        from harness.formats.icpc.load import Package

        project, hosts = Package(root, executor.workspace.shelf).project(), Hosts(root)
    elif folder is None:
        project = await native.load(executor, hosts := Hosts(_bundled_root(), bundled=True))
    else:
        cause = (
            "has no reference/problem.py or problem.yaml" if root.is_dir() else "is not a folder"
        )
        raise UsageError(f"{folder} {cause}: give a problem folder, or make one with `harness new`")
    chosen = (
        _chosen(project, find.at(cases, executor.workspace.secret)) if cases else _usual(project)
    )
    if project.bundled and chosen.limits:
        project = replace(project, limits=chosen.limits)
    return replace(project, cases=chosen, guessed=folder is None), hosts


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

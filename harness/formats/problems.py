"""Recognising a problem on disk, and loading it in whichever format it has."""

import os
from dataclasses import replace
from pathlib import Path

from harness.data.blob import on_disk
from harness.data.files import shown, visible
from harness.errors import UsageError
from harness.formats.cases import find
from harness.formats.native import load as native
from harness.model.problem import Provenance, ResolvedProblem
from harness.process.workspace import Workspace
from harness.tools.runner import Runner
from harness.tools.toolset import Hosts

_ZIP_SUFFIXES = (".zip", ".kpp")


def is_problem(folder: Path) -> bool:
    """Whether a folder that the user has not named is a problem folder or a package."""
    if any(os.path.isfile(folder / name) for name in ("reference/problem.py", "problem.yaml")):
        return True
    # Other tools have a file of this name too.
    xml = folder / "problem.xml"
    return os.path.isfile(xml) and on_disk(xml).find(b"<judging", 0) >= 0


def is_zipped_problem(path: Path) -> bool:
    import zipfile

    if path.suffix.lower() not in _ZIP_SUFFIXES or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        names = {os.path.basename(name) for name in archive.namelist()}
    return not names.isdisjoint(("problem.yaml", "problem.xml"))


async def load(runner: Runner, path: Path) -> tuple[ResolvedProblem, Hosts | None]:
    """Load a problem folder, a package, or a zip of a package."""
    root = path.resolve()
    if (root / "reference" / "problem.py").is_file():
        return await native.load(runner, root)
    is_zip = root.suffix.lower() in _ZIP_SUFFIXES and root.is_file()
    problem = _load_zip(root, runner.workspace) if is_zip else _load_package(root, runner.workspace)
    if problem:
        return problem, None
    cause = "is not a folder or a zip"
    if is_zip or root.is_dir():
        cause = "has no reference/problem.py, problem.yaml or problem.xml"
    raise UsageError(f"{path} {cause}: give a problem folder, or make one with `harness new`")


def _load_package(root: Path, workspace: Workspace) -> ResolvedProblem | None:
    if (root / "problem.yaml").is_file():
        from harness.formats.icpc.load import IcpcPackage

        return IcpcPackage(root, workspace.readable_folder).problem()
    if (root / "problem.xml").is_file():
        from harness.formats.polygon import PolygonPackage

        return PolygonPackage(root, workspace.store).problem()
    return None


def _load_zip(path: Path, workspace: Workspace) -> ResolvedProblem | None:
    """A package may lie at the root of a zip, or in its only folder."""
    from harness.data.archive import unzip

    target = workspace.readable_folder() / path.stem
    root = unzip(path, target, find.ZIP_MIB, find.ZIP_FILES, links=True)
    inside = visible(root)
    if len(inside) == 1:
        [root] = inside
    try:
        problem = _load_package(root, workspace)
    except UsageError as error:
        raise UsageError(str(error).replace(str(root), shown(path))) from None
    if problem is None:
        return None
    cases = problem.cases._replace(origin=shown(path), hidden=(*problem.cases.hidden, str(path)))
    return replace(problem, cases=cases, provenance=Provenance((path,)))

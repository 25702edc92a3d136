"""Finding a problem folder and importing its code."""

import importlib
import sys
import traceback
from dataclasses import replace
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import TypeVar

from harness.casefiles.discover import discover
from harness.core.errors import HarnessError, UsageError
from harness.core.files import programs_in, visible
from harness.core.model import CaseSet, Verdict
from harness.core.problem import KEPT_FAMILY, Checker, Family, Plan, Problem, fault_in
from harness.core.project import FAILURES, KnownSolution, Project, Promise
from harness.core.text import tidy

T = TypeVar("T")

_PACKAGES = ("reference", "generators")
_KEPT_PURPOSE = "A case kept because it once exposed a mistake that the others missed."
_PROMISED = {
    "accepted": {Verdict.AC},
    "wrong_answer": {Verdict.WA},
    "time_limit_exceeded": {Verdict.TLE},
    "memory_limit_exceeded": {Verdict.MLE},
    "output_limit_exceeded": {Verdict.OLE},
    "run_time_error": {Verdict.RTE},
    "time_or_memory_limit_exceeded": {Verdict.TLE, Verdict.MLE},
    "rejected": FAILURES,
}


class ProblemFolder(Project):
    """A problem in this project's own layout."""

    @property
    def case_folder(self) -> Path:
        return self.root / "cases"

    def cases(self) -> CaseSet:
        origin = "the bundled set" if self.bundled else shown(self.case_folder)
        return discover(self.case_folder, origin, generated=True)

    def solutions(self) -> list[KnownSolution]:
        found = []
        for folder in visible(self.root / "reference" / "solutions"):
            if folder.name not in _PROMISED:
                if folder.is_file() and folder.suffix in (".md", ".txt"):
                    continue
                raise UsageError(f"{folder} promises no verdict: use one of {', '.join(_PROMISED)}")
            verdicts = frozenset(_PROMISED[folder.name])
            promise = Promise(verdicts, verdicts | {Verdict.AC})
            found += [KnownSolution(path, (promise,)) for path in programs_in(folder)]
        return found

    def plan(self) -> Plan:
        plan = _import_value(self.root, "generators.plan", "PLAN", Plan)
        kept = [
            self._kept(path) for path in visible(self.kept_folder) if path.suffix.lower() == ".in"
        ]
        if not kept:
            return plan
        family = Family(KEPT_FAMILY, _KEPT_PURPOSE, lambda _, n: kept[n % len(kept)], len(kept))
        return replace(plan, families=[*plan.families, family])

    def _kept(self, path: Path) -> bytes:
        data = tidy(path.read_bytes())
        if fault := fault_in(self.problem, data):
            raise UsageError(f"{shown(path)}{fault}")
        return data


def load(folder: Path | None) -> Project:
    """The problem in `folder`; without one, that in the current folder, or else the bundled one."""
    root = (folder or Path.cwd()).resolve()
    if (root / "reference" / "problem.py").is_file():
        return _load_folder(root, bundled=False)
    if (root / "problem.yaml").is_file():
        from harness.packages.package import Package

        return Package(root)
    if folder is not None:
        cause = (
            "has no reference/problem.py or problem.yaml" if root.is_dir() else "is not a folder"
        )
        raise UsageError(f"{folder} {cause}: give a problem folder, or make one with `harness new`")
    package = Path(__file__).resolve().parent
    # An editable install has no copy, and uses the checkout itself.
    bundled = package / "_bundled"
    return _load_folder(bundled if bundled.is_dir() else package.parent, bundled=True)


def shown(path: Path) -> str:
    """A path as the user would write it from the current folder."""
    return f"./{path.relative_to(Path.cwd())}" if Path.cwd() in path.parents else str(path)


def setters_fault(error: BaseException) -> str | None:
    """Where in the problem's own code an exception arose, if it passed through there."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] in _PACKAGES
    ]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places, message = [(error.filename, error.lineno)], error.msg
    if not places:
        return None
    return f"{shown(Path(places[-1][0]))}:{places[-1][1]}: {type(error).__name__}: {message}"


def _load_folder(root: Path, bundled: bool) -> ProblemFolder:
    for name in [name for name in sys.modules if name.partition(".")[0] in _PACKAGES]:
        del sys.modules[name]
    # Bytecode is keyed by size and whole seconds, so a setter's quick edit could go unseen.
    sys.dont_write_bytecode |= not bundled
    # The folder stays off sys.path, where any file in it could shadow a library.
    for name in _PACKAGES:
        sys.modules[name] = module_from_spec(_package_spec(root / name))
    for name in _PACKAGES:
        module = sys.modules[name]
        if (root / name / "__init__.py").is_file() and module.__loader__:
            module.__loader__.exec_module(module)  # type: ignore[attr-defined]
    problem = _import_value(root, "reference.problem", "PROBLEM", Problem)
    if isinstance(problem.checker, Checker):
        checker = replace(problem.checker, path=root / problem.checker.path)
        problem = replace(problem, checker=checker)
    return ProblemFolder(root, problem, bundled)


def _package_spec(folder: Path) -> ModuleSpec:
    init = folder / "__init__.py"
    spec = spec_from_file_location(folder.name, init) if init.is_file() else None
    spec = spec or ModuleSpec(folder.name, None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    return spec


def _import_value(root: Path, module: str, name: str, kind: type[T]) -> T:
    path = root / f"{module.replace('.', '/')}.py"
    if not path.is_file():
        raise UsageError(f"{path} does not exist: it must define {name}")
    value = getattr(importlib.import_module(module), name, None)
    if not isinstance(value, kind):
        raise HarnessError(f"{path}:1: this file must set {name} to a harness.{kind.__name__}")
    return value

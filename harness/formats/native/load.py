"""A problem folder, as the judge sees it. Its code is never imported here."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import harness
from harness.data.blob import digest
from harness.data.files import programs_in, visible
from harness.errors import UsageError
from harness.model.case import CaseSet
from harness.model.problem import Provenance, ResolvedProblem, ThePlan
from harness.model.questions import ProblemFields
from harness.model.solutions import AC, FOLDERS, PARTIAL, GroupPromise, KnownSolution, Promise
from harness.model.tools import Function
from harness.model.verdict import FAILURES
from harness.process.host import HostPool
from harness.tools.calls import ToolCall
from harness.tools.runner import Runner
from harness.tools.toolset import Caching, Hosts, Toolset


async def load(
    runner: Runner, root: Path, *, installed: bool = False
) -> tuple[ResolvedProblem, Hosts]:
    """An `installed` problem is part of a package of software, and so is not being edited."""
    hosts = Hosts(HostPool(root, installed), HostPool(root, installed))
    if installed:
        rules = await _remembered_rules(runner, hosts)
    else:
        rules = await _rules(runner, hosts)
    solutions: list[KnownSolution] = []
    error = None
    try:
        solutions = _solutions(root / "reference" / "solutions")
    except UsageError as unknown:
        error = str(unknown)
    problem = ResolvedProblem(
        root=root,
        cases=CaseSet(root / "cases", (), ""),
        case_folder=root / "cases",
        provenance=Provenance((root / "reference", root / "generators", root / "cases")),
        plan=Function(ThePlan(), "the plan", str(root / "generators" / "plan.py")),
        solutions=tuple(solutions),
        solutions_error=error,
        **rules,
    )
    return problem, hosts


async def _rules(runner: Runner, hosts: Hosts) -> dict[str, Any]:
    """Import reference/problem.py in a host, and return the fields that it defines."""
    root = hosts.problem.root
    function = Function(ProblemFields(), "the problem", str(root / "reference" / "problem.py"))
    nameless = ResolvedProblem(name="", root=root, cases=CaseSet(root, (), ""), case_folder=root)
    toolset = replace(Toolset.open(runner, nameless, hosts), caching=Caching.ON)
    result = await toolset.call(
        ToolCall(function, "problem", cached=runner.options.remembers_plans)
    )
    return dict(result.require("as it was imported"))


async def _remembered_rules(runner: Runner, hosts: Hosts) -> dict[str, Any]:
    """Ask only once, since most runs need none of the problem's code."""
    package = os.path.dirname(harness.__file__)
    folders = (hosts.problem.root / "reference", f"{package}/model", os.path.dirname(__file__))
    files = (entry for folder in folders for entry in os.scandir(folder) if entry.is_file())
    key = digest(sorted((entry.path, entry.stat().st_mtime_ns) for entry in files))
    known = runner.cache.recall(key)
    if known:
        return ProblemFields().unpack(known)
    rules = await _rules(runner, hosts)
    runner.cache.keep(key, ProblemFields().pack(rules))
    return rules


def _solutions(root: Path) -> list[KnownSolution]:
    found = []
    for folder in visible(root):
        if folder.is_file() and folder.suffix in (".md", ".txt"):
            continue
        if folder.name not in FOLDERS:
            raise UsageError(f"{folder} promises no verdict: use one of {', '.join(FOLDERS)}")
        verdicts = FOLDERS[folder.name].verdicts
        promise = Promise(verdicts, verdicts | {AC}, tolerated=FAILURES)
        full = {"accepted": True, PARTIAL: False}.get(folder.name)
        grades = (GroupPromise(full=full),)
        found += [KnownSolution(path, (promise,), grades=grades) for path in programs_in(folder)]
    return found

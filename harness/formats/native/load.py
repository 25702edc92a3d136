"""A problem folder, as the judge sees it. Its code is never imported here."""

import os
import pickle
from pathlib import Path
from typing import Any

from harness import model
from harness.data.files import programs_in, visible
from harness.errors import UsageError
from harness.model.case import CaseSet
from harness.model.problem import Project
from harness.model.solutions import AC, FOLDERS, PARTIAL, GroupPromise, KnownSolution, Promise
from harness.model.tools import TOOL_LIMITS, Function
from harness.model.verdict import FAILURES
from harness.process.executor import Executor
from harness.process.host import Call, Hosts
from harness.programs import places
from harness.programs.cache import digest
from harness.tools.cache import Memo


async def load(executor: Executor, hosts: Hosts) -> Project:
    root, solutions, error = hosts.root, [], ""
    rules = await (_remembered_rules if hosts.bundled else _rules)(executor, hosts)
    try:
        solutions = _solutions(root / "reference" / "solutions")
    except UsageError as unknown:
        error = str(unknown)
    return Project(
        root=root,
        cases=CaseSet(root / "cases", (), ""),
        case_folder=root / "cases",
        parts=(root / "reference", root / "generators", root / "cases"),
        bundled=hosts.bundled,
        plan=Function("plan", "the plan", str(root / "generators" / "plan.py")),
        solutions=tuple(solutions),
        solutions_error=error,
        **rules,
    )


async def _rules(executor: Executor, hosts: Hosts) -> dict[str, Any]:
    importing = Function("problem", "the problem", str(hosts.root / "reference" / "problem.py"))
    reply = await executor.run(hosts, Call(importing.key, TOOL_LIMITS))
    return dict(pickle.loads(bytes(reply.require(importing, "as it was imported"))))


async def _remembered_rules(executor: Executor, hosts: Hosts) -> dict[str, Any]:
    """Most runs on the bundled problem need none of its code, so it is asked only once."""
    folders = (hosts.root / "reference", model.__path__[0], os.path.dirname(__file__))
    files = (entry for each in folders for entry in os.scandir(each) if entry.is_file())
    key = digest(sorted((entry.path, entry.stat().st_mtime_ns) for entry in files))
    memo = Memo(places.cache_folder(), executor.workspace.store)
    if known := memo.recall(key):
        return dict(pickle.loads(bytes(known)))
    memo.keep(key, pickle.dumps(rules := await _rules(executor, hosts)))
    return rules


def _solutions(root: Path) -> list[KnownSolution]:
    found = []
    for folder in visible(root):
        if folder.name not in FOLDERS:
            if folder.is_file() and folder.suffix in (".md", ".txt"):
                continue
            raise UsageError(f"{folder} promises no verdict: use one of {', '.join(FOLDERS)}")
        verdicts = FOLDERS[folder.name].verdicts
        promise = Promise(verdicts, verdicts | {AC}, tolerated=FAILURES)
        full = {"accepted": True, PARTIAL: False}.get(folder.name)
        grades = (GroupPromise(full=full),)
        found += [KnownSolution(path, (promise,), grades=grades) for path in programs_in(folder)]
    return found

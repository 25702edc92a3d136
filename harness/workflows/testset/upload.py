"""Exporting a whole contest: a package for each problem, and the two files that list them."""

from __future__ import annotations

import re
from pathlib import Path

import yaml

from harness.data.blob import Blob, on_disk
from harness.data.documents import read_settings
from harness.data.files import files_below
from harness.errors import UsageError
from harness.formats.contest import CONTEST_FILE, PROBLEMS_FILE, ContestEntry
from harness.formats.icpc.deliver import (
    deliver,
    deliver_settings,
    require_replaceable,
    require_replaceable_settings,
)
from harness.model.events import Note
from harness.process.tasks import Work
from harness.tools.toolset import Toolset
from harness.workflows.contest import ContestRun, ProblemOutcome
from harness.workflows.prepare import with_time_limit
from harness.workflows.testset.export import export_problem, note_if_kept, pdf_for_domjudge
from harness.workflows.testset.plan import load_plan

# What DOMjudge requires of a contest, for one whose own file does not say.
_START, _DURATION = "2099-01-01T10:00:00+00:00", "5:00:00"


def export_contest(run: ContestRun, version: str, out: Path) -> list[ProblemOutcome[int]]:
    """Return each problem's number of cases. The two files are written only if all have one."""
    contest = run.contest
    if out.resolve() == contest.root or out.suffix.lower() == ".zip":
        raise UsageError("a contest is exported to a folder of its own, as in --out upload")
    for name in (CONTEST_FILE, PROBLEMS_FILE):
        require_replaceable_settings(out / name)
    is_scored = _is_scored(run) if version == "domjudge" else None

    def export_one(toolset: Toolset, entry: ContestEntry) -> Work[int]:
        target = out / (_package_name(entry) + (".zip" if version == "domjudge" else ""))
        if toolset.problem.plan is None:
            return _copy_package(toolset, version, target)
        return export_problem(toolset, version, target, is_scored)

    names = [_package_name(entry) for entry in contest.entries]
    if len(set(names)) < len(names):
        raise UsageError("two problems have the same id in a-z and 0-9: rename one")
    outcomes = run.each(export_one)
    if not any(outcome.error for outcome in outcomes):
        lists = {CONTEST_FILE: _contest_file(run, is_scored), PROBLEMS_FILE: _problems_file(run)}
        for name, content in lists.items():
            note_if_kept(run.runner, out / name, deliver_settings(out / name, content))
    return outcomes


def _package_name(entry: ContestEntry) -> str:
    return re.sub("[^a-z0-9]", "", entry.id.lower()) or entry.label.lower()


def _is_scored(run: ContestRun) -> bool:
    settings = run.contest.settings
    stated = settings.get("scoreboard_type", settings.get("scoreboard-type"))
    if stated:
        return bool(stated == "score")

    async def has_groups(toolset: Toolset, entry: ContestEntry) -> bool:
        problem = toolset.problem
        return bool((await load_plan(toolset)).groups if problem.plan else problem.cases.scoring)

    return any(outcome.value for outcome in run.each(has_groups))


async def _copy_package(toolset: Toolset, version: str, target: Path) -> int:
    """A problem that is an ICPC package already goes along as it is."""
    require_replaceable(target)
    root = toolset.problem.root
    if not (root / "problem.yaml").is_file():
        raise UsageError("a Polygon package cannot be exported: convert it to an ICPC package")
    files: dict[str, Blob] = {
        str(path.relative_to(root)): on_disk(path) for path in files_below(root)
    }
    if version == "domjudge" and "problem.pdf" not in files:
        pdf = await pdf_for_domjudge(await with_time_limit(toolset))
        files |= {"problem.pdf": pdf} if pdf else {}
    note_if_kept(toolset.runner, target, deliver(files, target, at_root=version == "domjudge"))
    toolset.runner.emit(Note("Copied as it is, since it is a package already"))
    return len(toolset.problem.cases.cases)


def _contest_file(run: ContestRun, is_scored: bool | None) -> bytes:
    """The user's text is kept as it is, since a YAML library would turn 5:00:00 into a number."""
    contest = run.contest
    path = contest.root / CONTEST_FILE
    own = read_settings(path) if contest.settings else b""
    wanted = {
        ("id", "short_name"): re.sub(r"[^\w.-]", "_", contest.root.name, flags=re.ASCII),
        ("name", "formal_name"): contest.name,
        ("start_time",): _START,
        ("duration",): _DURATION,
        ("scoreboard_type",): "score" if is_scored else "pass-fail",
    }
    stated = {str(key).replace("-", "_") for key in contest.settings}
    added = {keys[0]: value for keys, value in wanted.items() if stated.isdisjoint(keys)}
    if "start_time" in added:
        run.runner.warn(f"{CONTEST_FILE} has no start_time, so the export's is in 2099")
    more = yaml.safe_dump(added, sort_keys=False, allow_unicode=True) if added else ""
    return own + more.encode()


def _problems_file(run: ContestRun) -> bytes:
    listed = []
    for loaded in run.loaded:
        assert loaded.value is not None
        entry, problem = loaded.entry, loaded.value.problem
        fields = {"id": _package_name(entry), "label": entry.label, "name": problem.name}
        limit = {} if problem.time_rule else {"time_limit": problem.limits.seconds}
        listed.append(entry.settings | fields | limit)
    return yaml.safe_dump(listed, sort_keys=False, allow_unicode=True).encode()

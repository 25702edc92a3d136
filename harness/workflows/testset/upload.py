"""Exporting a whole contest: a package for each problem, and the two files that list them."""

import re
from pathlib import Path

from yaml import YAMLError

from harness.data.documents import read_settings
from harness.errors import UsageError
from harness.formats.contest import CONTEST_FILE, PROBLEMS_FILE, ContestEntry
from harness.formats.icpc.deliver import (
    deliver_settings,
    require_replaceable_settings,
)
from harness.formats.icpc.settings import as_yaml, parse_yaml
from harness.process.tasks import Work
from harness.tools.toolset import Toolset
from harness.workflows.contest import ContestRun, ProblemOutcome
from harness.workflows.prepare import with_all_cases, with_time_limit
from harness.workflows.testset.export import export_package, export_problem, note_if_kept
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
            return export_package(toolset, version, target, is_scored)
        return export_problem(toolset, version, target, is_scored)

    names = [_package_name(entry) for entry in contest.entries]
    if len(set(names)) < len(names):
        raise UsageError("two problems have the same id in a-z and 0-9: rename one")
    outcomes = run.each(export_one)
    if not any(outcome.error for outcome in outcomes):
        lists = {
            CONTEST_FILE: _contest_file(run, is_scored),
            PROBLEMS_FILE: _problems_file(run, version),
        }
        for name, content in lists.items():
            note_if_kept(run.runner, out / name, deliver_settings(out / name, content))
    return outcomes


def _package_name(entry: ContestEntry) -> str:
    return re.sub("[^a-z0-9]", "", entry.id.lower()) or entry.label.lower()


def _is_scored(run: ContestRun) -> bool:
    settings = run.contest.settings
    stated = settings.get("scoreboard_type", settings.get("scoreboard-type"))
    if stated not in (None, "score", "pass-fail"):
        raise UsageError(f"{CONTEST_FILE}: scoreboard_type is score or pass-fail, not {stated}")
    if stated:
        return bool(stated == "score")

    async def has_groups(toolset: Toolset, entry: ContestEntry) -> bool:
        if toolset.problem.cases.ungenerated:
            toolset = await with_all_cases(toolset)
        problem = toolset.problem
        return bool((await load_plan(toolset)).groups if problem.plan else problem.cases.scoring)

    return any(outcome.value for outcome in run.each(has_groups))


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
    if not added:
        return own
    whole = own.rstrip() + b"\n" + as_yaml(added)
    try:
        parse_yaml(whole)
    except YAMLError:
        raise UsageError(f"{path} lacks {', '.join(added)}: add them") from None
    return whole.lstrip(b"\n")


def _problems_file(run: ContestRun, version: str) -> bytes:
    async def fields_of(toolset: Toolset, entry: ContestEntry) -> dict[str, object]:
        # DOMjudge derives no limit. It would take 10 s.
        problem = (await with_time_limit(toolset) if version == "domjudge" else toolset).problem
        fields = entry.settings | {"id": _package_name(entry), "label": entry.label}
        fields.setdefault("name", problem.name)
        if problem.time_rule is None:
            fields["time_limit"] = problem.limits.seconds
        return fields

    return as_yaml([outcome.value for outcome in run.each(fields_of)])

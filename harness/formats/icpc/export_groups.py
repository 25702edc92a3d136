"""A setter's groups, as the folders and settings of a package."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from harness.errors import UsageError
from harness.model.groups import GroupEntry, figure


class Layout(NamedTuple):
    """By folder, from data/ down: the cases in each group, and each file of settings."""

    cases: dict[str, list[str]]
    settings: dict[str, dict[str, object]]
    notes: list[str]
    # By the name of each group.
    folders: dict[str, str]


def layout(groups: Sequence[GroupEntry], version: str, checker_scores: bool) -> Layout:
    """Lay the groups out. Where one cannot be said to need another, it gets that one's cases."""
    legacy = version != "icpc"
    by_name = {group.name: group for group in groups}
    width = len(str(len(groups)))
    folders = {}
    for number, group in enumerate(groups, 1):
        plain_name = re.sub("[^A-Za-z0-9_]+", "-", group.name)
        folders[group.name] = f"secret/{number:0{width}}-{plain_name}".rstrip("-")
    total = math.fsum(group.points for group in groups)
    found = Layout({}, _legacy_top(total, checker_scores) if legacy else {}, [], folders)
    if not legacy:
        found.settings["secret"] = {"max_score": int(total)}

    def is_pass_fail(group: GroupEntry) -> bool:
        return group.aggregation == "min" and not checker_scores

    def with_needs(group: GroupEntry) -> list[str]:
        return [*(case for name in group.needs for case in with_needs(by_name[name])), *group.cases]

    for group in groups:
        folder = folders[group.name]
        sayable = all(
            is_pass_fail(by_name[name]) and folders[name] < folder for name in group.needs
        )
        folded = bool(group.needs) and (legacy or not sayable)
        if folded and group.aggregation == "sum":
            raise UsageError(f"this format cannot say what the sum group {group.name} needs")
        if folded:
            found.notes.append(f"The group {group.name} also holds the cases of those it needs")
        found.cases[folder] = list(dict.fromkeys(with_needs(group) if folded else group.cases))
        if legacy:
            found.settings[folder] = _legacy_group(group, checker_scores)
            if version == "domjudge" and group.aggregation == "sum" and not checker_scores:
                _give_each_case_a_group(found, folder, group)
            continue
        if group.points % 1:
            raise UsageError(f"2025-09 has only whole points, and {group.name} has {group.points}")
        found.settings[folder] = {
            "max_score": int(group.points),
            "score_aggregation": "pass-fail" if is_pass_fail(group) else group.aggregation,
        }
        if group.needs and not folded:
            found.settings[folder]["require_pass"] = sorted(folders[name] for name in group.needs)
    return found


def _legacy_top(total: float, checker_scores: bool) -> dict[str, dict[str, object]]:
    every: dict[str, object] = {"on_reject": "continue", "range": f"0 {figure(total)}"}
    sample = _legacy_group(GroupEntry("sample", 0), checker_scores)
    return {
        "": every | {"grader_flags": "ignore_sample"},
        "sample": sample | {"on_reject": "continue", "grader_flags": "first_error"},
        "secret": every | {"grader_flags": "first_error accept_if_any_accepted"},
    }


def _give_each_case_a_group(found: Layout, folder: str, group: GroupEntry) -> None:
    """DOMjudge pays `accept_score` once for a group, and not once for each of its cases."""
    alone = GroupEntry("", group.points / len(group.cases))
    for case in found.cases.pop(folder):
        found.cases[f"{folder}/{case}"] = [case]
        found.settings[f"{folder}/{case}"] = _legacy_group(alone, checker_scores=False) | {
            "range": f"0 {figure(group.points)}"
        }


def _legacy_group(group: GroupEntry, checker_scores: bool) -> dict[str, object]:
    """Return a group's settings. The checker is told a case's worth, as there are no shares."""
    shared = group.aggregation == "sum"
    worth = group.points / len(group.cases) if shared else group.points
    return {
        "on_reject": "continue" if shared else "break",
        "accept_score": worth,
        "range": f"0 {figure(group.points)}",
        "grader_flags": "sum accept_if_any_accepted" if shared else "min",
    } | ({"output_validator_flags": repr(worth)} if checker_scores else {})

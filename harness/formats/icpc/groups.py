"""How a package is scored: by the legacy format's default grader, or by the rules of 2025-09."""

import math
import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.data.blob import sha256
from harness.errors import UsageError
from harness.formats.icpc.settings import Settings
from harness.model.case import Case
from harness.model.groups import Member, Subtask, aggregate, require_order

GROUP_FILES = ("testdata.yaml", "test_group.yaml")
LEGACY_KEYS = ("on_reject", "grader_flags", "accept_score", "reject_score", "range")
# With these a failed case can pass, even where there is no score.
FORGIVING_FLAGS = ("accept_if_any_accepted", "always_accept", "ignore_sample")
_SCORE_MODES = ("sum", "avg", "min", "max")
_VERDICT_MODES = {"no_errors": "worst_error"} | {
    mode: mode for mode in ("worst_error", "first_error", "always_accept")
}


class LegacyGrader:
    """Takes every folder for a group. `inherited` gives its settings over its parents'."""

    def __init__(
        self,
        problem: Settings,
        inherited: Callable[[str], Settings],
        scored: bool,
        checker_scores: bool,
    ) -> None:
        self._inherited = inherited
        self._scored = scored
        self._checker_scores = checker_scores
        grading = problem.table("grading" if "grading" in problem.values else "scoring")
        self._minimises = grading.choice("objective", ("max", "min")) == "min"

    def group(self, name: str, cases: Sequence[str], ignored: bool = False) -> Subtask:
        settings = self._inherited(name)
        flags = settings.words("grader_flags")
        unknown = set(flags).difference(_SCORE_MODES, _VERDICT_MODES, FORGIVING_FLAGS)
        if unknown:
            raise settings.error(f"the default grader has no flag {min(unknown)!r}")
        counts = self._scored and not ignored
        worth = settings.score("accept_score", 1) if counts else 0
        below: dict[str, list[str]] = {}
        for case in cases:
            step, slash, _ = case.removeprefix(f"{name}/").partition("/")
            below.setdefault(posixpath.join(name, step) + slash, []).append(case)
        skipped = "sample/" if "ignore_sample" in flags else None
        members = tuple(
            self.group(key[:-1], inner, ignored or key == skipped)
            if key.endswith("/")
            else Member(key, worth)
            for key, inner in below.items()
        )
        # Of several flags of one kind, the last counts.
        mode: Any = "sum"
        verdict_mode: Any = "worst_error"
        for flag in flags:
            mode = flag if flag in _SCORE_MODES else mode
            verdict_mode = _VERDICT_MODES.get(flag, verdict_mode)
        worths = [
            (member.worth if isinstance(member, Member) else member.max_score) or 0
            for member in members
            if not (isinstance(member, Subtask) and member.ignored)
        ]
        return Subtask(
            name,
            members,
            self._best(settings) if self._checker_scores and counts else aggregate(mode, worths),
            mode,
            stops=settings.choice("on_reject", ("break", "continue")) == "break",
            strict=False,
            reject_score=settings.score("reject_score", 0) if counts else 0,
            verdict_mode=verdict_mode,
            accepts_any="accept_if_any_accepted" in flags,
            ignored=ignored and name == "sample",
            minimises=self._minimises,
            scoreless=not counts,
        )

    def _best(self, settings: Settings) -> float | None:
        try:
            least, most = map(float, settings.words("range") or ("-inf", "inf"))
        except ValueError:
            raise settings.error("range must be two numbers, such as 0 100") from None
        best = least if self._minimises else most
        return best if math.isfinite(best) else None


def modern_scoring(data: Path, own: Callable[[str], Settings], cases: Sequence[str]) -> Subtask:
    """Return the groups by the rules of 2025-09. `own` gives the settings of one folder alone."""
    secret = [case for case in cases if case.startswith("secret/")]
    folders: dict[str, list[str]] = {}
    for case in secret:
        folder = "/".join(case.split("/")[:2])
        is_group = any((data / folder / name).is_file() for name in GROUP_FILES)
        folders.setdefault(folder if is_group else "", []).append(case)
    if "" in folders and len(folders) > 1:
        raise UsageError(f"{data}/{folders[''][0]} is in no group, where others are: move it")
    whole = _modern_group("secret", own("secret"), folders.pop("", []), 100, "sum")
    groups = [
        _modern_group(name, own(name), inner, None, "pass-fail") for name, inner in folders.items()
    ]
    for group in groups:
        if group.max_score is None and whole.max_score is not None:
            raise UsageError(f"{data}/{group.name} needs a max_score, since secret has one")
    if groups:
        whole = whole._replace(members=tuple(groups), stops=False)
    sample = Subtask.of("sample", [case for case in cases if case.startswith("sample/")], 0)
    root = Subtask("", (sample, whole), whole.max_score, "sum")
    try:
        require_order(root)
    except ValueError as error:
        raise UsageError(f"{data}: in require_pass, {error}") from None
    return root


def _modern_group(
    name: str, settings: Settings, cases: list[str], points: float | None, usual: str
) -> Subtask:
    # The drafts had these keys in a table, under other names.
    names = {"score": "max_score", "aggregation": "score_aggregation"}
    draft = settings.table("scoring").values
    draft = {names.get(key, str(key).replace("-", "_")): value for key, value in draft.items()}
    settings = settings.over(Settings(settings.path, draft))
    if settings.values.get("max_score") == "unbounded":
        points = None
    elif "max_score" in settings.values:
        points = settings.score("max_score", 0)
    if points is not None and points < 0:
        raise settings.error("max_score must be 0 or more, or unbounded")
    mode: Any = settings.choice("score_aggregation", (usual, "pass-fail", "sum", "min"))
    if mode == "pass-fail" and points is None:
        raise UsageError(f"{settings.path}: the pass-fail group {name} needs a max_score")
    return Subtask.of(name, cases, points, mode, settings.words("require_pass"))


def with_twins(cases: Sequence[Case]) -> list[Case]:
    """Mark each case that equals an earlier one. A package repeats a case in several groups."""
    alike: dict[object, list[Case]] = {}
    found = []
    for case in cases:
        sizes = len(case.input), len(case.answer or b"")
        earlier = alike.setdefault((sizes, case.arguments, case.protocol), [])
        first = next((other for other in earlier if _content(other) == _content(case)), None)
        if first:
            found.append(replace(case, twin_of=first.name))
        else:
            earlier.append(case)
            found.append(case)
    return found


def _content(case: Case) -> object:
    files = {name: sha256(data) for name, data in case.files.items()}
    return sha256(case.input), sha256(case.answer or b""), files

"""An ICPC package, of the legacy format or of 2025-09."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from harness.data.files import programs_in, visible, walk
from harness.errors import UsageError
from harness.formats.cases.discover import checked, not_judged
from harness.formats.icpc import groups, slips
from harness.formats.icpc.constants import Constants
from harness.formats.icpc.settings import Settings
from harness.formats.icpc.submissions import known_solutions
from harness.model.case import Case, CaseSet
from harness.model.comparison import Comparison
from harness.model.groups import Subtask
from harness.model.limits import MAX_OUTPUT_MIB, Limits
from harness.model.problem import Project, TimeRule
from harness.model.results import Severity
from harness.model.tools import CHECKER_LIMITS, Arbiter, Interaction, Program

_LEGACY = ("legacy", "legacy-icpc")
_MODERN = ("2025-09", "2025-09-draft", "2023-07-draft", "2023-07")
_VALIDATOR_FOLDERS = ("input_validators", "input_format_validators")
_PROGRAM_FOLDERS = (
    "submissions",
    "include",
    "output_validator",
    "output_validators",
    *_VALIDATOR_FOLDERS,
)
_KINDS = ("pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score")
_UNSUPPORTED_FOLDERS = {
    "static_validator": "has a static validator",
    "graders": "has a custom grader",
}
# The format's typical defaults.
_MEMORY_MIB, _OUTPUT_MIB = 2048, 8


class Package:
    def __init__(self, root: Path, new_folder: Callable[[], Path]) -> None:
        self.root, self.case_folder = root, root / "data"
        self._settings = settings = Settings.read(root / "problem.yaml")
        version = str(settings.values.get("problem_format_version", "legacy"))
        if version not in _LEGACY + _MODERN:
            raise settings.error(
                f"format version {version} is not supported: use legacy or 2025-09"
            )
        self._legacy = version in _LEGACY
        self._kinds = {*settings.words("type"), *settings.words("validation")}
        self._refuse_other_kinds()
        self._constants = Constants(settings)
        self._programs = self._constants.filled_copy(root, _PROGRAM_FOLDERS, new_folder)
        self._limits = settings.table("limits")
        self._group_settings: dict[Path, Settings] = {}

    def project(self) -> Project:
        limits = self._limits
        stated = self._time_limits()
        seconds = next(iter(stated.values()), 0)
        warnings = [*slips.in_settings(self._settings, self._legacy)]
        if len(set(stated.values())) > 1:
            both = " and ".join(f"{each:g} s in {name}" for name, each in stated.items())
            warnings.append(f"the time limit is {both}: the first is used")
        notes: list[str] = []
        name = self._settings.values.get("name") or self.root.name
        try:
            solutions, error = (
                known_solutions(
                    self._programs / "submissions", self._legacy, self._is_scored, notes.append
                ),
                "",
            )
        except UsageError as unusable:
            solutions, error = [], str(unusable)
        secret = self._settings_of(self.case_folder / "secret" / "-")
        return Project(
            name=str(name.get("en", next(iter(name.values()))) if isinstance(name, dict) else name),
            root=self.root,
            cases=(cases := self._cases(warnings)),
            case_folder=self.case_folder,
            parts=(self.root,),
            limits=Limits(
                seconds or 60,
                math.ceil(limits.number("memory", _MEMORY_MIB)),
                min(math.ceil(limits.number("output", _OUTPUT_MIB)), MAX_OUTPUT_MIB),
                allowance=False,
            ),
            time_rule=None if seconds else self._time_rule(limits, cases),
            # For cases from outside the package, which are treated as its secret ones are.
            checker=self._checker_with(secret),
            passes=self._passes(),
            validators=self._validators_with(secret),
            malformed=tuple(
                Case(
                    path.name,
                    checked(str(path)),
                    validators=self._validators_with(self._settings_of(path)),
                )
                for path in self._inputs("invalid_input")
            ),
            solutions=tuple(solutions),
            solutions_error=error,
            warnings=(*notes, *slips.ignored_names(self.root, self.root / "submissions")),
            included={each.name: each for each in visible(self._programs / "include")},
            # The format allows both a sample that is also secret, and a constant answer.
            repeats=Severity.WARNING,
        )

    def _cases(self, warnings: list[str]) -> CaseSet:
        cases = [self._case(path) for group in ("sample", "secret") for path in self._inputs(group)]
        tops = filter(Path.is_dir, (self.case_folder / "sample", self.case_folder / "secret"))
        listing = [each for top in tops for each in walk(top) if ".files" not in each[0]]
        strays = [
            f"{folder}/{name}"
            for folder, names in listing
            for name in names
            if re.search(r"\.(?:ans|in\.txt|IN)$", name)
            and f"{name.rpartition('.')[0]}.in" not in names
        ]
        warnings += [*not_judged(strays), *slips.ignored_names(self.root, self.case_folder, ".in")]
        error = "" if cases else f"no cases in {self.case_folder}: add them under sample and secret"
        if (self.root / "generators" / "generators.yaml").is_file() and not self._inputs("secret"):
            cure = "running it is not supported, so run `bt generate` first"
            error = f"the cases of generators/generators.yaml were never made: {cure}"
        if scoring := self._scoring([case.name for case in cases], warnings):
            cases = groups.with_twins(cases)
        folder = self.case_folder
        return CaseSet(folder, tuple(cases), str(folder), tuple(warnings), error, scoring=scoring)

    @property
    def _is_scored(self) -> bool:
        return "scoring" in self._kinds

    def _scoring(self, cases: list[str], warnings: list[str]) -> Subtask | None:
        folders = {str(parent) for case in cases for parent in Path(case).parents}
        stated = [self._own_settings(self.case_folder / each) for each in sorted(folders)]
        for settings in stated:
            if settings.values.get("grading") == "custom":
                raise settings.error("this group has a custom grader, which is not supported")
        flags = {flag for each in stated for flag in each.words("grader_flags")}
        keys = {key for each in stated for key in each.values}
        if not (cases and (self._is_scored or flags.intersection(groups.FORGIVING_FLAGS))):
            if idle := keys & {"max_score", "score_aggregation", "require_pass", "accept_score"}:
                warnings.append(
                    f"{min(idle)} is ignored: problem.yaml does not say `type: scoring`"
                )
            return None
        # Packages written for the drafts of 2025-09 may still use the legacy grader.
        if self._legacy or keys.intersection(groups.LEGACY_KEYS):
            return groups.Legacy(
                self._settings,
                lambda name: self._settings_of(self.case_folder / name / "-"),
                self._is_scored,
                "score" in self._kinds or not (self._legacy or self._checker is None),
            ).group("", cases)
        return groups.modern(
            self.case_folder, lambda name: self._own_settings(self.case_folder / name), cases
        )

    def _passes(self) -> int:
        if "multi-pass" not in self._kinds:
            return 1
        if (passes := self._limits.number("validation_passes", 2)) < 2 or passes % 1:
            raise self._limits.error("validation_passes must be a whole number, 2 or more")
        return int(passes)

    @cached_property
    def _validators(self) -> list[Path]:
        return [path for name in _VALIDATOR_FOLDERS for path in self._programs_in(name)]

    def _programs_in(self, folder: str) -> list[Path]:
        paths = programs_in(self._programs / folder)
        return [path for path in paths if slips.counts(path, self._programs)]

    def _validators_with(self, settings: Settings) -> tuple[Program, ...]:
        keys = "input_validator_args", "input_validator_flags"
        return tuple(
            # Checktestdata accepts with 0, as testlib does.
            Program(
                path,
                "testlib" if path.suffix == ".ctd" else "icpc",
                arguments=settings.words(*keys, program=path.name) + settings.words("args"),
            )
            for path in self._validators
        )

    def _refuse_other_kinds(self) -> None:
        if "submit-answer" in self._kinds:
            raise self._settings.error("this problem is submit-answer, which is not supported")
        if unknown := self._kinds.difference(_KINDS):
            kind = min(unknown)
            raise self._settings.error(f"the type {kind} is unknown{slips.guess(kind, _KINDS)}")
        for name, trait in _UNSUPPORTED_FOLDERS.items():
            if visible(self.root / name):
                raise UsageError(f"{self.root} {trait} ({name}/), which is not supported")

    def _time_limits(self) -> dict[str, float]:
        """By file. The legacy format has no key for it, so contest systems keep it in their own."""
        stated = {"problem.yaml": self._limits.number("time_limit", 0)}
        patterns = {
            ".timelimit": r"(\d+\.?\d*)",
            "domjudge-problem.ini": r"timelimit\W+(\d+\.?\d*)",
        }
        for name, pattern in patterns.items():
            path = self.root / name
            if path.is_file() and (found := re.search(pattern, path.read_text(errors="replace"))):
                stated[name] = float(found[1])
        return {name: seconds for name, seconds in stated.items() if seconds}

    def _time_rule(self, limits: Settings, found: CaseSet) -> TimeRule:
        if self._legacy:
            return TimeRule(limits.number("time_multiplier", 5), 1, found.cases, found.scoring)
        multiplier = limits.table("time_multipliers").number("ac_to_time_limit", 2)
        return TimeRule(multiplier, limits.number("time_resolution", 1), found.cases, found.scoring)

    @cached_property
    def _checker(self) -> Program | None:
        limits = self._limits
        folder = self._programs / ("output_validators" if self._legacy else "output_validator")
        # DOMjudge takes either name in either version.
        others = (self._programs / name for name in ("output_validators", "output_validator"))
        folder = next(filter(Path.exists, (folder, *others)), folder)
        entries = self._programs_in(folder.name)
        if not ("custom" in self._settings.words("validation") if self._legacy else entries):
            return None
        if folder.name == "output_validators" and len(entries) != 1:
            raise UsageError(f"{folder} must hold exactly one validator, not {len(entries)}")
        program = (
            entries[0] if len(entries) == 1 and entries[0].name not in ("build", "run") else folder
        )
        seconds = limits.number("validation_time", 60)
        memory = math.ceil(limits.number("validation_memory", CHECKER_LIMITS.memory_mib))
        return Program(program, limits=replace(CHECKER_LIMITS, seconds=seconds, memory_mib=memory))

    def _inputs(self, group: str) -> list[Path]:
        folder = self.case_folder / group
        listing = walk(folder) if folder.is_dir() else ()
        paths = [
            Path(path, name) for path, names in listing for name in names if name.endswith(".in")
        ]
        paths = [path for path in paths if slips.counts(path, self.root)]
        return sorted(paths, key=lambda path: path.with_suffix("").parts)

    def _settings_of(self, data: Path) -> Settings:
        """Those of the case itself, over those of each group above it."""
        settings = Settings(self._settings.path)
        for folder in reversed(data.parents):
            if folder.is_relative_to(self.case_folder):
                settings = self._own_settings(folder).over(settings)
        return Settings.read(data.with_suffix(".yaml")).over(settings)

    def _own_settings(self, folder: Path) -> Settings:
        if folder not in self._group_settings:
            old, new = (
                Settings.read(folder / each, self._constants.fill) for each in groups.GROUP_FILES
            )
            self._group_settings[folder] = new.over(old) if old.values else new
        return self._group_settings[folder]

    def _checker_with(self, settings: Settings) -> Arbiter:
        flags = self._settings.words("validator_flags")
        flags += settings.words("output_validator_args", "output_validator_flags")
        if self._checker:
            program = replace(self._checker, arguments=flags)
            return Interaction(program) if "interactive" in self._kinds else program
        if needy := self._kinds & {"interactive", "multi-pass"}:
            raise self._settings.error(f"this problem is {min(needy)}, but has no output validator")
        try:
            return Comparison.from_flags(flags)
        except ValueError as error:
            raise settings.error(str(error)) from None

    def _case(self, path: Path) -> Case:
        settings = self._settings_of(path)
        if not (answer := path.with_suffix(".ans")).exists():
            raise UsageError(f"{path} has no answer: put {answer.name} beside it")
        extra = path.with_suffix(".files")
        return Case(
            str(path.relative_to(self.case_folder).with_suffix("")),
            checked(str(path)),
            checked(str(answer)),
            purpose=" ".join(settings.words("hint", "description")),
            heavy=bool(settings.words("hint")),
            arguments=settings.words("args"),
            checker=self._checker_with(settings),
            validators=self._validators_with(settings),
            files={
                str(each.relative_to(extra)): checked(str(each))
                for each in extra.rglob("*")
                if each.is_file()
            },
        )

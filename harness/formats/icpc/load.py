"""An ICPC package, of the legacy format or of 2025-09."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from harness.data.blob import File
from harness.data.files import programs_in, visible, walk
from harness.data.text import did_you_mean
from harness.errors import UsageError
from harness.formats.bapc.description import Description
from harness.formats.bapc.rules import GENERATORS_FILE, JUDGED_FOLDERS
from harness.formats.cases.discover import case_file, not_judged
from harness.formats.icpc import groups, keys, slips
from harness.formats.icpc.constants import Constants
from harness.formats.icpc.settings import Settings
from harness.formats.icpc.submissions import known_solutions
from harness.formats.icpc.time_limit import stated_time_limit, time_margins
from harness.model.case import Case, CaseSet
from harness.model.comparison import Comparison
from harness.model.groups import Subtask
from harness.model.limits import Limits
from harness.model.problem import (
    CodeRules,
    KnownOutput,
    Provenance,
    ResolvedProblem,
    SelfChecks,
    TimeRule,
    Wording,
)
from harness.model.protocol import Protocol
from harness.model.results import Severity
from harness.model.solutions import KnownSolution
from harness.model.statement import Credits
from harness.model.tools import CHECKER_LIMITS, Program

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

# What the solutions get from which a time limit is derived.
_PROVISIONAL_SECONDS = 60
_VALIDATOR_KEYS = ("input_validator_args", "input_validator_flags")


class _MissingFile(UsageError):
    """A case lacks one of its files, which `gen` may be able to make."""


class IcpcPackage:
    def __init__(
        self, root: Path, new_folder: Callable[[], Path], data: Path | None = None
    ) -> None:
        """`data` is a folder to read in place of the package's own, whatever its generators say."""
        self.root = root
        self.case_folder = data or root / "data"
        self._new_folder = new_folder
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
        self._slips_in_data: set[str] = set()
        self._description: Description | None = None
        # Why generators.yaml cannot be read.
        self._generators_error: str | None = None
        if data is None and (root / GENERATORS_FILE).is_file():
            self._read_generators()

    def _read_generators(self) -> None:
        present = {self._name_of(path) for path in self._judged_inputs()}
        try:
            self._description = Description(self.root, present)
        except UsageError as error:
            self._generators_error = str(error)

    def validators_of(self, case: str) -> tuple[Program, ...]:
        """Return the validators for the case that has this path below data/, without a suffix."""
        return self._validators_with(self._settings_of(self.case_folder / f"{case}.in"))

    def arguments_of(self, case: str) -> tuple[str, ...]:
        return self._settings_of(self.case_folder / f"{case}.in").words("args")

    def problem(self) -> ResolvedProblem:
        warnings = [*slips.in_settings(self._settings, self._legacy)]
        seconds = stated_time_limit(self.root, self._limits, warnings.append)
        margins = time_margins(self._limits, self._legacy, is_derived=not seconds)
        if self._checker is None:
            keys.require_no_servers_program(self.root)
        cases, checks = self._data(warnings)
        rule = TimeRule(margins.accepted, margins.resolution or 1, cases.cases, cases.scoring)
        notes: list[str] = []
        solutions: list[KnownSolution] = []
        error = None
        try:
            folder = self._programs / "submissions"
            solutions = known_solutions(folder, self._legacy, self._is_scored, notes.append)
        except UsageError as unusable:
            error = str(unusable)
        # Cases from outside the package are treated as its secret ones are.
        secret = self._settings_of(self.case_folder / "secret" / "-")
        languages = self._settings.words("languages")
        return ResolvedProblem(
            name=self._name(),
            wording=Wording(self._credits(), self._titles(), self._constants.texts),
            root=self.root,
            cases=cases,
            case_folder=self.case_folder,
            provenance=Provenance((self.root,)),
            limits=Limits(
                seconds or _PROVISIONAL_SECONDS,
                math.ceil(self._limits.number("memory", _MEMORY_MIB)),
                math.ceil(self._limits.number("output", _OUTPUT_MIB)),
                allowance=False,
            ),
            time_rule=None if seconds else rule,
            time_margins=margins,
            protocol=self._protocol_with(secret),
            code=CodeRules(
                included={folder.name: folder for folder in visible(self._programs / "include")},
                languages=() if "all" in languages else languages,
                max_kib=self._limits.number("code", 0) or None,
            ),
            validators=self._validators_with(secret),
            generators=self._description.families(self._new_folder) if self._description else (),
            solutions=tuple(solutions),
            solutions_error=error,
            checks=checks._replace(
                warnings=(*notes, *slips.ignored_names(self.root, self.root / "submissions")),
                # The format allows both a sample that is also secret, and a constant answer.
                repeats=Severity.WARNING,
            ),
        )

    def _name(self) -> str:
        titles = self._titles()
        name = titles.get("en") or next(iter(titles.values()), None)
        return str(name or self._settings.values.get("name") or self.root.name)

    def _titles(self) -> dict[str, str]:
        names = self._settings.values.get("name")
        return (
            {str(key): str(name) for key, name in names.items()} if isinstance(names, dict) else {}
        )

    def _credits(self) -> Credits:
        values = self._settings.values
        authors = values.get("author") or values.get("credits")
        if isinstance(authors, dict):
            authors = authors.get("authors")
        stated = (authors, values.get("source"), values.get("license"), values.get("uuid"))
        return Credits(*map(_names, stated))

    def _data(self, warnings: list[str]) -> tuple[CaseSet, SelfChecks]:
        """A missing file must not keep `gen` from running, since that would make it again."""
        try:
            cases = self._cases(warnings)
            malformed = tuple(map(self._malformed_case, self._inputs("invalid_input")))
            return cases, SelfChecks(malformed, tuple(self._known_outputs()))
        except _MissingFile as missing:
            if self._description is None:
                raise
            error = f"{missing}, or run `harness gen`"
            return CaseSet(self.case_folder, (), str(self.case_folder), error=error), SelfChecks()

    def _known_outputs(self) -> Iterator[KnownOutput]:
        for group, is_right in (("valid_output", True), ("invalid_output", False)):
            for path in self._inputs(group):
                case, output = self._case(path), path.with_suffix(".out")
                if not output.is_file():
                    raise _MissingFile(f"{path} has no output: put {output.name} beside it")
                if case.protocol and case.protocol.is_batch:
                    yield KnownOutput(case, case_file(str(output)), is_right)

    def _malformed_case(self, path: Path) -> Case:
        validators = self._validators_with(self._settings_of(path))
        return Case(path.name, _input_file(path), validators=validators)

    def _cases(self, warnings: list[str]) -> CaseSet:
        folder = self.case_folder
        cases = [self._case(path) for path in self._judged_inputs()]
        warnings += not_judged(slips.half_cases(folder))
        warnings += slips.ignored_names(folder.parent, folder, ".in")
        warnings += sorted(self._slips_in_data)
        if self._was_never_generated:
            found = CaseSet(folder, tuple(cases), str(folder), tuple(warnings))
            return found._replace(ungenerated=GENERATORS_FILE)
        if self._description:
            warnings += self._description.warnings
        error = None if cases else f"no cases in {folder}: add them under sample and secret"
        if self._generators_error and not self._inputs("secret"):
            error = self._generators_error
        scoring = self._scoring([case.name for case in cases], warnings)
        if scoring:
            cases = groups.with_twins(cases)
        return CaseSet(folder, tuple(cases), str(folder), tuple(warnings), error, scoring=scoring)

    @property
    def _was_never_generated(self) -> bool:
        return self._description is not None and self._description.was_never_run

    @property
    def _is_scored(self) -> bool:
        return "scoring" in self._kinds

    def _scoring(self, cases: list[str], warnings: list[str]) -> Subtask | None:
        folders = {str(parent) for case in cases for parent in Path(case).parents}
        stated = [self._own_settings(self.case_folder / folder) for folder in sorted(folders)]
        for settings in stated:
            if settings.values.get("grading") == "custom":
                raise settings.error("this group has a custom grader, which is not supported")
        flags = {flag for settings in stated for flag in settings.words("grader_flags")}
        used = {key for settings in stated for key in settings.values}
        if not (cases and (self._is_scored or flags.intersection(groups.FORGIVING_FLAGS))):
            idle = used & {"max_score", "score_aggregation", "require_pass", "accept_score"}
            if idle:
                warnings.append(
                    f"{min(idle)} is ignored: problem.yaml does not say `type: scoring`"
                )
            return None
        # Packages written for the drafts of 2025-09 may still use the legacy grader.
        if self._legacy or used.intersection(groups.LEGACY_KEYS):
            return groups.LegacyGrader(
                self._settings,
                lambda name: self._settings_of(self.case_folder / name / "-"),
                self._is_scored,
                "score" in self._kinds or not (self._legacy or self._checker is None),
            ).group("", cases)
        return groups.modern_scoring(
            self.case_folder, lambda name: self._own_settings(self.case_folder / name), cases
        )

    def _passes(self) -> int:
        if "multi-pass" not in self._kinds:
            return 1
        passes = self._limits.number("validation_passes", 2)
        if passes < 2 or passes % 1:
            raise self._limits.error("validation_passes must be a whole number, 2 or more")
        return int(passes)

    @cached_property
    def _validators(self) -> list[Path]:
        return [path for name in _VALIDATOR_FOLDERS for path in self._programs_in(name)]

    def _programs_in(self, folder: str) -> list[Path]:
        paths = programs_in(self._programs / folder)
        return [path for path in paths if slips.counts(path, self._programs)]

    def _validators_with(self, settings: Settings) -> tuple[Program, ...]:
        known = [name for path in self._validators for name in (path.name, path.stem)]
        for name in settings.programs_named(*_VALIDATOR_KEYS):
            if name not in known:
                self._slips_in_data.add(
                    f"{settings.path}: the flags for the validator {name} are ignored, "
                    f"since there is none of that name{did_you_mean(name, known)}"
                )
        return tuple(
            # Checktestdata accepts with 0, as testlib does.
            Program(
                path,
                "testlib" if path.suffix == ".ctd" else "icpc",
                arguments=settings.words(*_VALIDATOR_KEYS, program=path.name)
                + settings.words("args"),
            )
            for path in self._validators
        )

    def _refuse_other_kinds(self) -> None:
        if "submit-answer" in self._kinds:
            raise self._settings.error("this problem is submit-answer, which is not supported")
        unknown = self._kinds.difference(_KINDS)
        if unknown:
            kind = min(unknown)
            raise self._settings.error(f"the type {kind} is unknown{did_you_mean(kind, _KINDS)}")
        for name, trait in _UNSUPPORTED_FOLDERS.items():
            if visible(self.root / name):
                raise UsageError(f"{self.root} {trait} ({name}/), which is not supported")

    @cached_property
    def _checker(self) -> Program | None:
        usual = "output_validators" if self._legacy else "output_validator"
        # DOMjudge takes either name in either version.
        names = (usual, "output_validators", "output_validator")
        name = next((name for name in names if (self._programs / name).exists()), usual)
        folder = self._programs / name
        entries = self._programs_in(name)
        is_used = "custom" in self._settings.words("validation") if self._legacy else bool(entries)
        if not is_used:
            return None
        if name == "output_validators" and len(entries) != 1:
            raise UsageError(f"{folder} must hold exactly one validator, not {len(entries)}")
        is_one_program = len(entries) == 1 and entries[0].name not in ("build", "run")
        seconds = self._limits.number("validation_time", 60)
        memory_mib = math.ceil(self._limits.number("validation_memory", CHECKER_LIMITS.memory_mib))
        output_mib = math.ceil(self._limits.number("validation_output", CHECKER_LIMITS.output_mib))
        limits = Limits(seconds, memory_mib, output_mib, allowance=False)
        return Program(entries[0] if is_one_program else folder, limits=limits)

    def _inputs(self, group: str) -> list[Path]:
        folder = self.case_folder / group
        listing = walk(folder) if folder.is_dir() else ()
        paths = [
            Path(path, name) for path, names in listing for name in names if name.endswith(".in")
        ]
        paths = [path for path in paths if slips.counts(path, self.case_folder)]
        return sorted(paths, key=lambda path: path.with_suffix("").parts)

    def _judged_inputs(self) -> list[Path]:
        return [path for group in JUDGED_FOLDERS for path in self._inputs(group)]

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self.case_folder).with_suffix("").as_posix()

    def _settings_of(self, data: Path) -> Settings:
        """Return the settings of a case itself, over those of each group above it."""
        settings = Settings(self._settings.path)
        for folder in reversed(data.parents):
            if folder.is_relative_to(self.case_folder):
                settings = self._own_settings(folder).over(settings)
        own = Settings.read(data.with_suffix(".yaml"))
        self._slips_in_data.update(keys.unknown_in_data(own))
        return own.over(settings)

    def _own_settings(self, folder: Path) -> Settings:
        if folder not in self._group_settings:
            old, new = (self._group_file(folder / name) for name in groups.GROUP_FILES)
            for settings in (old, new):
                self._slips_in_data.update(keys.unknown_in_data(settings))
            self._group_settings[folder] = new.over(old) if old.values else new
        return self._group_settings[folder]

    def _group_file(self, path: Path) -> Settings:
        """One that is yet to be generated counts already, as for cases from outside."""
        if self._description and self._was_never_generated:
            listed = self._description.group_files.get(
                path.relative_to(self.case_folder).as_posix()
            )
            if listed:
                return Settings.parse(path, self._constants.fill(listed))
        return Settings.read(path, self._constants.fill)

    def _protocol_with(self, settings: Settings) -> Protocol:
        flags = self._settings.words("validator_flags")
        flags += settings.words("output_validator_args", "output_validator_flags")
        if self._checker:
            program = replace(self._checker, arguments=flags)
            if "interactive" in self._kinds:
                return Protocol(interactor=program, passes=self._passes())
            return Protocol(checker=program, passes=self._passes())
        for kind in ("interactive", "multi-pass"):
            if kind in self._kinds:
                raise self._settings.error(f"this problem is {kind}, but has no output validator")
        try:
            return Protocol(Comparison.from_flags(flags))
        except ValueError as error:
            raise settings.error(str(error)) from None

    def _case(self, path: Path) -> Case:
        settings = self._settings_of(path)
        answer = path.with_suffix(".ans")
        if not answer.exists():
            raise _MissingFile(f"{path} has no answer: put {answer.name} beside it")
        extra = path.with_suffix(".files")
        return Case(
            self._name_of(path),
            _input_file(path),
            case_file(str(answer)),
            purpose=" ".join(settings.words("hint", "description")),
            heavy=bool(settings.words("hint")),
            arguments=settings.words("args"),
            protocol=self._protocol_with(settings),
            validators=self._validators_with(settings),
            files={
                file.relative_to(extra).as_posix(): case_file(str(file))
                for file in extra.rglob("*")
                if file.is_file()
            },
        )


def _input_file(path: Path) -> File:
    if not path.exists():
        raise _MissingFile(f"cannot read {path}, a link that leads nowhere: mend it")
    return case_file(str(path))


def _names(value: object) -> str | None:
    """Join people or sources, each of which is a name, or a table that has one."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(_names, value)))
    if isinstance(value, dict):
        return _names(value.get("name"))
    return None if value is None else str(value)

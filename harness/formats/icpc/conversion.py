"""An ICPC package as it was understood, to be written anew in another format."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob, on_disk
from harness.data.files import files_below
from harness.errors import UsageError
from harness.formats.icpc.settings import Settings, as_yaml
from harness.formats.icpc.time_limit import time_limit_keys
from harness.model.case import Case
from harness.model.groups import GroupEntry, Member, Subtask
from harness.model.inputs import SAMPLE_FAMILY
from harness.model.problem import ResolvedProblem
from harness.model.protocol import Protocol
from harness.model.tools import Program

_VERSIONS = {"icpc": ("2025-09",), "icpc-legacy": ("legacy", "legacy-icpc"), "domjudge": ()}
# These mean the same in both versions.
_SHARED_LIMITS = (
    *("code", "compilation_time", "compilation_memory"),
    *("validation_time", "validation_memory", "validation_output"),
)


class Unchanged(NamedTuple):
    """What goes along as it is: files, keys of problem.yaml, and limits."""

    files: Mapping[str, Blob] = {}
    settings: Mapping[str, object] = {}
    limits: Mapping[str, float] = {}


class Conversion(NamedTuple):
    # Its programs have no arguments, since each case has its own.
    problem: ResolvedProblem
    # They have plain names, which are numbered.
    cases: list[Case]
    groups: list[GroupEntry]
    conversations: dict[str, Blob]
    unchanged: Unchanged


def _settings(problem: ResolvedProblem) -> Settings:
    return Settings.read(problem.root / "problem.yaml")


def is_in_format(problem: ResolvedProblem, version: str) -> bool:
    stated = _settings(problem).values.get("problem_format_version", "legacy")
    return str(stated) in _VERSIONS[version]


def files_in(folder: Path, prefix: str = "") -> dict[str, Blob]:
    return {
        prefix + path.relative_to(folder).as_posix(): on_disk(path) for path in files_below(folder)
    }


def copy_of(problem: ResolvedProblem) -> dict[str, Blob]:
    """Return a package's own files, and a time limit that only its contest has stated."""
    problem.cases.require_generated()
    files = files_in(problem.root)
    settings = _settings(problem)
    limits = settings.table("limits")
    seconds = problem.limits.seconds
    if problem.time_rule or limits.values.get("time_limit"):
        return files
    if is_in_format(problem, "icpc"):
        timed = limits.values | time_limit_keys(seconds)
        files["problem.yaml"] = as_yaml(settings.values | {"limits": timed})
    else:
        files[".timelimit"] = f"{seconds:g}\n".encode()
    return files


def convert(problem: ResolvedProblem, version: str, wants_groups: bool) -> Conversion:
    """Refuses what the other format cannot say, or its system would not obey."""
    _require_sayable(problem, version)
    cases = {}
    conversations: dict[str, Blob] = {}
    width = max(3, len(str(len(problem.cases.cases))))
    for number, case in enumerate(problem.cases.required(), 1):
        top, _, below = case.name.partition("/")
        name = f"{number:0{width}}-{below.replace('/', '-')}"
        family = SAMPLE_FAMILY if top == "sample" else top
        cases[case.name] = replace(case, name=name, family=family, twin_of=None)
        conversation = problem.case_folder / f"{case.name}.interaction"
        if top == "sample" and conversation.is_file():
            conversations[name] = on_disk(conversation)
    groups = []
    if problem.cases.scoring and wants_groups:
        for group in _groups(problem, problem.cases.scoring):
            groups.append(group._replace(cases=tuple(cases[name].name for name in group.cases)))
    bare = replace(problem, protocol=_without_arguments(problem.protocol), validators=())
    unchanged = _unchanged(problem, version)
    return Conversion(bare, list(cases.values()), groups, conversations, unchanged)


def _without_arguments(protocol: Protocol) -> Protocol:
    if protocol.interactor:
        return protocol._replace(interactor=replace(protocol.interactor, arguments=()))
    if isinstance(protocol.checker, Program):
        return protocol._replace(checker=replace(protocol.checker, arguments=()))
    return protocol


def _unchanged(problem: ResolvedProblem, version: str) -> Unchanged:
    """The programs are taken from where they have their constants filled in."""
    files = files_in(problem.root / "attachments", "attachments/")
    for code, folder in problem.code.included.items():
        files |= files_in(folder, f"include/{code}/")
    for validator in problem.validators:
        if isinstance(validator, Program):
            files |= files_in(Path(validator.path).parent, "input_validators/")
    settings = _settings(problem)
    shared = ["rights_owner", "languages"] if version == "icpc" else ["rights_owner"]
    limits = settings.table("limits").values
    return Unchanged(
        files,
        {key: settings.values[key] for key in shared if settings.values.get(key)},
        {key: limits[key] for key in _SHARED_LIMITS if limits.get(key)},
    )


def _require_sayable(problem: ResolvedProblem, version: str) -> None:
    lost = []
    if version != "icpc" and problem.code.languages:
        lost.append("its list of languages")
    if version == "domjudge" and problem.code.included:
        lost.append("the code in include/")
    if version == "domjudge" and problem.code.max_kib:
        lost.append("its limit on code")
    for case in problem.cases.cases:
        interactor = problem.protocol_of(case).interactor
        if version != "icpc" and (case.arguments or case.files):
            lost.append(f"the arguments or the files of {case.name}")
        if version == "domjudge" and interactor and interactor.arguments:
            lost.append("the arguments of its interactor")
    if lost:
        raise UsageError(f"--format {version} would lose {lost[0]}: use --format icpc")


def _groups(problem: ResolvedProblem, root: Subtask) -> list[GroupEntry]:
    """Every format can say a sum of groups, each of which pays for all its cases or for each."""
    tops = {top.name: top for top in root.members if isinstance(top, Subtask)}
    secret, sample = tops.get("secret"), tops.get("sample")
    if secret is None or root.aggregation != "sum" or root.minimises:
        raise _unsayable("data")
    if sample and sample.max_score and not sample.ignored:
        raise _unsayable("sample")
    subtasks = [member for member in secret.members if isinstance(member, Subtask)]
    if subtasks and (secret.cases or not _adds_up(secret)):
        raise _unsayable("secret")
    # In 2025-09 any checker may give scores, and in the legacy format one that is said to.
    has_a_checker = bool(problem.protocol.programs)
    is_legacy = is_in_format(problem, "icpc-legacy")
    may_score = has_a_checker and (
        "score" in _settings(problem).words("validation") or not is_legacy
    )
    groups = []
    for subtask in subtasks or [secret]:
        if may_score and subtask.aggregation != "pass-fail":
            raise _unsayable(f"{subtask.name}, where the checker may give points,")
        group = _group(subtask)
        if sample and "sample" in subtask.needs:
            if group.aggregation == "sum":
                raise _unsayable(subtask.name)
            group = group._replace(cases=(*sample.cases, *group.cases))
        groups.append(group)
    return groups


def _group(subtask: Subtask) -> GroupEntry:
    worths = {member.worth if isinstance(member, Member) else None for member in subtask.members}
    if len(worths) != 1 or None in worths or subtask.max_score is None or subtask.reject_score:
        raise _unsayable(subtask.name)
    name = subtask.name.removeprefix("secret/")
    needs = tuple(need.removeprefix("secret/") for need in subtask.needs if need != "sample")
    group = GroupEntry(name, subtask.max_score, "min", needs, tuple(subtask.cases))
    if subtask.aggregation in ("min", "pass-fail") or len(subtask.cases) == 1:
        return group
    if subtask.aggregation == "sum" and not subtask.stops:
        return group._replace(aggregation="sum")
    raise _unsayable(subtask.name)


def _adds_up(group: Subtask) -> bool:
    """The legacy grader pays nothing for a solution that it rejects as a whole."""
    counts = group.strict or group.accepts_any or group.verdict_mode == "always_accept"
    return group.aggregation == "sum" and not group.stops and counts


def _unsayable(name: str) -> UsageError:
    cure = "export the package in its own format"
    return UsageError(f"the scoring of {name} cannot be said in this format: {cure}")

"""What a package promises of its submissions, by their folders and `submissions.yaml`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.data.files import files_below, programs_in, visible
from harness.data.text import did_you_mean
from harness.formats.icpc import keys, slips
from harness.formats.icpc.settings import Settings
from harness.model.solutions import PARTIAL, GroupPromise, KnownSolution, Promise
from harness.model.verdict import FAILURES, Verdict

# The formats know no MLE or OLE: both count as a run-time error.
_MEANINGS = {
    "AC": {Verdict.AC},
    "WA": {Verdict.WA},
    "TLE": {Verdict.TLE},
    "RTE": {Verdict.RTE, Verdict.MLE, Verdict.OLE},
}
_AND_BELOW = "(?:/.*)?"
_FOLDERS = {
    "accepted": {"permitted": "AC"},
    "rejected": {"required": "RTE TLE WA"},
    "wrong_answer": {"permitted": "AC WA", "required": "WA"},
    "time_limit_exceeded": {"permitted": "AC TLE", "required": "TLE"},
    "run_time_error": {"permitted": "AC RTE", "required": "RTE"},
    "brute_force": {"permitted": "AC RTE TLE", "required": "RTE TLE"},
}
_LEGACY_FOLDERS = _FOLDERS | {
    "time_limit_exceeded": {"permitted": "AC WA TLE", "required": "TLE"},
    "run_time_error": {"required": "RTE"},
}


def known_solutions(
    folder: Path, legacy: bool, scored: bool, warn: Callable[[str], object]
) -> list[KnownSolution]:
    stated = Settings.read(folder / "submissions.yaml")
    defaults = dict(_LEGACY_FOLDERS if legacy else _FOLDERS)
    if scored:
        defaults[PARTIAL] = {}
    rules = {name: Settings(stated.path, rule) for name, rule in defaults.items()}
    for pattern in stated.values:
        _glob(stated, pattern)
        keys.require_known_promises(stated.table(pattern))
        rules[pattern] = stated.table(pattern).over(rules.get(pattern, Settings(stated.path)))
    found = []
    for path in (path for group in visible(folder) for path in programs_in(group)):
        if not slips.counts(path, folder):
            continue
        names = [file.relative_to(folder).as_posix() for file in (path, *files_below(path))]
        matching = [
            rule
            for pattern, rule in rules.items()
            if any(re.fullmatch(_glob(rule, pattern), name) for name in names)
        ]
        if not matching:
            guess = did_you_mean(path.parent.name, defaults)
            warn(f"{names[0]} is not run, since its folder promises nothing{guess}")
            continue
        if not scored and any(list(_scores(rule)) for rule in matching):
            warn(f"the score of {names[0]} is not checked, since the problem has none")
        if any(rule.values.get("message") for rule in matching):
            warn(f"the message that {names[0]} is to get is not checked")
        found.append(_solution(path, matching, legacy, scored))
    return found


def _solution(path: Path, rules: list[Settings], legacy: bool, scored: bool) -> KnownSolution:
    def first_word(key: str) -> str:
        return next((word for rule in rules for word in rule.words(key)), "")

    promises = [promise for rule in rules for promise in _promises(rule, legacy)]
    if legacy and scored:
        # The package tools look no further than the grader's verdict.
        promises = [promise._replace(tolerated=FAILURES) for promise in promises]
    grades = [promise for rule in rules for promise in _scores(rule)]
    if path.parent.name == PARTIAL:
        verdicts = frozenset({Verdict.AC} if legacy else Verdict)
        grades.append(GroupPromise(verdicts=verdicts, full=False))
    elif path.parent.name == "accepted":
        # Where solutions are heuristics, none may get it all.
        grades.append(GroupPromise(full=True, binding=False))
    return KnownSolution(
        path,
        tuple(promises),
        language=first_word("language") or ("prolog" if path.suffix == ".pl" else ""),
        optional=True,
        entry=first_word("entrypoint"),
        grades=tuple(grades),
    )


def _promises(rule: Settings, legacy: bool, scope: str = "") -> Iterator[Promise]:
    required = _verdicts(rule, "required")
    permitted = _verdicts(rule, "permitted")
    use = rule.values.get("use_for_time_limit")
    if use == "lower":
        permitted -= {Verdict.TLE}
    elif use == "upper":
        required = frozenset({Verdict.TLE})
    timed = (
        permitted == {Verdict.AC} if legacy else Verdict.TLE not in permitted and use is not False
    )
    yield Promise(required, permitted, scope=scope, sets_time_limit=timed)
    for key, value in rule.values.items():
        if isinstance(value, dict) and key != "authors":
            yield from _promises(rule.table(key), legacy, _glob(rule, key))


def _scores(rule: Settings, groups: str = "") -> Iterator[GroupPromise]:
    match rule.values.get("score"):
        case None:
            pass
        case int() | float() as score:
            yield GroupPromise(groups, scores=(score, score))
        case [int() | float() as least, int() | float() as most]:
            yield GroupPromise(groups, scores=(least, most))
        case _:
            raise rule.error("a score is a number, or a list of the least and the most")
    for key, value in rule.values.items():
        if isinstance(value, dict) and key != "authors":
            yield from _scores(rule.table(key), _glob(rule, key).removesuffix(_AND_BELOW))


def _verdicts(rule: Settings, key: str) -> frozenset[Verdict]:
    names = rule.words(key) or tuple(_MEANINGS)
    unknown = set(names).difference(_MEANINGS)
    if unknown:
        raise rule.error(f"{key} has {min(unknown)}, which is not one of {', '.join(_MEANINGS)}")
    return frozenset().union(*(_MEANINGS[name] for name in names))


def _glob(owner: Settings, pattern: object) -> str:
    """Translate a pattern of the format, which has * and {a,b}, and matches all below a match."""
    if not isinstance(pattern, str):
        raise owner.error(f"the key {pattern} is no path: write one such as secret/{pattern}")
    special = {"*": "[^/]*", "{": "(?:", ",": "|", "}": ")"}
    characters = re.sub(r"\*+", "*", pattern.rstrip("/"))
    translated = "".join(special.get(character, re.escape(character)) for character in characters)
    try:
        re.compile(translated)
    except (re.error, RecursionError):
        raise owner.error(f"the braces of the key {pattern!r} do not pair up") from None
    return f"(?:{translated}){_AND_BELOW}"

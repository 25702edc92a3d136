"""What a package promises of its submissions, by their folders and `submissions.yaml`."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.data.files import programs_in, visible, walk
from harness.formats.icpc import slips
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
    defaults = _LEGACY_FOLDERS if legacy else _FOLDERS
    defaults = defaults | ({PARTIAL: {}} if scored else {})
    rules = {name: Settings(stated.path, rule) for name, rule in defaults.items()}
    for pattern in stated.values:
        _glob(stated, pattern)
        rules[pattern] = stated.table(pattern).over(rules.get(pattern, Settings(stated.path)))
    found = []
    for path in (path for group in visible(folder) for path in programs_in(group)):
        if not slips.counts(path, folder):
            continue
        name = f"{path.parent.name}/{path.name}"
        inside = (Path(parent, each) for parent, names in walk(path, str) for each in names)
        names = [name, *(str(each.relative_to(folder)) for each in inside)]
        patterns = {pattern: re.compile(_glob(rule, pattern)) for pattern, rule in rules.items()}
        if not (
            matching := [rules[each] for each in rules if any(map(patterns[each].fullmatch, names))]
        ):
            guess = slips.guess(path.parent.name, defaults)
            warn(f"{name} is not run, since its folder promises nothing{guess}")
            continue
        promises = tuple(promise for rule in matching for promise in _promises(rule, legacy))
        if legacy and scored:
            # The package tools look no further than the grader's verdict.
            promises = tuple(each._replace(tolerated=FAILURES) for each in promises)
        language, entry = (
            next((word for rule in matching for word in rule.words(key)), "")
            for key in ("language", "entrypoint")
        )
        language = language or ("prolog" if path.suffix == ".pl" else "")
        grades = [each for rule in matching for each in _scores(rule)]
        if grades and not scored:
            warn(f"the score of {name} is not checked, since the problem has none")
        if path.parent.name == PARTIAL:
            verdicts = frozenset({Verdict.AC} if legacy else Verdict)
            grades.append(GroupPromise(verdicts=verdicts, full=False))
        elif path.parent.name == "accepted":
            # Where solutions are heuristics, none may get it all.
            grades.append(GroupPromise(full=True, binding=False))
        found.append(KnownSolution(path, promises, language, True, entry, tuple(grades)))
    return found


def _promises(rule: Settings, legacy: bool, scope: str = "") -> Iterator[Promise]:
    required, permitted = _verdicts(rule, "required"), _verdicts(rule, "permitted")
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
    if unknown := set(names).difference(_MEANINGS):
        raise rule.error(f"{key} has {min(unknown)}, which is not one of {', '.join(_MEANINGS)}")
    return frozenset().union(*(_MEANINGS[name] for name in names))


def _glob(owner: Settings, pattern: object) -> str:
    """The format's patterns have * and {a,b}, and match all that lies under a match."""
    if not isinstance(pattern, str):
        raise owner.error(f"the key {pattern} is no path: write one such as secret/{pattern}")
    special = {"*": "[^/]*", "{": "(?:", ",": "|", "}": ")"}
    characters = re.sub(r"\*+", "*", pattern.rstrip("/"))
    translated = "".join(special.get(each, re.escape(each)) for each in characters)
    try:
        re.compile(translated)
    except (re.error, RecursionError):
        raise owner.error(f"the braces of the key {pattern!r} do not pair up") from None
    return f"(?:{translated}){_AND_BELOW}"

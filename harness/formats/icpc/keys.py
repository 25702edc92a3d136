"""The keys that a package may have. One that was likely meant to change a verdict is refused."""

import difflib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from harness.data.text import decode, did_you_mean
from harness.errors import UsageError
from harness.formats.icpc.settings import Settings
from harness.model.limits import MAX_OUTPUT_MIB
from harness.programs.recipe import COMPILE_MIB, COMPILE_SECONDS

_JUDGING = (
    *("problem_format_version", "type", "limits", "languages", "allow_file_writing", "constants"),
    *("validation", "validator_flags", "grading", "scoring"),
)
_DESCRIBING = (
    *("name", "uuid", "version", "credits", "author", "source", "source_url", "license"),
    *("rights_owner", "embargo_until", "keywords"),
)
_LIMITS = (
    *("time_multipliers", "time_limit", "time_resolution", "time_multiplier", "time_safety_margin"),
    *("memory", "output", "code", "compilation_time", "compilation_memory"),
    *("validation_time", "validation_memory", "validation_output", "validation_passes"),
)
_MULTIPLIERS = ("ac_to_time_limit", "time_limit_to_tle")
_OF_CASES = (
    *("args", "input_validator_args", "output_validator_args", "max_score", "score_aggregation"),
    *("require_pass", "scoring", "input_validator_flags", "output_validator_flags", "on_reject"),
    *("grading", "grader_flags", "accept_score", "reject_score", "range"),
)
_DESCRIBING_CASES = (
    *("hint", "description", "full_feedback", "input_visualizer_args", "output_visualizer_args"),
    *("static_validator_args", "answer_validator_args"),
)
_OF_SUBMISSIONS = (
    *("language", "entrypoint", "authors", "model_solution", "permitted", "required", "score"),
    *("message", "use_for_time_limit"),
)
_GREATEST_LIMITS = {
    "output": MAX_OUTPUT_MIB,
    "validation_output": MAX_OUTPUT_MIB,
    "compilation_time": COMPILE_SECONDS,
    "compilation_memory": COMPILE_MIB,
}
# How alike two keys must be for one to be taken for a misspelling of the other.
_A_SLIP = 0.75
_SERVERS_PROGRAM = re.compile(r"""(?m)^[ \t]*(special_(?:run|compare))[ \t]*=[ \t]*["']?\w""")


def unknown_in_problem(settings: Settings) -> Iterator[str]:
    """Yield a warning for each unknown key of problem.yaml that can do no harm."""
    limits = settings.table("limits")
    _require_known(limits, _LIMITS)
    _require_known(limits.table("time_multipliers"), _MULTIPLIERS)
    for key, most in _GREATEST_LIMITS.items():
        if limits.number(key, 0) > most:
            raise limits.error(f"{key} can be at most {most} here")
    yield from _unknown(settings, _JUDGING, _DESCRIBING, elsewhere=(*_LIMITS, *_OF_CASES))


def unknown_in_data(settings: Settings) -> Iterator[str]:
    """Do the same for the settings of a group or a case."""
    if "static_validation_score" in settings.values:
        raise settings.error("static_validation_score needs a static validator: not supported")
    yield from _unknown(settings, _OF_CASES, _DESCRIBING_CASES, elsewhere=(*_LIMITS, *_JUDGING))


def require_known_promises(rule: Settings) -> None:
    """In submissions.yaml, a key that has keys of its own names some cases."""
    for key, value in rule.values.items():
        if key in _OF_SUBMISSIONS:
            continue
        if not isinstance(value, dict | None):
            raise rule.error(f"the key {key} is unknown{did_you_mean(str(key), _OF_SUBMISSIONS)}")
        require_known_promises(rule.table(key))


def require_no_servers_program(root: Path) -> None:
    path = root / "domjudge-problem.ini"
    named = _SERVERS_PROGRAM.search(decode(path.read_bytes())) if path.is_file() else None
    if named:
        cure = "put an output validator into the package"
        raise UsageError(f"{path}: {named[1]} names a program that only the server has: {cure}")


def _require_known(table: Settings, known: Sequence[str]) -> None:
    for key in map(str, table.values):
        if key not in known:
            raise table.error(f"the key {key} is unknown{did_you_mean(key, known)}")


def _unknown(
    settings: Settings, judging: Sequence[str], describing: Sequence[str], elsewhere: Sequence[str]
) -> Iterator[str]:
    for key in map(str, settings.values):
        if key in judging or key in describing:
            continue
        if key in elsewhere:
            raise settings.error(f"the key {key} does not belong here: move it")
        meant = difflib.get_close_matches(key.lower(), [*judging, *elsewhere], cutoff=_A_SLIP)
        if meant:
            raise settings.error(f"the key {key} is unknown: did you mean {meant[0]}?")
        yield f"{settings.path}: the unknown key {key} is ignored{did_you_mean(key, describing)}"

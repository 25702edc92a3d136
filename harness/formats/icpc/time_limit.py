"""A package's time limit. The legacy format has no key for it, so systems keep it elsewhere."""

import math
import re
from collections.abc import Callable
from pathlib import Path

from harness.data.text import decode
from harness.errors import UsageError
from harness.formats.icpc.settings import Settings
from harness.model.problem import TimeMargins

# For each file of a contest system: where the number is in it. The last match counts.
_PLACES = {
    ".timelimit": re.compile(r"\A\s*(\S+)"),
    "domjudge-problem.ini": re.compile(r"""(?mi)^[ \t]*timelimit[ \t]*=[ \t]*["']?([^\s"';#]+)"""),
}


def stated_time_limit(root: Path, limits: Settings, warn: Callable[[str], object]) -> float | None:
    """Return the limit in problem.yaml, or else that in a contest system's file, if any."""
    by_file = {"problem.yaml": limits.number("time_limit", 0)}
    for name, place in _PLACES.items():
        path = root / name
        numbers = place.findall(decode(path.read_bytes())) if path.is_file() else []
        if numbers:
            by_file[name] = _seconds(path, numbers[-1])
    stated = {name: seconds for name, seconds in by_file.items() if seconds}
    if len(set(stated.values())) > 1:
        both = " and ".join(f"{seconds:g} s in {name}" for name, seconds in stated.items())
        warn(f"the time limit is {both}: the first is used")
    return next(iter(stated.values()), None)


def time_limit_keys(seconds: float) -> dict[str, float]:
    """State a limit in 2025-09, where it must be a multiple of the resolution."""
    resolution = {"time_resolution": seconds} if seconds % 1 else {}
    return {"time_limit": float(seconds), **resolution}


def time_margins(limits: Settings, legacy: bool, is_derived: bool) -> TimeMargins:
    """Return the margins that are stated. The format's defaults are for a limit that it derives."""
    usual = TimeMargins()
    if is_derived:
        usual = TimeMargins(5, 2, 1) if legacy else TimeMargins(2, 1.5, 1)
    multipliers = limits.table("time_multipliers")
    accepted = limits.number("time_multiplier", usual.accepted)
    too_slow = limits.number("time_safety_margin", usual.too_slow)
    return TimeMargins(
        multipliers.number("ac_to_time_limit", accepted),
        multipliers.number("time_limit_to_tle", too_slow),
        limits.number("time_resolution", 0) or usual.resolution,
    )


def _seconds(path: Path, text: str) -> float:
    try:
        seconds = float(text.removesuffix("s"))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < 1e9:
        raise UsageError(f"{path}: the time limit must be seconds, such as 1.5, not {text[:40]!r}")
    return seconds

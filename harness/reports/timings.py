"""The outcome of `time`."""

import sys
from typing import Any

from harness.errors import Exit
from harness.model.timings import Duty, GroupTime, Timings
from harness.reports import coverage
from harness.reports.console import Console, paint
from harness.reports.json import finding_document
from harness.reports.summary import milliseconds

_BAR_WIDTH = 30
# A bar is full at this many times the solution's limit.
FULL_BAR = 2


def share(timings: Timings, time: GroupTime) -> float:
    """Return how much of its bar a time fills."""
    limit = time.own_limit(timings.suggested or timings.seconds)
    return min(time.seconds / limit / FULL_BAR, 1)


def in_words(time: GroupTime) -> str:
    return ("over " if time.is_cut_short else "") + milliseconds(time.seconds)


def _named(time: GroupTime) -> str:
    return f"{time.solution} ({in_words(time)} on {time.result.name})"


def conclusion(timings: Timings) -> str:
    accepted, too_slow = timings.slowest_accepted, timings.fastest_too_slow
    suggested = timings.suggested
    if accepted is None:
        return "No limit can be suggested: no accepted solution was timed"
    if accepted.is_cut_short:
        return f"No limit can be suggested: {_named(accepted)} did not finish"
    if suggested is None and too_slow:
        cure = "`harness slowest` may find a case that is harder on the second"
        margins = accepted.margins
        step = f"a multiple of {margins.resolution:g} s, " if margins.resolution else ""
        return (
            f"No limit fits: it should be {step}at least {margins.accepted:g} times the time of "
            f"{_named(accepted)}, and {_named(too_slow)} should take at least "
            f"{margins.too_slow:g} times the limit. {cure}"
        )
    now = "as it is now" if suggested == timings.seconds else f"in place of {timings.seconds:g} s"
    least = max(accepted.bound, 0.01)
    span = f"from {least:.2f} s to {too_slow.bound:.2f} s" if too_slow else f"from {least:.2f} s up"
    if accepted.margins.resolution:
        span = f"multiple of {accepted.margins.resolution:g} s {span}"
    return f"Suggested time limit: {suggested:g} s, {now}. Any {span} would do"


def show(console: Console, timings: Timings) -> None:
    limit = timings.suggested or timings.seconds
    titles = ("Solution", "Group", "Time", f"| is the limit of {limit:g} s", "Slowest case")
    rows: list[list[str]] = [[paint(title, bold=True) for title in titles]]
    for time in timings.times:
        filled = round(share(timings, time) * _BAR_WIDTH)
        bar = ("█" * filled).ljust(_BAR_WIDTH, "·")
        middle = _BAR_WIDTH // FULL_BAR
        colour = {Duty.PASS: "green", Duty.EXCEED: "yellow"}.get(time.duty)
        drawn = paint(f"{bar[:middle]}|{bar[middle:]}", colour)
        rows.append([time.solution, time.group, in_words(time), drawn, time.result.name])
    if any(time.group for time in timings.times):
        console.table(rows, "<<>")
    else:
        console.table([[name, *rest] for name, _, *rest in rows], "<>")
    if any(time.allowance != (1, 0) for time in timings.times):
        console.line(paint("Each bar is drawn against its language's own allowance", dim=True))
    coverage.list_findings(console, timings.findings)
    console.line(conclusion(timings))


def document(timings: Timings) -> dict[str, Any]:
    solutions: dict[str, list[GroupTime]] = {}
    for time in timings.times:
        solutions.setdefault(time.solution, []).append(time)
    return {
        "problem": timings.problem,
        "passed": timings.exit_code is Exit.PASSED,
        "time_limit_seconds": timings.seconds,
        "suggested": timings.suggested,
        "message": conclusion(timings),
        "solutions": [_solution(name, times) for name, times in solutions.items()],
        "findings": [finding_document(finding) for finding in timings.findings],
    }


def _solution(name: str, times: list[GroupTime]) -> dict[str, Any]:
    groups = [{"name": time.group} | _time(time) for time in times if time.group]
    return {"path": name} | _time(max(times, key=lambda time: time.seconds)) | {"groups": groups}


def _time(time: GroupTime) -> dict[str, Any]:
    return {
        "case": time.result.name,
        "cpu_ms": round(time.seconds * 1000, 2),
        "stopped": time.is_cut_short,
        "duty": time.duty.value or None,
    }


def as_html(timings: Timings) -> str:
    from harness.reports.html import page

    return page("timings.html", timings=timings, timings_report=sys.modules[__name__])

"""The outcome of `slowest`."""

from typing import NamedTuple

from harness.data.text import counted
from harness.model.searches import SlowestResult
from harness.reports import json, terminal
from harness.reports.console import Console, badge, paint
from harness.reports.summary import mebibytes, milliseconds
from harness.workflows.search.growth import Point
from harness.workflows.search.slowest import SlowSearch

# Another input's memory is only worth a line if it is this much more than the slowest one's.
_MORE_MEMORY = 1.25
_WIDTH, _HEIGHT, _MAX_POLYNOMIAL = 480, 240, 7


def show(console: Console, search: SlowSearch) -> None:
    for caveat in search.caveats:
        console.line(paint("Note: ", "yellow"), caveat)
    worst = search.worst
    if worst is None:
        return
    result = worst.result
    tried = counted(search.coverage.tried, "input")
    if result.failure:
        console.line(badge(result.verdict), f" on {worst.input.case.name}, after {tried}")
        terminal.failure(console, result)
    else:
        verdict = paint("Within the limits", "green", bold=True)
        console.line(verdict, f" on {tried}. The slowest has {worst.input.case.name}")
    for line in _facts(search):
        console.line("  ", line)


def _facts(search: SlowSearch) -> list[str]:
    assert search.cost is not None
    assert search.worst is not None
    worst, hungriest, limits = search.worst, search.cost.hungriest, search.cost.trial.limits
    result = worst.result
    time = f"Time: {milliseconds(result.cpu_seconds)} of {limits.seconds:g} s"
    if not result.failure:
        time += f", a margin of {limits.seconds / max(result.cpu_seconds, 0.001):,.1f} times"
    elif result.cpu_seconds > limits.seconds:
        time = f"Time: at least {milliseconds(result.cpu_seconds)} of {limits.seconds:g} s"
    facts = [time, f"Memory: {mebibytes(result.memory_kib)} of {limits.memory_mib} MiB"]
    if hungriest and hungriest.result.memory_kib > _MORE_MEMORY * result.memory_kib:
        most = mebibytes(hungriest.result.memory_kib)
        facts.append(f"The most memory, {most}, went on {hungriest.input.case.name}")
    growth = search.growth
    if growth and (growth.exponent or 0) > _MAX_POLYNOMIAL:
        facts.append(f"The time seems to grow exponentially with {growth.size_name}")
    elif growth and growth.exponent is not None:
        facts.append(f"The time grows about as {growth.size_name}^{growth.exponent:.1f}")
    elif growth:
        facts.append(f"The runs are too short to tell how the time grows with {growth.size_name}")
    return facts


def as_json(result: SlowestResult) -> str:
    return json.dumps(result._asdict())


class Dot(NamedTuple):
    x: float
    y: float
    point: Point


def as_html(search: SlowSearch, name: str) -> str:
    from harness.reports.html import page

    points = search.growth.points if search.growth else ()
    widest = max((point.size for point in points), default=0) or 1
    tallest = max((point.seconds for point in points), default=0) or 1
    dots = [
        Dot(_WIDTH * point.size / widest, _HEIGHT * (1 - point.seconds / tallest), point)
        for point in points
    ]
    facts = _facts(search) if search.worst else []
    plot = {"width": _WIDTH, "height": _HEIGHT, "dots": dots, "tallest": tallest}
    return page("slowest.html", name=name, search=search, facts=facts, **plot)

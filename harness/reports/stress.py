"""The outcome of `stress`, as a person reads it."""

from harness.data.blob import Blob, chunks, line_count
from harness.data.text import counted
from harness.model.results import CaseResult
from harness.reports import json, terminal
from harness.reports.console import Console, badge, paint
from harness.workflows.search.stress import Hunt


def no_failure(console: Console, hunt: Hunt) -> None:
    caveat = "" if hunt.fresh else ", but no fresh input was tried: raise --budget"
    console.line(
        paint("No failure", "green", bold=True), f" in {counted(hunt.tried, 'input')}{caveat}"
    )


def failure(console: Console, hunt: Hunt, last: CaseResult) -> None:
    """`last` is the smallest failure, with its lesson."""
    found = hunt.found
    assert found is not None
    console.line(badge(found.verdict), f" on {found.name}, after {counted(hunt.tried, 'input')}")
    if other := hunt.contradiction:
        again = f"{other.verdict} ({other.failure.reason})" if other.failure else other.verdict
        console.line(
            paint("Not deterministic", "yellow", bold=True),
            f": the program answers differently on the same input. Another run got {again}.",
        )
        console.line("Look for uninitialised memory, random numbers, or the order of a hash table.")
    elif hunt.unshrunk:
        console.line(f"Not shrunk: {hunt.unshrunk}")
    else:
        end = "and nothing more can be removed" if hunt.minimal else "but it may not be minimal"
        console.line(
            badge(last.verdict), f" {_shrinkage(found.case.input, last.case.input)}, {end}"
        )
    terminal.failure(console, last)
    if last.failure and last.failure.lesson:
        console.lines(last.failure.lesson.picture, "  ")


def as_json(hunt: Hunt, seed: int) -> str:
    found: dict[str, str | None] | None = None
    if hunt.unbuilt:
        found = {"verdict": "CE"} | dict.fromkeys(("input", "expected", "output"))
    if (last := hunt.failure) and last.failure and last.transcript:
        texts = zip(("input", "expected", "output"), last.transcript, strict=False)
        found = {"verdict": str(last.verdict), "message": last.failure.reason} | {
            key: None if data is None else bytes(data).decode(errors="replace")
            for key, data in texts
        }
    return json.dumps(
        {"tried": hunt.tried, "untried": len(hunt.untried), "seed": seed, "failure": found}
    )


def _shrinkage(before: Blob, after: Blob) -> str:
    def words(data: Blob) -> int:
        return sum(len(chunk.split()) for chunk in chunks(data))

    for unit, measure in (("lines", line_count), ("words", words), ("bytes", len)):
        if (new := measure(after)) < (old := measure(before)):
            return f"after shrinking from {old:,} {unit} to {new:,}"
    return "as it is" if before is after else "after shrinking to lower values"

"""The outcome of `stress`, as a person reads it."""

from harness.data.blob import Blob, line_count, word_count
from harness.data.text import counted
from harness.model.results import CaseResult
from harness.reports import json, terminal
from harness.reports.console import Console, badge, paint
from harness.workflows.search.finding import Search


def no_failure(console: Console, search: Search) -> None:
    caveat = "" if search.fresh else ", but no fresh input was tried: raise --budget"
    console.line(
        paint("No failure", "green", bold=True), f" in {counted(search.tried, 'input')}{caveat}"
    )


def failure(console: Console, search: Search, last: CaseResult) -> None:
    """Print the failure. `last` is the smallest one, with its explanation."""
    found = search.found
    assert found is not None
    console.line(badge(found.verdict), f" on {found.name}, after {counted(search.tried, 'input')}")
    other = search.contradiction
    if other:
        again = f"{other.verdict} ({other.failure.reason})" if other.failure else other.verdict
        console.line(
            paint("Not deterministic", "yellow", bold=True),
            f": the program answers differently on the same input. Another run got {again}.",
        )
        console.line("Look for uninitialised memory, random numbers, or the order of a hash table.")
    elif search.unshrunk:
        console.line(f"Not shrunk: {search.unshrunk}")
    else:
        end = "and nothing more can be removed" if search.minimal else "but it may not be minimal"
        console.line(
            badge(last.verdict), f" {_shrinkage(found.case.input, last.case.input)}, {end}"
        )
    terminal.failure(console, last)
    if search.may_be_invalid:
        cure = "check them against the statement, and remove their marks"
        console.line(
            paint("This input may be invalid", "yellow", bold=True),
            f": the spec has guessed rules. To be sure, {cure}.",
        )
    if last.failure and last.failure.explanation:
        console.lines(last.failure.explanation.picture, "  ")


def as_json(search: Search, seed: int) -> str:
    found: dict[str, str | None] | None = None
    if search.unbuilt:
        found = {"verdict": "CE"} | dict.fromkeys(("input", "expected", "output"))
    last = search.failure
    if last and last.failure and last.transcript:
        texts = zip(("input", "expected", "output"), last.transcript, strict=False)
        found = {"verdict": str(last.verdict), "message": last.failure.reason} | {
            key: None if data is None else bytes(data).decode(errors="replace")
            for key, data in texts
        }
    document = {
        "tried": search.tried,
        "untried": len(search.untried),
        "seed": seed,
        "failure": found,
    }
    if search.spec_inputs:
        more = {
            "unanswered": search.spec_inputs.unanswered,
            "guessed": search.spec_inputs.is_guessed,
        }
        return json.dumps(document | more)
    return json.dumps(document)


def _shrinkage(before: Blob, after: Blob) -> str:
    for unit, measure in (("lines", line_count), ("words", word_count), ("bytes", len)):
        old = measure(before)
        new = measure(after)
        if new < old:
            return f"after shrinking from {old:,} {unit} to {new:,}"
    return "as it is" if before is after else "after shrinking to lower values"

"""The outcome of `stress`, as a person reads it."""

from collections.abc import Iterator

from harness.data.blob import Blob, line_count, word_count
from harness.data.text import counted
from harness.model.results import CaseResult
from harness.model.searches import StressResult
from harness.model.spec import SPEC_NAME
from harness.reports import json, terminal
from harness.reports.console import Console, badge, paint
from harness.workflows.search.stress import Stress


def no_failure(console: Console, search: Stress, solution: str) -> None:
    coverage = search.coverage
    caveat = "" if coverage.fresh else ", but no fresh input was tried: raise --budget"
    console.line(
        paint("No failure", "green", bold=True), f" in {counted(coverage.tried, 'input')}{caveat}"
    )
    kinds = f" of {counted(len(coverage.families), 'kind')}" if coverage.families else ""
    known = counted(coverage.tried - coverage.fresh, "known case")
    fresh = counted(coverage.fresh, "fresh input")
    console.line(f"  Covered: {known} and {fresh}{kinds}, of up to {coverage.most_bytes:,} bytes.")
    if not coverage.most_checked_bytes:
        console.line("  No output was checked: give --brute or --checker.")
    elif coverage.most_checked_bytes < coverage.most_bytes:
        console.line(f"  Outputs were checked on up to {coverage.most_checked_bytes:,} bytes.")
    if search.unconfirmed:
        parts = counted(search.unconfirmed, "part")
        console.line(f"  With no answer from --brute, {parts} of the outputs could not be checked.")
    console.line("  Next, you could try:")
    for step in _next_steps(search, solution):
        console.line(f"  - {step}")


def _next_steps(search: Stress, solution: str) -> Iterator[str]:
    if search.is_guessed:
        yield "the statement's bounds in the spec, in place of those that are guessed"
    yield f"`harness slowest {solution}`, if the verdict that you got was TLE or MLE"
    yield "--debug, which catches an overflow or an index out of bounds"
    if search.is_guessed is not None:
        yield "--where with a rule for a case that you doubt, or a longer --budget"
    else:
        yield f"other sizes and shapes, which an {SPEC_NAME} gives, or a longer --budget"
    yield "the statement again, since a brute force may share a misreading"


def failure(console: Console, search: Stress, last: CaseResult) -> None:
    """Print the failure. `last` is the smallest one, with its explanation."""
    found = search.found
    assert found is not None

    other = search.contradiction
    if other:
        again = f"{other.verdict} ({other.failure.reason})" if other.failure else other.verdict
        console.line(
            paint("Not deterministic", "yellow", bold=True),
            f": the program answers differently on the same input. Another run got {again}.",
        )
        console.line("Look for uninitialised memory, random numbers, or the order of a hash table.")
    elif search.hindrance:
        console.line(f"Not shrunk: {search.hindrance}")
    else:
        end = (
            "and nothing more can be removed" if search.is_minimal else "but it may not be minimal"
        )
        console.line(
            badge(last.verdict), f" {_shrinkage(found.case.input, last.case.input)}, {end}"
        )
    terminal.failure(console, last)
    if not (search.is_minimal or search.contradiction or search.hindrance):
        console.line(
            f"To shrink it further, run it again with --seed {search.seed} and more --budget."
        )
    if search.may_be_invalid:
        cure = "check them against the statement, and remove their marks"
        console.line(
            paint("This input may be invalid", "yellow", bold=True),
            f": the spec has guessed rules. To be sure, {cure}.",
        )
    if last.failure and last.failure.explanation:
        console.lines(last.failure.explanation.picture, "  ")


def as_json(result: StressResult) -> str:
    document = result._asdict() | {"failure": result.failure and result.failure._asdict()}
    if result.guessed is None:
        del document["unanswered"], document["guessed"], document["unconfirmed"]
    return json.dumps(document)


def _shrinkage(before: Blob, after: Blob) -> str:
    for unit, measure in (("lines", line_count), ("words", word_count), ("bytes", len)):
        old = measure(before)
        new = measure(after)
        if new < old:
            return f"after shrinking from {old:,} {unit} to {new:,}"
    return "as it is" if before is after else "after shrinking to lower values"

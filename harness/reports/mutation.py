"""The outcome of `mutate`, for the terminal and as JSON."""

from collections.abc import Sequence
from typing import Any

from harness.data.text import counted
from harness.model.verdict import Verdict
from harness.reports import json
from harness.reports.console import Console, badge, paint
from harness.reports.terminal import section
from harness.workflows.search.mutants import Mutant


def _counts(mutants: Sequence[Mutant]) -> dict[str, int]:
    return {
        "mutants": sum(mutant.judged for mutant in mutants),
        "killed": sum(mutant.killer is not None for mutant in mutants),
        "gaps": sum(mutant.gap is not None for mutant in mutants),
        "undistinguished": sum(mutant.undistinguished for mutant in mutants),
        "untried": sum(not mutant.judged for mutant in mutants),
        "unsearched": sum(mutant.unsearched for mutant in mutants),
    }


def _survivors(mutants: Sequence[Mutant]) -> list[Mutant]:
    survivors = [mutant for mutant in mutants if mutant.judged and not mutant.killer]
    return sorted(
        survivors,
        key=lambda mutant: (bool(mutant.gap), mutant.original.source.name, mutant.variant.line),
    )


def show(console: Console, mutants: Sequence[Mutant]) -> None:
    for mutant in _survivors(mutants):
        where = f"{mutant.original.source.name}:{mutant.variant.line}"
        if mutant.gap:
            console.line(
                paint("Gap", "red", bold=True), f" at {where}: every case passes this variant"
            )
        elif mutant.unsearched:
            console.line(f"{where}: passes every case, and no other input was tried")
        else:
            console.line(f"{where}: no difference found in {counted(mutant.inputs_tried, 'input')}")
        for line in mutant.variant.difference:
            console.line("  ", paint(line, "red" if line.startswith("-") else "green"))
        if mutant.gap and mutant.gap.failure:
            console.line("  ", badge(mutant.gap.verdict), f": {mutant.gap.failure.reason}")
            section(console, "Input", mutant.gap.failure.input)

    counts = _counts(mutants)
    console.line()
    searched = counts["undistinguished"] - counts["unsearched"]
    console.line(
        f"{counted(counts['mutants'], 'mutant')}: {counts['killed']} killed, ",
        counted(counts["gaps"], "gap"),
        f", {searched} with no difference found" if searched else "",
    )
    slow = [
        mutant.original.small_limits.seconds
        for mutant in mutants
        if mutant.killer and mutant.killer.verdict is Verdict.TLE
    ]
    if slow:
        console.line(
            f"{len(slow)} of the killed ran out of time, at a limit of {min(slow):g} s or more"
        )
    left = {"untried": "variant", "unsearched": "survivor"}
    parts = [f"{counted(counts[key], noun)} {key}" for key, noun in left.items() if counts[key]]
    if parts:
        console.line(
            paint("Incomplete", "yellow", bold=True), f": {' and '.join(parts)}. Raise --budget."
        )


def render(mutants: Sequence[Mutant], seed: int) -> str:
    survivors = [_survivor(mutant) for mutant in _survivors(mutants)]
    return json.dumps({**_counts(mutants), "seed": seed, "survivors": survivors})


def _survivor(mutant: Mutant) -> dict[str, Any]:
    gap = mutant.gap and {
        "verdict": mutant.gap.verdict,
        "input": bytes(mutant.gap.case.input).decode(errors="replace"),
    }
    return {
        "path": mutant.original.source.name,
        "line": mutant.variant.line,
        "difference": mutant.variant.difference,
        "inputs_tried": mutant.inputs_tried,
        "gap": gap,
    }

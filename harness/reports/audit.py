"""The outcome of `audit`: one screen for the terminal, JSON, and a page."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Any

from harness.data.excerpt import Excerpt
from harness.data.text import capitalised, counted
from harness.errors import Exit
from harness.model.results import Finding
from harness.reports import json
from harness.reports.console import Console, paint
from harness.reports.terminal import section
from harness.workflows.audit.state import Audit

# So many findings of each kind are listed. The worst, and so many solutions, show their input.
_OF_A_KIND, _INPUT_LINES, _NOTES = 3, 6, 4


def sum_up(audit: Audit) -> tuple[Exit, str]:
    kinds = Counter(finding.check for finding in audit.proved)
    proved = ", ".join(counted(times, kind) for kind, times in kinds.items())
    suspected = f", {len(audit.suspected)} suspected" if audit.suspected else ""
    if proved:
        return Exit.FAILED, f"{len(audit.proved)} proved ({proved}){suspected}"
    caveat = ", but the time ran short" if audit.is_cut_short else ""
    return Exit.PASSED, f"nothing proved{suspected}{caveat}"


def effort(audit: Audit) -> str:
    words = (
        f"Tried {counted(audit.coverage.tried, 'new input')} "
        f"on {counted(len(audit.attacked), 'solution')}, "
        f"and {counted(audit.variants, 'planted mistake')} on the cases, with --seed {audit.seed}."
    )
    if audit.learnt and audit.drawn and audit.is_validated:
        words += f" {audit.accepted / audit.drawn:.0%} of the learnt spec's inputs were valid."
    return words


def show(console: Console, audit: Audit) -> None:
    worst = audit.worst_first
    with_inputs = [*worst[:1], *(one for one in worst[:_OF_A_KIND] if one.check == "solution")]
    _list(console, paint("Proved", "red", bold=True), audit.proved, with_inputs)
    _list(console, paint("Suspected", "yellow", bold=True), audit.suspected, with_inputs)
    console.line()
    if audit.learnt and any(finding.check == "bound" for finding in worst):
        layout = audit.learnt.text.partition("\nwhere\n")[0].splitlines()[1:]
        console.line(f"The names are those of the layout `{' / '.join(map(str.strip, layout))}`")
    for note in audit.notes[:_NOTES]:
        console.line(paint("Note: ", "yellow"), note)
    if len(audit.notes) > _NOTES:
        console.line(
            f"… and {counted(len(audit.notes) - _NOTES, 'more note')}, in --html or --json"
        )
    console.line(effort(audit))


def _list(
    console: Console, title: str, findings: Sequence[Finding], with_inputs: Sequence[Finding]
) -> None:
    if not findings:
        return
    console.line()
    console.line(title)
    listed: Counter[str] = Counter()
    for finding in findings:
        listed[finding.check] += 1
        if listed[finding.check] > _OF_A_KIND and finding.check != "solution":
            continue
        first, *rest = finding.message.split("\n")
        console.line("  ", paint(f"{finding.check}: ", bold=True), first)
        for line in rest:
            console.line("    ", line)
        if finding.case and finding in with_inputs:
            section(console, "Input", Excerpt.head(finding.case.input, _INPUT_LINES))
    for kind, times in listed.items():
        if times > _OF_A_KIND and kind != "solution":
            console.line(
                f"  … and {counted(times - _OF_A_KIND, f'more {kind}')}, in --html or --json"
            )


def document(audit: Audit) -> dict[str, Any]:
    spec = None
    if audit.learnt:
        spec = {"text": audit.learnt.text, "drawn": audit.drawn, "accepted": audit.accepted}
    return {
        "problem": audit.name,
        "passed": not audit.proved,
        "seed": audit.seed,
        "findings": [_finding(finding) for finding in audit.worst_first],
        "notes": audit.notes,
        "learnt_spec": spec,
        "attacked": audit.attacked,
        "tried": audit.coverage.tried,
        "variants": audit.variants,
    }


def _finding(finding: Finding) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "kind": finding.check,
        "proved": finding.is_error,
        "message": finding.message,
    }
    if finding.solution:
        fields["solution"] = finding.solution
    if finding.result:
        fields["verdict"] = finding.result.verdict
    if finding.case:
        fields["input"] = bytes(finding.case.input).decode(errors="replace")
    return fields


def as_json(audit: Audit) -> str:
    return json.dumps(document(audit))


def sections(finding: Finding) -> list[tuple[str, Excerpt]]:
    from harness.reports import summary

    if finding.result:
        return list(summary.sections(finding.result))
    return [("Input", Excerpt.head(finding.case.input))] if finding.case else []


def headline(audit: Audit) -> str:
    return capitalised(sum_up(audit)[1])


def as_html(audit: Audit) -> str:
    from harness.reports.html import page

    return page("audit.html", audit=audit, audit_report=sys.modules[__name__])

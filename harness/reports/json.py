"""Results as scripts read them. docs/reports.md is the contract."""

import json
import re
from typing import Any

from harness.data.excerpt import Excerpt
from harness.data.text import printable
from harness.model.groups import GroupResult
from harness.model.results import CaseResult, Finding, SolutionResult
from harness.reports.summary import Report

FORMAT_VERSION = 1
_UNSAFE = re.compile(r"[^\n -~]|#(?=#\[)")


def dumps(document: dict[str, Any]) -> str:
    text = json.dumps({"format_version": FORMAT_VERSION, **document}, indent=1, ensure_ascii=False)
    return _UNSAFE.sub(_escape, text) + "\n"


def _escape(match: re.Match[str]) -> str:
    """Escape a file name's stray byte, which is no Unicode, or what could drive a terminal."""
    character = match[0]
    if "\ud800" <= character <= "\udfff":
        return "\\" + printable(character)
    return "\\u0023" if character == "#" else json.dumps(character)[1:-1]


def render(report: Report) -> str:
    return dumps(document(report))


def document(report: Report) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "problem": report.title,
        "passed": report.passed,
        "solutions": [_solution(solution) for solution in report.solutions],
    }
    if report.findings is not None:
        fields["findings"] = [finding_document(finding) for finding in report.findings]
    return fields


def finding_document(finding: Finding) -> dict[str, Any]:
    return {
        "check": finding.check,
        "level": finding.level,
        "message": finding.message,
        "solution": finding.solution or None,
    }


def _solution(solution: SolutionResult) -> dict[str, Any]:
    document: dict[str, Any] = {
        "path": solution.path,
        "language": solution.language,
        "verdict": solution.verdict,
    }
    if solution.limits:
        document["time_limit_seconds"] = solution.limits.seconds
        document["memory_limit_mib"] = solution.limits.memory_mib
    if solution.compile_error:
        document["message"] = solution.compile_error.text
    if solution.error:
        document["message"] = solution.error
    grade = solution.grade
    if grade:
        document["score"] = _number(grade.score)
        document["max_score"] = _number(grade.max_score)
        document["groups"] = [_group(group) for group in solution.groups]
        if grade.fault:
            document["message"] = grade.fault
    if solution.unchecked:
        document["unanswered"] = [_unanswered(result) for result in solution.unchecked]
    return document | {"cases": [_case(result) for result in solution.cases]}


def _unanswered(result: CaseResult) -> dict[str, Any]:
    output = Excerpt.head(result.transcript.output).text if result.transcript else ""
    unconfirmed = {"unconfirmed": result.unconfirmed} if result.unconfirmed else {}
    return _case(result) | {"verdict": None, "output": output} | unconfirmed


def _number(score: float | None) -> float | None:
    return score if score is None or score % 1 else int(score)


def _group(group: GroupResult) -> dict[str, Any]:
    return {
        "name": group.name,
        "verdict": group.verdict,
        "score": _number(group.score),
        "max_score": _number(group.max_score),
        "blocked_by": group.blocked_by or None,
    }


def _case(result: CaseResult) -> dict[str, Any]:
    document = {
        "name": result.case.name,
        "verdict": result.verdict,
        "cpu_ms": round(result.cpu_seconds * 1000, 2),
        "wall_ms": round(result.wall_seconds * 1000, 2),
        "memory_kib": result.memory_kib,
    }
    failure = result.failure
    if failure:
        document["message"] = failure.reason
        document["expected"] = failure.expected.text if failure.expected else ""
        document["output"] = failure.output.text
        document["stderr"] = failure.stderr.text
        document["hint"] = failure.hint
        if failure.call:
            document["call"] = failure.call
        if failure.conversation:
            document["conversation"] = failure.conversation.text
    return document

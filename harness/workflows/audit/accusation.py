"""Wording a solution's failure as a finding, and telling whether that is proved."""

import re
from dataclasses import replace

from harness.data.text import first_few
from harness.model.problem import ResolvedProblem
from harness.model.rejection import Cause
from harness.model.results import Failure, Finding, Severity
from harness.model.verdict import EXHAUSTED, Verdict
from harness.workflows.audit.contenders import Contender
from harness.workflows.audit.jury import Judgment
from harness.workflows.audit.state import Audit

_ASSERTION = re.compile(r"AssertionError|Assertion .* failed|assertion failed")
_ABORTED_BY_A_LIBRARY = re.compile(r"terminate called|malloc|free\(\)|corrupt|\*\*\* ")
_TOO_LAX = "so the validator may allow more than the statement"


def accusation(audit: Audit, culprit: Contender, judgment: Judgment, *facts: str) -> Finding:
    result = judgment.culprits[culprit]
    assert result.failure is not None
    case, reason = result.case, result.failure.reason
    others = first_few(judgment.against)
    if judgment.is_disputed:
        side = first_few([one.name for one in judgment.culprits])
        sentences = [f"two sides disagree, {side} against {others}: {reason}"]
        sentences.append("One side is wrong, and --reference would tell which")
        case = replace(case, answer=None)
    else:
        sentences = [f"{culprit.name} gets {result.verdict}: {reason}", *facts]
        sentences += [f"That input is solved by {others}"] if others else []
    doubts = doubts_about(audit, culprit, judgment)
    if not (doubts or culprit.is_named):
        sentences.append("If the statement forbids it, the validator is at fault")
    message = " ".join(f"{sentence.rstrip('.')}." for sentence in (*sentences, *doubts))
    severity = Severity.WARNING if doubts else Severity.FAILED
    return Finding("solution", message, severity, culprit.name, case, result)


def doubts_about(audit: Audit, culprit: Contender, judgment: Judgment) -> list[str]:
    doubts = [_about_the_input(audit, culprit, judgment)]
    if judgment.is_disputed and all(one.is_named for one in audit.standing):
        doubts.append("Only students have voted")
    is_too_slow = judgment.culprits[culprit].verdict is Verdict.TLE
    if is_too_slow and not _has_a_time_limit(culprit.trial.toolset.problem):
        doubts.append("The problem states no time limit: give it with -t")
    return list(filter(None, doubts))


def _about_the_input(audit: Audit, culprit: Contender, judgment: Judgment) -> str | None:
    """Many a validator allows more than the statement does, and the solutions may show that."""
    result = judgment.culprits[culprit]
    assert result.failure is not None
    if not audit.is_validated:
        return "The input is unproved, since no validator vouches for it"
    if not judgment.against:
        return f"No solution solves that input, {_TOO_LAX}"
    accepted = [one for one in judgment.culprits if not one.is_named]
    if len(accepted) > 1 and result.verdict not in EXHAUSTED:
        return f"Other accepted solutions fail too, {_TOO_LAX}"
    if culprit.is_named:
        return None
    if _gives_up_on_purpose(result.failure):
        return f"It fails an assertion of its own, {_TOO_LAX}"
    return audit.doubt_about(result.case)


def _gives_up_on_purpose(failure: Failure) -> bool:
    said = failure.stderr.text
    is_aborted = failure.rejection.cause is Cause.ABORTED and not _ABORTED_BY_A_LIBRARY.search(said)
    return is_aborted or _ASSERTION.search(said) is not None


def _has_a_time_limit(problem: ResolvedProblem) -> bool:
    is_stated = problem.provenance.paths and problem.time_rule is None
    return bool(is_stated or problem.exact.seconds or problem.cases.limits)

"""Trying a problem's checker on outputs that are spoiled.

Where many answers are right, a changed one may be right too. So it is only a fault to accept what
no problem could allow, such as a word in place of a number.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from harness.data.blob import Blob
from harness.data.text import first_few
from harness.judging.checkers import Ruling, check_output, reject_output
from harness.model.case import Case, input_size
from harness.model.results import Finding, Severity
from harness.model.verdict import Verdict
from harness.tools.toolset import Toolset
from harness.workflows.testset.validator_tests import random_bytes

# So many cases are tried, among so many of the smallest.
_CASES, _SMALLEST = 4, 40
_MOST_BYTES = 1 << 18
_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_WORD, _ABSURD = b"junk", (b"-987654321987654321", b"987654321987654321")
_JUNK = {
    "no output": b"",
    "words": b"no such answer\n",
    "random bytes": random_bytes(),
    "a huge number": b"9" * 100 + b"\n",
    "negative numbers": b"-1234567 " * 1000 + b"\n",
}


class _Meaning(Enum):
    """What it says of a checker that it accepts an output."""

    # It may be right, but hardly on every case.
    DOUBTFUL = auto()
    # Many a problem allows any order.
    HARMLESS = auto()
    # No problem allows it.
    FORBIDDEN = auto()
    # Either is only doubtful, but both together show that the last token is not read.
    NO_LAST_TOKEN = auto()
    ANY_LAST_TOKEN = auto()


class _Try(NamedTuple):
    case: Case
    what: str
    output: bytes
    meaning: _Meaning = _Meaning.DOUBTFUL


class _Outcome(NamedTuple):
    case: Case
    what: str
    meaning: _Meaning
    ruling: Ruling
    # Whether it does as well as the answer.
    passes: bool


async def findings_on_the_checker(toolset: Toolset) -> list[Finding]:
    return [*await _on_spoiled(toolset), *await _on_known_outputs(toolset)]


async def _on_known_outputs(toolset: Toolset) -> list[Finding]:
    findings = []
    for case, output, is_right in toolset.problem.checks.known_outputs:
        rejection = await reject_output(toolset, case, output)
        if rejection and is_right:
            fault = f"the checker rejects {case.name}: {rejection.reason}"
            findings.append(Finding("checker", fault, case=case))
        elif not rejection and not is_right:
            findings.append(Finding("checker", f"the checker accepts {case.name}", case=case))
    return findings


async def _on_spoiled(toolset: Toolset) -> list[Finding]:
    problem = toolset.problem
    cases = [case for case in problem.cases.cases if problem.protocol_of(case).comparison is None]
    if not (cases and problem.protocol.is_batch):
        return []
    telling = _telling(toolset, cases)
    cases = [case for case, _ in telling]
    gather = toolset.runner.executor.gather
    answers = {case.name: answer for case, answer in telling}
    own = await gather(check_output(toolset, case, answers[case.name]) for case in cases)
    by_name = dict(zip(answers, own, strict=True))
    tries = [_Try(case, *junk) for case in cases for junk in _JUNK.items()]
    for case in cases:
        # The answer of a package need not be an output.
        if by_name[case.name].rejection is None:
            tries += _spoiled(case, answers[case.name])
            others = [text for text in answers.values() if text != answers[case.name]]
            tries += [_Try(case, "the answer of another case", other) for other in others]
    rulings = await gather(check_output(toolset, one.case, one.output) for one in tries)
    outcomes = []
    for (case, what, _, meaning), ruling in zip(tries, rulings, strict=True):
        passes = ruling.rejection is None and ruling.points == by_name[case.name].points
        if ruling.points and not ruling.points.value:
            passes = False
        outcomes.append(_Outcome(case, what, meaning, ruling, passes))
    return [*_leniencies(outcomes, answers), *_crashes(outcomes)]


def _answer(toolset: Toolset, case: Case) -> bytes:
    answer: Blob = toolset.runner.store.tidied(case.answer or b"")
    return bytes(answer) if len(answer) <= _MOST_BYTES else b""


def _telling(toolset: Toolset, cases: Sequence[Case]) -> list[tuple[Case, bytes]]:
    """Choose small cases with answers of different lengths. Returns both, the longest first."""
    smallest = sorted(cases, key=input_size)[:_SMALLEST]
    smallest = [case for case in smallest if len(case.input) <= _MOST_BYTES] or smallest[:1]
    by_answer = {_answer(toolset, case): case for case in reversed(smallest)}
    longest_first = sorted(by_answer, key=lambda answer: -len(answer.split()))
    step = max(len(longest_first) // _CASES, 1)
    return [(by_answer[answer], answer) for answer in longest_first[::step][:_CASES]]


def _spoiled(case: Case, answer: bytes) -> Iterator[_Try]:
    tokens = list(re.finditer(rb"\S+", answer))
    if not tokens:
        return
    yield _Try(case, "the answer twice", answer + answer)
    in_reverse = b"\n".join(answer.splitlines()[::-1]) + b"\n"
    yield _Try(case, "the answer's lines in reverse", in_reverse, _Meaning.HARMLESS)
    cut = answer[: tokens[-1].start()].rstrip() + b"\n"
    yield _Try(case, "the answer without its last token", cut, _Meaning.NO_LAST_TOKEN)
    places = {"first": 0, "last": len(tokens) - 1, "second": 1, "middle": len(tokens) // 2}
    for place, index in places.items():
        if index >= len(tokens) or (len(tokens) < 4 and place == "middle"):
            continue
        token = tokens[index]
        before, after = answer[: token.start()], answer[token.end() :]
        worded = before + _WORD + after
        meaning = _Meaning.ANY_LAST_TOKEN if place == "last" else _Meaning.DOUBTFUL
        if _NUMBER.fullmatch(token[0]):
            yield _Try(case, f"a word as the {place} number", worded, _Meaning.FORBIDDEN)
            for number in _ABSURD:
                yield _Try(case, f"any number as the {place} one", before + number + after, meaning)
        else:
            yield _Try(case, f"any word as the {place} one", worded, meaning)


def _leniencies(outcomes: Sequence[_Outcome], answers: dict[str, bytes]) -> Iterator[Finding]:
    by_what: dict[str, list[_Outcome]] = {}
    for outcome in outcomes:
        by_what.setdefault(outcome.what, []).append(outcome)
    if all(outcome.passes for what in _JUNK for outcome in by_what[what]):
        yield Finding("checker", f"the checker accepts all junk: {', '.join(_JUNK)}")
        return
    cut = [one for one in outcomes if one.meaning is _Meaning.NO_LAST_TOKEN]
    may_be_cut = {one.case.name for one in cut if one.passes}
    ignored, doubtful = [], []
    for tried in by_what.values():
        meaning = tried[0].meaning
        passed = [one for one in tried if one.passes and answers[one.case.name].split()]
        if meaning is _Meaning.FORBIDDEN:
            ignored += passed
        elif meaning is _Meaning.ANY_LAST_TOKEN:
            ignored += [one for one in passed if one.case.name in may_be_cut]
        if len(passed) == len(tried) > 1 and meaning is not _Meaning.HARMLESS:
            doubtful.append(tried[0])
    if ignored:
        case, what, *_ = ignored[0]
        fault = f"the checker ignores part of the output: on {case.name} it accepts {what}"
        yield Finding("checker", fault, case=case)
    elif doubtful:
        whats = first_few([one.what for one in doubtful])
        yield Finding(
            "checker", f"on every case tried, the checker accepts {whats}", Severity.WARNING
        )


def _crashes(outcomes: Sequence[_Outcome]) -> Iterator[Finding]:
    reasons: dict[str, tuple[Case, str]] = {}
    for case, what, _, ruling, _ in outcomes:
        if ruling.rejection and ruling.rejection.verdict is Verdict.JE:
            reasons.setdefault(what, (case, ruling.rejection.reason))
    if reasons:
        case, reason = next(iter(reasons.values()))
        message = f"the checker crashes on {first_few(list(reasons))}: {reason}"
        yield Finding("checker", message, Severity.WARNING, case=case)

"""The pure part of scoring."""

from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.judging.scoring import grade, still_needed
from harness.model.groups import Member, Points, Subtask, require_order
from harness.model.verdict import Verdict
from harness.reports.summary import out_of


class Outcome(NamedTuple):
    verdict: Verdict
    points: Points | None = None


AC, WA, TLE = (Outcome(Verdict(name)) for name in ("AC", "WA", "TLE"))


def given_points(value, is_share=False):
    return Outcome(Verdict.AC, Points(value, is_share))


def alone(aggregation, *outcomes, points=30, **rules):
    results = {str(number): each for number, each in enumerate(outcomes)}
    group = Subtask.of("g", list(results), points, aggregation)._replace(**rules)
    return grade(Subtask("", (group,), None, "sum"), results)


@pytest.mark.parametrize(
    ("aggregation", "outcomes", "score"),
    [
        ("pass-fail", [AC, AC], 30),
        ("pass-fail", [AC, WA], 0),
        ("min", [given_points(0.5, True), given_points(20)], 15),
        ("sum", [AC, WA, given_points(0.5, True)], 15),
        ("sum", [AC] * 7, 30),
    ],
)
def test_a_group_combines_its_cases(aggregation, outcomes, score):
    result = alone(aggregation, *outcomes)
    assert result.score == score
    assert result.fault is None


@pytest.mark.parametrize(
    ("aggregation", "outcome", "points", "words"),
    [
        ("pass-fail", given_points(1), 30, "pass-fail"),
        ("min", given_points(31), 30, "from 0 to 30"),
        ("min", given_points(-1), 30, "from 0 to 30"),
        ("min", given_points(1.5, True), 30, "a share"),
        ("sum", given_points(0.5, True), None, "a share"),
        ("sum", AC, None, "no score"),
        ("min", Outcome(Verdict.WA, Points(1)), 30, "rejected"),
    ],
)
def test_a_checker_that_breaks_the_rules(aggregation, outcome, points, words):
    result = alone(aggregation, outcome, points=points)
    assert words in result.fault
    assert result.full is False


@pytest.mark.parametrize(
    ("aggregation", "rules", "verdict", "score"),
    [
        ("avg", {}, "WA", 10),
        ("max", {"verdict_mode": "worst_error"}, "TLE", 30),
        ("min", {"verdict_mode": "always_accept", "reject_score": 2}, "AC", 2),
        ("max", {"accepts_any": True}, "AC", 30),
    ],
)
def test_the_flags_of_the_legacy_grader(aggregation, rules, verdict, score):
    group = alone(aggregation, WA, AC, TLE, stops=False, strict=False, **rules).groups["g"]
    assert group.verdict == verdict
    assert group.score == score


def test_a_group_waits_for_nothing_that_cannot_count():
    groups = [
        Subtask.of("a", ["1", "2"], 10),
        Subtask.of("b", ["3"], 20, needs=["a"]),
        Subtask.of("c", ["1", "4"], 70, "sum"),
    ]
    root = Subtask.total(groups)
    assert still_needed(root, {"1": AC}) == {"2", "3", "4"}
    assert still_needed(root, {"1": WA}) == {"4"}
    result = grade(root, {"1": WA, "3": AC, "4": AC})
    assert result.score == 35
    assert result.groups["b"].blocked_by == "a"


def test_groups_may_not_need_each_other():
    groups = [Subtask.of("a", ["1"], 1, needs=["b"]), Subtask.of("b", ["1"], 1, needs=["a"])]
    with pytest.raises(ValueError, match="a → b → a"):
        require_order(Subtask.total(groups))


@given(st.data())
def test_leaving_cases_out_changes_no_grade(data):
    names = list("123456")
    results = {name: data.draw(st.sampled_from([AC, AC, WA, TLE])) for name in names}

    def group(name, members, needs=()):
        aggregation = data.draw(st.sampled_from(["min", "sum", "max", "avg"]))
        stops, accepts_any = data.draw(st.booleans()), data.draw(st.booleans())
        return Subtask(
            name, tuple(members), None, aggregation, needs, stops, accepts_any=accepts_any
        )

    def some():
        return [Member(name, 1) for name in sorted(data.draw(st.sets(st.sampled_from(names))))]

    needs = data.draw(st.sampled_from([(), ("a",)]))
    root = group("", [group("a", some()), group("b", some(), needs), group("c", some())])
    seen = {}
    for name in names:
        if name in still_needed(root, seen):
            seen[name] = results[name]
    assert grade(root, seen) == grade(root, results)


@pytest.mark.parametrize("count", [3, 7, 9, 11])
def test_shares_of_the_points_add_up_to_all_of_them(count):
    names = [str(number) for number in range(count)]
    root = Subtask.total([Subtask.of(name, [name], 100 / count) for name in names])
    result = grade(root, dict.fromkeys(names, AC))
    assert result.score == 100
    assert result.max_score == 100
    assert result.full is True


def test_less_than_the_full_score_never_shows_as_full():
    root = Subtask.total([Subtask.of("a", ["1"], 99.999), Subtask.of("b", ["2"], 0.001)])
    result = grade(root, {"1": AC, "2": WA})
    assert out_of(result.score, result.max_score) == "99.99/100"

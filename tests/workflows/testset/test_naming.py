"""The cases that are made for a group go by its name."""

import pytest

from harness.model.groups import GroupEntry
from harness.model.inputs import LoadedFamily
from harness.model.problem import GroupRule, LoadedPlan
from harness.model.spec import InputSpec
from harness.workflows.testset.naming import stems_of


def stems(groups, families):
    rules = [
        GroupRule(GroupEntry(name, 10), None, InputSpec("input.spec", where))
        for name, where in groups.items()
    ]
    loaded = [LoadedFamily(name, (), optional=True) for name in families]
    return list(stems_of(LoadedPlan(tuple(loaded), {}, groups=tuple(rules))).values())


@pytest.mark.parametrize(
    ("group", "stem"),
    [
        ("small", "small-least"),
        ("n is small", "n-is-small-least"),
        ("100", "group-100-least"),
        ("小", "n-le-9-least"),
    ],
)
def test_a_name(group, stem):
    assert stems({group: ("n <= 9",)}, ["least", "n-le-9-least"]) == ["least", stem]


def test_a_group_whose_rules_begin_with_those_of_another():
    groups = {"small": ("n <= 9",), "tiny": ("n <= 9", "k <= 2")}
    assert stems(groups, ["n-le-9-least", "n-le-9-k-le-2-least"]) == ["small-least", "tiny-least"]


def test_a_name_that_is_taken_is_not_used():
    assert stems({"N": ("k <= 9",)}, ["n-low", "k-le-9-low"]) == ["n-low", "k-le-9-low"]

"""How the fronts of an attack share its time, and when they do without the validators."""

import pytest

from harness.workflows.audit.fronts import Front, Pace


def front(**facts):
    return Front(lambda: iter(()), 1, **facts)


@pytest.mark.parametrize(
    ("asked", "refused", "asking", "trusting", "trusts"),
    [
        (5, 0, Pace(1, 5), Pace(), False),
        (40, 40, Pace(1, 40), Pace(), False),
        (40, 20, Pace(1, 40), Pace(), True),
        (40, 20, Pace(1, 40), Pace(2, 900), True),
        (40, 20, Pace(1, 40), Pace(2, 3), False),
        (40, 20, Pace(1, 40), Pace(20, 9000), False),
    ],
    ids=["new", "all refused", "untried", "quicker", "slower", "due for a check"],
)
def test_the_validators_are_spared_where_that_is_quicker(asked, refused, asking, trusting, trusts):
    one = front(asked=asked, refused=refused, asking=asking, trusting=trusting)
    assert one.is_quicker_on_trust == trusts


def test_a_front_that_is_mostly_refused_gets_less_time():
    sound = front(asked=40, asking=Pace(1, 40))
    refused = front(asked=40, refused=38, asking=Pace(1, 40))
    assert sound.time_used < refused.time_used


def test_small_inputs_go_first():
    assert front().time_used < front(is_large=True).time_used

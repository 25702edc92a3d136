"""Drawing inputs from a Hypothesis strategy."""

import hypothesis
from hypothesis.strategies import SearchStrategy


def draw(strategy: SearchStrategy[object], seed: int, count: int) -> list[object]:
    drawn: list[object] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(value: object) -> None:
        drawn.append(value)

    collect()
    return drawn

"""Ways to arrange a list, or the letters of a text. A docstring is what a contestant reads."""

from collections.abc import Callable
from typing import Any

from harness.authoring.rng import Rng

Order = Callable[[Rng, list[Any]], list[Any]]


def as_drawn(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list is in random order."""
    return items


def ascending(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list is sorted."""
    return sorted(items)


def descending(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list is sorted from the greatest down."""
    return sorted(items, reverse=True)


def nearly_sorted(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list is sorted, but for a swap or two."""
    items = sorted(items)
    for _ in range(rng.between(1, 2)):
        one, other = rng.between(0, len(items) - 1), rng.between(0, len(items) - 1)
        items[one], items[other] = items[other], items[one]
    return items


def peak(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list rises and then falls, or the other way round."""
    return (valley if rng.fraction() < 0.3 else organ_pipe)(rng, items)


def organ_pipe(rng: Rng, items: list[Any]) -> list[Any]:
    items = sorted(items)
    return items[::2] + items[1::2][::-1]


def valley(rng: Rng, items: list[Any]) -> list[Any]:
    items = sorted(items, reverse=True)
    return items[::2] + items[1::2][::-1]


def zigzag(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list goes up and down in turn."""
    rising = sorted(items)
    half = (len(items) + 1) // 2
    mixed = list(items)
    mixed[::2], mixed[1::2] = rising[:half], rising[half:][::-1]
    return mixed


def alternating(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list alternates between two values."""
    return ([min(items), max(items)] * len(items))[rng.between(0, 1) :][: len(items)]


def periodic(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list repeats a short period."""
    period = items[: rng.between(1, min(max(len(items) // 2, 1), 7))]
    return (period * (len(items) // len(period) + 1))[: len(items)]


def runs(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list is made of runs of equal values."""
    longest = rng.choice((2, 4, len(items) // 2 + 1))
    result: list[Any] = []
    while len(result) < len(items):
        result += [items[len(result)]] * rng.between(1, longest)
    return result[: len(items)]


def palindrome(rng: Rng, items: list[Any]) -> list[Any]:
    """Each list reads the same from both ends."""
    return items[: (len(items) + 1) // 2] + items[: len(items) // 2][::-1]


def odd_one_out(rng: Rng, items: list[Any]) -> list[Any]:
    """All the values of a list but one are equal."""
    usual, odd = rng.shuffled([min(items), max(items)])
    result = [usual] * len(items)
    result[rng.choice((0, -1, rng.between(0, len(items) - 1)))] = odd
    return result


def odd_last(rng: Rng, items: list[Any]) -> list[Any]:
    return [min(items)] * (len(items) - 1) + [max(items)]


def odd_first(rng: Rng, items: list[Any]) -> list[Any]:
    return odd_last(rng, items)[::-1]


def odd_middle(rng: Rng, items: list[Any]) -> list[Any]:
    half = len(items) // 2
    result = odd_last(rng, items)
    return result[half:] + result[:half]


def fibonacci(rng: Rng, items: list[Any]) -> list[Any]:
    """Return a Fibonacci word, which has the most borders and repeats that a text can have."""
    shorter, longer = [max(items)], [min(items)]
    while len(longer) < len(items):
        shorter, longer = longer, longer + shorter
    return longer[: len(items)]


def phases(first: Any, second: Any) -> Order:
    """Give one value the places of another in the first half, and the other way in the second."""

    def arrange(rng: Rng, items: list[Any]) -> list[Any]:
        half = (len(items) + 1) // 2
        early = [first if item == second else item for item in items[:half]]
        return early + [second if item == first else item for item in items[half:]]

    return arrange


def halves(first: Any, second: Any) -> Order:
    """Fill the first half with one value, and the second with another."""

    def arrange(rng: Rng, items: list[Any]) -> list[Any]:
        half = (len(items) + 1) // 2
        return [first] * half + [second] * (len(items) - half)

    return arrange


def edited(rng: Rng, model: list[Any], items: list[Any]) -> list[Any]:
    """Return a small edit of another list, cut or filled up to the length of `items`."""
    result = list(model)
    place = rng.between(0, len(result) - 1)
    match rng.choice(("copy", "change", "swap", "drop", "insert", "rotate", "reverse", "shuffle")):
        case "change":
            result[place] = items[0]
        case "swap":
            result[place], result[place - 1] = result[place - 1], result[place]
        case "drop":
            del result[place]
        case "insert":
            result.insert(place, items[0])
        case "rotate":
            result = result[place:] + result[:place]
        case "reverse":
            result.reverse()
        case "shuffle":
            result = rng.shuffled(result)
    spare = abs(len(result) - len(items))
    start = rng.choice((0, spare, rng.between(0, spare)))
    if len(result) >= len(items):
        return result[start : start + len(items)]
    return items[:start] + result + items[start + len(result) :]


_REARRANGING: tuple[Order, ...] = (ascending, descending, nearly_sorted, peak, zigzag)
_REPEATING: tuple[Order, ...] = (alternating, periodic, runs, palindrome, odd_one_out)
# What chance picks from. One that stands several times is drawn more often.
ORDERS: tuple[Order, ...] = (*(as_drawn,) * 16, *_REARRANGING, *_REPEATING)
# These suit a list whose values must differ.
KEEPING_THE_VALUES: tuple[Order, ...] = (*_REARRANGING, organ_pipe, valley)

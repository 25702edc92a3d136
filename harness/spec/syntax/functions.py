"""The functions that a rule may call."""

from __future__ import annotations

import builtins
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from typing import Any

from harness.spec.syntax import geometry
from harness.spec.syntax.breach import Breach as Breach
from harness.spec.syntax.lattice import has_room
from harness.spec.syntax.primes import is_prime as is_prime

MAX_DIGITS = 4000
_MAX_BITS = int(MAX_DIGITS * math.log2(10))
_PRECISE = Context(prec=80)
_TOO_LARGE = f"a number may have {MAX_DIGITS} digits: describe a longer one as text, with `matches`"


class NoSuchElement(LookupError):
    """A rule names a position that a list does not have, and so says nothing there."""


class Components:
    """The connected components of a graph, as its edges are added."""

    def __init__(self) -> None:
        self._parents: dict[object, object] = {}

    def root(self, node: object) -> object:
        parents = self._parents
        while node in parents:
            parent = parents[node]
            parents[node] = node = parents.get(parent, parent)
        return node

    def join(self, one: object, other: object) -> bool:
        """Add an edge. Returns False if its ends were connected already."""
        one = self.root(one)
        other = self.root(other)
        if one != other:
            self._parents[one] = other
        return one != other


def power(base: Any, exponent: Any) -> Any:
    if exponent < 0:
        return Decimal(base) ** exponent
    if abs(base) > 1 and exponent * math.log2(abs(base)) > _MAX_BITS:
        raise OverflowError(_TOO_LARGE)
    return base**exponent


def divide(dividend: Any, divisor: Any) -> Any:
    """Divide exactly where that can be done, since a float would round a large bound."""
    if dividend % divisor == 0:
        return int(dividend // divisor)
    return _PRECISE.divide(Decimal(dividend), Decimal(divisor))


def least(*values: Any, default: Any = math.inf, key: Any = None) -> Any:
    """Like `min`, but an empty list is above every bound."""
    return min(values if len(values) > 1 else values[0], default=default, key=key)


def greatest(*values: Any, default: Any = -math.inf, key: Any = None) -> Any:
    return max(values if len(values) > 1 else values[0], default=default, key=key)


def matches(text: str, template: str, *counts: int) -> bool:
    try:
        return re.fullmatch(template % counts, text) is not None
    except OverflowError:
        # No text is as long as these counts, which are too much for `re`.
        return matches(text, template, *(min(count, len(text) + 1) for count in counts))
    except re.error:
        # The counts are the wrong way round.
        return False


def element(values: Sequence[Any], position: int) -> Any:
    if not 1 <= position <= len(values):
        raise NoSuchElement(position)
    return values[position - 1]


def item(values: Sequence[Any], position: int) -> Any:
    """Like `element`, for a loop, whose other turns a missing position must not excuse."""
    if position < 1:
        raise IndexError(position)
    return values[position - 1]


def balanced(text: str) -> bool:
    closing = {"(": ")", "[": "]", "{": "}", "<": ">"}
    awaited = []
    for letter in text:
        if letter in closing:
            awaited.append(closing[letter])
        elif letter in ")]}>" and (not awaited or awaited.pop() != letter):
            return False
    return not awaited


def decimals(number: Decimal | int) -> int:
    return -int(Decimal(number).as_tuple().exponent)


def counts(values: Sequence[Any]) -> list[int]:
    return list(Counter(values).values())


def distinct(*lists: Sequence[Any]) -> bool | Breach:
    if len(set().union(*lists)) == sum(map(len, lists)):
        return True
    seen = set()
    for position, value in enumerate(itertools.chain(*lists)):
        if value in seen:
            return Breach(f"{value!r} occurs twice", position)
        seen.add(value)
    return True


def apart(firsts: Sequence[Any], seconds: Sequence[Any]) -> bool | Breach:
    """Whether no value of one list is at another position of the other."""
    times = Counter(firsts)
    for position, (first, second) in enumerate(zip(firsts, seconds)):
        if times[second] > (first == second):
            return Breach(f"{second!r} occurs at another position", position)
    return True


def _ordered(in_order: Callable[[Any, Any], bool]) -> Callable[[Sequence[Any]], bool | Breach]:
    def check(values: Sequence[Any]) -> bool | Breach:
        for position in range(1, len(values)):
            before, after = values[position - 1], values[position]
            if not in_order(before, after):
                return Breach(f"{after!r} follows {before!r}", position)
        return True

    return check


def connected(nodes: list[int], starts: list[int], ends: list[int]) -> bool | Breach:
    parts = nodes[0] - sum(map(Components().join, starts, ends))
    return parts <= 1 or Breach(f"the graph falls into {parts} parts")


def tree(nodes: list[int], starts: list[int], ends: list[int]) -> bool | Breach:
    joined = list(map(Components().join, starts, ends))
    if not all(joined):
        position = joined.index(False)
        return Breach(f"the edge {starts[position]} {ends[position]} closes a cycle", position)
    return len(starts) == nodes[0] - 1 or Breach(f"{nodes[0]} nodes have {len(starts)} edges")


def simple(starts: list[int], ends: list[int]) -> bool | Breach:
    seen = set()
    for position, (start, end) in enumerate(zip(starts, ends)):
        edge = (start, end) if start < end else (end, start)
        if start == end or edge in seen:
            fault = "a loop" if start == end else "there twice"
            return Breach(f"the edge {start} {end} is {fault}", position)
        seen.add(edge)
    return True


def acyclic(starts: list[int], ends: list[int]) -> bool | Breach:
    successors: dict[int, list[int]] = {}
    for start, end in zip(starts, ends):
        successors.setdefault(start, []).append(end)
    waiting = Counter(ends)
    free = [node for node in successors if not waiting[node]]
    while free:
        for node in successors.get(free.pop(), ()):
            waiting[node] -= 1
            if not waiting[node]:
                free.append(node)
    return not any(waiting.values()) or Breach("the edges form a cycle")


def parents(first: list[int], values: list[int]) -> bool | Breach:
    """`first` holds the label of the first node."""
    components = Components()
    root = None
    for position, parent in enumerate(values):
        node = first[0] + position
        if not first[0] <= parent < first[0] + len(values):
            return Breach(f"there is no node {parent}", position)
        if parent == node and root is not None:
            return Breach(f"both {root} and {node} are their own parents", position)
        if parent == node:
            root = node
        elif not components.join(node, parent):
            return Breach(f"node {node} with its parent {parent} closes a cycle", position)
    return root is not None or Breach("there is no root")


FIGURES = {
    "convex": geometry.convex,
    "polygon": geometry.polygon,
    "noncollinear": geometry.noncollinear,
}

ORDERS = {
    "increasing": _ordered(lambda before, after: before < after),
    "nondecreasing": _ordered(lambda before, after: before <= after),
    "decreasing": _ordered(lambda before, after: before > after),
    "nonincreasing": _ordered(lambda before, after: before >= after),
}

# These get all the values of each argument, in a list.
AGGREGATES: dict[str, Callable[..., Any]] = {
    "sum": sum,
    "min": least,
    "max": greatest,
    "prod": math.prod,
    "gcd": lambda values: math.gcd(*values),
    "any": any,
    "all": all,
    "len": len,
    "list": list,
    "set": set,
    "sorted": sorted,
    "counts": counts,
    "distinct": distinct,
    "apart": apart,
    "permutation": distinct,
    "tree": tree,
    "connected": connected,
    "simple": simple,
    "acyclic": acyclic,
    "parents": parents,
    **FIGURES,
    **ORDERS,
}

_BUILTINS = (
    "abs all any bin bool chr divmod enumerate filter int len list map ord range reversed "
    "round set sorted str sum tuple zip"
)
# These get single values. Only the parser writes those that begin with an underscore.
PLAIN: dict[str, Callable[..., Any]] = {
    **{name: getattr(builtins, name) for name in _BUILTINS.split()},
    **{name: getattr(math, name) for name in ("gcd", "lcm", "isqrt", "prod", "floor", "ceil")},
    **ORDERS,
    "balanced": balanced,
    "counts": counts,
    "decimals": decimals,
    "distinct": distinct,
    "max": greatest,
    "min": least,
    "prime": is_prime,
    "_decimal": Decimal,
    "_divide": divide,
    "_element": element,
    "_has_room": has_room,
    "_item": item,
    "_matches": matches,
    "_power": power,
}

METHODS = frozenset(
    [
        "bit_length",
        "count",
        "endswith",
        "find",
        "index",
        "isalpha",
        "isdigit",
        "islower",
        "isupper",
        "join",
        "lower",
        "lstrip",
        "replace",
        "rfind",
        "rstrip",
        "split",
        "startswith",
        "strip",
        "upper",
    ]
)
# Those whose call is a whole rule.
CONDITIONS = frozenset(
    {*ORDERS, "acyclic", "all", "any", "apart", "balanced", "connected", "distinct", "holds"}
    | {"permutation", "prime", "simple", "tree", "parents", *FIGURES}
)
NAMES = frozenset({*AGGREGATES, *PLAIN, "holds"})
# These are also natural names for values, and a layout may use them so.
SHARED_NAMES = frozenset({"parents", *FIGURES})
RESERVED_NAMES = NAMES - SHARED_NAMES

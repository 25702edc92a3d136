"""Rules that few problems have. They are too many to test, so one is only taken if it explains why
the validator refuses some inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from harness.spec.draft.evidence import Evidence
from harness.spec.draft.guesses import Rule
from harness.spec.syntax.description import Variable

# A text with more different letters than this is a word, and no map.
_MOST_LETTERS = 12
_OF_A_LIST = (
    "{a}_i != {a}_{{i+1}}",
    "abs({a}_i - {a}_{{i+1}}) <= 1",
    "abs({a}_i - {a}_{{i+1}}) == 1",
    "{a}[1] != 0",
    "{a}[{n}] != 0",
    "{n} == 1 or {a}[1] != 0",
    "{n} == 1 or {a}[{n}] != 0",
    "sum({a}) >= 1",
    "sum({a}) % 2 == 0",
    "sum({a}) % ({n}) == 0",
    "min({a}) < max({a})",
    "max(counts({a})) <= 2",
    "max(counts({a})) <= 4",
    "min(counts({a})) == 2",
)
_OF_A_LIST_AND_A_VALUE = (
    "sum({a}) >= {k}",
    "sum({a}) >= {k} + 1",
    "sum({a}) <= {k}",
    "sum({a}) % {k} == 0",
    "max({a}) >= {k}",
    "min({a}) <= {k}",
    "any({a} == {k})",
    "{a}[1] == {k}",
    "{a}[{n}] == {k}",
    "len(set({a})) >= {k}",
)
_OF_TWO_VALUES = (
    "{x} != {y}",
    "{x} + {y} >= 1",
    "({x}, {y}) != (0, 0)",
    "({x}, {y}) != (1, 1)",
    "({x} == 0) == ({y} == 0)",
    "({x} == -1) == ({y} == -1)",
    "({x} + {y}) % 2 == 0",
    "{x}*{y} % 2 == 0",
    "{x} % {y} == 0",
    "{y} % {x} == 0",
    "gcd({x}, {y}) == 1",
    "2*{y} <= {x}",
    "2*{x} <= {y}",
)
_OF_THREE_VALUES = ("{x} + {y} <= {z}", "{x} + {y} - 1 <= {z}", "{x}*{y} >= {z}", "{x}*{y} <= {z}")
_OF_FOUR_VALUES = ("({0}, {1}) != ({2}, {3})", "{0} == {2} or {1} == {3}")
_OF_A_LIST_OF_PAIRS = (
    "{y}_i < {x}_{{i+1}}",
    "{y}_i <= {x}_{{i+1}}",
    "{y}_i == {x}_{{i+1}}",
    "increasing(({x}, {y}))",
    "polygon({x}, {y})",
    "noncollinear({x}, {y})",
)


def rare_rules(evidence: Evidence) -> list[Rule]:
    """List them from the likeliest. Some cannot be said of this layout, and so never hold."""
    variables = [one for one in evidence.variables if not (one.is_implied or one.is_kind)]
    numbers = [one for one in variables if not one.is_text]
    texts = [one for one in variables if one.pattern]
    plain = list(_of_values(evidence, numbers))
    for listed in numbers:
        if listed.level.parent:
            plain += _of_a_list(evidence, listed, numbers)
    plain += _of_rows(variables)
    for text in texts:
        plain += _of_a_text(evidence, text, numbers)
    plain += [f"{one.name} != {other.name}" for one, other in combinations(texts, 2)]
    built = [*_members(variables), *_first_letters(evidence, texts, numbers)]
    return [*map(Rule, plain), *built]


def _of_values(evidence: Evidence, numbers: Sequence[Variable]) -> Iterator[str]:
    for x, y in combinations(numbers, 2):
        if not x.level.encloses(y.level):
            continue
        yield from (rule.format(x=x.name, y=y.name) for rule in _OF_TWO_VALUES)
        if x.level is not y.level:
            continue
        pairs = list(_rows(evidence, x, y))
        if pairs and x.is_integer and y.is_integer:
            most = max(a + b for a, b in pairs)
            yield f"{x.name} + {y.name} <= {most}"
            yield f"{x.name} + {y.name} == {most}"
            yield f"{x.name}*{y.name} <= {max(a * b for a, b in pairs)}"
        for z in numbers:
            if z not in (x, y) and z.level.encloses(x.level):
                yield from (rule.format(x=x.name, y=y.name, z=z.name) for rule in _OF_THREE_VALUES)
    for x in numbers:
        yield f"{x.name} % 2 == 0"
        yield f"{x.name} % 2 == 1"
        yield f"{x.name} & ({x.name} - 1) == 0"


def _rows(evidence: Evidence, x: Variable, y: Variable) -> Iterator[tuple[int, int]]:
    for example in evidence.examples:
        pairs = zip(example.columns[x.name], example.columns[y.name], strict=True)
        yield from (pair for pair in pairs if None not in pair)


def _of_a_list(evidence: Evidence, listed: Variable, numbers: Sequence[Variable]) -> Iterator[str]:
    a, n = listed.name, listed.level.count.source
    yield from (rule.format(a=a, n=n) for rule in _OF_A_LIST)
    for single in numbers:
        if single.level.encloses(listed.level.outer):
            yield from (rule.format(a=a, n=n, k=single.name) for rule in _OF_A_LIST_AND_A_VALUE)
    values = evidence.values(a)
    if not (values and listed.is_integer):
        return
    for end in (min(values), max(values)):
        yield f"any({a} == {end})"
        yield f"sum({a} == {end}) == 1"
    if listed.level.outer.parent is None:
        most = max(sum(filter(None, example.columns[a])) for example in evidence.examples)
        yield f"sum({a}) <= {most}"
        yield f"sum({a}) == {most}"
    else:
        yield from (f"max({a}) < i", f"min({a}) > i", f"i not in {a}")
        yield from _of_a_grid(a, listed.level.outer.count.source, n, [min(values), 0])


def _of_a_grid(name: str, height: str, width: str, values: Sequence[object]) -> Iterator[str]:
    yield f"{name}_{{i,j}} = {name}_{{j,i}}"
    corners = [f"{row},{column}" for row in ("1", height) for column in ("1", width)]
    sides = ["1,j", f"{height},j", "i,1", f"i,{width}"]
    for value in values:
        for place in ("i,i", *sides, *corners):
            yield f"{name}_{{{place}}} = {value!r}"
            yield f"{name}_{{{place}}} != {value!r}"


def _of_rows(variables: Sequence[Variable]) -> Iterator[str]:
    """Yield rules about the values that stand side by side on a line."""
    pairs = [(x, y) for x, y in pairwise(variables) if x.line is y.line and x.level is y.level]
    for x, y in pairs:
        if x.level.parent:
            yield from (rule.format(x=x.name, y=y.name) for rule in _OF_A_LIST_OF_PAIRS)
    for some in (*combinations(variables, 2), *combinations(variables, 3)):
        if len({(one.line, one.level) for one in some}) == 1 and some[0].level.parent:
            yield f"distinct(({', '.join(one.name for one in some)}))"
    for (x, y), (z, w) in combinations(pairs, 2):
        if y is z:
            continue
        yield f"distinct(({x.name}, {y.name}), ({z.name}, {w.name}))"
        yield from (rule.format(x.name, y.name, z.name, w.name) for rule in _OF_FOUR_VALUES)


def _of_a_text(evidence: Evidence, text: Variable, numbers: Sequence[Variable]) -> Iterator[str]:
    name = text.name
    times = Counter("".join(evidence.values(name)))
    letters = sorted(times) if 1 < len(times) <= _MOST_LETTERS else []

    def count_of(letter: str) -> str:
        in_one = f"{name}.count({letter!r})"
        return f"sum({in_one})" if text.level.parent else in_one

    if text.level.parent:
        for width in numbers:
            if _is_the_length(evidence, width, text):
                yield from _of_a_grid(name, text.level.count.source, width.name, letters)
    for letter in letters:
        yield f"{name}.count({letter!r}) >= 1"
        yield f"{2 * letter!r} not in {name}"
        yield from (f"{count_of(letter)} {sign} {n}" for sign in (">=", "<=") for n in (1, 2))
        counts = (example.columns[name] for example in evidence.examples)
        most = max("".join(filter(None, column)).count(letter) for column in counts)
        yield f"{count_of(letter)} <= {most}"
        for number in numbers:
            yield f"{count_of(letter)} == {number.name}"
            yield f"{count_of(letter)} >= {number.name}"
    for one, other in combinations(letters, 2):
        yield f"{count_of(one)} == {count_of(other)}"
    yield f"len({name}) == 1 or {name}[0] != '0'"
    yield f"len({name}) % 2 == 0"
    yield f"len(set({name})) >= 2"


def _is_the_length(evidence: Evidence, number: Variable, text: Variable) -> bool:
    columns = (example.columns for example in evidence.examples)
    return all(set(own[text.length]) <= set(own[number.name]) for own in columns)


def _members(variables: Sequence[Variable]) -> Iterator[Rule]:
    """A name may always be one of an earlier list. Chance would not give that, so it is built."""
    for listed, member in combinations(variables, 2):
        is_outside = listed.level.parent and not listed.level.encloses(member.level)
        if is_outside and listed.is_text == member.is_text:
            a, x = listed.name, member.name
            text = f"holds(lambda {a}, {x}: set({x}) <= set({a}), {a}, {x})"
            yield Rule(text, maker=f"{x} from rng.choice({a})")


def _first_letters(
    evidence: Evidence, texts: Sequence[Variable], numbers: Sequence[Variable]
) -> Iterator[Rule]:
    """A number may tell how many letters of the alphabet a text of a given length uses."""
    for text in texts:
        s, first = text.name, ord(min("".join(evidence.values(text.name)), default="a"))
        lengths = [one for one in numbers if _is_the_length(evidence, one, text)]
        for count in numbers if lengths else ():
            k, n = count.name, lengths[0].name
            rule = f"holds(lambda {s}, {k}: ord(max(map(max, {s}))) < {first} + {k}[0], {s}, {k})"
            letters = f"chr({first} + rng.between(0, {k} - 1)) for _ in range({n})"
            yield Rule(rule, maker=f"{s} from ''.join({letters})")

"""Random rules as statements print them, each with a meaning that owes nothing to the parser.

A meaning takes the values by name, among them any indices. Lists count from `first`.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

STYLES = ("ascii", "unicode", "latex")
LAYOUT = "N K M\nA[N]\nB[N]\nN times: G[N]\n"

_SPELLINGS = {
    "<": ("<", "<", r" \lt "),
    "<=": (" <= ", "≤", r" \leq "),
    ">": (" > ", " > ", r" \gt "),
    ">=": (">=", " ≧ ", r" \ge "),
    "=": (" = ", "=", " = "),
    "!=": (" != ", " ≠ ", r" \neq "),
    "*": ("*", "×", r" \cdot "),
    "-": ("-", "−", " - "),
    "...": ("...", "…", r"\ldots "),
}
_SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


class Said(NamedTuple):
    text: str
    meaning: Callable


class Writer:
    def __init__(self, random, style):
        self.random = random
        self.style = STYLES.index(style)
        self.first = 1

    def spell(self, symbol):
        return _SPELLINGS[symbol][self.style]

    def one_of(self, *texts):
        return texts[self.style]

    def rule(self):
        forms = [getattr(self, name) for name in dir(self) if name.startswith("rule_")]
        text, meaning = self.random.choice(forms)()
        return Said(self.one_of(text, text, f"${text}$"), meaning)

    def sign(self, among=tuple(_SIGNS)):
        sign = self.random.choice(among)
        return Said(self.spell(sign), _SIGNS[sign])

    def number(self, low=0, high=4):
        value = self.random.randint(low, high)
        return Said(str(value), lambda v: value)

    def name(self):
        name = self.random.choice("NKM")
        return Said(name, lambda v: v[name])

    def subscript(self, name, text):
        if self.style == 1 and text in ("i", "j", "1", "2") and self.random.random() < 0.5:
            return name + text.translate(str.maketrans("ij12", "ᵢⱼ₁₂"))
        return f"{name}_{text}" if len(text) == 1 else f"{name}_{{{text}}}"

    def element(self, index, offset=0, name=None):
        name = name or self.random.choice("AB")
        text = self.subscript(name, f"{index}{offset:+}" if offset else index)
        return Said(text, lambda v: v[name][v[index] + offset - self.first])

    def value(self):
        """A bound: a number, or a small formula of the single names."""
        one, other, factor = self.name(), self.name(), self.random.randint(2, 3)
        x, y = one.meaning, other.meaning
        half = self.one_of(*[f"{one.text}/{factor}"] * 2, rf"\frac{{{one.text}}}{{{factor}}}")
        floor = self.one_of(f"floor({half})", f"⌊{half}⌋", rf"\left\lfloor {half} \right\rfloor")
        ceiling = self.one_of(f"ceil({half})", f"⌈{half}⌉", rf"\lceil {half} \rceil")
        square = one.text + self.one_of("^2", "²", "^{2}")
        least = self.one_of("min", "min", r"\min")
        pairs = f"{one.text}({other.text}{self.spell('-')}1)"
        return self.random.choice(
            [
                self.number(),
                one,
                Said(f"{factor}{one.text}", lambda v: factor * x(v)),
                Said(f"{one.text}{self.spell('*')}{other.text}", lambda v: x(v) * y(v)),
                Said(f"{one.text}{self.spell('-')}1", lambda v: x(v) - 1),
                Said(half, lambda v: Fraction(x(v), factor)),
                Said(f"{half}{self.spell('*')}3", lambda v: Fraction(x(v), factor) * 3),
                Said(floor, lambda v: x(v) // factor),
                Said(ceiling, lambda v: math.ceil(Fraction(x(v), factor))),
                Said(square, lambda v: x(v) ** 2),
                Said(f"{least}({one.text}, {factor})", lambda v: min(x(v), factor)),
                Said(f"{pairs}/2", lambda v: Fraction(x(v) * (y(v) - 1), 2)),
                Said(f"|{one.text}{self.spell('-')}2|", lambda v: abs(x(v) - 2)),
            ]
        )

    def compared(self, left, right, among=tuple(_SIGNS)):
        sign = self.sign(among)
        text = f"{left.text}{sign.text}{right.text}"
        return Said(text, lambda v: sign.meaning(left.meaning(v), right.meaning(v)))

    def span(self, index, skip_first=0, skip_last=0):
        """The range of an index, and the values that it has."""
        low = self.first + skip_first
        excess = self.first - 1 - skip_last
        high = f"N{excess:+}" if excess else "N"
        beyond = f"N{excess + 1:+}" if excess + 1 else "N"
        at_most = self.spell("<=")
        text = self.random.choice(
            [
                f"{low}{at_most}{index}{at_most}{high}",
                f"{low}{at_most}{index}{self.spell('<')}{beyond}",
                f"{index} = {low}, {low + 1}, {self.spell('...')}, {high}",
            ]
        )
        return Said(text, lambda v: range(low, v["N"] + excess + 1))

    def wherever(self, claim, span, index="i"):
        text = self.random.choice([f"{claim.text} ({span.text})", f"{claim.text} for {span.text}"])
        return Said(text, lambda v: all(claim.meaning(v | {index: k}) for k in span.meaning(v)))

    def run(self, name, join, skip_last=0):
        """The values of a list, written with dots."""
        excess = self.first - 1 - skip_last
        starts = range(self.first, self.first + self.random.randint(1, 2))
        terms = [self.subscript(name, str(start)) for start in starts]
        terms += [self.spell("..."), self.subscript(name, f"N{excess:+}" if excess else "N")]
        return Said(join.join(terms), lambda v: v[name][: v["N"] - skip_last])

    def rule_of_single_names(self):
        return self.compared(Said("K + M", lambda v: v["K"] + v["M"]), self.value())

    def rule_of_a_chain_and_another(self):
        low, rising = self.number(0, 1), self.sign(("<", "<="))
        high = self.random.choice([Said("N", lambda v: v["N"]), self.number(2, 4)])
        a, b = self.element("i", name="A"), self.element("i", name="B")
        chain = f"{low.text}{self.spell('<=')}{a.text}, {b.text}{rising.text}{high.text}"
        other = self.compared(a, b)

        def at(v):
            ends = a.meaning(v), b.meaning(v)
            within = low.meaning(v) <= min(ends) and rising.meaning(max(ends), high.meaning(v))
            return within and other.meaning(v)

        text = f"{chain}{self.random.choice([', ', '; ', ' and '])}{other.text}"
        return Said(text, lambda v: all(at(v | {"i": i + 1}) for i in range(v["N"])))

    def rule_of_a_part_of_a_list(self):
        position = Said("i", lambda v: v["i"])
        claim = self.compared(self.element("i"), self.random.choice([self.value(), position]))
        return self.wherever(claim, self.span("i", *self.random.choices((0, 1), k=2)))

    def rule_of_a_list_from_another_start(self):
        self.first = self.random.choice((0, 2))
        claim = self.compared(self.element("i"), Said("i", lambda v: v["i"]))
        return self.wherever(claim, self.span("i"))

    def rule_of_neighbours(self):
        self.first = self.random.choice((0, 1))
        offset = self.random.choice((1, -1))
        claim = self.compared(self.element("i", name="A"), self.element("i", offset, "A"))
        return self.wherever(claim, self.span("i", offset < 0, offset > 0))

    def rule_of_neighbours_with_or(self):
        one = self.compared(self.element("i"), self.number())
        other = self.compared(self.element("i", 1), self.element("i"))
        claim = Said(f"{one.text} or {other.text}", lambda v: one.meaning(v) or other.meaning(v))
        return self.wherever(claim, self.span("i", self.random.randint(0, 1), 1))

    def rule_with_a_condition(self):
        condition = self.compared(self.element("i", name="B"), self.number())
        claim = self.compared(self.element("i", name="A"), self.value())
        implies = self.one_of(" implies ", " ⇒ ", r" \Rightarrow ")
        text = self.random.choice(
            [
                f"If {condition.text}, then {claim.text}.",
                f"{claim.text} if {condition.text}",
                f"{condition.text}{implies}{claim.text}",
            ]
        )

        def meaning(v):
            rows = [v | {"i": i + 1} for i in range(v["N"])]
            return all(claim.meaning(row) for row in rows if condition.meaning(row))

        return Said(text, meaning)

    def rule_of_two_positions(self):
        def pair(index, names):
            one, other = (self.element(index, name=name) for name in names)
            return Said(f"({one.text}, {other.text})", lambda v: (one.meaning(v), other.meaning(v)))

        claim = self.random.choice(
            [
                self.compared(self.element("i"), self.element("j")),
                self.compared(pair("i", "AB"), pair("j", self.random.choice(["AB", "BA"])), ["!="]),
            ]
        )
        order = self.sign(("<", ">", "!="))
        at_most = self.spell("<=")
        remarks = [f"i{order.text}j", f"1{at_most}i, j{at_most}N, i{order.text}j"]

        def meaning(v):
            pairs = product(range(1, v["N"] + 1), repeat=2)
            return all(claim.meaning(v | {"i": i, "j": j}) for i, j in pairs if order.meaning(i, j))

        return Said(f"{claim.text} ({self.random.choice(remarks)})", meaning)

    def rule_of_a_grid(self):
        def cell():
            row, column = self.random.choice(["ij", "ji", "ii", "i1", "1j", "j1"])
            text = f"G_{{{row},{column}}}" if row != "i" else f"G_{{{row}{column}}}"
            return Said(text, lambda v: v["G"][v.get(row, 1) - 1][v.get(column, 1) - 1])

        # With `!=`, a statement takes it for granted that the two cells are not the same.
        signs = ("<", "<=", "=", ">=")
        claim = self.compared(
            cell(), self.random.choice([cell(), cell(), self.element("j")]), signs
        )
        at_most = self.spell("<=")

        def meaning(v):
            pairs = product(range(1, v["N"] + 1), repeat=2)
            return all(claim.meaning(v | {"i": i, "j": j}) for i, j in pairs)

        return Said(f"{claim.text} (1{at_most}i, j{at_most}N)", meaning)

    def rule_of_rows_or_columns(self):
        is_row = self.random.random() < 0.5

        def cell(place):
            return f"G_{{j,{place}}}" if is_row else f"G_{{{place},j}}"

        def lines(v):
            return v["G"] if is_row else list(zip(*v["G"], strict=True))

        if self.random.random() < 0.3:
            text = f"{cell('i')}{self.spell('!=')}{cell('k')} (i{self.spell('!=')}k)"
            return Said(text, lambda v: all(len(set(line)) == v["N"] for line in lines(v)))
        total, function = self.random.choice(
            [
                (rf"\sum_{{i=1}}^{{N}} {cell('i')}", sum),
                (f"{cell(1)} + {self.spell('...')} + {cell('N')}", sum),
                (rf"\max_i {cell('i')}", max),
                (f"gcd({cell(1)}, {self.spell('...')}, {cell('N')})", lambda line: math.gcd(*line)),
            ]
        )
        claim = self.compared(Said(total, lambda v: function(v["line"])), self.value())
        return Said(claim.text, lambda v: all(claim.meaning(v | {"line": one}) for one in lines(v)))

    def rule_of_the_earlier_values(self):
        earlier = Said(r"\sum_{j=1}^{i-1} B_j", lambda v: sum(v["B"][: v["i"] - 1]))
        return self.wherever(self.compared(self.element("i"), earlier), self.span("i"))

    def rule_of_a_sum(self):
        skip = self.random.randint(0, 1)
        name = self.random.choice("AB")
        term = self.subscript(name, "i")
        last = "{N-1}" if skip else "N"
        sigma = self.one_of(r"\sum", "∑", r"\displaystyle\sum\limits")
        dotted = self.run(name, " + ", skip)
        text = self.random.choice([f"{sigma}_{{i=1}}^{last} {term}", dotted.text])
        return self.compared(Said(text, lambda v: sum(dotted.meaning(v))), self.value())

    def rule_of_an_order(self):
        self.first = self.random.choice((0, 1))
        order = self.sign(("<", "<=", ">", ">="))
        run = self.run("A", order.text)
        before, after = self.sign(("<", "<=", "=", ">")), self.sign(("<", "<=", "=", ">="))
        low, high = self.number(0, 2), self.name()

        def meaning(v):
            values = run.meaning(v)
            in_order = all(order.meaning(*two) for two in pairwise(values))
            starts = before.meaning(low.meaning(v), values[0])
            return in_order and starts and after.meaning(values[-1], high.meaning(v))

        return Said(f"{low.text}{before.text}{run.text}{after.text}{high.text}", meaning)

    def rule_of_listed_values(self):
        run, high = self.run("B", ", ", self.random.randint(0, 1)), self.value()
        text = f"1{self.spell('<=')}{run.text}{self.spell('<=')}{high.text}"
        return Said(text, lambda v: all(1 <= b <= high.meaning(v) for b in run.meaning(v)))

    def rule_of_an_interval_or_a_set(self):
        low, high = self.random.randint(0, 1), self.random.randint(2, 4)
        opener, closer = self.random.choice(["[]", "[)", "(]", "()", "{}"])
        allowed = range(low + (opener == "("), high + (closer == "]"))
        if opener == "{":
            allowed = low, high
            opener, closer = self.one_of("{}", "{}", (r"\{", r"\}"))
        is_in = self.random.random() < 0.7
        sign = (
            self.one_of(r"\in", "∈", r"\in") if is_in else self.one_of(r"\notin", "∉", r"\not\in")
        )
        text = f"K {sign} {opener}{low}, {high}{closer}"
        return Said(text, lambda v: (v["K"] in allowed) == is_in)

    def rule_of_a_congruence(self):
        modulus, other = self.random.randint(2, 3), self.random.choice([self.number(), self.name()])
        text = self.one_of(
            f"K + N = {other.text} (mod {modulus})",
            f"K + N ≡ {other.text} mod {modulus}",
            rf"K + N \equiv {other.text} \pmod{{{modulus}}}",
        )
        return Said(text, lambda v: (v["K"] + v["N"] - other.meaning(v)) % modulus == 0)


def values(random):
    """The values of a small input. Lists are often in order, and grids often symmetric."""
    size = random.randint(1, 4)

    def some():
        drawn = random.choices(range(random.randint(0, 1), random.randint(2, 6)), k=size)
        return random.choice([drawn, sorted(drawn), sorted(drawn, reverse=True)])

    grid = [some() for _ in range(size)]
    if random.random() < 0.5:
        grid = [[grid[min(i, j)][max(i, j)] for j in range(size)] for i in range(size)]
    singles = {"N": size, "K": random.randint(0, 4), "M": random.randint(0, 4)}
    return singles | {"A": some(), "B": some(), "G": grid}


def written(values):
    rows = [[values[name] for name in "NKM"], values["A"], values["B"], *values["G"]]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)

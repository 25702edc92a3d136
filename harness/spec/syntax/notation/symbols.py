"""The ways in which people spell each symbol, in ASCII, Unicode and LaTeX."""

from __future__ import annotations

import ast

# The first spelling is the one that the grammar knows.
_SPELLINGS = (
    r"<= ≤ ≦ ⩽ \le \leq \leqq \leqslant",
    r">= ≥ ≧ ⩾ \ge \geq \geqq \geqslant",
    r"< \lt",
    r"> \gt",
    r"= ==",
    r"!= ≠ \ne \neq \not=",
    r"≡ \equiv",
    r"≢ \not\equiv",
    r"∈ \in",
    r"∉ \notin \not\in",
    r"⇒ → ⟹ \Rightarrow \Longrightarrow \implies \rightarrow",
    r"… ⋯ ... .. \dots \ldots \cdots \dotsb \dotsc",
    r"- − –",
    r"* × · ⋅ ∙ ∗ ・ \times \cdot \ast",
    r"/ ÷ ⁄ \div",
    r"% \%",
    r"& \&",
    r"^ **",
    r"_ \_",
    r"| \vert \lvert \rvert",
    r"∣ \mid",
    r"∤ \nmid",
    r"\{ \lbrace",
    r"\} \rbrace",
    r"[ \lbrack",
    r"] \rbrack",
    r"⌊ \lfloor",
    r"⌋ \rfloor",
    r"⌈ \lceil",
    r"⌉ \rceil",
    r"∑ Σ \sum \Sigma",
    r"∏ \prod",
    r"\frac \dfrac \tfrac \cfrac",
    r"\binom \dbinom \tbinom",
    r"\pmod",
    r"and && ∧ \land \wedge",
    r"or ∨ \lor \vee",
    r"not ¬ \lnot \neg",
    r"for ∀ \forall",
    r"mod \mod \bmod",
    r", 、",
    r". 。",
    *["+", "//", "<<", ">>", "~", "(", ")", "{", "}", ";", ":"],
)
SYMBOLS = {spelling: row.split()[0] for row in _SPELLINGS for spelling in row.split()}

# Commands that are the names of functions.
FUNCTIONS = {r"\min": "min", r"\max": "max", r"\gcd": "gcd", r"\lcm": "lcm"}
# Commands that only change the look of what follows them in braces.
_FONTS = r"""
    \mathrm \mathit \mathbf \mathsf \boldsymbol \bm \text \textrm \textit \textbf \mbox
    \operatorname
"""
FONTS = frozenset(_FONTS.split())
# Commands that only change the look of the rest of their braces.
SWITCHES = frozenset([r"\rm", r"\it", r"\bf"])
# Commands that only change a size or a gap.
_GAPS = r"""
    \left \right \big \bigl \bigr \Big \Bigl \Bigr \bigg \biggl \biggr \displaystyle \textstyle
    \limits \nolimits \quad \qquad \space \thinspace \enspace \, \; \: \! \( \) \[ \]
"""
GAPS = frozenset(_GAPS.split())

SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱʲᵏᵐⁿᴷᴹᴺ", "0123456789+-ijkmnKMN"))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙ", "0123456789+-ijkmn"))

SIGNS: dict[str, type[ast.cmpop]] = {
    "<": ast.Lt,
    "<=": ast.LtE,
    ">": ast.Gt,
    ">=": ast.GtE,
    "=": ast.Eq,
    "!=": ast.NotEq,
    "in": ast.In,
    "not in": ast.NotIn,
}
RISING = ("<", "<=")
FALLING = (">", ">=")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
# Everything that can stand between the two sides of a condition.
RELATIONS = (*SIGNS, "∈", "∉", "≡", "≢", "∣", "∤")

OPENERS = ("(", "[", "{", r"\{")
CLOSERS = (")", "]", "}", r"\}")

"""Parsing a whole spec."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from harness.spec.syntax.code import require_known_names
from harness.spec.syntax.description import Description, Level
from harness.spec.syntax.expression import expression
from harness.spec.syntax.goals import add_goals, is_a_goal
from harness.spec.syntax.layout import BLANK, LayoutParser
from harness.spec.syntax.makers import add_makers, is_a_maker
from harness.spec.syntax.outputs import of_the_input
from harness.spec.syntax.rules import MATCHES, PATTERN_PART, add_rules, texts_of
from harness.spec.syntax.source import SourceLine, SpecError

MAX_LETTERS, MAX_LINE_LETTERS = 1 << 16, 1000
_BEFORE_COMMENT = re.compile(r"""(?:'[^']*'|"[^"]*"|[^#])*""")


def parse(
    text: str, name: str, more_rules: Sequence[str] = (), has_empty_lines: bool = False
) -> Description:
    """Parse the text of the file `name`, with `more_rules` as if they stood at its end.

    With `has_empty_lines`, an empty line within the layout is a line of the input.
    """
    if len(text) > MAX_LETTERS:
        raise SpecError(f"{name} is too long for a spec, which may have {MAX_LETTERS:,} letters")
    lines = _source_lines(text, name, has_empty_lines)
    where = next((at for at, line in enumerate(lines) if _is_where(line)), len(lines))
    layout = lines[:where]
    if not layout:
        raise SpecError(f"{name} describes no input: begin with its lines, such as `n` and `a[n]`")
    added = (_source_line("where", rule) for rule in more_rules)
    rules = [rule for rule in (*lines[where + 1 :], *added) if rule.text]

    # Code among the rules runs last.
    last_code = [rule._replace(indent=layout[0].indent) for rule in rules if _is_own_code(rule)]
    rules = [rule for rule in rules if not _is_own_code(rule)]

    whole = Description(Level(None, expression("1"), layout[0], "_i", ast.Constant(1)))
    patterns = {text_name: rule for rule in rules for text_name in texts_of(rule)}
    whole.layout = LayoutParser(whole, patterns).layout([*layout, *last_code])
    require_known_names(whole)
    goals = [rule for rule in rules if is_a_goal(whole, rule)]
    makers = [rule for rule in rules if is_a_maker(rule)]
    add_rules(whole, [rule for rule in rules if rule not in (*goals, *makers)])
    add_goals(whole, goals)
    description = of_the_input(whole)
    add_makers(description, makers)
    return description


def _is_own_code(line: SourceLine) -> bool:
    return line.is_code and line.number > 0


def _source_lines(text: str, name: str, has_empty_lines: bool) -> list[SourceLine]:
    lines: list[SourceLine] = []
    empty_places: list[str] = []
    for number, raw in enumerate(text.splitlines(), 1):
        line = _source_line(f"{name}:{number}", raw)
        has_empty_lines = has_empty_lines and not _is_where(line)
        if line.text:
            if has_empty_lines and lines and not line.is_code:
                lines += [SourceLine(place, BLANK, line.indent) for place in empty_places]
            lines.append(line)
            empty_places = []
        elif not raw.strip():
            empty_places.append(line.place)
    return lines


def _is_where(line: SourceLine) -> bool:
    return line.text.lower().rstrip(": ") == "where"


def _source_line(place: str, raw: str) -> SourceLine:
    raw = raw.expandtabs(4)
    line = SourceLine(place, raw.strip(), len(raw) - len(raw.lstrip()))
    if line.is_code:
        # Python refuses the no-break spaces that come with pasting from a page.
        line = line._replace(text=line.text.replace("\N{NO-BREAK SPACE}", " "))
    else:
        line = line._replace(text=_without_comment(line.text))
    if len(line.text) > MAX_LINE_LETTERS:
        raise line.error(f"a line may have {MAX_LINE_LETTERS:,} letters")
    return line


def before_comment(text: str) -> str:
    code = _BEFORE_COMMENT.match(text)
    return code[0] if code else text


def _without_comment(text: str) -> str:
    match = MATCHES.fullmatch(text)
    if match is None:
        return before_comment(text).strip()
    # In a pattern, a comment begins after a space that is in no class of letters.
    for part in PATTERN_PART.finditer(text, match.start(2)):
        if part[0] == "#" and part.start() > match.start(2) and text[part.start() - 1] == " ":
            return text[: part.start()].strip()
    return text

"""Putting the constraints, the subtasks and single bounds into a statement's source."""

import difflib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from harness.data.files import shown
from harness.data.text import first_few
from harness.errors import UsageError
from harness.formats.statements.words import Words
from harness.model.groups import figure
from harness.model.statement import Constraints, Document, Phrase, Span, Title, phrase_of

_PLACEHOLDER = re.compile(r"\{\{\s*([^\W\d][\w.]*)\s*\}\}")
_LATEX_COMMENT = re.compile(r"(?<!\\)%.*")
_LISTS = ("constraints", "subtasks")
# In mathematics, a long number is set in groups of three, and a round one as a power.
_LONG = re.compile(r"-?\d{5,}")
_ROUND = re.compile(r"(-?)([1-9])(0{6,})")
# What comes before a title on its line, and the title. The key is whether it is Markdown.
_TITLES = {
    True: re.compile(r"\A(\s*)# +(.+?)[ #]*\n"),
    False: re.compile(r"(?m)^([^%\n]*?)\\problemname\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"),
}
_LATEX_LETTERS = {
    **{letter: f"\\{letter}" for letter in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}
# Of a heading in the first line, these are a section, and not the title.
_SECTIONS = ("description", "statement", "problem", "task", "legend", "input")


class SubtaskRow(NamedTuple):
    name: str
    points: float
    rules: Sequence[Phrase]
    needs: Sequence[str] = ()


class Facts(NamedTuple):
    """What a statement may ask for."""

    constraints: Constraints | None = None
    subtasks: Sequence[SubtaskRow] = ()
    constants: Mapping[str, str] = {}


def placeholders(text: str) -> set[str]:
    return set(_PLACEHOLDER.findall(text))


def split_title(text: str, document: Document) -> tuple[Title | None, str]:
    """Return the title that a document gives itself, if it does, and the source without it."""
    match = _TITLES[document.is_markdown].search(text)
    if match is None or (document.is_markdown and match[2].lower() in _SECTIONS):
        return _title(document.title or "", document), text
    # BAPCtools has a command for the name in problem.yaml.
    source = match[2].replace(r"\problemyamlname", "").strip()
    return _title(source, document), text[: match.end(1)] + text[match.end() :]


def _title(source: str, document: Document) -> Title | None:
    if not source:
        return None
    if document.is_markdown:
        plain = "".join(span.text for span in phrase_of(source))
    else:
        plain = re.sub(r"\\([#$%&_{} ])|\\text[a-z]{2}(?=\{)|\\\W|[\\${}]", r"\1", source)
    return Title(plain, source)


def latex_title(title: Title, document: Document) -> str:
    if title.source is None:
        return latex_text(title.plain)
    return _Latex().phrase(phrase_of(title.source)) if document.is_markdown else title.source


def filled(text: str, document: Document, facts: Facts, words: Words) -> str:
    writer = _Markdown() if document.is_markdown else _Latex()
    bounds = facts.constraints.bounds if facts.constraints else {}

    def value(match: re.Match[str]) -> str:
        name = match[1]
        line = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        if not document.is_markdown and _LATEX_COMMENT.search(line):
            return match[0]
        if name in facts.constants:
            return facts.constants[name]
        if name in bounds:
            return _number(bounds[name], in_math=len(re.findall(r"(?<!\\)\$", line)) % 2 == 1)
        if name == "constraints" and facts.constraints:
            return writer.bullets([writer.phrase(rule) for rule in facts.constraints.rules])
        if name == "subtasks" and facts.subtasks:
            return writer.table(_subtask_rows(facts.subtasks, writer, words))
        fault = _fault(name, bounds)
        if fault:
            number = text.count("\n", 0, match.start()) + 1
            raise UsageError(f"{shown(document.path)}:{number}: {match[0]} {fault}")
        return match[0]

    return _PLACEHOLDER.sub(value, text)


def _fault(name: str, bounds: Mapping[str, str]) -> str | None:
    """Say what is wrong with a placeholder. LaTeX has double braces of its own, which are fine."""
    if name == "constraints":
        return "needs a spec: give the problem one with spec="
    if name == "subtasks":
        return "needs groups: give the plan some with groups="
    if "." in name:
        known = f"the spec has {first_few(list(bounds), 12)}" if bounds else "there is no spec"
        return f"is no bound that is a number: {known}"
    meant = difflib.get_close_matches(name.lower(), _LISTS, cutoff=0.8)
    return f"is unknown: write {{{{{meant[0]}}}}}" if meant else None


def _number(digits: str, in_math: bool) -> str:
    if not (in_math and _LONG.fullmatch(digits)):
        return digits
    match = _ROUND.fullmatch(digits)
    if match is None:
        return f"{int(digits):,}".replace(",", r"\,")
    sign, first, zeros = match.groups()
    factor = "" if first == "1" else rf"{first} \cdot "
    return f"{sign}{factor}10^{{{len(zeros)}}}"


def latex_text(text: str) -> str:
    return "".join(_LATEX_LETTERS.get(letter, letter) for letter in text)


class _Latex:
    def phrase(self, phrase: Phrase) -> str:
        return "".join(self._span(*span) for span in phrase)

    def _span(self, kind: str, text: str) -> str:
        if kind == "math":
            return f"${text}$"
        return rf"\texttt{{{latex_text(text)}}}" if kind != "text" else latex_text(text)

    def bullets(self, items: list[str]) -> str:
        lines = "".join(f"\\item {item}\n" for item in items)
        return f"\\begin{{itemize}}\n{lines}\\end{{itemize}}"

    def table(self, rows: list[list[str]]) -> str:
        head, *body = (" & ".join(row) + " \\\\\n" for row in rows)
        lines = f"\\hline\n{head}\\hline\n{''.join(body)}\\hline\n"
        tabular = f"\\begin{{tabular}}{{lrl}}\n{lines}\\end{{tabular}}"
        return f"\\begin{{center}}\n{tabular}\n\\end{{center}}"


class _Markdown:
    def phrase(self, phrase: Phrase) -> str:
        return "".join(self._span(*span) for span in phrase)

    def _span(self, kind: str, text: str) -> str:
        if kind == "math":
            return f"${text.strip()}$"
        if kind != "text":
            return f"`` {text} ``" if "`" in text else f"`{text}`"
        return re.sub(r"[\\`*_\[\]<>|$#~^]", r"\\\g<0>", text)

    def bullets(self, items: list[str]) -> str:
        return "\n" + "".join(f"- {item}\n" for item in items)

    def table(self, rows: list[list[str]]) -> str:
        head, *body = (f"| {' | '.join(row)} |\n" for row in rows)
        return f"\n{head}|:--|--:|:--|\n{''.join(body)}"


def _subtask_rows(
    subtasks: Sequence[SubtaskRow], writer: _Latex | _Markdown, words: Words
) -> list[list[str]]:
    def plain(text: str) -> str:
        return writer.phrase((Span("text", text),))

    rows = [[plain(words[key]) for key in ("subtask", "points", "constraints")]]
    # An export numbers the folders of the groups in the same order.
    numbers = {subtask.name: str(number) for number, subtask in enumerate(subtasks, 1)}
    for subtask in subtasks:
        rules = [writer.phrase(rule) for rule in subtask.rules] or [plain(words["unconstrained"])]
        if subtask.needs:
            needed = ", ".join(numbers[name] for name in subtask.needs)
            rules.append(plain(f"{words['needs']} {needed}"))
        number = numbers[subtask.name]
        label = number if subtask.name == number else f"{number} ({subtask.name})"
        rows.append([plain(label), figure(subtask.points), "; ".join(rules)])
    return rows

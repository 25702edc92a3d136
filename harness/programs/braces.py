"""The functions that a source in C, C++ or Java defines, as far as its braces show them.

A parser could lose a whole function to a macro in its body, such as `FOR(i, n) {`.
"""

import re
from collections.abc import Iterator, Sequence

from harness.programs.definition import Definition

_NOT_CODE = re.compile(
    r"""//[^\r\n]*|/\*.*?\*/|\"\"\".*?\"\"\"|\bR"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*\""""
    r"""|(?<!\d)'(?:\\.|[^'\\\n])*'|^[ \t]*#(?:\\\r?\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)
_MARK = re.compile(r"[(){};]")
_DECORATION = re.compile(
    r"@\w+(?:\s*\([^()]*\))?|__attribute__\s*\(\(.*?\)\)|\[\[.*?\]\]"
    r"|\b(?:public|private|protected)\s*:(?!:)"
)
_TEMPLATE = re.compile(r"^\s*template\s*<[^{}()]*?>")
_SCOPE = re.compile(r"^[^(]*?\b(?:class|struct|interface|enum|record|namespace)\s+(\w+)")
_FUNCTION = re.compile(r"[^(=]*?(?:(\w+)\s*::\s*)?\b(\w+)\s*(?:=\s*\[[^\]]*\]\s*)?\((.*)\)", re.S)


def only_code(text: str, keeps_macros: bool = False) -> str:
    """Blank the comments, the strings and the preprocessor's lines. All else keeps its place."""

    def blanked(match: re.Match[str]) -> str:
        is_kept = keeps_macros and re.match(r"\s*#\s*define\b", match[0])
        return match[0] if is_kept else re.sub(r"[^\n]", " ", match[0])

    return _NOT_CODE.sub(blanked, text)


def definitions(text: str) -> Iterator[Definition]:
    code = only_code(text)
    # The name of each open class, and None for any other block.
    scopes: list[str | None] = []
    start = parentheses = 0
    for mark in _MARK.finditer(code):
        if mark[0] in "()":
            parentheses = max(parentheses + (1 if mark[0] == "(" else -1), 0)
        if parentheses or mark[0] in "()":
            continue
        head = " ".join(_DECORATION.sub(" ", code[start : mark.start()]).split())
        start = mark.end()
        if mark[0] == "}":
            scopes = scopes[:-1]
        elif mark[0] == "{":
            bare = _TEMPLATE.sub("", head)
            scope = _SCOPE.match(bare)
            function = None if scope or None in scopes else _FUNCTION.match(bare)
            if function:
                owner = function[1] or ".".join(filter(None, scopes))
                yield Definition(function[2], owner, head, _parameters(function[3]))
            scopes.append(scope and scope[1])


def _parameters(text: str) -> tuple[str, ...]:
    parameters = [""]
    depth = 0
    for letter in text:
        depth += (letter in "<({") - (letter in ">)}")
        if letter == "," and depth == 0:
            parameters.append("")
        else:
            parameters[-1] += letter
    return tuple(filter(None, map(str.strip, parameters)))


def has_main(text: str) -> bool:
    return any(definition.name == "main" for definition in definitions(text))


def renamed(text: str, names: Sequence[str]) -> str:
    """Give other names to the identifiers that match these patterns: a driver needs them itself."""
    pattern = rf"\b(?:{'|'.join(names)})\b"
    for match in reversed(list(re.finditer(pattern, only_code(text, keeps_macros=True)))):
        text = f"{text[: match.end()]}_of_the_solution{text[match.end() :]}"
    return text

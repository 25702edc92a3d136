"""What a Java file must be called and which class starts it, whatever its author named them."""

import re
from typing import NamedTuple

_NOT_CODE = re.compile(
    r'''//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\'''', re.S
)
_PACKAGE = re.compile(r"\bpackage\s+([\w$.\s]+);")
_LANDMARK = re.compile(
    r"(?<![\w$.])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)"
    r"|(?P<public>\bpublic\b)"
    r"|(?P<main>\bvoid\s+main\s*\(\s*(?:final\s+)?(?:java\.lang\.)?String\b[^,)]*[\[.][^,)]*\))"
    r"|(?P<mark>[{};])"
)


class Classes(NamedTuple):
    public: str
    main: str


def classes(source: str) -> Classes:
    code = _NOT_CODE.sub(" ", source)
    public = declared = ""
    is_public = False
    scopes: list[str] = []
    mains: list[str] = []
    for landmark in _LANDMARK.finditer(code):
        if landmark["type"]:
            declared = landmark["type"]
            public = declared if is_public and not scopes else public
        elif landmark["public"]:
            is_public = True
        elif landmark["main"]:
            mains += ["$".join(scopes)] if scopes else []
        else:
            if landmark["mark"] == "{":
                scopes.append(declared)
            elif landmark["mark"] == "}":
                scopes = scopes[:-1]
            declared, is_public = "", False
    preferred = [name for name in (public, "Main") if name in mains]
    main = next(iter(preferred + mains), public or "Main")
    package = _PACKAGE.search(code)
    prefix = "".join(package[1].split()) + "." if package else ""
    return Classes(public or "Main", prefix + main)

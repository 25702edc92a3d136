"""What a Java file must be called and which class starts it, whatever its author named them."""

import re
from pathlib import Path
from typing import NamedTuple

from harness.programs.braces import only_code

_PACKAGE = re.compile(r"\bpackage\s+([\w$.\s]+);")
_LANDMARK = re.compile(
    r"(?<![\w$.])(?:class|interface|enum|record)\s+(?P<type>[\w$]+)"
    r"|(?P<public>\bpublic\b)"
    r"|(?P<main>\bvoid\s+main\s*\(\s*(?:final\s+)?(?:java\.lang\.)?String\b[^,)]*[\[.][^,)]*\))"
    r"|(?P<bare>\bvoid\s+main\s*\(\s*\))"
    r"|(?P<mark>[{};])"
)


class Classes(NamedTuple):
    public: str
    main: str


def classes(source: str) -> Classes:
    """Find the public class, after which the file must be named, and the class that starts it."""
    code = only_code(source)
    public = declared = ""
    is_public = False
    scopes: list[str] = []
    mains: list[str] = []
    bare_mains: list[str] = []
    for landmark in _LANDMARK.finditer(code):
        if landmark["type"]:
            declared = landmark["type"]
            public = declared if is_public and not scopes else public
        elif landmark["public"]:
            is_public = True
        elif landmark["main"] or landmark["bare"]:
            # Since Java 25 a method may stand outside any class, which is then named by the file.
            if not scopes:
                return Classes("Main", "Main")
            found = mains if landmark["main"] else bare_mains
            found.append("$".join(scopes))
        else:
            if landmark["mark"] == "{":
                scopes.append(declared)
            elif landmark["mark"] == "}":
                scopes = scopes[:-1]
            declared = ""
            is_public = False
    mains = mains or bare_mains
    preferred = [name for name in (public, "Main") if name in mains]
    main = next(iter(preferred + mains), public or "Main")
    return Classes(public or "Main", ".".join([*_package(code), main]))


def has_main(source: str) -> bool:
    landmarks = _LANDMARK.finditer(only_code(source))
    return any(landmark["main"] or landmark["bare"] for landmark in landmarks)


def package_root(source: str, folder: Path) -> Path:
    """Return the folder under which the packages lie, for a source file in this folder."""
    package = _package(only_code(source))
    if package and folder.parts[-len(package) :] == tuple(package):
        return folder.parents[len(package) - 1]
    return folder


def sources_of(build: Path, root: Path) -> list[str]:
    """List the files under `root` that javac may have compiled into these classes."""
    names = (path.relative_to(build).with_suffix(".java") for path in build.rglob("*.class"))
    return [str(root / name) for name in names if (root / name).is_file()]


def _package(code: str) -> list[str]:
    package = _PACKAGE.search(code)
    return "".join(package[1].split()).split(".") if package else []

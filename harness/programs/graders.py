"""A grader: the problem's code that reads a case, calls a solution's functions and prints."""

import ast
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.data.files import files_at, shown
from harness.data.text import first_few
from harness.errors import UsageError
from harness.programs import braces, java
from harness.programs.definition import Misfit, misfit
from harness.programs.included import copy_of
from harness.programs.languages import Language, languages, of_extension
from harness.programs.modules import parse_python
from harness.programs.python_code import definitions_in, names_set_by
from harness.programs.source import Source, SourceFile, is_main

_HEADERS = (".h", ".hpp", ".hh")
_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n/]+)"')
_SOLUTION = "solution"


class Grader(NamedTuple):
    """The grader for one language."""

    # All its files by name, and those of them that are sources.
    files: dict[str, Path]
    sources: list[SourceFile]
    # The one that starts the program, unless the solution does.
    starter: SourceFile | None
    # The name of the file in which it looks for the solution, if it does.
    solution_name: str | None


def graders_in(paths: Sequence[Path]) -> dict[str, Grader]:
    """Return the grader of each language that has one, by the name of its row."""
    rows = (row for row in languages().values() if row.extensions)
    found = ((row, grader_for(paths, row)) for row in rows)
    return {row.name: grader for row, grader in found if grader}


def grader_for(paths: Sequence[Path], language: Language) -> Grader | None:
    """`paths` are files, and folders that hold the graders of any languages."""
    for path in paths:
        if not path.exists():
            raise UsageError(f"the grader {shown(path)} does not exist")
    every = [file for path in paths for file in files_at(path)]
    extensions = _extensions_of(language)
    own = [path for path in every if path.suffix in extensions]
    takes_headers = ".cpp" in extensions or ".c" in extensions
    headers = [path for path in every if path.suffix in _HEADERS]
    # A library that is only headers is taken to be for C++.
    has_c = any(path.suffix == ".c" for path in every)
    homes = own or (headers if ".cpp" in extensions and not has_c else [])
    if not homes:
        return None
    folders = {path.parent for path in homes if path not in paths}
    if len(folders) > 1:
        places = first_few(sorted(map(shown, folders)))
        raise UsageError(f"there is a grader in {language.title} in each of {places}: name one")
    near = [path for path in every if path in paths or path.parent in folders]
    others = [
        path for path in near if not _is_source(path) and (takes_headers or path not in headers)
    ]
    files = {path.name: path for path in (*own, *others)}
    sources = [SourceFile.read(path, language) for path in own]
    if language.interpreted:
        return _of_scripts(files, sources, extensions[0])
    starter = next((file for file in sources if braces.has_main(file.text)), None)
    included = (name for file in sources for name in _INCLUDE.findall(file.text))
    missing = [name for name in included if name not in files and _is_a_solution(Path(name))]
    return Grader(files, sources, starter, missing[0] if missing else None)


def _extensions_of(language: Language) -> tuple[str, ...]:
    """A row such as `cpp20` has none, but shares its codes with a row that has."""
    rows = (language, *languages().values())
    alike = (row for row in rows if row is language or row.package_codes == language.package_codes)
    return next((row.extensions for row in alike if row.extensions), ())


def _is_source(path: Path) -> bool:
    return of_extension(path.suffix) is not None


def _is_a_solution(included: Path) -> bool:
    return _is_source(included) or included.stem == _SOLUTION


def _of_scripts(files: dict[str, Path], sources: list[SourceFile], extension: str) -> Grader:
    named = [file for file in sources if is_main(file.path) or "grader" in file.path.stem.lower()]
    starter, *rivals = named or sources
    if rivals:
        names = first_few([file.path.name for file in (starter, *rivals)])
        raise UsageError(f"it is unclear which of {names} starts the grader: name it grader")
    if extension != ".py":
        return Grader(files, sources, starter, _SOLUTION + extension)
    known = {*sys.stdlib_module_names, *(file.path.stem for file in sources)}
    unknown = sorted({name for file in sources for name, _ in _imports(file)} - known)
    if not unknown:
        return Grader(files, sources, None, None)
    if unknown[1:] and _SOLUTION not in unknown:
        cause = f"it is unclear which of {first_few(unknown)} is the solution"
        raise UsageError(f"{shown(starter.path)}: {cause}: import that as `{_SOLUTION}`")
    return Grader(files, sources, starter, f"{_SOLUTION if unknown[1:] else unknown[0]}.py")


def _imports(file: SourceFile) -> Iterator[tuple[str, list[str]]]:
    """Yield each module that a Python file imports, with the names that it takes from that."""
    nodes = list(ast.walk(parse_python(file.content) or ast.Pass()))
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module:
            names = [alias.name for alias in node.names if alias.name != "*"]
            yield node.module.partition(".")[0], names
        for alias in node.names if isinstance(node, ast.Import) else ():
            uses = (one for one in nodes if isinstance(one, ast.Attribute))
            own = [one for one in uses if ast.unparse(one.value) == (alias.asname or alias.name)]
            read = [one.attr for one in own if isinstance(one.ctx, ast.Load)]
            yield alias.name.partition(".")[0], read


def _lacking(file: SourceFile, grader: Grader) -> list[str]:
    """List what a grader in Python takes from the solution, and this file does not have."""
    tree = parse_python(file.content)
    if tree is None or not (grader.solution_name or "").endswith(".py"):
        return []
    has = set(names_set_by(tree))
    imports = (one for source in grader.sources for one in _imports(source))
    wanted = [
        name
        for module, names in imports
        for name in names
        if f"{module}.py" == grader.solution_name
    ]
    return [] if "*" in has else [name for name in wanted if name not in has]


def is_called_by(grader: Grader, file: SourceFile) -> bool:
    """Whether a file goes with the grader, and is no program that stands alone."""
    if file.path.suffix == ".py":
        return not _lacking(file, grader)
    return not (grader.starter and braces.has_main(file.text))


def with_grader(source: Source, paths: Sequence[Path], new_folder: Callable[[], Path]) -> Source:
    """Raises Misfit. The grader's files replace those of the solution that have their names."""
    language = source.language
    grader = grader_for(paths, language)
    if grader is None:
        titles = ", ".join(languages()[name].title for name in graders_in(paths))
        raise Misfit(f"there is no grader for {language.title}, but only for {titles}")
    first = source.files[0]
    for name in _lacking(first, grader):
        raise misfit(name, f"{name}(…), by the grader", definitions_in(first))
    first_copy, *others = copy_of(source, new_folder())
    own = first_copy.with_name(_name_for(first, grader))
    first_copy.replace(own)
    for name, path in grader.files.items():
        own.with_name(name).write_bytes(path.read_bytes())
    others = [path for path in others if path.name not in grader.files]
    graders = {file.path: own.with_name(file.path.name) for file in grader.sources}
    is_included = grader.solution_name and not language.interpreted
    ordered = [*([] if is_included else [own]), *others, *graders.values()]
    files = {path: SourceFile.read(path, language) for path in ordered}
    starter = files[graders[grader.starter.path]] if grader.starter else None
    return Source(source.name, language, tuple(files.values()), starter)


def _name_for(solution: SourceFile, grader: Grader) -> str:
    name = solution.path.name
    if solution.path.suffix.lower() == ".java" and "public" in solution.text:
        name = f"{java.classes(solution.text).public}.java"
    if name in grader.files:
        name = _SOLUTION + solution.path.suffix
    return grader.solution_name or name

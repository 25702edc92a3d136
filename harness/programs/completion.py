"""Making a whole program of a solution, with the code that its problem adds to it."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from harness.data.excerpt import Excerpt
from harness.data.files import shown
from harness.model.problem import CodeRules
from harness.programs import braces, graders
from harness.programs.calls import cpp, driver
from harness.programs.definition import misfit
from harness.programs.failure import FailedBuild
from harness.programs.included import with_included
from harness.programs.languages import Language
from harness.programs.source import Source, SourceFile

# As GNU's linker says it, and as Apple's does.
_UNDEFINED = re.compile(
    r"""(?:undefined reference to [`']|^\s*")((\w+)(?:\[\w+:\w+\])?(?:\(.*\))?)['"]""", re.M
)
_SECOND_MAIN = re.compile(r"(?:multiple definition of|duplicate symbol) [`']_?main'")


def completed(source: Source, rules: CodeRules, new_folder: Callable[[], Path]) -> Source:
    """Raises Misfit."""
    if rules.call:
        return driver.with_driver(source, rules.call, new_folder)
    if rules.graders:
        return graders.with_grader(source, rules.graders, new_folder)
    return with_included(source, rules.included, new_folder)


def is_a_part(file: SourceFile, language: Language, rules: CodeRules) -> bool:
    """Whether a file is to be completed, or is a program that stands alone."""
    if rules.call:
        return driver.defines(file, language, rules.call)
    if rules.graders:
        grader = graders.grader_for(rules.graders, language)
        return grader is not None and graders.is_called_by(grader, file)
    return bool(rules.included)


def with_the_cause(failed: FailedBuild, source: Source, rules: CodeRules) -> FailedBuild:
    """Where only the compiler has seen that a function does not fit, say so before its words."""
    if rules.graders and failed.message:
        failed = _with_the_graders_paths(failed, source, rules)
    said = failed.message.text if failed.message else ""
    undefined = _UNDEFINED.search(failed.said) if rules.graders else None
    if rules.call and cpp.DRIVER_FILE in failed.said.partition("error")[0]:
        name, wanted = rules.call.function, f"{rules.call.signature}, for a result to print"
        said = "" if cpp.DOES_NOT_FIT in failed.said else said
    elif undefined and undefined[2] != "main":
        name = undefined[2]
        wanted = re.sub(r", std::allocator<[^<>]*> |std::(?:__\w+::)?", "", undefined[1])
    elif rules.graders and _SECOND_MAIN.search(failed.said):
        cause = "the solution has a `main`, but the grader starts the program"
        return failed._replace(message=Excerpt.head(cause.encode()), is_a_misfit=True)
    else:
        return failed
    cause = str(misfit(name, wanted, list(braces.definitions(source.files[0].text))))
    message = Excerpt.head(f"{cause}\n{said}".strip().encode(errors="surrogateescape"))
    return failed._replace(message=message, is_a_misfit=True)


def _with_the_graders_paths(failed: FailedBuild, source: Source, rules: CodeRules) -> FailedBuild:
    """The compiler has seen copies of its files, which seemed to lie beside the solution."""
    grader = graders.grader_for(rules.graders, source.language)
    folder = source.name if os.path.isdir(source.name) else os.path.dirname(source.name)
    said = failed.said
    for name, path in grader.files.items() if grader else ():
        copy = re.escape(os.path.join(folder, name))
        said = re.sub(rf"(?<!\S){copy}\b", shown(path).replace("\\", r"\\"), said)
    return failed._replace(message=Excerpt.head(said.encode(errors="surrogateescape")), said=said)

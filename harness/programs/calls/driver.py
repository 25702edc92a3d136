"""Building a solution with the driver that its language's row names."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.errors import UsageError
from harness.model.call import FunctionCall
from harness.programs import braces
from harness.programs.calls import cpp, java, python
from harness.programs.definition import Definition, misfit
from harness.programs.languages import Language
from harness.programs.python_code import definitions_in
from harness.programs.source import Source, SourceFile

NewFolder = Callable[[], Path]


class Driver(NamedTuple):
    definitions: Callable[[SourceFile], list[Definition]]
    # Says why one of them cannot be called, if that is plain to see.
    objection: Callable[[Definition, FunctionCall, Sequence[Definition]], str | None]
    added_to: Callable[[Source, Definition, FunctionCall, NewFolder], Source]


def _in_braces(file: SourceFile) -> list[Definition]:
    return list(braces.definitions(file.text))


_DRIVERS = {
    "cpp": Driver(_in_braces, cpp.objection, cpp.with_driver),
    "java": Driver(_in_braces, java.objection, java.with_driver),
    "python": Driver(definitions_in, python.objection, python.with_driver),
}


def defines(file: SourceFile, language: Language, call: FunctionCall) -> bool:
    driver = _DRIVERS.get(language.driver)
    defined = driver.definitions(file) if driver else []
    return any(definition.name == call.function for definition in defined)


def with_driver(source: Source, call: FunctionCall, new_folder: NewFolder) -> Source:
    """Raises Misfit. A method of `Solution` comes before a helper that has the same name."""
    driver = _DRIVERS.get(source.language.driver)
    if driver is None:
        cause = f"--call has no driver for {source.name}, which is in {source.language.title}"
        raise UsageError(f"{cause}: it takes Python, C++ and Java")
    first = source.files[0]
    defined = driver.definitions(first)
    namesakes = [one for one in defined if one.name == call.function]
    objections = {one: driver.objection(one, call, defined) for one in namesakes}
    fitting = [one for one, objection in objections.items() if objection is None]
    if not fitting:
        raise misfit(
            call.function, call.signature, defined, next(iter(objections.values()), "") or ""
        )
    chosen = max(reversed(fitting), key=lambda one: one.owner == "Solution")
    return driver.added_to(source, chosen, call, new_folder)

"""Adding a problem's own code, such as a driver or a library, to a solution."""

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from harness.data.files import files_below
from harness.programs import modules
from harness.programs.source import Source, is_main, read_source


def with_included(
    source: Source, included: Mapping[str, Path], new_folder: Callable[[], Path]
) -> Source:
    """Return the source with the problem's files for its language, which replace its own.

    If one of those is named main, it starts the program.
    """
    language = source.language
    codes = [code for code in (*language.codes, "default") if code in included]
    if not codes:
        return source
    extra = included[codes[0]]
    folder = new_folder()
    first, *_ = copy_of(source, folder)
    shutil.copytree(extra, folder, dirs_exist_ok=True)
    has_driver = any(
        is_main(path) and path.suffix in language.extensions for path in extra.iterdir()
    )
    entry = None if has_driver else str(first.relative_to(folder))
    whole = read_source(str(folder), language, entry)
    assert whole is not None
    return whole._replace(name=source.name)


def copy_of(source: Source, target: Path) -> list[Path]:
    """Copy a solution with its headers and modules. Returns the copy of each of its sources."""
    first = source.files[0].path
    named = Path(source.name).absolute()
    paths = [Path(os.path.normpath(file.path)) for file in source.files]
    beside = [*modules.with_headers(paths), *modules.loaded_by(first, source.language)]
    if named.is_dir() and first.is_relative_to(named):
        beside += files_below(named)
    beside = [Path(os.path.normpath(path)) for path in beside]
    top = os.path.commonpath([path.parent for path in (*paths, *beside)])
    contents = {path: path.read_bytes() for path in beside}
    contents |= {path: file.content for path, file in zip(paths, source.files, strict=True)}
    for path, content in contents.items():
        copy = target / path.relative_to(top)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
    return [target / path.relative_to(top) for path in paths]

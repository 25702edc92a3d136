"""Adding a problem's own code, such as a driver or a library, to a solution."""

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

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
    top = _copy_source(source, folder)
    shutil.copytree(extra, folder, dirs_exist_ok=True)
    has_driver = any(
        is_main(path) and path.suffix in language.extensions for path in extra.iterdir()
    )
    entry = None if has_driver else str(source.files[0].path.relative_to(top))
    whole = read_source(str(folder), language, entry)
    assert whole is not None
    return whole._replace(name=source.name)


def _copy_source(source: Source, target: Path) -> Path:
    """Copy a solution's files, and return the folder that they came from."""
    first = source.files[0].path
    named = Path(source.name).absolute()
    if named.is_dir() and first.is_relative_to(named):
        top = named
    elif len(source.files) > 1:
        top = Path(os.path.commonpath([file.path for file in source.files]))
    else:
        shutil.copyfile(first, target / first.name)
        return first.parent
    shutil.copytree(top, target, dirs_exist_ok=True)
    return top

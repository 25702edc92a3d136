"""Adding a problem's own code, such as a driver or a library, to a solution."""

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from harness.programs.source import Source, read_source


def with_included(
    source: Source, included: Mapping[str, Path], new_folder: Callable[[], Path]
) -> Source:
    """An included file replaces the solution's own of that name. One named main starts it."""
    row = source.language
    codes = (row.name, f"{row.name}3", row.name.rstrip("0123456789"), "default")
    if (extra := next((included[code] for code in codes if code in included), None)) is None:
        return source
    folder, first = new_folder(), source.files[0].path
    top = Path(source.name).absolute()
    is_folder = top.is_dir() and first.is_relative_to(top)
    if is_folder or source.files[1:]:
        top = top if is_folder else Path(os.path.commonpath([each.path for each in source.files]))
        shutil.copytree(top, folder, dirs_exist_ok=True)
    else:
        top = first.parent
        shutil.copyfile(first, folder / first.name)
    shutil.copytree(extra, folder, dirs_exist_ok=True)
    drives = any(
        path.stem.strip("_").lower() == "main" and path.suffix in row.extensions
        for path in extra.iterdir()
    )
    whole = read_source(str(folder), row, "" if drives else str(first.relative_to(top)))
    assert whole is not None
    return whole._replace(name=source.name)

"""What in a package is probably a slip, and would otherwise be passed over in silence."""

import re
from collections.abc import Iterator
from pathlib import Path

from harness.data.files import visible, walk
from harness.formats.icpc import keys
from harness.formats.icpc.settings import Settings

_ONLY_IN_LEGACY = ("validation", "validator_flags")
_ONLY_IN_MODERN = ("time_multipliers", "time_resolution")
_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]{0,254}")


def is_allowed_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def counts(path: Path, root: Path) -> bool:
    """Whether the format allows a path's names. It ignores a file or a folder with any other."""
    return all(map(is_allowed_name, path.relative_to(root).parts))


def in_settings(settings: Settings, legacy: bool) -> Iterator[str]:
    yield from keys.unknown_in_problem(settings)
    for key in (*settings.values, *settings.table("limits").values):
        if key in (_ONLY_IN_MODERN if legacy else _ONLY_IN_LEGACY):
            yield f"{settings.path}: the key {key} belongs to the other version of the format"
    custom = "custom" in settings.words("validation")
    folder = settings.path.with_name("output_validators")
    singular = folder.with_name("output_validator")
    unused = visible(folder)
    if legacy and (unused or not custom) and visible(singular):
        yield f"{singular} is ignored: a legacy package has output_validators, with an s"
    if legacy and unused and not custom:
        yield f"{folder} is ignored, since problem.yaml does not say `validation: custom`"


def ignored_names(root: Path, folder: Path, suffix: str = "") -> Iterator[str]:
    for parent, names in walk(folder) if folder.is_dir() else ():
        for path in (Path(parent, name) for name in sorted(names) if name.endswith(suffix)):
            if not counts(path, root):
                yield f"{path.relative_to(root)} is ignored: the format forbids its name"


def half_cases(data: Path) -> list[str]:
    """List the answers, and the misnamed inputs, that have no .in file beside them."""
    found = []
    for top in filter(Path.is_dir, (data / "sample", data / "secret")):
        for folder, names in walk(top):
            candidates = (name for name in names if re.search(r"\.(?:ans|in\.txt|IN)$", name))
            halves = (name for name in candidates if f"{name.rpartition('.')[0]}.in" not in names)
            if ".files" not in folder:
                found += [f"{folder}/{name}" for name in halves]
    return found

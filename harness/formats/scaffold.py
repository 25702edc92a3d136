"""Starting a problem or a contest, as a copy of one that works."""

import json
import uuid
from pathlib import Path

import harness
from harness.errors import UsageError
from harness.formats.contest import is_declared, list_problem

_TEMPLATES = Path(harness.__file__).with_name("templates")

# Each copy of a template gets its own in place of these.
_NO_UUID, _NO_NAME = "00000000-0000-0000-0000-000000000000", '"The name of the folder"'


def start_contest(destination: Path) -> None:
    _require_empty(destination)
    _copy(["repository", "contest"], destination)


def start_problem(destination: Path, template: str) -> bool:
    """Returns whether it was added to the list of a contest in the folder above."""
    _require_empty(destination)
    above = destination.resolve().parent
    if not is_declared(above):
        _copy(["repository", template], destination)
        return False
    # A contest has one workflow, and one set of rules for git, at its root.
    _copy([template], destination)
    return list_problem(above, destination.resolve().name)


def _require_empty(folder: Path) -> None:
    is_empty = folder.is_dir() and {path.name for path in folder.iterdir()} <= {".git"}
    if folder.exists() and not is_empty:
        raise UsageError(f"{folder} already holds something: choose a new or empty folder")


def _copy(templates: list[str], destination: Path) -> None:
    """Copy file by file, so that nothing takes on the modes of a read-only installation."""
    name = json.dumps(destination.resolve().name)
    for source in (_TEMPLATES / template for template in templates):
        for path in source.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                target = destination / path.relative_to(source)
                target.parent.mkdir(parents=True, exist_ok=True)
                text = path.read_text("utf-8").replace(_NO_UUID, str(uuid.uuid4()))
                target.write_bytes(text.replace(_NO_NAME, name).encode())

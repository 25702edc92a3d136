"""Saving single cases that a search has found."""

from pathlib import Path

from harness.casefiles.manifest import sha256
from harness.core.errors import UsageError
from harness.core.model import Case


def save_case(folder: Path, prefix: str, case: Case) -> Path:
    """The name comes from the content, so that nothing saved earlier is replaced."""
    data = case.read_input()
    path = folder / f"{prefix}-{sha256(data)[:8]}.in"
    folder.mkdir(parents=True, exist_ok=True)
    for target, content in ((path.with_suffix(".out"), case.read_answer()), (path, data)):
        if target.exists() and target.read_bytes() != content:
            raise UsageError(f"{target} holds something else: move it, or save to another folder")
        target.write_bytes(content)
    return path

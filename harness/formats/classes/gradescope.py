"""Gradescope's export: a folder for each submission, and one file that says whose they are."""

from pathlib import Path
from typing import Any, NamedTuple

import yaml

from harness.data.blob import MIB
from harness.data.text import decode
from harness.errors import UsageError

METADATA = "submission_metadata.yml"
# It holds the autograder's output for every attempt.
MAX_METADATA_MIB = 32


class Submitter(NamedTuple):
    name: str
    id: str
    email: str


def submitters_in(folder: Path) -> dict[str, list[Submitter]]:
    """Return who has handed in each submission, by the name of its folder."""
    path = folder / METADATA
    if path.stat().st_size > MAX_METADATA_MIB * MIB:
        raise UsageError(f"{METADATA} is over the limit of {MAX_METADATA_MIB} MiB")
    try:
        # This loader keeps every value as text, and passes over Ruby's tags.
        document = yaml.load(decode(path.read_bytes()), yaml.BaseLoader)
        return {
            name: [_submitter(fields) for fields in submission[":submitters"]]
            for name, submission in document.items()
        }
    except (yaml.YAMLError, RecursionError, LookupError, TypeError, AttributeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise UsageError(f"{METADATA} is not as Gradescope writes it ({cause})") from None


def _submitter(fields: dict[str, Any]) -> Submitter:
    name, number, email = (fields.get(key, "").strip() for key in (":name", ":sid", ":email"))
    return Submitter(name or email, number, email)

"""What `gen` has written into data/. It is noted outside that folder, which holds only cases."""

import json
from pathlib import Path

from harness.data.blob import write_whole
from harness.data.documents import parse_json
from harness.errors import UsageError

# Kattis refuses a package with a name that begins with a dot.
RECORD_FILE = Path("generators", "harness-gen.json")
# The fingerprint of each file that was written. None is for one that was found there, and right.
Record = dict[str, str | None]


def read_record(root: Path) -> Record:
    path = root / RECORD_FILE
    if not path.exists():
        return {}
    try:
        document = parse_json(path.read_bytes())
    except ValueError:
        document = None
    files = document.get("data") if isinstance(document, dict) else None
    if not isinstance(files, dict):
        raise UsageError(f"{path} is not as gen wrote it: remove it")
    return files


def write_record(root: Path, record: Record) -> None:
    if record != read_record(root):
        text = json.dumps({"data": record}, indent=1, sort_keys=True)
        write_whole(root / RECORD_FILE, f"{text}\n".encode())

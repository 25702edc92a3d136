"""What the teacher has decided about single students."""

import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from harness.data.documents import read_toml
from harness.data.files import name_key, shown
from harness.data.text import did_you_mean, first_few, printable
from harness.errors import UsageError
from harness.formats.classes.students import Student


class Override(NamedTuple):
    # The file that starts the program.
    main: str | None = None
    score: float | None = None
    note: str | None = None


def read_overrides(
    path: Path, students: Sequence[Student], most: float | None
) -> dict[str, Override]:
    """Return the overrides by the names of the students. `most` is the full score."""
    file = shown(path)
    try:
        tables = read_toml(path)
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except ValueError as error:
        cure = ': a name with a space needs quotes, as in ["Amy Lee"]'
        is_in_a_name = "table declaration" in str(error) or "key part" in str(error)
        raise UsageError(f"cannot read {file}: {error}{cure if is_in_a_name else ''}") from None
    overrides = {}
    for name, fields in tables.items():
        student = student_called(name, students, f"{file}: ")
        if student.name in overrides:
            raise UsageError(f"{file} is about {student.name} twice: join the two")
        overrides[student.name] = _override(f"{file}: [{name}]", fields, most)
    return overrides


def student_called(name: str, students: Sequence[Student], where: str) -> Student:
    """Find a student by name, in any letter case, or by id."""
    found = [student for student in students if student.name == name]
    found = found or [one for one in students if name_key(name) in (name_key(one.name), one.id)]
    if len(found) != 1:
        meant = did_you_mean(name, [student.name for student in students])
        raise UsageError(f"{where}{name} is not just one student of this class{meant}")
    return found[0]


def _override(where: str, fields: Any, most: float | None) -> Override:
    if not isinstance(fields, dict):
        raise UsageError(f"{where} must be a table, with main, score or note below it")
    fields = {key.lower(): value for key, value in fields.items()}
    for key, value in fields.items():
        if key not in Override._fields:
            meant = did_you_mean(key, Override._fields) or ": use main, score or note"
            raise UsageError(f"{where} has the unknown key {key}{meant}")
        if key != "score" and not isinstance(value, str):
            raise UsageError(f"{where}: the {key} must be text in quotes")
        if "\N{REPLACEMENT CHARACTER}" in str(value):
            raise UsageError(f"{where}: the {key} has letters that are lost: save it as UTF-8")
    score = fields.get("score", 0)
    if type(score) not in (int, float) or not 0 <= score <= (most or math.inf):
        wanted = f"a number from 0 to {most or 'the most'}, without quotes"
        raise UsageError(f"{where}: the score must be {wanted}")
    return Override(**fields)


def to_paste(name: str, choices: Sequence[str]) -> str:
    """Write an override that settles a student who is held."""

    def quoted(text: str) -> str:
        return json.dumps(printable(text), ensure_ascii=False)

    key = name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else quoted(name)
    if not choices:
        return f"[{key}]\n# score = 0"
    others = f"  # or {first_few(list(map(quoted, choices[1:])))}" if len(choices) > 1 else ""
    return f"[{key}]\nmain = {quoted(choices[0])}{others}"

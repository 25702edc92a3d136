"""Adding a case to a package, in such a way that generating its data again keeps the case."""

import glob
import posixpath
from collections.abc import Mapping
from pathlib import Path

from harness.data.blob import Blob, write_whole
from harness.data.text import did_you_mean
from harness.errors import UsageError
from harness.formats.bapc.files import Content, Link, fingerprint, put
from harness.formats.bapc.folder import require_room
from harness.formats.bapc.insertion import with_entry
from harness.formats.bapc.listing import ListingReader
from harness.formats.bapc.record import read_record, write_record
from harness.formats.bapc.renumbering import Renumbering
from harness.formats.bapc.rules import GENERATORS_FILE, Listing
from harness.formats.icpc.settings import reading
from harness.formats.icpc.slips import is_allowed_name
from harness.system import locked, uninterrupted

_MANUAL = "manual"


def add_case(root: Path, group: str, name: str, data: Blob, answer: Blob) -> Path:
    """Add a case to a group such as "secret", and return the path of its input in data/.

    With a generators.yaml, it is also stored in generators/manual/ and listed at the end of that
    group. Other cases may then get new numbers, and their files are renamed. UsageError means that
    nothing was changed.
    """
    for part in (*group.split("/"), name):
        if not is_allowed_name(part):
            raise UsageError(f"the format of a package allows no case or group named {part!r}")
    contents = {".ans": answer, ".in": data}
    with locked(root), uninterrupted():
        if (root / GENERATORS_FILE).is_file():
            return root / "data" / f"{_add_listed(root, group, name, contents)}.in"
        _require_unused(root / "data", f"{group}/{name}")
        for suffix, content in contents.items():
            put(root / "data", f"{group}/{name}{suffix}", content)
        return root / "data" / group / f"{name}.in"


def _require_unused(folder: Path, stem: str) -> None:
    require_room(folder, f"{stem}.in")
    taken = sorted(folder.glob(f"{glob.escape(stem)}.*"))
    if taken:
        raise UsageError(f"{taken[0]} exists already: give the case another name")


def _add_listed(root: Path, group: str, key: str, contents: Mapping[str, Blob]) -> str:
    """Returns the name that the case gets, which may begin with a number."""
    copy = f"{_MANUAL}/{key}"
    _require_unused(root / "generators", copy)
    text, before, after = _edited(root, group, key, copy)
    name, new_names = _compare(root, before, after, copy)
    renumbering = Renumbering(root, new_names)
    files: dict[str, Content] = {name + suffix: content for suffix, content in contents.items()}
    for link, origin in after.links.items():
        if origin == name:
            files |= {link + suffix: Link(name + suffix) for suffix in contents}
    for file in files:
        require_room(root / "data", file)
        renumbering.require_vacant(file)
    record = read_record(root)

    for suffix, blob in contents.items():
        put(root / "generators", copy + suffix, blob)
    write_whole(root / GENERATORS_FILE, text.encode())
    record = renumbering.carry_out(record)
    for file, content in files.items():
        put(root / "data", file, content)
        record[file] = fingerprint(file, content)
    write_record(root, record)
    return name


def _edited(root: Path, group: str, key: str, copy: str) -> tuple[str, Listing, Listing]:
    """Return the new text of generators.yaml, and what it lists before and after."""
    path = root / GENERATORS_FILE
    with reading(path):
        text = path.read_bytes().decode()
    reader = ListingReader(root, text)
    if group not in reader.groups:
        raise UsageError(f"{path} has no group {group}{did_you_mean(group, reader.groups)}")
    text = with_entry(reader.document, text, reader.groups[group], key, copy)
    try:
        after = ListingReader(root, text).listing
    except UsageError as error:
        raise UsageError(f"cannot list {key} in {group}, since with it {error}") from None
    if [posixpath.dirname(rule.name) for rule in after.cases if rule.copy == copy] != [group]:
        raise UsageError(f"{path}: cannot list {key} in {group} alone, as an alias shares it")
    return text, reader.listing, after


def _compare(root: Path, before: Listing, after: Listing, copy: str) -> tuple[str, dict[str, str]]:
    """Return the name of the new case, and the new name of each other case that gets one."""
    [name] = [rule.name for rule in after.cases if rule.copy == copy]
    others = [rule for rule in after.cases if rule.name != name]
    links = [link for link, origin in after.links.items() if origin != name]
    is_the_rest_the_same = (
        [rule._replace(name="") for rule in others]
        == [rule._replace(name="") for rule in before.cases]
        and len(links) == len(before.links)
        and after.group_files == before.group_files
        and after.sources == before.sources
    )
    if not is_the_rest_the_same:
        raise UsageError(f"{root / GENERATORS_FILE}: one more line for {name} would change others")
    old_names = [*(rule.name for rule in before.cases), *before.links]
    new_names = [*(rule.name for rule in others), *links]
    return name, {old: new for old, new in zip(old_names, new_names, strict=True) if old != new}

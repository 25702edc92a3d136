"""The `{{name}}` constants of a 2025-09 package."""

import re
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from harness.data.files import files_below
from harness.formats.icpc.settings import Settings


class Constants:
    def __init__(self, settings: Settings) -> None:
        self._values = {}
        for name, value in settings.table("constants").values.items():
            variants = value if isinstance(value, dict) else {"value": value}
            for variant, text in variants.items():
                self._values[f"{name}.{variant}".encode()] = str(text).encode()
            self._values[str(name).encode()] = str(variants.get("value")).encode()

    @property
    def texts(self) -> dict[str, str]:
        return {name.decode(): value.decode() for name, value in self._values.items()}

    def fill(self, text: bytes) -> bytes:
        return re.sub(rb"\{\{([\w.]+)\}\}", lambda use: self._values.get(use[1], use[0]), text)

    def filled_copy(
        self, root: Path, folders: Iterable[str], new_folder: Callable[[], Path]
    ) -> Path:
        """Return a root in which these folders have their constants filled in."""
        if not self._values:
            return root
        copy = new_folder()
        for name in folders:
            for path in filter(Path.is_file, files_below(root / name)):
                target = copy / path.relative_to(root)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(self.fill(path.read_bytes()))
                shutil.copymode(path, target)
        return copy

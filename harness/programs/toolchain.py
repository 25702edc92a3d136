"""Finding a language's compiler and interpreter on this machine."""

import os
import shutil
import subprocess
from functools import cache
from typing import NamedTuple

from harness import system
from harness.errors import UsageError
from harness.process.probe import probe
from harness.programs.languages import Language

# Programs that stay the same while the compiler behind them changes.
_PROXIES = ("rustup", "ccache", "sccache", "mise", "snap")
_PROBE_SECONDS = 60


class UnsupportedError(UsageError):
    """A program is in a language that this machine cannot run."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"{cause}: {cure}")
        self.cause = cause


class Executable(NamedTuple):
    path: str
    library: str = ""


def find(language: Language, word: str) -> Executable:
    """Find the real program behind the first word of one of the language's commands."""
    name = language.tools.get(word, word)
    path = shutil.which(os.path.expanduser(name))
    if path is None:
        cure = f"install it, or set another in [{language.name}] (see `harness doctor`)"
        raise UnsupportedError(f"{language.title} needs {name}, which is not on PATH", cure)
    path = os.path.abspath(path)
    if not language.locate or word != language.run[0]:
        return Executable(path)
    # A shim such as pyenv's costs more than a whole run, and chooses by the current folder.
    lines = [line for line in _ask(path, language.locate).stdout.splitlines() if line]
    return Executable(*lines[:2]) if lines and os.path.isfile(lines[0]) else Executable(path)


def identity(language: Language, tool: Executable) -> str:
    """Return text that changes with the tool's version. Only a wrapper is asked: that is slow."""
    real = os.path.realpath(tool.path)
    status = os.stat(real)
    stamp = f"{real} {status.st_size} {status.st_mtime_ns}"
    return stamp + version(language, tool) if _is_wrapper(real) else stamp


def version(language: Language, tool: Executable) -> str:
    reply = _ask(tool.path, language.version)
    return (reply.stdout + reply.stderr).strip()


def is_working_wrapper(language: Language, path: str) -> bool:
    """Whether a path is a stand-in for another program, and works in the user's shell."""
    return _is_wrapper(path) and _ask(path, language.version).returncode == 0


def required(language: Language) -> list[Executable]:
    """Find the tools that the language needs. Raises UnsupportedError for a missing one."""
    words = [command[0] for command in (language.compile, language.run) if command]
    return [find(language, word) for word in dict.fromkeys(words) if "{" not in word]


def _is_wrapper(path: str) -> bool:
    real = os.path.realpath(path)
    if system.HAS_SHIMS or os.path.basename(real) in _PROXIES:
        return True
    with open(real, "rb") as file:
        return file.read(2) == b"#!"


@cache
def _ask(path: str, arguments: tuple[str, ...]) -> subprocess.CompletedProcess[str]:
    try:
        reply = probe([path, *arguments], _PROBE_SECONDS)
    except OSError as error:
        raise UnsupportedError(f"{path} does not work ({error})", "repair or replace it") from None
    # A shim exits like this when no version of its tool is selected.
    if reply.returncode in (126, 127):
        complaint = reply.stderr.strip().partition("\n")[0]
        raise UnsupportedError(f"{path} does not work ({complaint})", "repair or replace it")
    return reply

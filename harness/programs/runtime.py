"""The list of what a student's program and its compiler may read, besides its own files."""

import glob
import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from harness import launcher
from harness.programs import places, toolchain
from harness.programs.languages import Language

# What tools are made of, below the folder that holds their bin/. That folder is never opened as a
# whole, since it may be ~/.local, or a course's folder that is also a virtual environment.
_PARTS = (
    *("bin", "sbin", "lib", "lib32", "lib64", "libx32", "libexec", "include"),
    *("*-linux-gnu*", "*-linux-musl*"),
)
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local", "/home/linuxbrew/.linuxbrew")
_SYSTEM = (
    *("/dev", "/proc", "/sys", "/usr/share", "/usr/local/share", "/nix/store", "/gnu/store"),
    *("/snap", "/home/linuxbrew/.linuxbrew/Cellar", "/home/linuxbrew/.linuxbrew/opt"),
    *("/etc/ld*", "/etc/alternatives", "/etc/clang", "/etc/env.d", "/etc/os-release"),
    *("/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/localtime", "/etc/timezone"),
    *("/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies"),
)
# A compiler finds these on PATH.
_LINKING_TOOLS = ("cc", "as", "ld")
_SEARCH_PATHS = ("LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
# A word such as /opt/lib.a, -I/opt/include or /opt/a.jar:{build}.
_ABSOLUTE_PATH = re.compile(r"(?:^|^-[A-Za-z]+|[:=])(/[^:]+)")


def readable_for(language: Language | None) -> set[str]:
    """List the system and the runtime of a language. An executable has none."""
    wanted = _named_in(os.environ.get(name, "") for name in _SEARCH_PATHS)
    if language:
        # The build says so if a tool is missing.
        with suppress(toolchain.UnsupportedError):
            wanted += _runtime_of(language)
    working_folders = (Path.cwd(), Path(places.home()).resolve())
    readable = set(_system())
    for path in wanted:
        real = os.path.realpath(path)
        if not any(folder.is_relative_to(real) for folder in working_folders):
            readable.add(path)
    return readable


@cache
def _system() -> tuple[str, ...]:
    """A launcher loads some of its modules only when it needs them, so they count too."""
    standard_library = Path(os.__file__).parent
    ours = (standard_library.parent, *launcher.__path__, Path(__file__).with_name("include"))
    paths = [*_matches("/", _SYSTEM), *map(str, ours)]
    for prefix in _SYSTEM_PREFIXES:
        paths += _matches(prefix, _PARTS)
    return tuple(paths)


def _runtime_of(language: Language) -> list[str]:
    words = (*language.flags, *language.compile, *language.run, *language.environment.values())
    paths = [*_named_in(words), *_matches(None, language.reads)]
    for tool in toolchain.required(language):
        paths += _installation(tool.path, language.reads)
        # A virtual environment takes its standard library from elsewhere.
        paths += [os.path.dirname(folder) for folder in _named_in([tool.library])]
    if not language.interpreted:
        for path in filter(None, map(shutil.which, _LINKING_TOOLS)):
            paths += _installation(path, ())
    return paths


def _installation(tool: str, more: Iterable[str]) -> list[str]:
    """List a tool, and what was installed along with it."""
    folder = Path(tool).parent
    if folder.name == "shims":
        # A version manager keeps itself and all its versions beside its shims.
        return [str(folder.parent)]
    real_folder = Path(tool).resolve().parent
    prefixes = [real_folder.parent] if real_folder.name == "bin" else []
    paths = [tool]
    virtual_environment = folder.parent / "pyvenv.cfg"
    if virtual_environment.is_file():
        prefixes.append(folder.parent)
        paths.append(str(virtual_environment))
    for prefix in prefixes:
        # What else lies in ~/bin or ~/lib is the user's own.
        if prefix != Path(places.home()).resolve():
            paths += _matches(str(prefix), (*_PARTS, *more))
    return paths


def _named_in(words: Iterable[str]) -> list[str]:
    return [path for word in words for path in _ABSOLUTE_PATH.findall(word)]


def _matches(prefix: str | None, patterns: Iterable[str]) -> list[str]:
    """Without a prefix, only the patterns that are absolute count."""
    paths = []
    for pattern in patterns:
        expanded = os.path.expanduser(os.path.expandvars(pattern))
        if prefix or os.path.isabs(expanded):
            found = glob.glob(expanded, root_dir=prefix)
            paths += [os.path.join(prefix or "", path) for path in found]
    return paths

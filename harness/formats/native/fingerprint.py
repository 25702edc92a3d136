"""What a setter's function depends on, so that its results are kept just as long as they hold.

A digest covers its code, and all the values, functions and modules that it can reach by name. Other
functions in the same file are not part of it, so adding a family leaves the rest as they are.
"""

import dis
import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from harness.formats.native.modules import PACKAGES

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
_LOOKS_UP_BY_TEXT = {"globals", "eval", "exec", "import_module", "__import__", "modules"}
_LIBRARIES = (sys.prefix, sys.base_prefix, str(Path(__file__).parents[2]) + os.sep)
_UNTELLING = (
    "__dict__",
    "__weakref__",
    "__doc__",
    "_abc_impl",
    "__firstlineno__",
    "__builtins__",
    "__spec__",
    "__loader__",
    "__dataclass_fields__",
    "__annotations__",
)


def fingerprint(function: object, root: Path) -> str:
    """Empty if there is no telling, so that nothing is kept."""
    digest = hashlib.sha256(repr(sys.version_info[:2]).encode())
    try:
        for part in _Walk(root).parts(function):
            digest.update(b"%d %b" % (len(part), part))
    except Exception:
        return ""
    return digest.hexdigest()


def _is_own(thing: object) -> bool:
    name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    path = getattr(sys.modules.get(name), "__file__", None)
    return str(name).partition(".")[0] in PACKAGES or bool(path and not path.startswith(_LIBRARIES))


class _Walk:
    def __init__(self, root: Path) -> None:
        self._root = root
        # The objects are kept, so that no id is used twice.
        self._seen: dict[int, tuple[int, object]] = {}

    def parts(self, *things: object) -> Iterator[bytes]:
        for thing in things:
            if type(thing) in _PLAIN:
                yield repr(thing).encode()
            elif id(thing) in self._seen:
                yield b"seen %d" % self._seen[id(thing)][0]
            else:
                if not isinstance(thing, tuple | frozenset):
                    self._seen[id(thing)] = len(self._seen), thing
                yield type(thing).__name__.encode()
                yield from self.parts(*self._inside(thing))
                yield b"end"

    def _inside(self, thing: object) -> list[object]:
        match thing:
            case CodeType():
                imports = (
                    each.argval
                    for each in dis.get_instructions(thing)
                    if each.opname == "IMPORT_NAME"
                )
                late = any(
                    name.partition(".")[0] not in sys.stdlib_module_names for name in imports
                )
                sources = self._sources() if late or _LOOKS_UP_BY_TEXT & set(thing.co_names) else []
                return [
                    thing.co_code,
                    thing.co_exceptiontable,
                    thing.co_consts,
                    thing.co_names,
                    thing.co_varnames,
                    *sources,
                ]
            case FunctionType():
                cells = [cell.cell_contents for cell in thing.__closure__ or ()]
                if not _is_own(thing):
                    return [
                        thing.__module__,
                        thing.__qualname__,
                        getattr(thing, "__wrapped__", None),
                        *filter(_is_own, cells),
                    ]
                used = {
                    name: thing.__globals__[name]
                    for name in _names(thing.__code__)
                    if name in thing.__globals__
                }
                return [
                    thing.__code__,
                    thing.__defaults__,
                    thing.__kwdefaults__,
                    vars(thing),
                    used,
                    *cells,
                ]
            case ModuleType() | type():
                members = {
                    name: value for name, value in vars(thing).items() if name not in _UNTELLING
                }
                return (
                    [thing.__name__, getattr(thing, "__bases__", ()), members]
                    if _is_own(thing)
                    else [thing.__name__]
                )
            case property():
                return [thing.fget]
            case staticmethod() | classmethod():
                return [thing.__func__]
            case dict() if type(thing) is dict:
                return [each for pair in thing.items() for each in pair]
            case list() | tuple() | set() | frozenset():
                return [type(thing), *thing]
        if hasattr(thing, "__wrapped__"):
            return [thing.__wrapped__]
        if hasattr(thing, "__objclass__") and not hasattr(thing, "_value_"):
            return [getattr(thing, "__name__", "")]
        # What pickle would store of it.
        reduced = thing.__reduce_ex__(2)
        return (
            [reduced]
            if isinstance(reduced, str)
            else [list(each) if isinstance(each, Iterator) else each for each in reduced]
        )

    def _sources(self) -> list[object]:
        return [
            path.read_bytes()
            for name in PACKAGES
            for path in sorted((self._root / name).rglob("*.py"))
        ]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


class Outside:
    """Notices when the setter's code reads a file or starts a program, which no digest covers.

    It stays `touched`, since what was read may have been kept for later calls.
    """

    def __init__(self) -> None:
        self.watching = self.touched = False
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[object, ...]) -> None:
        if not self.watching:
            return
        if event == "open":
            path, _, flags = arguments
            reads = isinstance(flags, int) and flags & os.O_ACCMODE != os.O_WRONLY
            importing = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
            self.touched |= reads and not importing and not str(path).startswith(_LIBRARIES)
        elif event in (
            "subprocess.Popen",
            "os.system",
            "os.posix_spawn",
            "os.listdir",
            "os.scandir",
        ):
            self.touched |= not sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")

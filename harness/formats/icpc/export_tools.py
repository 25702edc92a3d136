"""A problem's programs, as folders of a package. Scripts make them keep its conventions."""

import io
import shlex
import tarfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.data.blob import Blob
from harness.errors import UsageError
from harness.formats.icpc.export_sources import program_files
from harness.model.comparison import Comparison
from harness.model.protocol import Protocol
from harness.model.tools import Program
from harness.programs.build import BUILD_START

_START = """\
#!/bin/sh
here=$(dirname "$0")
"""
_VALIDATE = "if {0}; then exit 42; else exit 43; fi\n"
_ICPC = """\
{0} "$1" "$2" "$3"
code=$?
if [ $code != 42 ] || [ -e "$3/score.txt" ] || [ -e "$3/nextpass.in" ]; then exit $code; fi
share=$(cat "$3/score_multiplier.txt" 2>/dev/null) && rm "$3/score_multiplier.txt"
"""
_RECEIVE = 'cat >"$3/output"\n'
_INTERACT = "trap '' PIPE\n"
_TESTLIB = """\
{0} "$1" "$3/output" "$2" 2>"$3/judgemessage.txt"
code=$?
share=$(awk -v code=$code '
    code == 7 && match($0, /points -?[0-9.]+/) {{ print substr($0, RSTART + 7) + 0; exit }}
    match($0, /partially correct [(][0-9]+/) {{ print substr($0, RSTART + 19) / 100; exit }}
    ' OFMT=%.12g "$3/judgemessage.txt")
"""
_IF_ACCEPTED = 'if [ $code = 0 ] && [ -z "$share" ]; then\n{0}fi\n'
_COMPARE = """\
tokens() { tr -s '[:space:]' '\\n' <"$1" | sed '/^$/d'; }
if [ -s "$3/output" ] && [ -s "$2" ] && [ "$(tokens "$2")" != "$(tokens "$3/output")" ]
then code=1; fi
"""
_TESTLIB_VERDICT = """\
rm -f "$3/output"
if [ -z "$share" ]; then case $code in 0) ;; 1 | 2 | 4 | 8) exit 43 ;; *) exit 1 ;; esac; fi
"""
_NO_SCORE = """awk "BEGIN { exit ${share:-1} == 1 ? 42 : 43 }"\n"""
_SHARE = """\
if [ -n "$share" ]; then echo "$share" >"$3/score_multiplier.txt"; fi
exit 42
"""
_SCORE = """\
awk "BEGIN { printf \\"%.9f\\", ${share:-1} * $4 }" >"$3/score.txt"
exit 42
"""


# In a `min` group, DOMjudge takes the least of only those runs that have written a score.
_ZERO_IF_REJECTED = """\
trap 'code=$?; [ $code = 43 ] && echo 0 >"$3/score.txt"; exit $code' EXIT
"""
_WORTH_FROM_ANSWER = """\
tail -n +2 "$2" >"$3/answer"
set -- "$1" "$3/answer" "$3" "$(head -n 1 "$2")"
"""
_IN_GROUP = '[ "$*" = "{0}" ] || exit 42\n'
_UNPACK = f"{BUILD_START} && tar xof sources.tar && cd sources && ./build\n".encode()
_RUN_UNPACKED = b'#!/bin/sh\nexec "$(dirname "$0")"/sources/run "$@"\n'


class ExportedTools:
    def __init__(self, needs: Mapping[Path, Sequence[str]], version: str) -> None:
        """`needs` has the headers and modules of each of the problem's programs."""
        self._needs = needs
        self._legacy = version != "icpc"
        self._for_domjudge = version == "domjudge"

    def validator(self, tool: Program) -> dict[str, Blob]:
        if tool.style == "icpc":
            return self._as_it_is(tool)
        return self._scripted([tool], _VALIDATE.format(_command(tool, 0)))

    def group_validator(self, tool: Program, flags: str) -> dict[str, Blob]:
        command = _command(tool, 0)
        run = f"exec {command}\n" if tool.style == "icpc" else _VALIDATE.format(command)
        return self._scripted([tool], _IN_GROUP.format(flags) + run)

    def reads_worth_from_answer(self, protocol: Protocol, scores: bool) -> bool:
        return self._for_domjudge and scores and protocol.interactor is not None

    def gives_scores(self, protocol: Protocol) -> bool:
        """Whether a tool may give scores: any of testlib's style, or one that names their file."""
        return any(
            tool.style != "icpc" or b"score_multiplier" in text or b"score.txt" in text
            for tool in protocol.programs
            for text in map(bytes, self._sources(tool).values())
        )

    def output_validator(self, protocol: Protocol, scores: bool) -> dict[str, Blob]:
        tools = protocol.programs
        if not tools:
            return {}
        script = self._script(protocol, scores)
        if script is None:
            files = self._as_it_is(tools[0])
            if not self._for_domjudge or _can_be_imported(files):
                return files
            if "run" in files or "build" in files:
                return _packed(files)
            script = f'exec {_command(tools[0], 0)} "$@"\n'
        if self._for_domjudge and scores:
            script = _ZERO_IF_REJECTED + script
        if self.reads_worth_from_answer(protocol, scores):
            script = _WORTH_FROM_ANSWER + script
        files = self._scripted(tools, script)
        return _packed(files) if self._for_domjudge and not _can_be_imported(files) else files

    def _script(self, protocol: Protocol, scores: bool) -> str | None:
        """Return what makes the tools keep a package's conventions, or None if they do already."""
        ending = _NO_SCORE
        if scores:
            ending = _SCORE if self._legacy else _SHARE
        first = protocol.programs[0]
        if first.style == "icpc":
            return _ICPC.format(_command(first, 0)) + ending if ending == _SCORE else None
        run_first = _TESTLIB.format(_command(first, 0))
        if protocol.interactor is None:
            return _RECEIVE + run_first + _TESTLIB_VERDICT + ending
        check = _IF_ACCEPTED.format(_check_after_interactor(protocol))
        return _INTERACT + run_first + check + _TESTLIB_VERDICT + ending

    def _sources(self, tool: Program) -> dict[str, Blob]:
        path = Path(tool.path)
        if tool.arguments:
            raise UsageError(f"a package cannot give {path.name} its arguments: build them in")
        files = program_files(path)
        for needed in map(Path, () if path.is_dir() else self._needs.get(path, ())):
            inside = needed.is_relative_to(path.parent) and ".." not in needed.parts
            name = needed.relative_to(path.parent).as_posix() if inside else needed.name
            files.setdefault(str(name), needed.read_bytes())
        return files

    def _as_it_is(self, tool: Program) -> dict[str, Blob]:
        files, path = self._sources(tool), Path(tool.path)
        # Of several Python files, the package tools start the one that has this name.
        if path.suffix == ".py" and len(self._needs.get(path, ())) > 1:
            files["__main__.py"] = files.pop(path.name)
            if not self._legacy:
                files.setdefault("__init__.py", b"")
        return files

    def _scripted(self, tools: Sequence[Program], script: str) -> dict[str, Blob]:
        files = {name: data for tool in tools for name, data in self._sources(tool).items()}
        builds = [
            f"g++ -O2 -std=gnu++17 -I. -o {_binary(at)} {shlex.quote(Path(tool.path).name)}"
            for at, tool in enumerate(tools)
            if Path(tool.path).suffix != ".py"
        ]
        build = " && ".join([BUILD_START, *builds])
        return files | {"build": f"{build}\n".encode(), "run": (_START + script).encode()}


def _binary(place: int) -> str:
    return f"main{place or ''}"


def _can_be_imported(files: Mapping[str, Blob]) -> bool:
    """DOMjudge flattens folders, and without a script runs any one of several sources."""
    if any("/" in name for name in files):
        return False
    sources = [name for name in files if not Path(name).suffix.startswith(".h")]
    return "run" in files or "build" in files or len(sources) == 1


def _packed(files: Mapping[str, Blob]) -> dict[str, Blob]:
    """Return a flat folder whose `build` unpacks these files, and then builds them."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in sorted({"build": b"#!/bin/sh\n", **files}.items()):
            entry = tarfile.TarInfo(f"sources/{name}")
            entry.size = len(content)
            entry.mode = 0o755
            archive.addfile(entry, io.BytesIO(bytes(content)))
    return {"sources.tar": buffer.getvalue(), "build": _UNPACK, "run": _RUN_UNPACKED}


def _check_after_interactor(protocol: Protocol) -> str:
    checker = protocol.checker
    if checker == Comparison():
        return _COMPARE
    if not isinstance(checker, Program):
        raise UsageError("to be exported, a testlib interactor needs a checker, or no comparison")
    if checker.style == "icpc":
        raise UsageError("to be exported, the checker after a testlib interactor must be testlib's")
    return _TESTLIB.format(_command(checker, 1))


def _command(tool: Program, place: int) -> str:
    path = Path(tool.path)
    if path.suffix in (".cpp", ".cc", ".cxx"):
        return f'"$here"/{_binary(place)}'
    if path.suffix == ".py":
        return f'python3 "$here"/{shlex.quote(path.name)}'
    raise UsageError(f"{path} needs a script around it, which is written only for C++ and Python")

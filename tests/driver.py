"""Drives the real `harness` command, as a user does."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).resolve().parents[1]
SOLUTIONS = ROOT / "reference" / "solutions"
BFS = SOLUTIONS / "accepted" / "bfs.py"
SUM = "print(sum(map(int, input().split())))\n"

# What a pipe holds before anything reads it.
_PIPE_BYTES = 1 << 16
_TOOLS = {
    ".c": "gcc",
    ".cpp": "g++",
    ".cc": "g++",
    ".java": "javac",
    ".js": "node",
    ".rs": "rustc",
    ".go": "go",
    ".kt": "kotlinc",
    ".cs": "mcs",
    ".rb": "ruby",
    ".pl": "perl",
    ".swift": "swiftc",
}


def program(name, *values):
    """A test parameter that starts with a file name, and needs that file's compiler."""
    tool = _TOOLS.get(Path(name).suffix, "python3" if os.name == "posix" else "python")
    return pytest.param(name, *values, id=ascii(name).strip("'"), marks=pytest.mark.needs(tool))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def solution(self):
        [only] = self.json["solutions"]
        return only

    @property
    def verdict(self):
        return self.solution["verdict"]

    def refused(self, *words, code=2):
        """True if the command ended with one line of error that holds all of these words."""
        lines = [line for line in self.err.splitlines() if "containment is partial" not in line]
        assert self.code == code, self
        assert len(lines) == 1, self
        assert all(word in lines[0] for word in words), self
        return True


@dataclass
class Driver:
    folder: Path
    environment: dict
    judge_options: list = field(default_factory=list)
    python: str = sys.executable
    user: int | None = None

    def __call__(self, *arguments, stdin=b"", **variables):
        environment = self.environment | {name: str(value) for name, value in variables.items()}
        sets_up_python = any(name.startswith("PYTHON") for name in environment)
        if (
            self.user
            or not hasattr(os, "fork")
            or sets_up_python
            or (self.folder / "harness").exists()
            or len(stdin) > _PIPE_BYTES
        ):
            with self.start(*arguments, stdin=subprocess.PIPE, **variables) as process:
                try:
                    out, err = process.communicate(stdin, timeout=300)
                finally:
                    process.kill()
            code = process.returncode
        else:
            from tests import preloaded

            code, out, err = preloaded.run(
                list(map(str, arguments)), self.folder, environment, stdin
            )
        # A program's own traceback is shown behind a bar, or on one line after other words.
        assert not re.search(
            rb"(?m)^(?:Traceback|harness: internal error|harness launcher)", err
        ), err
        return Outcome(code, out.decode(), err.decode())

    def start(self, *arguments, stdin=subprocess.DEVNULL, output=subprocess.PIPE, **variables):
        return subprocess.Popen(
            [self.python, "-m", "harness", *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | {name: str(value) for name, value in variables.items()},
            user=self.user,
            group=self.user,
            stdin=stdin,
            stdout=output,
            stderr=output,
        )

    def write(self, name, content, *, executable=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if executable:
            path.chmod(0o755)
        return path

    def replace(self, name, old, new):
        text = (self.folder / name).read_text("utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def judge(self, *arguments, **variables):
        """JSON is in `out`, and what a person reads is in `err`."""
        return self("judge", *self.judge_options, *arguments, "--json", "-", **variables)

    def submit(self, name, source, *arguments, **variables):
        self.write(name, source)
        return self.judge(name, *arguments, **variables)

    def snapshot(self, name="."):
        paths = (self.folder / name).rglob("*")
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

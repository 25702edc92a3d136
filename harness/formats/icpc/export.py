"""The files of an ICPC package, made from a problem folder."""

import json
import os
import re
import shlex
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from harness.core.blob import Blob, sha256
from harness.core.case import SAMPLE_FAMILY, Case
from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.known import FOLDERS, KnownSolution
from harness.core.project import Generators, Project
from harness.core.text import tidy
from harness.core.tools import Program
from harness.programs import java

_ANSWER_VALIDATOR = '''\
#!/usr/bin/env python3
"""Accepts the answer that the reference wrote, or any whole lines for an input added since."""

import sys
from hashlib import sha256

# The SHA-256 of each answer, by that of its input.
ANSWERS = {answers}

answer = sys.stdin.buffer.read()
with open(sys.argv[1], "rb") as file:
    known = ANSWERS.get(sha256(file.read()).hexdigest())
right = known == sha256(answer).hexdigest() if known else answer.endswith(b"\\n")
sys.exit(42 if right else 43)
'''
_RUN_VALIDATOR = """\
#!/bin/sh
here=$(dirname "$0")
if COMMAND; then exit 42; else exit 43; fi
"""
_RUN_CHECKER = """\
#!/bin/sh
here=$(dirname "$0")
cat >"$3/output"
COMMAND "$1" "$3/output" "$2" 2>"$3/judgemessage.txt"
code=$?
rm "$3/output"
if grep -Eq '^(partially correct|points) ' "$3/judgemessage.txt"; then exit 43; fi
case $code in 0) exit 42 ;; 1 | 2 | 4 | 8) exit 43 ;; *) exit 1 ;; esac
"""
_USED_BY_LATEX = re.compile(
    rb"\\(?:includegraphics\*?(?:\[[^]]*\])?|input|illustration\{[^}]*\})\{([^}]+)\}"
)
_LATEX_ENDINGS = ("", ".pdf", ".png", ".jpg", ".jpeg", ".tex")
_NOT_IN_LEGACY = ("brute_force", "rejected")
# The package tools limit address space, of which Node.js reserves more than any usual limit.
_CANNOT_RUN = (".js", ".mjs", ".cjs")


class Export:
    """`files` holds the package, and `notes` what the setter should know about it."""

    def __init__(
        self,
        project: Project,
        plan: Generators,
        cases: Sequence[Case],
        validator: Blob | None,
        needs: Mapping[Path, Sequence[str]],
        legacy: bool,
    ) -> None:
        """`validator` is a Python program that does what the problem's function does.

        `needs` has the headers and modules of each of the problem's programs.
        """
        self.files: dict[str, Blob] = {}
        self.notes: list[str] = []
        self._project, self._needs, self._legacy = project, needs, legacy
        self._add_statement()
        self._add_settings()
        self._add_validators(cases, validator)
        for case in cases:
            stem = f"data/{'sample' if case.family == SAMPLE_FAMILY else 'secret'}/{case.name}"
            self.files[f"{stem}.in"], self.files[f"{stem}.ans"] = case.input, case.answer or b""
            if case.purpose and legacy:
                self.files[f"{stem}.desc"] = f"{case.purpose}\n".encode()
            elif case.purpose:
                self._add_yaml(f"{stem}.yaml", {"description": case.purpose})
        for number, case in enumerate(() if legacy else plan.malformed, 1):
            self.files[f"data/invalid_input/{number:02}-{_plain(case.name)}.in"] = case.input
        for solution in project.known_solutions():
            self._add_solution(solution)

    def _add_yaml(self, name: str, values: dict[str, object]) -> None:
        self.files[name] = yaml.safe_dump(values, sort_keys=False, allow_unicode=True).encode()

    def _add_statement(self) -> None:
        path = self._project.root / "reference" / "statement.tex"
        if not path.is_file():
            raise UsageError(f"{path} does not exist: write the statement there, in LaTeX")
        title = re.sub(r"[#$%&_{}]", r"\\\g<0>", self._project.name)
        folder = "problem_statement" if self._legacy else "statement"
        text = f"\\problemname{{{title}}}\n\n".encode() + tidy(path.read_bytes())
        self.files[f"{folder}/problem.en.tex"] = text
        for name in map(os.fsdecode, _USED_BY_LATEX.findall(re.sub(rb"(?<!\\)%.*", b"", text))):
            found = [
                each
                for each in (path.parent / f"{name}{end}" for end in _LATEX_ENDINGS)
                if each.is_file()
            ]
            if not found or ".." in Path(name).parts or os.path.isabs(name):
                raise UsageError(f"{path} uses {name}, which must lie in its folder or below")
            self.files[f"{folder}/{found[0].relative_to(path.parent)}"] = found[0].read_bytes()

    def _add_settings(self) -> None:
        name, limits, checker = self._project.name, self._project.limits, self._project.checker
        flags = checker.flags() if isinstance(checker, Comparison) else []
        identity: dict[str, object] = {
            "name": name,
            "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, f"harness:{name}")),
        }
        sizes: dict[str, float] = {"memory": limits.memory_mib, "output": limits.output_mib}
        if self._legacy:
            validation = {"validator_flags": " ".join(flags)} if flags else {}
            validation |= {"validation": "custom"} if isinstance(checker, Program) else {}
            self._add_yaml("problem.yaml", {**identity, "limits": sizes, **validation})
            self.files["domjudge-problem.ini"] = f"timelimit='{limits.seconds:g}'\n".encode()
            return
        sizes["time_limit"] = float(limits.seconds)
        if limits.seconds % 1:
            sizes["time_resolution"] = limits.seconds
        self._add_yaml(
            "problem.yaml", {"problem_format_version": "2025-09", **identity, "limits": sizes}
        )
        for group in ("sample", "secret") if flags else ():
            self._add_yaml(f"data/{group}/test_group.yaml", {"output_validator_args": flags})

    def _add_validators(self, cases: Sequence[Case], validator: Blob | None) -> None:
        if validator:
            self.files["input_validators/validate.py"] = validator
        for each in self._project.validators:
            if isinstance(each, Program):
                self._add_tool("input_validators/validate", each, _RUN_VALIDATOR)
        if not self._legacy:
            answers = {sha256(case.input): sha256(case.answer or b"") for case in cases}
            program = _ANSWER_VALIDATOR.format(answers=json.dumps(answers, indent=4))
            self.files["answer_validators/unchanged.py"] = program.encode()
        if isinstance(checker := self._project.checker, Program):
            folder = "output_validators/checker" if self._legacy else "output_validator"
            self._add_tool(folder, checker, _RUN_CHECKER)

    def _add_tool(self, folder: str, tool: Program, wrapper: str) -> None:
        """One in testlib's convention gets scripts that make it keep the package's."""
        path = Path(tool.path)
        if tool.arguments:
            raise UsageError(f"a package cannot give {path.name} its arguments: build them in")
        self._add_program(folder, path)
        for needed in map(Path, () if path.is_dir() else self._needs.get(path, ())):
            inside = needed.is_relative_to(path.parent) and ".." not in needed.parts
            self.files[f"{folder}/{needed.relative_to(path.parent) if inside else needed.name}"] = (
                needed.read_bytes()
            )
        name = shlex.quote(path.name)
        if tool.style == "icpc":
            # Of several Python files, the package tools start the one that has this name.
            if path.suffix == ".py" and len(self._needs.get(path, ())) > 1:
                self.files[f"{folder}/__main__.py"] = self.files.pop(f"{folder}/{path.name}")
                if not self._legacy:
                    self.files.setdefault(f"{folder}/__init__.py", b"")
            return
        if path.suffix in (".cpp", ".cc", ".cxx"):
            build, command = f"g++ -O2 -std=gnu++17 -I. -o main {name}", '"$here"/main'
        elif path.suffix == ".py":
            build, command = "true", f'python3 "$here"/{name}'
        else:
            raise UsageError(f"only C++ and Python in testlib's style can be exported, not {path}")
        self.files[f"{folder}/build"] = f'#!/bin/sh\ncd "$(dirname "$0")" && {build}\n'.encode()
        self.files[f"{folder}/run"] = wrapper.replace("COMMAND", command).encode()

    def _add_solution(self, solution: KnownSolution) -> None:
        path = solution.path
        folder = FOLDERS[path.parent.name].in_a_package
        if self._legacy and folder in _NOT_IN_LEGACY:
            self.notes.append(f"Left out {solution.name}: this format cannot promise its verdict")
        elif path.suffix in _CANNOT_RUN:
            self.notes.append(
                f"Left out {solution.name}: package tools cannot limit Node.js memory"
            )
        elif path.suffix == ".java" and not path.is_dir():
            # javac wants the file named after its public class.
            source = tidy(path.read_bytes())
            public = java.classes(source.decode(errors="replace")).public
            fits = public == path.stem or (public == "Main" and b"public class" not in source)
            target = self._free(f"submissions/{folder}", _plain(path.name if fits else path.stem))
            self.files[target if fits else f"{target}/{public}.java"] = source
        elif path.is_dir() or _headers(path):
            self._add_program(self._free(f"submissions/{folder}", _plain(path.stem)), path)
        else:
            self.files[self._free(f"submissions/{folder}", _plain(path.name))] = tidy(
                path.read_bytes()
            )

    def _free(self, folder: str, name: str) -> str:
        path = f"{folder}/{name}"
        if any(taken == path or taken.startswith(f"{path}/") for taken in self.files):
            raise UsageError(f"two solutions would both be {path}: rename one, in ASCII")
        return path

    def _add_program(self, folder: str, path: Path) -> None:
        root = path if path.is_dir() else path.parent
        for each in sorted(path.rglob("*")) if path.is_dir() else [path, *_headers(path)]:
            if each.is_file() and "__pycache__" not in each.parts:
                self.files[f"{folder}/{each.relative_to(root)}"] = each.read_bytes()


def _headers(source: Path) -> list[Path]:
    """The headers beside a source file that it mentions."""
    return [
        path
        for path in sorted(source.parent.glob("*.h*"))
        if f'"{path.name}"'.encode() in source.read_bytes()
    ]


def _plain(name: str) -> str:
    """Names in a package are ASCII, and start with a letter or a digit."""
    stem, dot, suffix = re.sub(r"[^A-Za-z0-9_.-]+", "-", name).partition(".")
    return (stem.strip("-_") or "unnamed") + dot + suffix

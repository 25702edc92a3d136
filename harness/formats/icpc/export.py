"""The files of an ICPC package, made from a problem folder."""

import json
import re
import uuid
from collections.abc import Sequence
from pathlib import Path

import yaml

from harness.core.blob import Blob, sha256
from harness.core.case import Case
from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.known import FOLDERS, KnownSolution
from harness.core.problem import SAMPLE_FAMILY
from harness.core.project import Generators, Project
from harness.core.text import tidy
from harness.core.tools import Program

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
        legacy: bool,
    ) -> None:
        """`validator` is a Python program that does what the problem's function does."""
        self.files: dict[str, Blob] = {}
        self.notes: list[str] = []
        self._project, self._legacy = project, legacy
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
        if not self._legacy:
            answers = {sha256(case.input): sha256(case.answer or b"") for case in cases}
            program = _ANSWER_VALIDATOR.format(answers=json.dumps(answers, indent=4))
            self.files["answer_validators/unchanged.py"] = program.encode()
        if isinstance(checker := self._project.checker, Program):
            if checker.style != "icpc":
                raise UsageError(f"a package needs a checker of style icpc: rewrite {checker.path}")
            folder = "output_validators/checker" if self._legacy else "output_validator"
            self._add_program(folder, Path(checker.path))

    def _add_solution(self, solution: KnownSolution) -> None:
        path = solution.path
        folder = FOLDERS[path.parent.name].in_a_package
        if self._legacy and folder in _NOT_IN_LEGACY:
            self.notes.append(f"Left out {solution.name}: this format cannot promise its verdict")
        elif path.suffix in _CANNOT_RUN:
            self.notes.append(
                f"Left out {solution.name}: package tools cannot limit Node.js memory"
            )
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

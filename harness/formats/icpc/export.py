"""The files of an ICPC package, made from a problem folder or from another package."""

import json
import posixpath
import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import Blob, sha256
from harness.data.text import tidy
from harness.errors import UsageError
from harness.formats.icpc import export_arguments as arguments
from harness.formats.icpc.conversion import Unchanged, files_in
from harness.formats.icpc.export_graders import ExportedGraders
from harness.formats.icpc.export_groups import Layout, layout
from harness.formats.icpc.export_sources import solution_files
from harness.formats.icpc.export_statements import FilledDocument, document_files
from harness.formats.icpc.export_tools import ExportedTools
from harness.formats.icpc.settings import as_yaml
from harness.formats.icpc.time_limit import time_limit_keys
from harness.model.case import Case
from harness.model.groups import GroupEntry
from harness.model.problem import ResolvedProblem
from harness.model.results import SolutionResult
from harness.model.solutions import FOLDERS, PARTIAL, KnownSolution
from harness.model.statement import DEFAULT_LANGUAGE
from harness.model.tools import Program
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
_FOLDER_NAMES = {name: folder.in_a_package for name, folder in FOLDERS.items()}
_FOLDER_NAMES["brute_force"] = "brute_force"
_NOT_IN_LEGACY = ("brute_force", "rejected")
# The package tools limit address space, of which Node.js reserves more than any usual limit.
_CANNOT_RUN = (".js", ".mjs", ".cjs")


class Material(NamedTuple):
    """What goes into a package, and takes running the problem's tools to find out."""

    cases: Sequence[Case]
    malformed: Sequence[Case]
    groups: Sequence[GroupEntry]
    # By file name: Python programs that do what the spec and the validator function do.
    validators: Mapping[str, Blob]
    # The headers and modules of each of the problem's programs.
    needs: Mapping[Path, Sequence[str]]
    # By name: how each solution does, if there are groups; what is said on each sample.
    results: Mapping[str, SolutionResult]
    conversations: Mapping[str, Blob]
    statements: Sequence[FilledDocument]
    editorials: Sequence[FilledDocument]
    # By the name of a group: a Python program, or one of the problem's, that accepts its inputs.
    group_validators: Mapping[str, Blob | Program]
    # The statement as DOMjudge shows it, if it could be built.
    pdf: bytes | None
    # Only if the problem is a package.
    unchanged: Unchanged | None = None


class Export:
    """`files` holds the package, and `notes` what the setter should know about it."""

    def __init__(self, problem: ResolvedProblem, material: Material, version: str) -> None:
        self._unchanged = material.unchanged or Unchanged()
        self.files = dict(self._unchanged.files)
        self.notes: list[str] = []
        self._problem = problem
        self._material = material
        self._version = version
        self._legacy = version != "icpc"
        self._tools = ExportedTools(material.needs, version)
        # A package whose checker may give points is not converted.
        has_own_groups = bool(material.groups) and material.unchanged is None
        self._scores = has_own_groups and self._tools.gives_scores(problem.protocol)
        self._flags = arguments.common_flags(problem, material.cases)
        self._promised: dict[str, object] = {}
        self._graders = ExportedGraders(problem.code.graders, version)
        self.files |= self._graders.files()
        self.files |= files_in(problem.root / "reference" / "attachments", "attachments/")
        self._add_statements()
        self._add_settings()
        self._add_validators()
        self._add_cases()
        for solution in problem.known_solutions():
            self._add_solution(solution)
        if self._promised:
            self._add_yaml("submissions/submissions.yaml", self._promised)

    def _add_cases(self) -> None:
        cases = self._material.cases
        groups = list(self._material.groups)
        secret = [case.name for case in cases if not case.is_sample]
        found = Layout({"secret": secret}, {}, [], {})
        if groups:
            grouped = {name for group in groups for name in group.cases}
            rest = tuple(name for name in secret if name not in grouped)
            if rest:
                groups.append(GroupEntry("other", 0, cases=rest))
            found = layout(groups, self._version, self._scores)
            self._add_group_validators(groups, found)
        self.notes += found.notes
        folders = {"sample": [case.name for case in cases if case.is_sample], **found.cases}
        for folder, names in folders.items():
            wanted = set(names)
            inside = [case for case in cases if case.name in wanted]
            for case in inside:
                self._add_case(f"data/{folder}/{case.name}", self._with_worth(case, found, folder))
            flags = self._flags_of_folder(folder, inside) if inside else {}
            if flags:
                found.settings.setdefault(folder, {}).update(flags)
        for folder, values in found.settings.items():
            name = "testdata.yaml" if self._legacy else "test_group.yaml"
            self._add_yaml(posixpath.join("data", folder, name), values)
        for name, text in self._material.conversations.items():
            self._add_conversation(f"data/sample/{name}", text)
        if not self._legacy:
            for number, case in enumerate(self._material.malformed, 1):
                self.files[f"data/invalid_input/{number:02}-{_plain(case.name)}.in"] = case.input

    def _flags_of_folder(self, folder: str, cases: Sequence[Case]) -> dict[str, object]:
        """In 2025-09, flags in which the cases differ are left to the file of each."""
        if not self._legacy:
            return {"output_validator_args": list(self._flags)} if self._flags else {}
        settings: dict[str, object] = {}
        own = arguments.common_flags(self._problem, cases)
        if own is None:
            cause = f"the cases of {folder} differ in their output validator's flags"
            raise UsageError(f"{cause}, which {self._version} cannot say: use --format icpc")
        if own and self._flags is None:
            settings["output_validator_flags"] = arguments.as_one_line(own)
        for_inputs = arguments.common_input_flags(cases)
        if for_inputs is None:
            self.notes.append(f"Left out the input validators' flags in {folder}, as they differ")
        elif for_inputs:
            settings["input_validator_flags"] = arguments.as_one_line(for_inputs)
        return settings

    def _add_conversation(self, stem: str, text: Blob) -> None:
        self.files[f"{stem}.interaction"] = text
        if self._legacy:
            return
        # Without these, contestants could download the hidden input.
        lines = bytes(text).splitlines(keepends=True)
        for suffix, mark in (("in", b"<"), ("ans", b">")):
            said = b"".join(line[1:] for line in lines if line.startswith(mark))
            self.files[f"{stem}.{suffix}.download"] = said

    def _add_case(self, stem: str, case: Case) -> None:
        self.files[f"{stem}.in"] = case.input
        self.files[f"{stem}.ans"] = case.answer or b""
        if self._legacy:
            if case.purpose:
                self.files[f"{stem}.desc"] = f"{case.purpose}\n".encode()
            return
        self._add_folder(f"{stem}.files", case.files)
        own_flags = arguments.output_flags(self._problem, case) if self._flags is None else ()
        by_validator = arguments.input_flags(case)
        settings = {
            "description": case.purpose,
            "args": list(case.arguments),
            "output_validator_args": list(own_flags),
            "input_validator_args": {name: flags for name, flags in by_validator.items() if flags},
        }
        stated: dict[str, object] = {key: value for key, value in settings.items() if value}
        if stated:
            self._add_yaml(f"{stem}.yaml", stated)

    def _add_folder(self, folder: str, files: Mapping[str, Blob]) -> None:
        self.files |= {f"{folder}/{name}": content for name, content in files.items()}

    def _add_yaml(self, name: str, values: dict[str, object]) -> None:
        self.files[name] = as_yaml(values)

    def _add_statements(self) -> None:
        material = self._material
        root = self._problem.root
        if not material.statements and material.unchanged is None:
            path = root / "reference" / "statement.tex"
            raise UsageError(
                f"{path} does not exist: write the statement there, or in statement.md"
            )
        for documents, stem, folder in (
            (material.statements, "problem", "statement"),
            (material.editorials, "solution", "solution"),
        ):
            for document in documents:
                files = document_files(document, root, stem, needs_latex=self._legacy)
                self._add_folder("problem_statement" if self._legacy else folder, files)
        if material.pdf and self._version == "domjudge":
            self.files["problem.pdf"] = material.pdf
        elif material.statements and self._version == "domjudge":
            first = material.statements[0]
            self.files["problem.txt"] = f"{first.title.plain}\n\n{first.text}".encode()

    def _with_worth(self, case: Case, found: Layout, folder: str) -> Case:
        """DOMjudge gives an interactor no flags, so a case's worth goes above its answer."""
        if not self._tools.reads_worth_from_answer(self._problem.protocol, self._scores):
            return case
        worth = found.settings[folder]["output_validator_flags"]
        return replace(case, answer=f"{worth}\n".encode() + bytes(case.answer or b""))

    def _add_group_validators(self, groups: Sequence[GroupEntry], found: Layout) -> None:
        """Each accepts every input, unless it is given `--group` and the number of its group."""
        for number, group in enumerate(groups, 1):
            validator = self._material.group_validators.get(group.name)
            folder = found.folders[group.name]
            inside = (
                names for path, names in found.cases.items() if f"{path}/".startswith(f"{folder}/")
            )
            if validator is None:
                continue
            if {name for names in inside for name in names} - set(group.cases):
                self.notes.append(f"Left out the rule of {group.name}, as it holds other cases too")
                continue
            name = f"group{number}"
            flags = ["--group", str(number)]
            if isinstance(validator, Program):
                files = self._tools.group_validator(validator, " ".join(flags))
                self._add_folder(f"input_validators/{name}", files)
            else:
                guard = f"\nif sys.argv[1:] != {flags}:\n    sys.exit(42)\n\nPACKAGES = "
                program = bytes(validator).replace(b"\nPACKAGES = ", guard.encode(), 1)
                self.files[f"input_validators/{name}.py"] = program
            if self._legacy:
                found.settings[folder]["input_validator_flags"] = " ".join(flags)
            else:
                found.settings[folder]["input_validator_args"] = {name: flags}

    def _credits(self) -> dict[str, object]:
        problem = self._problem
        author, source, licence, stated = problem.wording.credits
        titles = {one.document.language: one.title.plain for one in self._material.statements}
        has_one_name = self._legacy or titles.keys() <= {DEFAULT_LANGUAGE}
        fields = {
            "name": problem.name if has_one_name else titles,
            "uuid": stated or str(uuid.uuid5(uuid.NAMESPACE_URL, f"harness:{problem.name}")),
            "author" if self._legacy else "credits": author,
            "source": source,
            "license": licence,
        }
        return {key: value for key, value in fields.items() if value}

    def _add_settings(self) -> None:
        problem = self._problem
        limits = problem.limits
        settings = self._credits() | dict(self._unchanged.settings)
        sizes: dict[str, float] = {"memory": limits.memory_mib, "output": limits.output_mib}
        sizes |= self._unchanged.limits
        kinds = ["interactive"] if problem.protocol.interactor else []
        if problem.protocol.passes > 1:
            kinds.append("multi-pass")
            sizes["validation_passes"] = problem.protocol.passes
        if self._legacy:
            self._add_yaml(
                "problem.yaml", {**settings, "limits": sizes, **self._legacy_type(kinds)}
            )
            self.files["domjudge-problem.ini"] = f"timelimit='{limits.seconds:g}'\n".encode()
            return
        sizes |= time_limit_keys(limits.seconds)
        if self._graders.languages:
            settings["languages"] = self._graders.languages
        if self._material.groups:
            kinds.insert(0, "scoring")
        if kinds:
            settings["type"] = kinds if len(kinds) > 1 else kinds[0]
        self._add_yaml(
            "problem.yaml", {"problem_format_version": "2025-09", **settings, "limits": sizes}
        )

    def _legacy_type(self, kinds: list[str]) -> dict[str, object]:
        for_domjudge = self._version == "domjudge"
        settings: dict[str, object] = {}
        if "multi-pass" in kinds and ("interactive" in kinds or not for_domjudge):
            raise UsageError(
                f"{self._version} cannot hold this multi-pass problem: use --format icpc"
            )
        if self._flags:
            settings["validator_flags"] = arguments.as_one_line(self._flags)
        elif self._flags is None and for_domjudge:
            self.notes.append(
                "The flags differ between folders, which needs a DOMjudge with groups"
            )
        if self._problem.protocol.programs:
            # DOMjudge would not see the validator if its line had the word "score".
            score = ["score"] if self._scores and not for_domjudge else []
            settings["validation"] = " ".join(["custom", *kinds, *score])
        if self._material.groups:
            settings |= {"type": "scoring", "grading": {"show_test_data_groups": True}}
            if for_domjudge:
                self.notes.append("The groups count only in a DOMjudge that has scoring problems")
        return settings

    def _add_validators(self) -> None:
        for name, standalone in self._material.validators.items():
            self.files[f"input_validators/{name}"] = standalone
        for validator in self._problem.validators:
            if isinstance(validator, Program):
                self._add_folder("input_validators/validate", self._tools.validator(validator))
        if not (self._legacy or self._problem.protocol.interactor):
            answers = {
                sha256(case.input): sha256(case.answer or b"") for case in self._material.cases
            }
            program = _ANSWER_VALIDATOR.format(answers=json.dumps(answers, indent=4))
            self.files["answer_validators/unchanged.py"] = program.encode()
        self._add_folder(
            "output_validators/checker" if self._legacy else "output_validator",
            self._tools.output_validator(self._problem.protocol, self._scores),
        )

    def _add_solution(self, solution: KnownSolution) -> None:
        path = solution.path
        result = self._material.results.get(solution.name)
        folder = _FOLDER_NAMES.get(path.parent.name)
        if folder is None:
            self.notes.append(f"Left out {solution.name}: its folder promises nothing by itself")
            return
        # To the legacy grader, a solution that passes any group is accepted.
        if self._legacy and result and result.score and not solution.accepted:
            folder = PARTIAL
        elif self._legacy and result and folder == PARTIAL:
            folder = "rejected"
        if self._legacy and folder in _NOT_IN_LEGACY:
            self.notes.append(f"Left out {solution.name}: this format cannot promise its verdict")
        elif path.suffix in _CANNOT_RUN:
            self.notes.append(
                f"Left out {solution.name}: package tools cannot limit Node.js memory"
            )
        else:
            target = self._add_program(f"submissions/{folder}", path).removeprefix("submissions/")
            if result and result.grade and not self._legacy:
                self._promised[target] = {"score": result.grade.score}
            elif folder == PARTIAL and not self._legacy:
                self._promised[target] = {"permitted": ["AC", "WA", "TLE", "RTE"]}

    def _add_program(self, folder: str, path: Path) -> str:
        """Add a solution's files, and return where they were put."""
        name = self._graders.name_of(path)
        files = solution_files(path, name)
        if path.is_dir() or name or len(files) > 1:
            target = self._free(folder, _plain(path.stem))
            self._add_folder(target, files)
            return target
        source = tidy(bytes(files[path.name]))
        inner = ""
        if path.suffix == ".java":
            # javac wants the file named after its public class.
            public = java.classes(source.decode(errors="replace")).public
            fits = public == path.stem or (public == "Main" and b"public class" not in source)
            inner = "" if fits else f"/{public}.java"
        target = self._free(folder, _plain(path.stem if inner else path.name))
        self.files[target + inner] = source
        return target

    def _free(self, folder: str, name: str) -> str:
        path = f"{folder}/{name}"
        if any(taken == path or taken.startswith(f"{path}/") for taken in self.files):
            raise UsageError(f"two solutions would both be {path}: rename one, in ASCII")
        return path


def _plain(name: str) -> str:
    """Make a name fit for a package: ASCII, and starting with a letter or a digit."""
    stem, dot, suffix = re.sub(r"[^A-Za-z0-9_.-]+", "-", name).partition(".")
    return (stem.strip("-_") or "unnamed") + dot + suffix

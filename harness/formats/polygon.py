"""A package from Polygon, Codeforces' system for preparing problems."""

import math
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from harness.data.blob import MIB, Blob
from harness.data.documents import read_settings
from harness.data.store import Store
from harness.errors import UsageError
from harness.formats.cases.discover import case_file
from harness.model.case import Case, CaseSet, MissingTest
from harness.model.groups import Member, Subtask, require_order
from harness.model.inputs import SAMPLE_FAMILY, LoadedFamily
from harness.model.limits import MAX_FILE_MIB, Limits
from harness.model.problem import (
    CodeRules,
    KnownOutput,
    Marking,
    Provenance,
    ResolvedProblem,
    SelfChecks,
    Solvers,
)
from harness.model.protocol import Protocol
from harness.model.results import Severity
from harness.model.solutions import AC, MLE, TLE, WA, KnownSolution, Promise
from harness.model.tools import Checker, Program
from harness.model.verdict import FAILURES

# The verdicts of which a solution with each tag must get one. Any other case may pass.
_TAGS = {
    "main": {AC},
    "accepted": {AC},
    "wrong-answer": {WA},
    "presentation-error": {WA},
    "time-limit-exceeded": {TLE},
    "memory-limit-exceeded": {MLE},
    "time-limit-exceeded-or-accepted": {TLE, AC},
    "time-limit-exceeded-or-memory-limit-exceeded": {TLE, MLE},
    "rejected": FAILURES,
}
_CHECKER_VERDICTS = ("ok", "wrong-answer", "presentation-error")
# For the types of source whose extension does not tell.
_LANGUAGES = {
    r"cpp\..*\+\+20": "cpp20",
    r"cpp\..*\+\+2[36]": "cpp23",
    r"python\.pypy3.*": "pypy",
    r"python\.(?:pypy)?2": "python2",
}


class PolygonPackage:
    def __init__(self, root: Path, store: Store) -> None:
        self._root = root
        self._store = store
        self._path = root / "problem.xml"
        self._warnings: list[str] = []
        self._hidden: list[str] = []
        try:
            text = read_settings(self._path).decode(errors="replace")
            self._xml = ElementTree.fromstring(text.lstrip())
        except (ValueError, ElementTree.ParseError) as error:
            raise UsageError(f"cannot read {self._path}: {error}") from None
        self._judging = self._one(self._xml, "judging")
        self._tests = self._one(self._judging, "testset[@name='tests']")
        if self._judging.get("run-count", "1") != "1":
            raise self._error("a problem that is run twice (run-count) is not supported")
        if self._xml.find("assets/scorer") is not None:
            raise self._error("a scorer, which works out the points, is not supported")
        count = self._tests.findtext("test-count", "").strip()
        listed = len(self._tests.findall("tests/test"))
        if count and listed and count != str(listed):
            raise self._error(f"test-count is {count}, but the list of tests has {listed}")

    def problem(self) -> ResolvedProblem:
        names = {name.get("language"): name.get("value") for name in self._xml.findall("names/*")}
        milliseconds = self._number(self._tests.findtext("time-limit"), "time-limit", 1)
        memory_bytes = self._number(self._tests.findtext("memory-limit"), "memory-limit", 1)
        in_percent = self._judging.get("treat-points-from-checker-as-percent") == "true"
        main = self._xml.find("assets/solutions/solution[@tag='main']")
        notes: list[str] = []
        cases = self._cases()
        solutions = tuple(self._solutions(notes))
        return ResolvedProblem(
            name=names.get("english") or next(iter(names.values()), "") or self._root.name,
            root=self._root,
            cases=cases,
            case_folder=cases.folder,
            provenance=Provenance((self._root,)),
            limits=Limits(
                milliseconds / 1000, math.ceil(memory_bytes / MIB), MAX_FILE_MIB, allowance=False
            ),
            protocol=self._protocol(),
            marking=Marking(testlib_full_points=100 if in_percent else None),
            code=CodeRules(graders=tuple(self._graders())),
            validators=self._validators(None),
            solvers=Solvers(main_solution=None if main is None else Program(self._source(main))),
            generators=tuple(self._generators()),
            solutions=solutions,
            checks=SelfChecks(
                known_outputs=tuple(self._known_outputs(notes)),
                malformed=tuple(self._malformed()),
                warnings=tuple(notes),
                repeats=Severity.WARNING,
            ),
        )

    def _error(self, message: str) -> UsageError:
        return UsageError(f"{self._path}: {message}")

    def _one(self, parent: Element, query: str) -> Element:
        found = parent.find(query)
        if found is None:
            raise self._error(f"<{parent.tag}> has no {query}")
        return found

    def _number(self, text: str | None, what: str, least: float = 0) -> float:
        try:
            value = float(text or "")
        except ValueError:
            value = math.nan
        if not least <= value < 1e15:
            raise self._error(f"{what} must be a number, {least} or more, not {text!r}")
        return value

    def _inside(self, name: str) -> Path:
        path = Path(os.path.normpath(self._root / name.replace("\\", "/")))
        if self._root not in path.parents:
            raise self._error(f"the path {name!r} leads out of the package")
        return path

    def _source(self, parent: Element) -> Path:
        path = self._inside(self._one(parent, "source").get("path", ""))
        if not path.is_file():
            raise self._error(f"the {parent.tag} {path.relative_to(self._root)} is missing")
        return path

    def _graders(self) -> Iterator[Path]:
        """These are the resources that Polygon builds with each solution, or puts beside it."""
        for file in self._xml.findall("files/resources/file"):
            if file.find("assets/asset[@name='solution']") is not None:
                yield self._inside(file.get("path", ""))

    def _file(self, testset: Element, kind: str, number: int) -> Path:
        pattern = testset.findtext(f"{kind}-path-pattern", "").strip()
        if not re.fullmatch(r"[^%]*%\d?\d?d[^%]*", pattern):
            raise self._error(f"{kind}-path-pattern must be like tests/%02d, not {pattern!r}")
        return self._inside(pattern % number)

    def _protocol(self) -> Protocol:
        input_file = self._judging.get("input-file", "")
        output_file = self._judging.get("output-file", "")
        if "/" in input_file + output_file:
            raise self._error("input-file and output-file must be plain file names")
        protocol = Protocol()
        checker = self._xml.find("assets/checker")
        if checker is not None:
            protocol = Protocol(Checker(self._source(checker), "testlib"))
        interactor = self._xml.find("assets/interactor")
        if interactor is not None:
            return protocol._replace(interactor=Program(self._source(interactor), "testlib"))
        return protocol._replace(
            input_file=None if input_file in ("", "stdin") else input_file,
            output_file=None if output_file in ("", "stdout") else output_file,
        )

    def _validators(self, group: str | None, testset: str | None = "tests") -> tuple[Program, ...]:
        arguments = ["--testset", testset] if testset else []
        if group:
            arguments += ["--group", group]
        return tuple(
            Program(self._source(validator), "testlib", arguments=tuple(arguments))
            for validator in self._xml.findall("assets/validators/validator")
        )

    def _malformed(self) -> Iterator[Case]:
        for testset in self._xml.findall("assets/validators/validator/testset"):
            for number, test in enumerate(testset.findall("tests/test"), 1):
                if test.get("verdict") == "invalid":
                    path = self._file(testset, "input", number)
                    validators = self._validators(test.get("group"), test.get("testset"))
                    yield Case(path.name, case_file(str(path)), validators=validators)

    def _known_outputs(self, notes: list[str]) -> Iterator[KnownOutput]:
        for testset in self._xml.findall("assets/checker/testset"):
            for number, test in enumerate(testset.findall("tests/test"), 1):
                name, verdict = f"its test {number}", test.get("verdict")
                kinds = "input", "answer", "output"
                data, answer, output = (self._read(self._file(testset, k, number)) for k in kinds)
                if verdict not in _CHECKER_VERDICTS or data is None or output is None:
                    notes.append(f"test {number} of the checker is not run")
                else:
                    yield KnownOutput(Case(name, data, answer), output, verdict == "ok")

    def _generators(self) -> Iterator[LoadedFamily]:
        """testlib takes its seed from all of its arguments, so one more gives another input."""
        for test in self._tests.findall("tests/test"):
            if test.get("cmd") and not test.get("from-file"):
                with suppress(UsageError):
                    family = self._input_source(test, "a test")
                    assert isinstance(family.maker, Program)
                    seeded = replace(family.maker, arguments=(*family.maker.arguments, "{seed}"))
                    yield replace(family, name=test.get("cmd", ""), maker=seeded)

    def _cases(self) -> CaseSet:
        for other in self._judging.findall("testset"):
            if other is not self._tests:
                self._warnings.append(f"the testset {other.get('name')} is not judged, only tests")
        tests = {}
        cases = []
        missing = []
        for number, test in enumerate(self._tests.findall("tests/test"), 1):
            input_path = self._file(self._tests, "input", number)
            case = self._case(test, input_path, self._file(self._tests, "answer", number))
            tests[case.name] = test
            cases.append(case)
            source = None if input_path.exists() else self._input_source(test, case.name)
            if source or case.answer is None:
                missing.append(MissingTest(case.name, source, has_answer=case.answer is not None))
        return CaseSet(
            self._file(self._tests, "input", 1).parent,
            tuple(cases),
            "its tests",
            tuple(self._warnings),
            error=None if cases else f"{self._path} lists no tests",
            hidden=tuple(self._hidden),
            scoring=self._scoring(tests),
            missing=tuple(missing),
        )

    def _case(self, test: Element, input_path: Path, answer_path: Path) -> Case:
        is_interactive = self._xml.find("assets/interactor") is not None
        secrets = [input_path, answer_path] if is_interactive else [answer_path]
        self._hidden += [os.path.realpath(path) for path in secrets if path.exists()]
        return Case(
            input_path.name,
            self._read(input_path) or b"",
            self._read(answer_path),
            family=SAMPLE_FAMILY if test.get("sample") == "true" else "",
            purpose=test.get("description", ""),
            validators=self._validators(test.get("group")),
            group=test.get("group", ""),
        )

    def _read(self, path: Path) -> Blob | None:
        # A package for Windows has CRLF, which a validator that is built here would refuse.
        return self._store.tidied(case_file(str(path), untidy=True)) if path.exists() else None

    def _input_source(self, test: Element, case_name: str) -> LoadedFamily:
        command = test.get("cmd", "")
        try:
            name, *arguments = shlex.split(command)
        except ValueError:
            raise self._error(f"{case_name} is missing, and has no command that makes it") from None
        siblings = [
            other for other in self._tests.findall("tests/test") if other.get("cmd") == command
        ]
        files = tuple(filter(None, (other.get("from-file") for other in siblings)))
        for executable in self._xml.findall("files/executables/executable"):
            if Path(self._one(executable, "source").get("path", "")).stem == name.removesuffix(
                ".exe"
            ):
                generator = Program(self._source(executable), arguments=tuple(arguments))
                return LoadedFamily(
                    name, generator, file=test.get("from-file"), files_written=files
                )
        raise self._error(f"{case_name} is missing, and so is its generator {name}")

    def _scoring(self, tests: dict[str, Element]) -> Subtask | None:
        members: dict[str, list[Member]] = {}
        for name, test in tests.items():
            worth = self._number(test.get("points", "0"), f"the points of test {name}")
            members.setdefault(test.get("group") or "tests", []).append(Member(name, worth))
        groups = [self._group(name, members) for name in members]
        root = Subtask.total(groups)
        try:
            require_order(root)
        except ValueError as error:
            raise self._error(str(error)) from None
        if root.max_score:
            return root
        if any("points" in test.attrib for test in tests.values()) and self._gives_points():
            # The checker alone gives the points, and nothing says how many there can be.
            return Subtask.total([group._replace(max_score=None, strict=False) for group in groups])
        return None

    def _group(self, name: str, members: dict[str, list[Member]]) -> Subtask:
        stated = {group.get("name"): group for group in self._tests.findall("groups/group")}
        group = stated.get(name, Element("group"))
        named = (need.get("group", "") for need in group.findall("dependencies/dependency"))
        # A group that has no tests cannot fail.
        needs = tuple(need for need in named if need in members or need not in stated)
        points = math.fsum(member.worth or 0 for member in members[name])
        policy = group.get("points-policy", "each-test")
        if policy not in ("each-test", "complete-group"):
            raise self._error(f"the points-policy {policy} of the group {name} is unknown")
        if policy == "each-test":
            return Subtask(name, tuple(members[name]), points, "sum", needs)
        points = points or self._number(group.get("points", "0"), f"the points of {name}")
        return Subtask.of(name, [member.name for member in members[name]], points, "min", needs)

    def _gives_points(self) -> bool:
        sources = (Path(tool.path).read_bytes() for tool in self._protocol().programs)
        return any(re.search(rb"""\bquitp\b|["']points\b""", source) for source in sources)

    def _solutions(self, notes: list[str]) -> Iterator[KnownSolution]:
        for solution in self._xml.findall("assets/solutions/solution"):
            source = self._one(solution, "source")
            tag = solution.get("tag", "")
            if tag not in _TAGS:
                notes.append(f"{source.get('path')} is not run, since its tag is {tag}")
                continue
            promises = [_promise(tag)]
            for extra in solution.findall("extra-tags/extra-tag"):
                promise = self._extra_promise(extra)
                if promise:
                    promises.append(promise)
                else:
                    notes.append(f"an extra tag of {source.get('path')} is not checked")
            language = _language_of(source.get("type", ""))
            yield KnownSolution(self._source(solution), tuple(promises), language, optional=True)

    def _extra_promise(self, extra: Element) -> Promise | None:
        """Return what an extra tag promises of some tests, if it is about any that are judged."""
        names = [
            re.escape(self._file(self._tests, "input", number).name)
            for number, test in enumerate(self._tests.findall("tests/test"), 1)
            if extra.get("group") in (None, test.get("group"))
        ]
        tag = extra.get("tag", "")
        if names and tag in _TAGS and extra.get("testset", "tests") == "tests":
            return _promise(tag)._replace(scope="|".join(names))
        return None


def _promise(tag: str) -> Promise:
    verdicts = frozenset(_TAGS[tag])
    return Promise(verdicts, verdicts | {AC}, FAILURES)


def _language_of(source_type: str) -> str:
    for pattern, name in _LANGUAGES.items():
        if re.fullmatch(pattern, source_type):
            return name
    return ""

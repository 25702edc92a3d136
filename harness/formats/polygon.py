"""A package from Polygon, Codeforces' system for preparing problems."""

import math
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from harness.data.blob import MIB
from harness.data.documents import read_settings
from harness.data.store import Store
from harness.errors import UsageError
from harness.formats.cases.discover import checked
from harness.model.case import SAMPLE_FAMILY, Case, CaseSet, Unmade
from harness.model.comparison import Comparison
from harness.model.groups import Member, Subtask, require_order
from harness.model.limits import MAX_FILE_MIB, Limits
from harness.model.problem import Project
from harness.model.results import Severity
from harness.model.solutions import AC, MLE, TLE, WA, KnownSolution, Promise
from harness.model.tools import Arbiter, Checker, Interaction, Program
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
# For the types of source whose extension does not tell.
_LANGUAGES = {
    r"cpp\..*\+\+20": "cpp20",
    r"cpp\..*\+\+2[36]": "cpp23",
    r"python\.pypy3.*": "pypy",
    r"python\.(?:pypy)?2": "python2",
}


class Package:
    def __init__(self, root: Path, store: Store) -> None:
        self._root, self._store, self._path = root, store, root / "problem.xml"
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
        if self._xml.find("files/resources/file/assets/asset[@name='solution']") is not None:
            raise self._error("a grader that is compiled with the solution is not supported")

    def project(self) -> Project:
        judging, tests = self._judging, self._tests
        names = {each.get("language"): each.get("value") for each in self._xml.findall("names/*")}
        reads, writes = (judging.get(f"{each}-file", "") for each in ("input", "output"))
        if "/" in reads + writes:
            raise self._error("input-file and output-file must be plain file names")
        main = self._xml.find("assets/solutions/solution[@tag='main']")
        notes = [
            f"the tests of the {tool.tag} are not run"
            for tool in self._xml.findall("assets/checker")
            if tool.find("testset/tests/test") is not None
        ]
        cases = self._cases()
        return Project(
            name=names.get("english") or next(iter(names.values()), "") or self._root.name,
            root=self._root,
            cases=cases,
            case_folder=cases.folder,
            parts=(self._root,),
            limits=Limits(
                self._number(tests.findtext("time-limit"), "time-limit", 1) / 1000,
                math.ceil(self._number(tests.findtext("memory-limit"), "memory-limit", 1) / MIB),
                MAX_FILE_MIB,
                allowance=False,
            ),
            checker=self._arbiter(),
            testlib_whole=100 * (judging.get("treat-points-from-checker-as-percent") == "true"),
            files=(reads * (reads != "stdin"), writes * (writes != "stdout")),
            validators=self._validators(None),
            malformed=tuple(self._malformed()),
            main_solution=None if main is None else Program(self._source(main)),
            solutions=tuple(self._solutions(notes)),
            warnings=tuple(notes),
            repeats=Severity.WARNING,
        )

    def _error(self, message: str) -> UsageError:
        return UsageError(f"{self._path}: {message}")

    def _one(self, parent: Element, query: str) -> Element:
        if (found := parent.find(query)) is None:
            raise self._error(f"<{parent.tag}> has no {query}")
        return found

    def _number(self, text: str | None, what: str, least: float = 0) -> float:
        try:
            if least <= (value := float(text or "")) < 1e15:
                return value
        except ValueError:
            pass
        raise self._error(f"{what} must be a number, {least} or more, not {text!r}")

    def _inside(self, name: str) -> Path:
        path = Path(os.path.normpath(self._root / name.replace("\\", "/")))
        if self._root not in path.parents:
            raise self._error(f"the path {name!r} leads out of the package")
        return path

    def _source(self, parent: Element) -> Path:
        if not (path := self._inside(self._one(parent, "source").get("path", ""))).is_file():
            raise self._error(f"the {parent.tag} {path.relative_to(self._root)} is missing")
        return path

    def _file(self, testset: Element, kind: str, number: int) -> Path:
        pattern = testset.findtext(f"{kind}-path-pattern", "").strip()
        if not re.fullmatch(r"[^%]*%\d?\d?d[^%]*", pattern):
            raise self._error(f"{kind}-path-pattern must be like tests/%02d, not {pattern!r}")
        return self._inside(pattern % number)

    def _arbiter(self) -> Arbiter:
        checker: Comparison | Program = Comparison()
        if (element := self._xml.find("assets/checker")) is not None:
            checker = Checker(self._source(element), "testlib")
        if (element := self._xml.find("assets/interactor")) is not None:
            return Interaction(Program(self._source(element), "testlib"), checker)
        return checker

    def _validators(self, group: str | None, testset: str | None = "tests") -> tuple[Program, ...]:
        words = ("--testset", testset) if testset else ()
        return tuple(
            Program(
                self._source(each),
                "testlib",
                None,
                (*words, *(("--group", group) if group else ())),
            )
            for each in self._xml.findall("assets/validators/validator")
        )

    def _malformed(self) -> Iterator[Case]:
        for testset in self._xml.findall("assets/validators/validator/testset"):
            for number, test in enumerate(testset.findall("tests/test"), 1):
                if test.get("verdict") == "invalid":
                    path = self._file(testset, "input", number)
                    validators = self._validators(test.get("group"), test.get("testset"))
                    yield Case(path.name, checked(str(path)), validators=validators)

    def _cases(self) -> CaseSet:
        for other in self._judging.findall("testset"):
            if other is not self._tests:
                self._warnings.append(f"the testset {other.get('name')} is not judged, only tests")
        cases, unmade, tests = [], [], self._tests.findall("tests/test")
        for number, test in enumerate(tests, 1):
            paths = [self._file(self._tests, kind, number) for kind in ("input", "answer")]
            # A package for Windows has CRLF, which a validator that is built here would refuse.
            data, answer = (
                self._store.tidied(checked(str(path), untidy=True)) if path.exists() else None
                for path in paths
            )
            secret = paths[self._xml.find("assets/interactor") is None :]
            self._hidden += [os.path.realpath(path) for path in secret if path.exists()]
            cases.append(
                Case(
                    name := paths[0].name,
                    data or b"",
                    answer,
                    SAMPLE_FAMILY * (test.get("sample") == "true"),
                    test.get("description", ""),
                    validators=self._validators(test.get("group")),
                )
            )
            if data is None or answer is None:
                generator = self._generator(test, paths[0]) if data is None else None
                unmade.append(
                    Unmade(name, generator, test.get("from-file", ""), answer is not None)
                )
        folder = self._file(self._tests, "input", 1).parent
        return CaseSet(
            folder,
            tuple(cases),
            "its tests",
            tuple(self._warnings),
            "" if cases else f"{self._path} lists no tests",
            hidden=tuple(self._hidden),
            scoring=self._scoring(dict(zip((case.name for case in cases), tests, strict=True))),
            unmade=tuple(unmade),
        )

    def _generator(self, test: Element, path: Path) -> Program:
        try:
            name, *arguments = shlex.split(test.get("cmd", ""))
        except ValueError:
            raise self._error(f"{path.name} is missing, and has no command that makes it") from None
        for each in self._xml.findall("files/executables/executable"):
            if Path(self._one(each, "source").get("path", "")).stem == name.removesuffix(".exe"):
                return Program(self._source(each), arguments=tuple(arguments))
        raise self._error(f"{path.name} is missing, and so is its generator {name}")

    def _scoring(self, tests: dict[str, Element]) -> Subtask | None:
        members: dict[str, list[Member]] = {}
        for name, test in tests.items():
            worth = self._number(test.get("points", "0"), f"the points of test {name}")
            members.setdefault(test.get("group") or "tests", []).append(Member(name, worth))
        stated = {each.get("name"): each for each in self._tests.findall("groups/group")}
        groups = []
        for name, inner in members.items():
            group = stated.get(name, Element("group"))
            needs = (each.get("group", "") for each in group.findall("dependencies/dependency"))
            known = tuple(each for each in needs if each in members or each not in stated)
            points = math.fsum(each.worth or 0 for each in inner)
            if group.get("points-policy") == "complete-group":
                points = points or self._number(group.get("points", "0"), f"the points of {name}")
                groups.append(Subtask.of(name, [each.name for each in inner], points, "min", known))
            else:
                groups.append(Subtask(name, tuple(inner), points, "sum", known))
        try:
            require_order(root := Subtask.total(groups))
        except ValueError as error:
            raise self._error(str(error)) from None
        return root if root.max_score else None

    def _solutions(self, notes: list[str]) -> Iterator[KnownSolution]:
        for solution in self._xml.findall("assets/solutions/solution"):
            source, tag = self._one(solution, "source"), solution.get("tag", "")
            if tag not in _TAGS:
                notes.append(f"{source.get('path')} is not run, since its tag is {tag}")
                continue
            promises = [_promise(tag)]
            for extra in solution.findall("extra-tags/extra-tag"):
                tests = enumerate(self._tests.findall("tests/test"), 1)
                names = [
                    re.escape(self._file(self._tests, "input", number).name)
                    for number, test in tests
                    if extra.get("group") in (None, test.get("group"))
                ]
                if names and extra.get("tag") in _TAGS and extra.get("testset", "tests") == "tests":
                    promises.append(_promise(extra.get("tag", ""))._replace(scope="|".join(names)))
                else:
                    notes.append(f"an extra tag of {source.get('path')} is not checked")
            kind = source.get("type", "")
            language = next(
                (_LANGUAGES[each] for each in _LANGUAGES if re.fullmatch(each, kind)), ""
            )
            yield KnownSolution(self._source(solution), tuple(promises), language, optional=True)


def _promise(tag: str) -> Promise:
    verdicts = frozenset(_TAGS[tag])
    return Promise(verdicts, verdicts | {AC}, FAILURES)

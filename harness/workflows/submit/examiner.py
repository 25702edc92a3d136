"""Judging students' programs, but never the same one twice on the same case."""

import os
import pickle
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import harness
from harness.data.blob import Blob, digest, line_count, on_disk, sha256
from harness.data.excerpt import Excerpt
from harness.data.files import files_at, files_below
from harness.errors import UsageError
from harness.formats.classes.programs import Candidate
from harness.judging.scoring import grade, grade_unrun
from harness.model.case import Case
from harness.model.results import CaseResult, SolutionResult, Transcript
from harness.model.verdict import Verdict
from harness.process.workspace import BuildArea
from harness.programs import toolchain
from harness.programs.languages import of_extension
from harness.tools.calls import ToolCall
from harness.tools.toolset import Caching, Toolset
from harness.workflows.submit.judge import RemoteJudge, judge_all
from harness.workflows.submit.submission import Submission

# Of a longer text, a student's page shows only the part around the difference.
_WHOLE_BYTES, _WHOLE_LINES = 1 << 16, 1000


class Entrant(NamedTuple):
    """One of a student's programs, in that student's own area."""

    candidate: Candidate
    area: BuildArea
    top: Path
    # Whether it is to be run even if its results are in the cache.
    is_run_anew: bool

    def submission(self, files: tuple[Path, ...]) -> Submission:
        """Return one of its `builds`."""
        return Submission(
            self.candidate.name, files=files, area=self.area, data=self.candidate.data
        )


class KnownBuild(NamedTuple):
    """What is known of one build: how it came out, and its results by the digest of each case."""

    result: SolutionResult
    cases: dict[str, CaseResult]


class Examiner:
    def __init__(self, toolset: Toolset, remote: RemoteJudge | None, setting: str | None) -> None:
        self._toolset = toolset
        self._remote = remote
        self._setting = setting
        self._digests = {case.name: _digest_of_case(case) for case in toolset.problem.cases.cases}
        self._records: dict[tuple[Path, ...], KnownBuild | None] = {}
        self._keys: dict[tuple[Path, ...], str | None] = {}
        self._toolchain = cache(_toolchain)
        # The folders of the students of whom something was run.
        self.run: set[Path] = set()

    async def judge(
        self, entries: Sequence[Entrant], cases: Sequence[Case]
    ) -> list[SolutionResult]:
        """If a program does not compile, it is tried with fewer of its files."""
        results: dict[int, SolutionResult] = {}
        waiting = dict(enumerate(entries))
        attempt = 0
        while waiting:
            builds = {at: entry.candidate.builds[attempt] for at, entry in waiting.items()}
            await self._run([(waiting[at], files) for at, files in builds.items()], cases)
            attempt += 1
            for at, files in builds.items():
                result = self._result(waiting[at], files, cases)
                if at not in results or not result.compile_error:
                    results[at] = result
                if not result.compile_error or attempt == len(waiting[at].candidate.builds):
                    del waiting[at]
        return [results[at] for at in range(len(entries))]

    async def _run(
        self, builds: list[tuple[Entrant, tuple[Path, ...]]], cases: Sequence[Case]
    ) -> None:
        by_lack: dict[tuple[str, ...], list[Submission]] = {}
        for entry, files in builds:
            record = self._recall(entry, files)
            if record and (record.result.compile_error or record.result.error):
                continue
            known = record.cases if record else {}
            lacking = tuple(case.name for case in cases if self._digests[case.name] not in known)
            if lacking:
                self.run.add(entry.top)
                by_lack.setdefault(lacking, []).append(entry.submission(files))
        for lacking, submissions in by_lack.items():
            toolset = self._with_only(set(lacking))
            judged = await judge_all(
                toolset, submissions, True, False, self._remote, announce=False
            )
            for submission, result in zip(submissions, judged, strict=True):
                self._keep(submission.files, self._presentable(result))

    def _with_only(self, names: set[str]) -> Toolset:
        found = self._toolset.problem.cases
        if len(names) == len(found.cases):
            return self._toolset
        cases = tuple(replace(case, twin_of=None) for case in found.cases if case.name in names)
        return self._toolset.with_cases(found._replace(cases=cases))

    def _result(
        self, entry: Entrant, files: tuple[Path, ...], cases: Sequence[Case]
    ) -> SolutionResult:
        record = self._records[files]
        assert record is not None
        result = replace(record.result, path=entry.candidate.name)
        scoring = self._toolset.problem.cases.scoring
        if result.error:
            return result
        if result.compile_error:
            return replace(result, grade=scoring and grade_unrun(scoring, Verdict.CE))
        known = ((case, record.cases.get(self._digests[case.name])) for case in cases)
        judged = {case.name: replace(old, case=case) for case, old in known if old}
        return replace(
            result, cases=tuple(judged.values()), grade=scoring and grade(scoring, judged)
        )

    def _recall(self, entry: Entrant, files: tuple[Path, ...]) -> KnownBuild | None:
        if files not in self._records:
            key = self._keys[files] = self._key(entry, files)
            kept = self._toolset.runner.cache.recall(key) if key and not entry.is_run_anew else None
            self._records[files] = pickle.loads(bytes(kept)) if kept else None
        return self._records[files]

    def _keep(self, files: tuple[Path, ...], result: SolutionResult) -> None:
        earlier = self._records[files]
        # A record is to hold nothing of a case but its digest.
        new = {self._digests[one.name]: replace(one, case=Case("", b"")) for one in result.cases}
        cases = (earlier.cases if earlier else {}) | new
        record = self._records[files] = KnownBuild(replace(result, cases=(), grade=None), cases)
        key = self._keys[files]
        if (
            key
            and not result.error
            and all(one.verdict is not Verdict.JE for one in cases.values())
        ):
            self._toolset.runner.cache.keep(key, pickle.dumps(record))

    def _key(self, entry: Entrant, files: tuple[Path, ...]) -> str | None:
        """Return a digest of all that a result depends on but the case, or None if it is unsure."""
        tools = self._toolchain(files[0].suffix)
        if self._setting is None or tools is None:
            return None
        top = entry.top
        contents = [(path.relative_to(top), sha256(on_disk(path))) for path in files_below(top)]
        return digest(self._setting, tools, contents, [path.relative_to(top) for path in files])

    def _presentable(self, result: SolutionResult) -> SolutionResult:
        """Take out the temporary paths, and the texts that are too long to show whole."""
        root = re.escape(str(self._toolset.runner.workspace.root))
        path = re.compile(rf"{root}[/\\](?:[^\s:'\"]*[/\\])?")

        def scrubbed(excerpt: Excerpt) -> Excerpt:
            lines = (line._replace(before=path.sub("", line.before)) for line in excerpt.lines)
            return excerpt._replace(lines=tuple(lines))

        def presentable(case: CaseResult) -> CaseResult:
            failure = case.failure and case.failure._replace(stderr=scrubbed(case.failure.stderr))
            whole = case.transcript
            if whole:
                stderr = path.sub("", os.fsdecode(whole.stderr))
                texts = [_if_short(text) for text in (*whole[:3], os.fsencode(stderr))]
                whole = Transcript(texts[0] or b"", texts[1], texts[2] or b"", texts[3] or b"")
            return replace(case, failure=failure, transcript=whole, if_in_time=None)

        message = result.compile_error and scrubbed(result.compile_error)
        return replace(result, compile_error=message, cases=tuple(map(presentable, result.cases)))


async def digest_of_setting(toolset: Toolset, is_remote: bool) -> str | None:
    """Return a digest of what every student's result depends on, or None if it is unsure."""
    toolset = replace(toolset, caching=Caching.ON)
    problem = toolset.problem
    protocols = [problem.protocol, *(case.protocol for case in problem.cases.cases)]
    programs = {tool: None for one in protocols if one for tool in one.programs}
    tools = [await toolset.cache_key(ToolCall(tool, "checker")) for tool in programs]
    if not all(tools):
        return None
    added = [file for path in problem.code.paths for file in files_at(path)]
    return digest(
        digest_of_the_judge(),
        (tools, problem.protocol, problem.marking, problem.limits, problem.exact),
        (problem.code.languages, [(path.name, path.read_bytes()) for path in added]),
        (problem.code.call, bool(problem.code.graders)),
        (problem.cases.scoring is None, toolset.runner.options, not is_remote),
    )


def _if_short(text: Blob | None) -> bytes | None:
    is_short = text is not None and len(text) <= _WHOLE_BYTES and line_count(text) <= _WHOLE_LINES
    return bytes(text or b"") if is_short else None


def _digest_of_case(case: Case) -> str:
    files = {name: sha256(content) for name, content in case.files.items()}
    answer = None if case.answer is None else sha256(case.answer)
    return digest(
        sha256(case.input), answer, files, case.arguments, case.protocol, case.group, case.is_sample
    )


def _toolchain(extension: str) -> str | None:
    row = of_extension(extension)
    try:
        return (
            digest(row, [toolchain.identity(row, tool) for tool in toolchain.required(row)])
            if row
            else None
        )
    except UsageError:
        return None


@cache
def digest_of_the_judge() -> str:
    root = Path(harness.__file__).parent
    folders = ("data", "judging", "launcher", "model", "programs", "workflows/submit")
    paths = [path for folder in folders for path in (root / folder).glob("*.py")]
    paths = sorted([*paths, *(root / "programs" / "calls").glob("*.*")])
    return digest([path.read_bytes() for path in paths])

"""What the commands that run programs do first: choose cases, open a judge, and build."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from harness.casefiles import manifest
from harness.casefiles.discover import answer_paths, discover
from harness.casefiles.manifest import Manifest
from harness.cli.files import read_file
from harness.core.compare import Comparison
from harness.core.errors import UsageError
from harness.core.model import CaseSet
from harness.core.problem import Checker
from harness.core.project import Project
from harness.judging.judge import Judge
from harness.process import inherited
from harness.process.pool import core_count
from harness.process.sandbox import Sandbox
from harness.programs import languages
from harness.programs.build import Unbuilt
from harness.programs.program import Program, command_words, in_place
from harness.reports.console import Console, warn

_LOCAL_CASES = Path("cases")


def choose_cases(project: Project, folder: Path | None) -> CaseSet:
    if folder:
        cases = discover(folder)
        project.problem = replace(project.problem, checker=project.checker_for(folder))
    else:
        cases = (
            discover(_LOCAL_CASES, "./cases", True) if generated_here(project) else project.cases()
        )
    for warning in cases.warnings:
        warn(warning)
    return cases


def cases_of_the_problem(project: Project, folder: Path | None) -> CaseSet:
    """For the commands that go on to use the problem's generators and reference."""
    cases = choose_cases(project, folder)
    if not any(map(project.owns, cases.cases)):
        raise UsageError(f"{cases.origin} holds no case of {project.problem.name}: give --problem")
    return cases


def generated_here(project: Project) -> bool:
    """Whether `gen` wrote ./cases for this problem."""
    written = Manifest.read(_LOCAL_CASES)
    return written is not None and written.problem == project.problem.name


@contextmanager
def open_judge(
    project: Project,
    cases: CaseSet,
    programs: Iterable[str],
    jobs: int | None,
    no_sandbox: bool,
) -> Iterator[Judge]:
    """A judge whose programs cannot read these answers, or any other known copy of them."""
    checker = project.problem.checker
    folders = {cases.folder.resolve(), project.case_folder, project.kept_folder}
    if (_LOCAL_CASES / manifest.NAME).is_file():
        folders.add(_LOCAL_CASES.resolve())
    found = [answer_paths(folder) for folder in folders]
    hidden = {path for paths, _ in found for path in paths}
    spared = {path for _, paths in found for path in paths} - hidden
    histories = {parent / ".git" for folder in folders for parent in (folder, *folder.parents)}
    hidden.update(str(path) for path in histories if os.path.isdir(path))
    needed: list[str | Path] = [
        *programs,
        project.root,
        *([checker.path] if isinstance(checker, Checker) else []),
    ]
    sandbox = Sandbox(
        not no_sandbox,
        tuple(sorted(hidden)),
        tuple(spared),
        needed=tuple(map(os.path.realpath, needed)),
    )
    if isinstance(checker, Comparison) and checker.doubt:
        warn(checker.doubt)
    # macOS always bounds the stack, so there it is only named beside a crash.
    for shortfall in inherited.shortfalls(
        project.problem.limits.memory_mib * (sys.platform == "linux")
    ):
        warn(shortfall)
    if (most := inherited.most_jobs()) < (jobs := jobs or core_count()):
        warn(f"running {most} jobs at once, not {jobs}: raise `ulimit -n` for more")
    with Judge(checker, sandbox, min(jobs, most)) as judge:
        judge.pool.warm_up(len(cases.cases))
        # Read now, while the launchers boot.
        languages.languages()
        if not no_sandbox and (gaps := judge.pool.protections().gaps):
            Console(stderr=True).line(
                f"harness: containment is partial here. A program could {'; '.join(gaps)}. "
                "See `harness doctor`."
            )
        yield judge


def prepare(
    judge: Judge,
    names: Sequence[str],
    command: str | None,
    lang: str | None,
    advance: Callable[[], object] = lambda: None,
) -> list[Program | Unbuilt]:
    """Build what the user named. An unusable file is an error only if it is the only one."""
    language = languages.named(lang) if lang else None
    if command is not None:
        return [in_place(command, command_words(command), language, judge.workspace.shelf)]
    if "-" in names:
        if language is None or names[1:]:
            raise UsageError("a solution on standard input must be the only one, and needs --lang")
        path = judge.workspace.shelf() / f"stdin{''.join(language.extensions[:1])}"
        path.write_bytes(read_file("-"))
        return [replace(each, name="-") for each in prepare(judge, [str(path)], None, lang)]
    programs = judge.builder.build_all([(name, language) for name in names], advance)
    match programs:
        case [Unbuilt(error=UsageError() as error)]:
            raise error
    return programs

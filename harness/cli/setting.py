"""What the commands that run programs do first: choose cases, open a judge, and build."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.casefiles import manifest
from harness.casefiles.discover import answer_paths, discover
from harness.casefiles.manifest import Manifest
from harness.core.errors import UsageError
from harness.core.model import CaseSet
from harness.core.problem import Checker
from harness.core.project import Project
from harness.judging.judge import Judge
from harness.process.pool import core_count
from harness.process.sandbox import Sandbox
from harness.programs import languages
from harness.programs.build import Unbuilt
from harness.programs.program import Program, from_command
from harness.reports.console import Console

_LOCAL_CASES = Path("cases")


def choose_cases(project: Project, folder: Path | None) -> CaseSet:
    if folder:
        return discover(folder)
    return discover(_LOCAL_CASES, "./cases") if generated_here(project) else project.cases()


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
    hidden = {path for folder in folders for path in answer_paths(folder)}
    histories = {parent / ".git" for folder in folders for parent in (folder, *folder.parents)}
    hidden.update(str(path) for path in histories if os.path.isdir(path))
    needed: list[str | Path] = [
        *programs,
        project.root,
        *([checker.path] if isinstance(checker, Checker) else []),
    ]
    sandbox = Sandbox(
        not no_sandbox, tuple(sorted(hidden)), needed=tuple(map(os.path.realpath, needed))
    )
    with Judge(checker, sandbox, jobs or core_count()) as judge:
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
        return [from_command(command, language)]
    programs = judge.builder.build_all([(name, language) for name in names], advance)
    match programs:
        case [Unbuilt(error=UsageError() as error)]:
            raise error
    return programs

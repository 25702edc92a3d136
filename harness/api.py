"""The one way into the engine, for the command line and for users' scripts alike."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, Self, TypeVar

from harness import formats
from harness.errors import UsageError
from harness.judging.engine import Choices, Engine
from harness.model.comparison import Comparison
from harness.model.events import Caution, Event, Listener
from harness.model.limits import Limits
from harness.model.problem import Project
from harness.model.results import SolutionResult
from harness.model.tools import Arbiter, Interaction, Program
from harness.process import inherited
from harness.process.executor import Executor, core_count
from harness.process.tasks import Work
from harness.process.workspace import Workspace
from harness.programs import places
from harness.programs.languages import Tuning
from harness.workflows import samples
from harness.workflows.submit import judge as submit
from harness.workflows.submit.judge import Farm, Submission

T = TypeVar("T")
P = ParamSpec("P")
AnyPath = str | os.PathLike[str]


class Near(NamedTuple):
    """For the command line: with no problem named, look for samples around this solution."""

    solution: Path | None
    own_generator: bool = False


class Judge:
    """One open problem. Leaving it ends every process that it started, and removes its files.

    `limits` and `checker` replace the problem's. `seconds` and `memory_mib` are exact, with no
    allowance for slower languages.
    """

    def __init__(
        self,
        problem: AnyPath | None = None,
        cases: AnyPath | None = None,
        *,
        jobs: int | None = None,
        limits: Limits | None = None,
        seconds: float | None = None,
        memory_mib: int | None = None,
        output_mib: int | None = None,
        checker: Comparison | Program | None = None,
        interactor: Program | None = None,
        files: tuple[str, str] | None = None,
        flags: Sequence[str] = (),
        debug: bool = False,
        fresh: bool = False,
        sandbox: bool = True,
        verbose: bool = False,
        whole_samples: bool = False,
        scheduler: str | None = None,
        near: Near | None = None,
        on_event: Listener | None = None,
    ) -> None:
        if any(each is not None and not each > 0 for each in (jobs, seconds, memory_mib)):
            raise UsageError("jobs, seconds and memory_mib must be positive")
        emit, wanted = on_event or _warn_of_cautions, jobs or core_count()
        if (most := inherited.most_jobs()) < wanted:
            emit(Caution(f"running {most} jobs at once, not {wanted}: raise `ulimit -n` for more"))
        with ExitStack() as stack:
            self.farm = None if scheduler is None else _connect(stack, scheduler)
            workspace = stack.enter_context(closing(Workspace(places.cache_folder())))
            executor = stack.enter_context(closing(Executor(min(wanted, most), workspace)))
            folder, chosen = (None if each is None else Path(each) for each in (problem, cases))
            project, hosts = executor.loop.finish(
                formats.load(executor, folder, chosen, not interactor)
            )
            choices = Choices(
                seconds,
                memory_mib,
                fresh,
                sandbox,
                Tuning(tuple(flags), debug, debug),
                verbose,
                whole_samples,
            )
            engine = Engine(project, executor, hosts, choices, emit)
            if near:
                guess = samples.meant(
                    engine, near.solution, cases is not None, near.own_generator, not interactor
                )
                project = executor.loop.finish(guess)
            if checker or interactor:
                project = _with_checker(project, checker, interactor)
            if limits:
                project = replace(project, limits=limits, time_rule=None)
            if output_mib:
                project = replace(project, limits=replace(project.limits, output_mib=output_mib))
            engine.project = replace(project, files=_plain_names(files) if files else project.files)
            if any(engine.project.files) and isinstance(project.checker, Interaction):
                if files:
                    raise UsageError("an interactive solution uses no files: leave out --files")
                engine.project = replace(project, files=("", ""))
            self._engine: Engine | None = engine
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine = None
        self._cleanup.close()

    def submit(
        self, solution: AnyPath, *, language: str | None = None, all_cases: bool = False
    ) -> SolutionResult:
        """Judge a source file, an executable, or a folder that holds one program."""
        return self.submit_all([solution], language=language, all_cases=all_cases)[0]

    def submit_all(
        self, solutions: Iterable[AnyPath], *, language: str | None = None, all_cases: bool = False
    ) -> list[SolutionResult]:
        """Judge several side by side. The results are in the order given."""
        submissions = [Submission(os.fspath(each), language) for each in solutions]
        return self.perform(submit.judge, submissions, all_cases, explain=False, farm=self.farm)

    @property
    def project(self) -> Project:
        return self._open().project

    def perform(
        self,
        workflow: Callable[Concatenate[Engine, P], Work[T]],
        *arguments: P.args,
        **options: P.kwargs,
    ) -> T:
        """Carry out one of the workflows. This is for the command line, and is not public."""
        engine = self._open()
        return engine.executor.loop.finish(workflow(engine, *arguments, **options))

    def _open(self) -> Engine:
        if self._engine is None:
            raise UsageError("this judge is closed: use it inside its `with` block")
        return self._engine


def _connect(stack: ExitStack, address: str) -> Farm:
    try:
        from harness.cluster.client import Cluster
    except ModuleNotFoundError as error:
        cure = "install harness with its cluster extra, as in `pip install '.[cluster]'`"
        raise UsageError(f"--scheduler needs the module {error.name}: {cure}") from None
    return stack.enter_context(closing(Cluster(address))).judge


def _with_checker(
    project: Project, checker: Comparison | Program | None, interactor: Program | None
) -> Project:
    found, own = project.cases, project.checker
    arbiter: Arbiter = checker or Comparison()
    if isinstance(own, Interaction):
        interactor, checker = interactor or own.interactor, checker or own.checker
    if interactor:
        if interactor.style == "icpc" and checker not in (None, Comparison()):
            raise UsageError("an interactor of style icpc decides alone: leave out the comparison")
        arbiter = Interaction(interactor, checker or Comparison())
    if found.folder == project.case_folder and any(case.checker for case in found.cases):
        raise UsageError("a package brings its own comparison: to change it, give --cases")
    cases = tuple(replace(case, checker=None) if case.checker else case for case in found.cases)
    whole = project.testlib_whole if found.scoring else 0
    return replace(project, checker=arbiter, cases=found._replace(cases=cases), testlib_whole=whole)


def _plain_names(files: tuple[str, str]) -> tuple[str, str]:
    if any("/" in name or name in (".", "..") for name in files) or files[0] == files[1]:
        raise UsageError("--files takes two different file names, with no folder")
    return files


def _warn_of_cautions(event: Event) -> None:
    if isinstance(event, Caution):
        warnings.warn(f"harness: {event.text}", stacklevel=1)

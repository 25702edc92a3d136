"""The one way into the engine, for the command line and for users' scripts alike."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from harness.errors import UsageError
from harness.model.comparison import Comparison
from harness.model.events import Event, Listener, Warned
from harness.model.limits import Limits
from harness.model.problem import ResolvedProblem
from harness.model.results import SolutionResult
from harness.model.searches import SlowestResult, StressResult
from harness.model.tools import Program, Style
from harness.process.tasks import Work
from harness.programs.languages import Tuning
from harness.tools.runner import RunOptions, open_runner
from harness.tools.toolset import Toolset
from harness.workflows.resolve import ProblemRequest, SampleSearch, resolve
from harness.workflows.spec import SpecRequest
from harness.workflows.submit.judge import RemoteJudge, judge_all
from harness.workflows.submit.submission import Submission

T = TypeVar("T")
P = ParamSpec("P")
AnyPath = str | os.PathLike[str]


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
        graders: AnyPath | Sequence[AnyPath] = (),
        call: str | None = None,
        flags: Sequence[str] = (),
        debug: bool = False,
        fresh: bool = False,
        sandbox: bool = True,
        verbose: bool = False,
        whole_samples: bool = False,
        scheduler: str | None = None,
        near: SampleSearch | None = None,
        on_event: Listener | None = None,
        spec: AnyPath | SpecRequest | None = None,
        allow_prompts: bool = False,
    ) -> None:
        if any(value is not None and not value > 0 for value in (jobs, seconds, memory_mib)):
            raise UsageError("jobs, seconds and memory_mib must be positive")
        if isinstance(spec, str | os.PathLike):
            near = near or SampleSearch(Path(spec).with_name("_"))
            spec = SpecRequest(Path(spec))
        if isinstance(graders, str | os.PathLike):
            graders = [graders]
        tuning = Tuning(tuple(flags), checked=debug, local=debug)
        options = RunOptions(fresh, sandbox, tuning, verbose, whole_samples)
        self._request = ProblemRequest(
            folder=None if problem is None else Path(problem),
            cases=None if cases is None else Path(cases),
            samples=near,
            limits=limits,
            seconds=seconds,
            memory_mib=memory_mib,
            output_mib=output_mib,
            checker=checker,
            interactor=interactor,
            files=files,
            spec=spec,
            allows_prompts=allow_prompts,
            graders=tuple(map(Path, graders)),
            call=call,
        )
        with ExitStack() as stack:
            self.remote = None if scheduler is None else _connect(stack, scheduler)
            runner = stack.enter_context(open_runner(jobs, options, on_event or _warn))
            self._toolset: Toolset | None = runner.finish(resolve(runner, self._request))
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._toolset = None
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
        submissions = [Submission(os.fspath(path), language) for path in solutions]
        return self.perform(judge_all, submissions, all_cases, explain=False, remote=self.remote)

    def stress(
        self,
        solution: AnyPath,
        *,
        brute: AnyPath | Program | None = None,
        gen: AnyPath | Program | None = None,
        validator: AnyPath | Program | None = None,
        multi: bool = False,
        language: str | None = None,
        budget: float = 30,
        seed: int | None = None,
    ) -> StressResult:
        """Search for an input on which a solution fails, and shrink it."""
        from harness.workflows.search.own_tools import OwnTools
        from harness.workflows.search.stress import Stress, stress_test

        tools = _program(gen), _program(brute), _program(validator, "either")
        own = OwnTools.of(*tools, multi, self._request.seconds)
        stress = Stress(own.seed_for(seed))
        toolset = self._beside(solution, has_a_generator=gen is not None)
        submission = Submission(os.fspath(solution), language)
        toolset.runner.finish(stress_test(toolset, stress, submission, own, budget))
        return stress.result()

    def slowest(
        self,
        solution: AnyPath,
        *,
        gen: AnyPath | Program | None = None,
        language: str | None = None,
        budget: float = 30,
        seed: int | None = None,
    ) -> SlowestResult:
        """Search for the input on which a solution takes the most time or memory."""
        from harness.workflows.search.own_tools import OwnTools
        from harness.workflows.search.slowest import SlowSearch, find_slowest

        own = OwnTools.of(_program(gen), None, None, False, self._request.seconds)
        search = SlowSearch(own.seed_for(seed))
        toolset = self._beside(solution, has_a_generator=gen is not None)
        submission = Submission(os.fspath(solution), language)
        toolset.runner.finish(find_slowest(toolset, search, submission, own, budget))
        return search.result()

    def _beside(self, solution: AnyPath, has_a_generator: bool) -> Toolset:
        """Return the problem as a search sees it, with the samples and the spec near a solution."""
        runner = self._open().runner
        request = self._request._replace(
            samples=SampleSearch(Path(solution), has_a_generator),
            spec=self._request.spec
            or SpecRequest(may_search=True, only_as_a_checker=has_a_generator),
        )
        return runner.finish(resolve(runner, request))

    @property
    def problem(self) -> ResolvedProblem:
        return self._open().problem

    def perform(
        self,
        workflow: Callable[Concatenate[Toolset, P], Work[T]],
        *arguments: P.args,
        **options: P.kwargs,
    ) -> T:
        """Carry out one of the workflows. This is for the command line, and is not public."""
        toolset = self._open()
        return toolset.runner.finish(workflow(toolset, *arguments, **options))

    def _open(self) -> Toolset:
        if self._toolset is None:
            raise UsageError("this judge is closed: use it inside its `with` block")
        return self._toolset


def _program(given: AnyPath | Program | None, style: Style = "icpc") -> Program | None:
    return Program(Path(given), style) if isinstance(given, str | os.PathLike) else given


def _connect(stack: ExitStack, address: str) -> RemoteJudge:
    try:
        from harness.cluster.client import Cluster
    except ModuleNotFoundError as error:
        cure = "install harness with its cluster extra, as in `pip install '.[cluster]'`"
        raise UsageError(f"--scheduler needs the module {error.name}: {cure}") from None
    return stack.enter_context(closing(Cluster(address))).judge


def _warn(event: Event) -> None:
    if isinstance(event, Warned):
        warnings.warn(f"harness: {event.text}", stacklevel=1)

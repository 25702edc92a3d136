"""Opening the judge that a command's options ask for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.api import Judge
from harness.cli.files import read_file
from harness.cli.given import Options
from harness.errors import UsageError
from harness.model.results import SolutionResult
from harness.reports.console import Console, paint
from harness.reports.display import Display
from harness.workflows.resolve import SampleSearch
from harness.workflows.spec import SpecRequest, find_spec, says_outputs
from harness.workflows.submit.submission import Submission


@contextmanager
def open_judge(
    console: Console,
    given: Options,
    on_result: Callable[[SolutionResult], object] = id,
    *,
    near: SampleSearch | None = None,
    spec: SpecRequest | None = None,
    whole_samples: bool = False,
    reads: set[str] | None = None,
) -> Iterator[Judge]:
    """Open a judge. `reads` learns what a run depends on."""
    with (
        Display(console, on_result) as display,
        Judge(
            given.problem,
            given.cases,
            jobs=given.jobs,
            seconds=given.seconds,
            memory_mib=given.memory_mib,
            output_mib=given.output_mib,
            checker=given.chosen_checker(),
            interactor=given.chosen_interactor(),
            files=given.files,
            graders=given.graders,
            call=given.call,
            flags=given.flags,
            debug=given.debug,
            fresh=given.fresh,
            sandbox=not given.no_sandbox,
            verbose=given.verbose,
            whole_samples=whole_samples,
            scheduler=given.scheduler,
            near=near,
            on_event=display,
            spec=spec,
            allow_prompts=given.allow_prompts,
        ) as judge,
    ):
        if reads is not None:
            display.reads = reads
        yield judge


def checking_spec(given: Options, named: Sequence[str | Path]) -> SpecRequest:
    """Ask for a spec that says what is printed, or names the arguments of a call.

    A folder of other people's solutions has none.
    """
    nearby = SpecRequest(given.spec_file, may_search=True, only_as_a_checker=not given.call)
    folders = [Path(name).resolve() for name in named if Path(name).is_dir()]
    if given.spec_file or not folders:
        return nearby
    here = None if Path.cwd() in folders else find_spec(nearby, None)
    return SpecRequest(here)


def warn_of_an_idle_spec(console: Console, typed: Options) -> None:
    if typed.spec_file and not (typed.call or says_outputs(typed.spec_file)):
        note = f"{typed.spec_file} has no `output:`, so outputs are compared as usual"
        console.line(paint("Note: ", "yellow"), note)


def near(names: Sequence[str], own_generator: bool = False) -> SampleSearch:
    """Say where to look for samples. Several solutions share them only if they share a folder."""
    paths = [Path(name) for name in names if name != "-"]
    if len({path.parent for path in paths}) != 1:
        return SampleSearch(None, own_generator)
    return SampleSearch(paths[0] if len(paths) == 1 else paths[0].with_name("_"), own_generator)


def submissions(names: list[str], command: str | None, language: str | None) -> list[Submission]:
    if bool(names) == (command is not None):
        raise UsageError("give either a SOLUTION, such as solution.py, or --command")
    if command is not None:
        return [Submission(command, language, is_command=True)]
    return [
        Submission(name, language, source=read_file(name) if name == "-" else None)
        for name in names
    ]

"""Taking an input spec into use: on its own, or as part of a problem."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.blob import MIB, Blob, sha256
from harness.data.files import shown, visible
from harness.data.text import tidy, to_utf8
from harness.errors import UsageError
from harness.model.case import input_size
from harness.model.problem import ResolvedProblem
from harness.model.protocol import Protocol
from harness.model.questions import Validate
from harness.model.spec import SPEC_NAME, USUAL_CASES, InputSpec, SpecChecker
from harness.model.tools import Program
from harness.process.host import HostPool
from harness.tools.runner import Runner
from harness.tools.toolset import Hosts

SAMPLES_FOR_THE_LAYOUT = 5
_OUTPUT = re.compile(rb"(?i)(?:^|[\r\n])(?:[^>#\r\n]*:)?[ \t]*output(?:\s+one\s+of)?[ \t]*:")
_EMPTY_LINE = re.compile(rb"\n[ \t]*\n")


class SpecRequest(NamedTuple):
    """What the user has said about a spec."""

    path: Path | None = None
    # More rules for the inputs that are made, and more for those that are valid.
    where: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    # With no path: whether to look for one beside the solution, and in the current folder.
    may_search: bool = False
    # Whether it is all that there is to the problem, wherever the command is run.
    alone: bool = False
    reference: Program | None = None
    most_cases: int = USUAL_CASES
    # Inputs that the user has named, which show the layout as samples do.
    inputs: tuple[Blob, ...] = ()
    # Whether a spec is of use only if it says what is printed.
    only_as_a_checker: bool = False
    ignores_samples: bool = False


def find_spec(request: SpecRequest, solution: Path | None) -> Path | None:
    path = _nearest_spec(request, solution)
    return None if path and request.only_as_a_checker and not says_outputs(path) else path


def says_outputs(spec: Path) -> bool:
    """Tell without the parser, which is slow to import and runs in a host."""
    return _OUTPUT.search(_text_of(spec)) is not None


def _text_of(spec: Path) -> bytes:
    try:
        with spec.open("rb") as file:
            return to_utf8(file.read(MIB))
    except OSError as error:
        raise UsageError(f"cannot read the spec {shown(spec)}: {error.strerror}") from None


def _nearest_spec(request: SpecRequest, solution: Path | None) -> Path | None:
    if request.path:
        if not request.path.is_file():
            cure = "write it, or run `harness draft`"
            raise UsageError(f"the spec {request.path} is no file: {cure}")
        return request.path
    folders = [solution.parent, Path()] if solution else [Path()]
    for folder in folders if request.may_search else ():
        # The one in a problem's `reference` is found with its problem.
        if (folder / "problem.py").is_file() and folder.resolve().name == "reference":
            continue
        for path in visible(folder):
            if path.name.lower() == SPEC_NAME and path.is_file():
                return path
    return None


def with_spec(problem: ResolvedProblem, request: SpecRequest, path: Path | None) -> ResolvedProblem:
    """Add the spec at `path` to a problem, in place of its own, or else only narrow that one."""
    spec = InputSpec(path.absolute()) if path else problem.spec
    if spec is None:
        if request.where or request.rules:
            raise UsageError(f"--where needs a spec: write {SPEC_NAME}, or give --spec")
        return problem
    if path and _shows_empty_lines(path, _small_inputs(problem, request)):
        spec = spec._replace(has_empty_lines=True)
    spec = spec._replace(
        rules=(*spec.rules, *request.rules), narrowing=request.where, most_cases=request.most_cases
    )
    others = problem.validators[1:] if problem.spec else problem.validators
    return replace(
        problem,
        spec=spec,
        validators=(spec.tool(Validate()), *others),
        solvers=problem.solvers._replace(reference=problem.solvers.reference or request.reference),
    )


def hosts_for_a_spec(runner: Runner, problem: ResolvedProblem) -> Hosts:
    pool = HostPool(problem.root, writes_bytecode=True, is_contained=runner.options.contained)
    return Hosts(pool, pool)


def checked_by(spec: InputSpec, protocol: Protocol) -> Protocol:
    """Let a spec that says what is printed take the place of the comparison."""
    name = shown(spec.path)
    if not protocol.is_batch:
        raise UsageError(f"{name} has an `output:`, which cannot check a dialogue: leave it out")
    comparison = protocol.comparison
    if comparison is None:
        return protocol
    if comparison.space_sensitive:
        raise UsageError(f"{name} reads an output by tokens, so white space cannot count")
    return protocol._replace(checker=SpecChecker(spec, comparison, sha256(_text_of(spec.path))))


def _small_inputs(problem: ResolvedProblem, request: SpecRequest) -> list[bytes]:
    smallest = sorted(problem.cases.cases, key=input_size)[:SAMPLES_FOR_THE_LAYOUT]
    inputs = [*request.inputs, *(case.input for case in smallest)]
    return [bytes(data) for data in inputs if len(data) <= MIB]


def _shows_empty_lines(spec: Path, inputs: list[bytes]) -> bool:
    samples = [sample for sample in map(tidy, inputs) if _EMPTY_LINE.search(sample.strip())]
    if not samples:
        return False
    # The parser is slow to import, and few samples have an empty line.
    from harness.spec.samples import show_empty_lines
    from harness.spec.spec import text_of

    return show_empty_lines(text_of(spec), samples)

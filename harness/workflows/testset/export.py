"""Writing a problem as a contest package, and proving that the package works."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.data.blob import Blob
from harness.data.ownership import kept_message
from harness.errors import Exit, HarnessError, UsageError
from harness.formats import problems
from harness.formats.icpc import conversion
from harness.formats.icpc.deliver import deliver, require_replaceable
from harness.formats.icpc.export import Export, Material
from harness.formats.icpc.export_statements import FilledDocument
from harness.formats.statements import find
from harness.formats.statements.pdf import as_pdf
from harness.formats.statements.sheet import Booklet
from harness.model.case import Case, CaseSet
from harness.model.events import Note
from harness.model.groups import GroupEntry
from harness.model.problem import GroupRule
from harness.model.questions import StandaloneValidator, Validate
from harness.model.results import SolutionResult
from harness.model.statement import Document
from harness.model.tools import Function, Program, Tool
from harness.model.verdict import EXHAUSTED
from harness.programs.languages import of_extension
from harness.tools.calls import ToolCall
from harness.tools.runner import Runner
from harness.tools.toolset import Caching, Toolset
from harness.workflows.prepare import with_all_cases, with_time_limit
from harness.workflows.spec_answers import ask_spec, with_standalone_checker
from harness.workflows.testset.gen import expected_set, restore_uncommitted, whole_set_as_in
from harness.workflows.testset.generate import numbered
from harness.workflows.testset.groups import grouped
from harness.workflows.testset.plan import load_plan
from harness.workflows.testset.solutions import accepted_solutions, conversations, judge_known
from harness.workflows.testset.statement import sheet_of, source_of

_FULL_SCORE = 100
_GROUPS_LEFT_OUT = "the groups are left out, since contest.yaml says pass-fail"


async def export_problem(
    toolset: Toolset, version: str, out: Path, is_scored: bool | None = None
) -> int:
    """Write the package, and return its number of cases.

    DOMjudge needs all of a contest's problems to be scored, or none. `is_scored` says which.
    """
    require_replaceable(out)
    problem = toolset.problem
    runner = toolset.runner
    toolset = replace(toolset, caching=Caching.ON)
    plan = await load_plan(toolset)
    selection = whole_set_as_in(problem.case_folder)
    made = await expected_set(toolset, plan, selection, problem.case_folder)
    if problem.case_folder.exists():
        for fault in restore_uncommitted(toolset, problem.case_folder, made):
            cure = "run `harness gen`, so that what you export is what you tested"
            raise UsageError(f"{fault}: {cure}")
    cases = _in_the_order_of_their_names(made.cases)
    rules = _groups_for(toolset, plan.groups, is_scored)
    groups = await grouped(toolset, rules, cases)
    toolset = toolset.with_cases(CaseSet(problem.case_folder, tuple(cases), ""))
    toolset = await with_standalone_checker(toolset)
    statements, editorials = await _documents(toolset)
    material = Material(
        cases,
        plan.malformed,
        groups,
        validators=await _standalone_validators(toolset),
        needs=await _files_of_tools(toolset, [rule.accepts for rule in rules]),
        results=await _scores(toolset, cases, groups) if groups else {},
        conversations=await conversations(toolset, [case for case in cases if case.is_sample]),
        statements=statements,
        editorials=editorials,
        group_validators=await _group_validators(toolset, rules),
        pdf=await _pdf_for_domjudge(toolset) if version == "domjudge" else None,
    )
    _write(runner, Export(toolset.problem, material, version), version, out)
    await _prove(runner, out, problem.limits.allowance)
    return len(cases)


async def export_package(toolset: Toolset, version: str, out: Path, is_scored: bool | None) -> int:
    """Do the same for a problem that is a package. Only one in that very format is copied."""
    require_replaceable(out)
    runner = toolset.runner
    problem = toolset.problem
    if not (problem.root / "problem.yaml").is_file():
        raise UsageError("a Polygon package cannot be exported: convert it to an ICPC package")
    if conversion.is_in_format(problem, version):
        note_if_kept(runner, out, deliver(conversion.copy_of(problem), out))
        runner.emit(Note("Copied as it is, since it is in this format already"))
        return len(problem.cases.cases)
    toolset = await with_time_limit(await with_all_cases(toolset))
    problem = toolset.problem
    converted = conversion.convert(problem, version, wants_groups=is_scored is not False)
    if is_scored is False and problem.cases.scoring:
        runner.warn(_GROUPS_LEFT_OUT)
    if (problem.root / "submissions" / "submissions.yaml").is_file():
        runner.emit(Note("Left out submissions.yaml: each solution promises what its folder does"))
    cases, groups = converted.cases, converted.groups
    groups = groups or await grouped(toolset, _groups_for(toolset, (), is_scored), cases)
    statements, editorials = await _documents(toolset)
    named = converted.problem
    if statements and named.name == named.root.name:
        named = replace(named, name=statements[0].title.plain)
    pdf = await _pdf_for_domjudge(toolset) if version == "domjudge" else None
    if not (statements or pdf):
        runner.warn("the export has no statement, since the package has none in Markdown or LaTeX")
    material = Material(
        cases,
        problem.checks.malformed,
        groups,
        validators={},
        needs=await _files_of_tools(replace(toolset, problem=named), []),
        results=await _scores(toolset, cases, groups) if groups else {},
        conversations=converted.conversations,
        statements=statements,
        editorials=editorials,
        group_validators={},
        pdf=pdf,
        unchanged=converted.unchanged,
    )
    _write(runner, Export(named, material, version), version, out)
    await _prove(runner, out, had_allowance=False)
    return len(cases)


async def _documents(toolset: Toolset) -> tuple[list[FilledDocument], list[FilledDocument]]:
    """Return the statements and the editorials."""
    root, warn = toolset.problem.root, toolset.runner.warn

    async def filled(documents: list[Document]) -> list[FilledDocument]:
        return [FilledDocument(one, *await source_of(toolset, one)) for one in documents]

    return await filled(find.statements(root, warn)), await filled(find.editorials(root, warn))


def _write(runner: Runner, package: Export, version: str, out: Path) -> None:
    note_if_kept(runner, out, deliver(package.files, out, at_root=version == "domjudge"))
    for note in package.notes:
        runner.emit(Note(note))


def note_if_kept(runner: Runner, out: Path, kept: Path | None) -> None:
    if kept:
        runner.emit(Note(kept_message(out, kept)))


def _in_the_order_of_their_names(cases: list[Case]) -> list[Case]:
    """Number the cases, since a package is judged in the order of its names."""
    if all(case.name[:3].isdigit() for case in cases):
        return cases
    is_numbered = cases[0].name[:3].isdigit()
    bare = (re.sub(r"^\d+-", "", case.name) if is_numbered else case.name for case in cases)
    return numbered([replace(case, name=name) for case, name in zip(cases, bare, strict=True)])


def _groups_for(
    toolset: Toolset, rules: Sequence[GroupRule], is_scored: bool | None
) -> Sequence[GroupRule]:
    if is_scored and not rules:
        toolset.runner.emit(Note(f"The contest is scored, so this gets {_FULL_SCORE} points or 0"))
        return [GroupRule(GroupEntry("all", _FULL_SCORE), None)]
    if is_scored is False and rules:
        toolset.runner.warn(_GROUPS_LEFT_OUT)
        return ()
    return rules


async def _pdf_for_domjudge(toolset: Toolset) -> bytes | None:
    """A package may bring its own."""
    warn = toolset.runner.warn
    own = None if toolset.problem.plan else find.ready_pdf(toolset.problem.root)
    if own:
        return own.read_bytes()
    documents = find.statements(toolset.problem.root, warn)
    try:
        for document in documents:
            return as_pdf(Booklet(None, [await sheet_of(toolset, document, warn)]))
    except UsageError as error:
        warn(f"DOMjudge gets no problem.pdf: {error}")
    return None


async def _group_validators(
    toolset: Toolset, rules: Sequence[GroupRule]
) -> dict[str, Blob | Program]:
    validators: dict[str, Blob | Program] = {}
    for rule in rules:
        name = rule.group.name
        if rule.spec:
            validators[name] = await ask_spec(toolset, rule.spec, StandaloneValidator())
        elif isinstance(rule.accepts, Program):
            validators[name] = rule.accepts
        elif rule.accepts:
            cause = "only SPEC.where or a Program can be a package's validator"
            toolset.runner.emit(Note(f"Left out the rule of the group {name}: {cause}"))
    return validators


async def _standalone_validators(toolset: Toolset) -> dict[str, Blob]:
    problem = toolset.problem
    programs: dict[str, Blob] = {}
    if problem.spec:
        programs["spec.py"] = await ask_spec(toolset, problem.spec, StandaloneValidator())
    for validator in problem.validators:
        if isinstance(validator, Function) and validator.question == Validate():
            maker = replace(validator, question=StandaloneValidator())
            result = await toolset.call(ToolCall(maker, "validator"))
            programs["validate.py"] = result.require("as it was exported")
    return programs


async def _files_of_tools(toolset: Toolset, others: Sequence[Tool | None]) -> dict[Path, list[str]]:
    """Return the headers and modules of each program that goes into the package."""
    files = {}
    for tool in (*toolset.problem.validators, *toolset.problem.protocol.programs, *others):
        if isinstance(tool, Program):
            built = await toolset.build(tool, "tool")
            modules = built.snapshot.contents if built.snapshot else ()
            files[Path(tool.path)] = [*built.headers, *map(str, modules)]
    return files


async def _scores(
    toolset: Toolset, cases: list[Case], groups: list[GroupEntry]
) -> dict[str, SolutionResult]:
    """Judge the solutions, since where each belongs in a package depends on what it scores."""
    found = CaseSet(toolset.problem.case_folder, tuple(cases), "")
    toolset = toolset.with_cases(found.scored_by(groups))
    work = (judge_known(toolset, known, False) for known in toolset.problem.known_solutions())
    results = await toolset.runner.executor.gather(work, nested=True)
    return {result.path: result for result in results}


async def _prove(runner: Runner, out: Path, had_allowance: bool) -> None:
    """Read the package back, as anyone's would be, and judge an accepted solution from it."""
    package, _ = await problems.load(runner, out)
    toolset = await with_all_cases(Toolset.open(runner, package))
    if had_allowance:
        await _warn_of_lost_allowances(toolset)
    failed: list[SolutionResult] = []
    for known in accepted_solutions(package):
        result = await judge_known(toolset, known, False)
        if result.exit_code is Exit.PASSED:
            runner.emit(Note(f"Judged from the package, {known.name} passes"))
            return
        if not result.error:
            failed.append(result)
    if not failed:
        runner.warn("the package is unproved, since it has no accepted solution that runs here")
        return
    result = failed[0]
    first = result.first_failure
    why = f" on {first.name}: {first.failure.reason}" if first and first.failure else ""
    got = result.fault or f"{result.verdict}{why}"
    raise HarnessError(f"{out} is written, but does not work: in it {result.path} gets {got}")


async def _warn_of_lost_allowances(package: Toolset) -> None:
    """A package has one limit for every language."""
    limits = replace(package.problem.limits, allowance=True)
    rows = (
        (known, of_extension(known.path.suffix)) for known in accepted_solutions(package.problem)
    )
    favoured = [known for known, row in rows if row and row.allow(limits) != limits]
    work = (judge_known(package, known, False) for known in favoured)
    for result in await package.runner.executor.gather(work, nested=True):
        first = result.first_failure
        if first and first.verdict in EXHAUSTED:
            cure = "raise the limits, and give them allowance=False to test them as they will be"
            lacks = f"without its language's allowance, on {first.name}"
            package.runner.warn(f"{result.path} gets {first.verdict} {lacks}: {cure}")

"""Gathering what a statement or an editorial shows: its text, its facts, and the samples."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from harness.data.blob import Blob, File, on_disk
from harness.data.files import shown
from harness.data.text import counted, first_few, printable, tidy
from harness.errors import HarnessError, UsageError
from harness.formats.cases.manifest import Selection
from harness.formats.statements import find, pandoc
from harness.formats.statements.body import read_body
from harness.formats.statements.filling import Facts, SubtaskRow, filled, placeholders, split_title
from harness.formats.statements.pdf import as_pdf
from harness.formats.statements.placement import Mark
from harness.formats.statements.sheet import Booklet, Sample, Sheet, Turn
from harness.formats.statements.words import words_in, words_or_english
from harness.model.case import Case, CaseSet
from harness.model.events import Note
from harness.model.inputs import SAMPLE_FAMILY
from harness.model.problem import GroupRule, ResolvedProblem
from harness.model.results import Finding, Severity
from harness.model.spec import InputSpec
from harness.model.spec_questions import ConstraintsInWords
from harness.model.statement import UNSAID, Constraints, Document, Genre, Phrase, Title, phrase_of
from harness.tools.toolset import Caching, Toolset
from harness.workflows.prepare import with_all_cases, with_time_limit
from harness.workflows.spec_answers import ask_spec
from harness.workflows.testset.gen import whole_set_as_in
from harness.workflows.testset.generate import generate
from harness.workflows.testset.plan import load_plan
from harness.workflows.testset.solutions import conversations

MAX_SAMPLE_KIB = 64


async def chosen_sheet(
    toolset: Toolset, genre: Genre, language: str | None, label: str | None = None
) -> Sheet:
    """With no language, it is English, or else the first that there is."""
    pandoc.require_installed()
    problem = toolset.problem
    lack = f"{problem.name} has no {genre.value}"
    documents = find.documents(problem.root, genre, toolset.runner.warn)
    if not documents:
        raise UsageError(f"{lack}: write reference/{genre.value}.md or reference/{genre.value}.tex")
    wanted = (one for one in documents if language is None or _is_in(one, language))
    document = next(wanted, None)
    if document is None:
        others = ", ".join(one.language for one in documents)
        raise UsageError(f"{lack} in {language}, only in {others}")
    if genre is Genre.STATEMENT:
        toolset = await with_time_limit(await _with_fresh_samples(toolset))
    return await sheet_of(toolset, document, toolset.runner.warn, label)


def _is_in(document: Document, language: str) -> bool:
    own = document.language.lower()
    return language.lower().replace("_", "-") in (own, own.partition("-")[0])


async def _with_fresh_samples(toolset: Toolset) -> Toolset:
    """Make a problem folder's samples now, so that a statement never shows stale ones."""
    if toolset.problem.plan is None:
        return await with_all_cases(toolset)
    toolset = replace(toolset, caching=Caching.ON)
    plan = await load_plan(toolset)
    samples: list[Case] = []
    if any(family.name == SAMPLE_FAMILY for family in plan.families):
        seed = whole_set_as_in(toolset.problem.case_folder).seed
        samples = await generate(toolset, plan, Selection(seed, SAMPLE_FAMILY))
    return toolset.with_cases(CaseSet(toolset.problem.case_folder, tuple(samples), ""))


async def sheet_of(
    toolset: Toolset, document: Document, warn: Callable[[str], object], label: str | None = None
) -> Sheet:
    """The samples are among the toolset's cases."""
    problem = toolset.problem
    if words_in(document.language) is None:
        warn(f"{shown(document.path)}: the added headings are in English, not {document.language}")
    title, text = await source_of(toolset, document)
    body = read_body(title, text, document, problem.root, words_or_english(document.language))
    sheet = Sheet(title.plain, label, document.language, None, body, (), document.path)
    if document.genre is Genre.EDITORIAL:
        return sheet._replace(genre=Genre.EDITORIAL)
    limits = replace(problem.limits, seconds=problem.exact.seconds or problem.limits.seconds)
    samples = await _samples(toolset)
    asked = [part for part in body.parts if part.mark is Mark.NEXT]
    if len(asked) > len(samples):
        cause = f"nextsample is used {counted(len(asked), 'time')}"
        raise UsageError(f"{shown(document.path)}: {cause}, for {counted(len(samples), 'sample')}")
    return sheet._replace(limits=limits, samples=samples)


async def source_of(toolset: Toolset, document: Document) -> tuple[Title, str]:
    """Return a document's title, and the rest of its source with the placeholders filled in."""
    problem = toolset.problem
    text = find.text_of(document, problem.root)
    text = re.sub(r"\\constant\{([\w.]+)\}", r"{{\1}}", text) if problem.wording.constants else text
    facts = await _facts(toolset, placeholders(text))
    text = filled(text, document, facts, words_or_english(document.language))
    own, rest = split_title(text, document)
    if document.genre is Genre.STATEMENT:
        return own or _name_in(problem, document.language), rest
    title = _title_of_the_statement(problem, document)
    # The heading with which an editorial begins is its first section, unless it says nothing new.
    needless = (title.plain.casefold(), Genre.EDITORIAL.value)
    is_a_section = own and document.is_markdown and own.plain.casefold() not in needless
    return title, text if is_a_section else rest


def _name_in(problem: ResolvedProblem, language: str) -> Title:
    return Title(problem.wording.titles.get(language) or problem.name)


def _title_of_the_statement(problem: ResolvedProblem, editorial: Document) -> Title:
    for statement in find.statements(problem.root, id):
        if statement.language != editorial.language:
            continue
        own, _ = split_title(find.text_of(statement, problem.root), statement)
        if own:
            return own if statement.is_markdown == editorial.is_markdown else Title(own.plain)
    return _name_in(problem, editorial.language)


async def _facts(toolset: Toolset, wanted: set[str]) -> Facts:
    problem = toolset.problem
    facts = Facts(constants=problem.wording.constants)
    if wanted and problem.spec:
        facts = facts._replace(constraints=await _constraints(toolset, problem.spec))
    if "subtasks" in wanted and problem.plan:
        common = facts.constraints.rules if facts.constraints else ()
        groups = (await load_plan(toolset)).groups
        facts = facts._replace(subtasks=[await _row(toolset, rule, common) for rule in groups])
    shown_rules = [phrase for row in facts.subtasks for phrase in row.rules]
    if "constraints" in wanted and facts.constraints:
        shown_rules += facts.constraints.rules
    _warn_of_code(toolset, shown_rules)
    return facts


def _warn_of_code(toolset: Toolset, rules: Sequence[Phrase]) -> None:
    unsaid = [f"`{span.text}`" for rule in rules for span in rule if span.kind == UNSAID]
    if unsaid:
        pieces = first_few(list(dict.fromkeys(unsaid)))
        cure = "a comment on that line of the spec would be shown in its place"
        toolset.runner.warn(f"the statement shows {pieces} as code: {cure}")


async def _constraints(toolset: Toolset, spec: InputSpec) -> Constraints:
    return await ask_spec(toolset, spec, ConstraintsInWords(), cached=True)


async def _row(toolset: Toolset, rule: GroupRule, common: Sequence[Phrase]) -> SubtaskRow:
    group = rule.group
    phrases: list[Phrase] = []
    if rule.spec:
        own = await _constraints(toolset, rule.spec)
        phrases = [phrase for phrase in own.rules if phrase not in common]
    elif rule.description:
        phrases = [phrase_of(rule.description)]
    elif rule.accepts:
        cure = "use SPEC.where, or give its function a docstring"
        raise UsageError(f"{{{{subtasks}}}} cannot say what the group {group.name} accepts: {cure}")
    return SubtaskRow(group.name, group.points, phrases, group.needs)


async def _samples(toolset: Toolset) -> list[Sample]:
    problem = toolset.problem
    cases = [case for case in problem.cases.cases if case.is_sample]
    if problem.plan is None and problem.protocol.interactor:
        written = sorted((problem.case_folder / "sample").glob("*.interaction"))
        if written:
            return [_conversation(_text(path.name, on_disk(path))) for path in written]
    if problem.protocol.interactor:
        said = await conversations(toolset, cases)
        if cases and not said:
            cause = "no accepted solution passes the samples"
            raise UsageError(f"{problem.name} has no conversation to show: {cause}")
        return [_conversation(_text(name, text)) for name, text in said.items()]
    return [
        Sample(
            _text(case.name, _as_shown(case.input)), _text(case.name, _as_shown(case.answer or b""))
        )
        for case in cases
    ]


def _as_shown(data: Blob) -> Blob:
    """A package may have a file for the statement, in place of the one that is judged."""
    if isinstance(data, File):
        path = Path(data.path)
        others = [path.with_name(f"{path.name}.statement")]
        others += [path.with_suffix(".out")] if path.suffix == ".ans" else []
        return next((on_disk(other) for other in others if other.is_file()), data)
    return data


def _text(name: str, data: Blob) -> str:
    if len(data) > MAX_SAMPLE_KIB * 1024:
        raise UsageError(f"{name} is over the limit of {MAX_SAMPLE_KIB} KiB for a sample")
    lines = tidy(bytes(data)).decode(errors="replace").expandtabs().split("\n")
    return "\n".join(map(printable, lines))


def _conversation(text: str) -> Sample:
    turns = groupby(text.splitlines(), key=lambda line: line.startswith(">"))
    return Sample(
        conversation=[
            Turn(by_solution, "\n".join(re.sub("^[<>]", "", line) for line in lines))
            for by_solution, lines in turns
        ]
    )


async def findings_on_statements(toolset: Toolset) -> list[Finding]:
    """Build every statement. pandoc is not TeX, so what it cannot do is only worth a warning."""
    runner = toolset.runner
    warnings: list[str] = []
    documents = find.statements(toolset.problem.root, warnings.append)
    if not documents:
        runner.emit(Note("There is no statement to build"))
    elif not pandoc.is_installed():
        runner.emit(Note(f"The statement was not built: {pandoc.INSTALL}"))
    for document in documents:
        try:
            if pandoc.is_installed():
                sheet = await sheet_of(toolset, document, warnings.append)
                as_pdf(Booklet(None, [sheet]))
            else:
                await source_of(toolset, document)
        except HarnessError as error:
            warnings.append(str(error))
    return [Finding("statement", warning, Severity.WARNING) for warning in dict.fromkeys(warnings)]

"""Grading a class: every student's program, apart from all the others, on every case."""

import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.data.archive import archive_suffix, unpack
from harness.data.text import counted
from harness.errors import UsageError
from harness.formats.cases.find import ZIP_FILES, ZIP_MIB
from harness.formats.classes.names import System
from harness.formats.classes.programs import candidates
from harness.formats.classes.students import Student, folder_of_students, students_in
from harness.formats.classes.unpacking import UnfitError, Unpacked, unpack_student
from harness.model.case import Case
from harness.model.events import Note
from harness.process.workspace import BuildArea, Workspace
from harness.programs.languages import of_extension
from harness.tools.hiding import git_folders
from harness.tools.isolation import Isolation
from harness.tools.toolset import Toolset
from harness.workflows.prepare import with_all_cases, with_time_limit
from harness.workflows.submit.choosing import (
    Choice,
    Tried,
    choose,
    finalists,
    require_fair,
    require_fitting,
    samples_among,
)
from harness.workflows.submit.examiner import Entrant, Examiner, digest_of_setting
from harness.workflows.submit.judge import RemoteJudge, heading
from harness.workflows.submit.rows import Details, StudentRow, keep_details


class Class(NamedTuple):
    students: list[Student]
    documents: list[Student]
    # What no student's program may read, even if it lies among the system's files.
    hidden: list[str]
    # What lies directly in the class's folder, but is the teacher's.
    spared: list[str]


async def find_class(toolset: Toolset, folder: Path, outputs: Collection[Path]) -> Class:
    """Find the students. Their folder is to be hidden, as are earlier grades in `outputs`."""
    runner = toolset.runner
    real = folder.resolve()
    if real.is_file() and archive_suffix(real.name):
        listed = unpack(folder, runner.workspace.hidden_folder(), ZIP_MIB, ZIP_FILES)
    elif real.is_dir():
        listed = real
    else:
        raise UsageError(f"{folder} is not a folder or a zip: give the one that holds the students")
    inner = folder_of_students(listed, is_unpacked=listed != real)
    if inner != listed:
        runner.emit(Note(f"Taking the students from {inner.relative_to(listed)}/"))
    listed = inner
    own = _teachers_own(toolset, listed)
    if own:
        runner.emit(Note(f"Not taken for students: {', '.join(path.name for path in own)}"))
    written = [path.resolve() for path in outputs]
    skipped = [*own, *(path for path in written if path.is_dir() or not of_extension(path.suffix))]
    students, documents = students_in(listed, skipped)
    if not students:
        raise UsageError(f"{folder} holds no student: each is a folder, a zip or a source file")
    hidden = [str(real), *git_folders([real.parent])]
    for path in written:
        hidden += map(str, path.glob("*.html") if path.is_dir() else [path])
    return Class(students, documents, hidden, [str(path) for path in own])


def _teachers_own(toolset: Toolset, folder: Path) -> list[Path]:
    """List what lies in the class's folder, but is or holds something that judging needs."""
    problem = toolset.problem
    tools = [tool.path for tool in problem.protocol.programs]
    if problem.spec:
        tools.append(problem.spec.path)
    needed = (
        *problem.cases.paths,
        *problem.provenance.paths,
        *problem.code.graders,
        *tools,
        sys.prefix,
        toolset.runner.workspace.root,
    )
    real_paths = [Path(path).resolve() for path in needed]
    holders = {holder for path in real_paths for holder in (path, *path.parents)}
    return sorted(holders.intersection(folder.iterdir()))


async def grade_class(
    toolset: Toolset,
    found: Class,
    mains: Mapping[str, str | None],
    remote: RemoteJudge | None,
    anew: Collection[str],
) -> list[StudentRow]:
    """`mains` are the files that the teacher has named. Those in `anew` are run in any case."""
    runner = toolset.runner
    toolset = await with_time_limit(await with_all_cases(toolset))
    runner.emit(Note(f"Judging on {heading(toolset.problem)}"))
    isolation = Isolation(runner, toolset.problem, found.hidden, found.spared)
    toolset = replace(toolset, isolation=isolation)
    cases = toolset.problem.cases.cases
    rows = {one.name: StudentRow(one, len(cases), mains[one.name]) for one in found.students}
    unpacked: dict[str, Unpacked] = {}
    entries: dict[str, list[Entrant]] = {}
    for name, row in rows.items():
        area = runner.workspace.private_area()
        try:
            files = unpacked[name] = _unpack(runner.workspace, area, row.student)
            programs = candidates(files, toolset.problem.code, row.main)
            entries[name] = [Entrant(one, area, files.top, name in anew) for one in programs]
        except UnfitError as error:
            rows[name] = row._replace(unfit=error)

    setting = await digest_of_setting(toolset, is_remote=remote is not None)
    examiner = Examiner(toolset, remote, setting)
    unclear = {name: own for name, own in entries.items() if len(own) > 1}
    on_samples = await _try(examiner, unclear, samples_among(cases))
    entries |= {name: [one.entry for one in finalists(own)] for name, own in on_samples.items()}
    for name, tried in (await _try(examiner, entries, cases)).items():
        row = rows[name]
        try:
            chosen, reason = (
                Choice(tried[0]) if row.main else choose(on_samples.get(name, ()), tried)
            )
            require_fitting(chosen)
            if not row.main:
                require_fair(chosen, unpacked[name])
        except UnfitError as error:
            rows[name] = row._replace(unfit=error)
            continue
        details = keep_details(runner.cache, Details(chosen.result, reason))
        rows[name] = row._replace(
            result=chosen.result, reason=reason, details=details, entrant=chosen.entry
        )
    unchanged = len(entries) - len(examiner.run)
    if unchanged:
        runner.emit(Note(f"Not run again: {counted(unchanged, 'unchanged submission')}"))
    return list(rows.values())


def _unpack(workspace: Workspace, area: BuildArea, student: Student) -> Unpacked:
    was_renamed = student.system is System.CANVAS
    top = area.readable_folder()
    return unpack_student(student.handed_in, top, workspace.hidden_folder, was_renamed)


async def _try(
    examiner: Examiner, entries: Mapping[str, list[Entrant]], cases: Sequence[Case]
) -> dict[str, list[Tried]]:
    results = iter(
        await examiner.judge([entry for own in entries.values() for entry in own], cases)
    )
    return {name: [Tried(entry, next(results)) for entry in own] for name, own in entries.items()}

from pathlib import Path
from typing import Any

import click

from harness.cli import comparison, options, session
from harness.cli.files import write_file
from harness.cli.overwrite import require_folder, require_pages, require_writable
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.model.groups import rounded
from harness.model.problem import ResolvedProblem
from harness.reports import feedback as pages
from harness.reports import grades
from harness.reports.console import Console, warn
from harness.workflows.submit.grade import StudentRow, find_class, grade_class
from harness.workflows.submit.judge import report_title


@click.command()
@click.argument("folder", type=options.PATH)
@click.option("--csv", "csv_file", metavar="FILE", help="Write the grades for a spreadsheet.")
@click.option("--feedback", type=options.PATH, metavar="DIR", help="Write a page for each student.")
@click.option(
    "--show-hidden", is_flag=True, help="The pages show every failing case, not only samples."
)
@options.cases
@options.problem
@options.seconds
@options.memory
@options.output
@options.flags
@options.files
@comparison.options
@options.scheduler
@options.running
def grade(
    folder: Path, csv_file: str | None, feedback: Path | None, show_hidden: bool, **given: Any
) -> Exit:
    """Grade a class. Each subfolder, zip or source file in FOLDER is one student.

    \b
    Examples:
      harness grade class --cases tests --csv grades.csv
      harness grade moodle.zip --problem homework --feedback pages
    """
    if show_hidden and not feedback:
        raise UsageError("--show-hidden needs --feedback")
    require_folder(feedback)
    console = Console(stderr=csv_file == "-")
    outputs = [Path(name) for name in (csv_file, feedback) if name and name != "-"]
    given |= {"near": session.near([]), "whole_samples": feedback is not None}
    with session.open_judge(console, given) as judge:
        problem = judge.problem
        found = judge.perform(find_class, folder, outputs)
        names = pages.file_names([student.name for student in found.students])
        handed_in = (path for student in found.students for path in student.handed_in)
        reads: list[str | Path] = [
            folder,
            *handed_in,
            *comparison.programs(given),
            *problem.paths,
            *problem.cases.paths,
        ]
        require_writable([csv_file], reads)
        paths = [feedback / name for name in names] if feedback else []
        require_pages(paths)
        rows = judge.perform(grade_class, found, judge.remote)
        if csv_file:
            write_file(csv_file, grades.as_csv(rows))
        grades.show(console, rows)
        if feedback:
            title = judge.perform(report_title)
            _write_pages(title, judge.problem, dict(zip(paths, rows, strict=True)), show_hidden)
            console.line(f"Wrote {counted(len(rows), 'page')} to {feedback}")
    return max(row.exit_code for row in rows)


def _write_pages(
    title: str, problem: ResolvedProblem, rows: dict[Path, StudentRow], show_hidden: bool
) -> None:
    if not (show_hidden or any(case.is_sample for case in problem.cases.cases)):
        warn("no case is named like sample-1, so the pages show none: see --show-hidden")
    most = problem.cases.scoring.max_score if problem.cases.scoring else 100
    most = most and rounded(most)
    for path, row in rows.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(str(path), pages.render(title, row, most, show_hidden))

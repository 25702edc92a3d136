from pathlib import Path
from typing import Any

import click

from harness.cli import comparison, options, session
from harness.cli.files import write_file
from harness.cli.overwrite import require_folder, require_pages, require_writable
from harness.data.text import counted
from harness.errors import Exit, UsageError
from harness.model.problem import Project
from harness.reports import feedback as pages
from harness.reports import grades
from harness.reports.console import Console, warn
from harness.workflows.submit import grade as workflow
from harness.workflows.submit.judge import for_reports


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
    outputs = [Path(each) for each in (csv_file, feedback) if each and each != "-"]
    given |= {"near": session.near([]), "whole_samples": feedback is not None}
    with session.open_judge(console, given) as judge:
        students = judge.perform(workflow.roll, folder, outputs)
        project, names = judge.project, pages.file_names([each.name for each in students])
        handed_in = (path for each in students for path in each.handed_in)
        reads: list[str | Path] = [
            folder,
            *handed_in,
            *comparison.programs(given),
            *project.parts,
            *project.cases.places,
        ]
        require_writable([csv_file], reads)
        paths = [feedback / name for name in names] if feedback else []
        require_pages(paths)
        rows = judge.perform(workflow.grade, students, judge.farm)
        if csv_file:
            write_file(csv_file, grades.as_csv(rows))
        grades.show(console, rows)
        if feedback:
            title, _ = judge.perform(for_reports, [], False, False)
            _write_pages(title, judge.project, dict(zip(paths, rows, strict=True)), show_hidden)
            console.line(f"Wrote {counted(len(rows), 'page')} to {feedback}")
    return max(row.exit_code for row in rows)


def _write_pages(
    title: str, project: Project, rows: dict[Path, workflow.Row], show_hidden: bool
) -> None:
    if not (show_hidden or any(case.is_sample for case in project.cases.cases)):
        warn("no case is named like sample-1, so the pages show none: see --show-hidden")
    most = project.cases.scoring.max_score if project.cases.scoring else 100
    for path, row in rows.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(str(path), pages.render(title, row, most, show_hidden))

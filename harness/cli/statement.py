from pathlib import Path
from typing import Any

import click

from harness.cli import contests, options, session
from harness.cli.files import write_file
from harness.cli.given import Options
from harness.data.outputs import require_folder
from harness.errors import Exit, UsageError
from harness.formats.contest import Contest
from harness.formats.statements import pandoc
from harness.formats.statements.page import as_page
from harness.formats.statements.pdf import as_pdf
from harness.formats.statements.sheet import Booklet, Sheet
from harness.reports.console import Console
from harness.workflows.bundled import require_meant
from harness.workflows.overwrite import require_writable
from harness.workflows.testset.statement import statement_sheet


@click.command()
@click.option(
    "--out", type=options.PATH, metavar="FILE", help="A .pdf or .html. Default: statement.pdf."
)
@click.option("--language", metavar="CODE", help="Such as de, for statement.de.md. Default: en.")
@options.problem
@options.seconds
@options.running
def statement(out: Path | None, language: str | None, **values: Any) -> Exit:
    """Build a problem's statement, or a contest's booklet.

    \b
    Examples:
      harness statement
      harness statement --out round.pdf --language de
      harness statement --out statement.html
    """
    given = Options(**values)
    out = out or Path("statement.pdf")
    _require_replaceable(out)
    pandoc.require_installed()
    console = Console()
    contest = contests.chosen(given)
    if contest:
        return _booklet(console, contest, out, language, given)
    with session.open_judge(console, given) as judge:
        require_meant(judge.problem)
        sheet = judge.perform(statement_sheet, language)
    write_file(str(out), _render(Booklet(None, [sheet]), out))
    console.line(f"Wrote {sheet.title} to {out}")
    return Exit.PASSED


def _booklet(
    console: Console, contest: Contest, out: Path, language: str | None, given: Options
) -> Exit:
    with contests.open_contest(console, contest, given) as run:
        outcomes = run.each(lambda toolset, entry: statement_sheet(toolset, language, entry.label))
    sheets = [outcome.value for outcome in outcomes if outcome.value]
    # It is set before the table says that every problem has passed.
    if len(sheets) == len(outcomes):
        write_file(str(out), _render(Booklet(contest.name, sheets), out))
    code = contests.conclude(console, contest, outcomes, _sum_up, given)
    if code is Exit.PASSED:
        console.line(f"Wrote {contest.name} to {out}")
    else:
        console.line(f"{out} was not written, since it would lack a problem")
    return code


def _sum_up(sheet: Sheet) -> tuple[Exit, str]:
    return Exit.PASSED, sheet.path.name


def _render(booklet: Booklet, out: Path) -> bytes:
    if out.suffix.lower() == ".pdf":
        return as_pdf(booklet)
    return as_page(booklet)


def _require_replaceable(out: Path) -> None:
    if out.suffix.lower() not in (".pdf", ".html", ".htm"):
        raise UsageError(
            f"{out} is neither a PDF nor a page: give an --out that ends in .pdf or .html"
        )
    require_folder(out.absolute().parent)
    out.absolute().parent.mkdir(parents=True, exist_ok=True)
    require_writable([str(out)])

from pathlib import Path
from typing import Any, NamedTuple

import click

from harness.cli import contests, options, session
from harness.cli.files import write_file
from harness.cli.given import Options
from harness.data.outputs import require_folder
from harness.errors import Exit, UsageError
from harness.formats.contest import Contest
from harness.formats.statements import pandoc
from harness.formats.statements.cover import read_cover
from harness.formats.statements.marks import is_a_built_editorial
from harness.formats.statements.page import as_page
from harness.formats.statements.pdf import as_pdf
from harness.formats.statements.sheet import Booklet, Sheet
from harness.formats.statements.template import OUR_TEMPLATE, require_template
from harness.model.statement import Genre
from harness.reports.console import Console, warn
from harness.workflows.bundled import require_meant
from harness.workflows.overwrite import require_writable
from harness.workflows.testset.statement import chosen_sheet

# What people and contest systems take for a statement, up to the first dot.
_NAMES_OF_STATEMENTS = ("statement", "problem")


class _Request(NamedTuple):
    genre: Genre
    language: str | None
    template: Path | None
    out: Path

    @property
    def is_pdf(self) -> bool:
        return self.out.suffix.lower() == ".pdf"


@click.command()
@click.option(
    "--out",
    type=options.PATH,
    metavar="FILE",
    help="A .pdf or .html. Default: statement.pdf, or editorial.pdf.",
)
@click.option("--editorial", is_flag=True, help="Build the editorial, in place of the statement.")
@click.option("--language", metavar="CODE", help="Such as de, for statement.de.md. Default: en.")
@click.option("--template", type=options.PATH, metavar="FILE", help="Your own Typst template.")
@click.option("--print-template", is_flag=True, help="Print the usual template, to start from.")
@options.problem
@options.seconds
@options.running
def statement(
    out: Path | None,
    editorial: bool,
    language: str | None,
    template: Path | None,
    print_template: bool,
    **values: Any,
) -> Exit:
    """Build a problem's statement or editorial, or a contest's booklet.

    \b
    Examples:
      harness statement
      harness statement --out round.pdf --language de
      harness statement --editorial --out editorial.html
      harness statement --template mine.typ
    """
    if print_template:
        click.echo(OUR_TEMPLATE.read_text("utf-8"), nl=False)
        return Exit.PASSED
    given = Options(**values)
    genre = Genre.EDITORIAL if editorial else Genre.STATEMENT
    request = _Request(genre, language, template, out or Path(f"{genre.value}.pdf"))
    _require_possible(request)
    pandoc.require_installed()
    console = Console()
    contest = contests.chosen(given)
    if contest:
        return _booklet(console, contest, request, given)
    with session.open_judge(console, given) as judge:
        require_meant(judge.problem)
        sheet = judge.perform(chosen_sheet, genre, language)
    booklet = Booklet(None, [sheet])
    _write(booklet, request)
    console.line(f"Wrote {booklet.title} to {request.out}")
    return Exit.PASSED


def _booklet(console: Console, contest: Contest, request: _Request, given: Options) -> Exit:
    genre, language = request.genre, request.language
    with contests.open_contest(console, contest, given) as run:
        outcomes = run.each(lambda tools, entry: chosen_sheet(tools, genre, language, entry.label))
    sheets = [outcome.value for outcome in outcomes if outcome.value]
    ending = f"{request.out} was not written, since it would lack a problem"
    # It is set before the table says that every problem has passed.
    if len(sheets) == len(outcomes):
        booklet = Booklet(read_cover(contest, genre, sheets[0].language), sheets)
        _write(booklet, request)
        ending = f"Wrote {booklet.title} to {request.out}"
    code = contests.conclude(console, contest, outcomes, _sum_up, given)
    console.line(ending)
    return code


def _sum_up(sheet: Sheet) -> tuple[Exit, str]:
    return Exit.PASSED, sheet.path.name


def _write(booklet: Booklet, request: _Request) -> None:
    if request.is_pdf:
        content = as_pdf(booklet, request.template or OUR_TEMPLATE, warn)
    else:
        content = as_page(booklet)
    write_file(str(request.out), content)


def _require_possible(request: _Request) -> None:
    out = request.out
    if out.suffix.lower() not in (".pdf", ".html", ".htm"):
        raise UsageError(
            f"{out} is neither a PDF nor a page: give an --out that ends in .pdf or .html"
        )
    if request.template:
        require_template(request.template)
        if not request.is_pdf:
            raise UsageError(f"a Typst template makes a PDF, and not {out}: leave --template out")
    require_folder(out.absolute().parent)
    out.absolute().parent.mkdir(parents=True, exist_ok=True)
    require_writable([str(out)])
    if request.genre is Genre.EDITORIAL:
        _require_no_statement(out)


def _require_no_statement(out: Path) -> None:
    """An editorial in the place of a statement would be handed out."""
    cure = f"name another file, such as editorial{out.suffix}"
    if out.name.lower().partition(".")[0] in _NAMES_OF_STATEMENTS:
        raise UsageError(f"an editorial in {out} would be taken for the statement: {cure}")
    if out.is_file() and out.stat().st_size and not is_a_built_editorial(out):
        raise UsageError(f"{out} is no editorial, and would be replaced by one: {cure}")

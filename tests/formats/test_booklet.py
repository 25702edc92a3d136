"""A booklet's cover and rules, a template of one's own, and the editorials that packages have."""

import io

import pytest
from pypdf import PdfReader

from harness.errors import UsageError
from harness.formats.contest import read_contest
from harness.formats.statements import find
from harness.formats.statements.body import read_body
from harness.formats.statements.cover import read_cover
from harness.formats.statements.page import as_page
from harness.formats.statements.pdf import as_pdf
from harness.formats.statements.sheet import Booklet, Sheet
from harness.formats.statements.words import words_or_english
from harness.model.statement import Document, Genre, Title

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
HOSTILE = '#panic() $5 <b>x</b> "q" @a'


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def cover_of(folder, settings, genre=Genre.STATEMENT, language="en"):
    write(folder, "problems.yaml", "- id: a\n")
    write(folder, "contest.yaml", settings)
    return read_cover(read_contest(folder), genre, language)


def sheet_of(root, document):
    text = find.text_of(document, root)
    body = read_body(Title("Sum"), text, document, root, words_or_english(document.language))
    return Sheet("Sum", "A", document.language, None, body, (), document.path, document.genre)


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheet")
    return sheet_of(folder, Document("en", write(folder, "statement.md", "Add them.")))


def test_a_cover_and_its_rules_stay_text(tmp_path, sheet):
    write(tmp_path, "logo.svg", SVG)
    write(tmp_path, "rules.md", f"- No {HOSTILE}")
    keys = "".join(f"{key}: '{key} {HOSTILE}'\n" for key in ("title", "subtitle", "author"))
    cover = cover_of(tmp_path, keys + "start_time: 2030-01-31T23:30:00-08:00\nrules: rules.md")
    booklet = Booklet(cover, [sheet])
    front, rules, problem = pages_of(as_pdf(booklet))
    assert front.count(HOSTILE) == 3
    assert "31 January 2030" in front
    assert "No #panic() $5 <b>x</b>" in rules
    assert "Add them." in problem
    page = as_page(booklet).decode()
    assert "<b>x" not in page
    assert 'src="data:image/svg+xml' in page
    assert "No #panic()" in page


@pytest.mark.parametrize(
    "line",
    [
        "start_time: 2030-01-31",
        "start_time: '2030-01-31T10:00:00.000+01'",
        "start-time: 2030-01-31 10:00:00 Europe/Amsterdam",
    ],
)
def test_the_spellings_of_a_day(tmp_path, line):
    assert str(cover_of(tmp_path, line).day) == "2030-01-31"


def test_a_logo_as_clics_lists_it(tmp_path):
    write(tmp_path, "mark.svg", SVG)
    assert cover_of(tmp_path, "logo:\n- filename: mark.svg").logo.name == "mark.svg"


def test_rules_are_translated_and_are_not_in_an_editorial(tmp_path):
    write(tmp_path, "rules.md", "Be fair.")
    write(tmp_path, "rules.de.md", "Sei fair.")
    assert cover_of(tmp_path, "rules: rules.md", language="de").rules.path.name == "rules.de.md"
    assert cover_of(tmp_path, "rules: rules.md", Genre.EDITORIAL).rules is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("start_time: 01/02/2030", "start_time must be like"),
        ("start_time: '2030-02-30'", "start_time must be like"),
        ("logo: gone.png", "logo names gone.png, but there is no file"),
        ("logo: problems.yaml", "as the logo, the picture problems.yaml must be one of"),
        ("logo: ../logo.png", "must lie in the contest's folder"),
        ("logo: true", "logo must be the name of a file"),
        ("rules: gone.md", "rules names gone.md, but there is no file"),
        ("rules: [Be fair]", "rules must name a Markdown or a LaTeX file"),
        ("subtitle: [a]", "subtitle must be one text"),
    ],
)
def test_a_bad_value_is_named(tmp_path, line, cause):
    with pytest.raises(UsageError, match=f"contest.yaml: .*{cause}"):
        cover_of(tmp_path, line)


def test_a_template_gets_the_booklet_and_its_own_files(tmp_path, sheet):
    write(tmp_path, "parts/mark.svg", SVG)
    write(tmp_path, "parts/top.typ", '#image("mark.svg") Our club')
    source = """#set text(font: ("No Such Font", "Libertinus Serif"))
    #include "parts/top.typ"
    #for sheet in json("booklet.json").sheets { sheet.title; include sheet.sections.first().file }
    """
    warnings = []
    [page] = pages_of(
        as_pdf(Booklet(None, [sheet]), write(tmp_path, "mine.typ", source), warnings.append)
    )
    assert page.replace(" ", "") == "OurclubSumAddthem."
    [warning] = warnings
    assert "mine.typ:1: unknown font family" in warning


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("Fine\n#let = 1", "mine.typ:2: "),
        ('\n\n#json("booklet.json").colour', 'mine.typ:3: .*"colour"'),
        ('#image("gone.png")', "mine.typ:1: file not found"),
        ('#include "part.typ"', "part.typ:2: unknown variable: nothing"),
    ],
)
def test_a_faulty_template_is_named_with_its_line(tmp_path, sheet, source, fault):
    write(tmp_path, "part.typ", "\n#nothing")
    with pytest.raises(UsageError, match=fault):
        as_pdf(Booklet(None, [sheet]), write(tmp_path, "mine.typ", source))


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("solution/solution.en.md", "Use a heap."),
        (
            "problem_statement/solution.tex",
            "\\begin{frame}\\frametitle{\\problemtitle}\\begin{block}\n{Idea}\\pause\\end{block}"
            "\\begin{itemize}\\item<+-> Use a heap.\\end{itemize}\\solvestats\\end{frame}",
        ),
        ("statement-sections/english/tutorial.tex", "Use a \\t{heap}."),
        ("statements/english/tutorial.tex", "\\begin{tutorial}{Sum}Use a heap.\\end{tutorial}"),
    ],
)
def test_the_editorial_of_a_package(tmp_path, name, source):
    write(tmp_path, name, source)
    assert find.statements(tmp_path, print) == []
    [document] = find.editorials(tmp_path, print)
    [page] = pages_of(as_pdf(Booklet(None, [sheet_of(tmp_path, document)])))
    assert page.startswith("EDITORIAL")
    assert "Use a heap." in page
    assert "+-" not in page


@pytest.mark.parametrize("source", [r"\input{editorial}", r"\includegraphics{built}"])
def test_a_statement_cannot_take_in_an_editorial(tmp_path, sheet, source):
    write(tmp_path, "editorial.tex", "Use a heap.")
    editorial = Booklet(None, [sheet._replace(genre=Genre.EDITORIAL)])
    (tmp_path / "built.pdf").write_bytes(as_pdf(editorial))
    with pytest.raises(UsageError, match="which is an editorial"):
        sheet_of(tmp_path, Document("en", write(tmp_path, "statement.tex", source)))


def test_the_language_of_a_listing_is_not_shown(tmp_path):
    path = write(tmp_path, "statement.md", "```c++\nint n;\n```")
    sheet = sheet_of(tmp_path, Document("en", path))
    assert pages_of(as_pdf(Booklet(None, [sheet]))) == ["Problem A: Sum int n; 1"]


def test_a_listing_from_a_file_is_not_silently_lost(tmp_path):
    path = write(tmp_path, "editorial.tex", r"\lstinputlisting{sol.py}")
    with pytest.raises(UsageError, match=r"sol\.py"):
        sheet_of(tmp_path, Document("en", path, genre=Genre.EDITORIAL))

"""`harness statement`, and what `check` and `export` do with a statement."""

import io
import re
import shutil
import zipfile

import pytest
import yaml
from pypdf import PdfReader

from tests.driver import ROOT, Driver

MARKDOWN = """Add $\\frac{a}{2}$ to <script>x</script> #read("y") and [this](javascript:x).

![A board](board.svg){width=30% onclick="x"}

## Input

Up to {{n.high}} days.

{{constraints}}

## Note

It follows the samples.
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory, environment):
    driver = Driver(tmp_path_factory.mktemp("statement"), environment)
    assert driver("new", ".").code == 0
    return driver.folder


@pytest.fixture
def problem(harness, template):
    shutil.copytree(template, harness.folder, dirs_exist_ok=True)
    return harness


@pytest.fixture
def in_markdown(problem):
    (problem.folder / "reference/statement.tex").unlink()
    problem.write("reference/statement.md", MARKDOWN)
    problem.write("reference/board.svg", (ROOT / "docs/board.svg").read_bytes())
    return problem


def text_of(pdf):
    return " ".join(
        " ".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages).split()
    )


def built(problem, name, *options):
    done = problem("statement", "--out", name, *options)
    assert done.code == 0
    assert done.err == ""
    return (problem.folder / name).read_bytes()


def test_a_pdf_has_the_title_the_limits_the_bounds_and_the_samples(in_markdown):
    in_markdown.replace("reference/input.spec", "n <= 200", "n <= 321")
    in_markdown.replace("reference/problem.py", "Best Streak", "#panic() *Streak*")
    text = text_of(built(in_markdown, "a.pdf"))
    order = [
        "#panic() *Streak*",
        "1 s",
        "256 MiB",
        "#read(",
        "Up to 321",
        "3 -5 4 -1 2 -6",
        "It follows",
    ]
    assert sorted(order, key=text.index) == order
    assert built(in_markdown, "a.pdf") == built(in_markdown, "b.pdf")


def test_a_page_loads_nothing_and_runs_nothing(in_markdown):
    page = built(in_markdown, "a.html").decode()
    assert all(part in page for part in ("<mfrac>", 'src="data:image/svg+xml', "&lt;script&gt;"))
    assert not re.search('<script|onclick|href="javascript', page)


def test_languages(problem):
    problem.write("reference/statement.de.md", "# Größte Strähne\n\nÜbung".encode("cp1252"))
    text = text_of(built(problem, "de.pdf", "--language", "DE"))
    assert "Größte Strähne" in text
    assert "Beispieleingabe 1" in text
    assert problem("statement", "--language", "fr").refused("no statement in fr", "en, de")
    problem.write("reference/statement.de.md", "A letter of Linear A: \U00010600 \U0001e8c4")
    assert problem("statement", "--language", "de").refused("statement.de.md", "no font", "U+1")


def test_a_conversation_and_the_subtasks(harness):
    assert harness("new", "a", "--template", "interactive").code == 0
    assert "10 5 higher 8 lower" in text_of(built(harness, "a.pdf", "--problem", "a"))
    assert harness("new", "b", "--template", "subtasks").code == 0
    page = built(harness, "b.html", "--problem", "b").decode()
    assert all(part in page for part in ("2 (twins)", "Each value occurs at most", "No further"))


def test_the_statement_of_a_package(package):
    package.write("p/problem_statement/problem.en.tex", "\\problemname{Adding}\\input{more}")
    package.write("p/problem_statement/more.tex", "\\begin{Input}Two numbers.\\end{Input}")
    text = text_of(built(package, "a.pdf", "--problem", "p", "-t", 2))
    assert all(part in text for part in ("Adding", "2 s", "Input Two numbers.", "1 2"))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\\begin{foo", "pandoc cannot read it"),
        ("a\n{{m.high}}", "statement.tex:2: {{m.high}} is no bound"),
        ("{{constraint}}", "write {{constraints}}"),
        ("\\input{/etc/hostname}", "must lie in its folder"),
        ("\\input{statement}", "nest only"),
    ],
)
def test_a_broken_statement_is_an_error_but_only_a_warning_in_check(problem, source, cause):
    problem.write("reference/statement.tex", source)
    assert problem("statement").refused("statement.tex", cause)
    if "begin" in source:
        done = problem("check")
        assert done.code == 0
        assert "warning [statement] ./reference/statement.tex" in done.out


def test_no_file_is_lost(problem):
    problem.write("mine.pdf", "%PDF mine")
    assert problem("statement", "--out", "mine.pdf").refused("not written by harness")
    assert problem("statement", "--out", "reference/statement.tex").refused(".pdf or .html")


def test_an_editorial_is_kept_apart_from_the_statement(problem):
    (problem.folder / "reference/editorial.tex").unlink()
    assert problem("statement", "--editorial").refused("Best Streak has no editorial")
    problem.write("reference/editorial.md", "# Idea\n\n```python\nbest = {{n.high}}\n```")
    statement = built(problem, "round.pdf")
    assert "Idea" not in text_of(statement)
    assert problem("statement", "--editorial").code == 0
    editorial = text_of((problem.folder / "editorial.pdf").read_bytes())
    assert editorial == "EDITORIAL Best Streak Idea best = 200 1"
    assert problem("statement", "--editorial", "--out", "round.pdf").refused("is no editorial")
    assert problem("statement", "--editorial", "--out", "statement.pdf").refused("taken for")
    assert (problem.folder / "round.pdf").read_bytes() == statement
    assert built(problem, "a.html", "--editorial") == built(problem, "a.html", "--editorial")


def test_a_template_starts_from_ours(problem):
    problem.write("mine.typ", problem("statement", "--print-template").out + "\nGood luck")
    text = text_of(built(problem, "a.pdf", "--editorial", "--template", "mine.typ"))
    assert "Best Streak" in text
    assert "Good luck" in text
    assert problem("statement", "--template", "gone.typ").refused("gone.typ", "--print-template")
    assert problem("statement", "--template", "mine.typ", "--out", "a.html").refused("makes a PDF")


def test_a_rule_that_stays_code_gets_a_warning(problem):
    problem.replace("reference/input.spec", "where", "> assert profits[0] != 999\nwhere")
    done = problem("statement", "--out", "a.html")
    assert done.code == 0
    assert "shows `profits[0] != 999` as code" in done.err


def test_an_export_has_the_credits_and_every_document_filled_in(in_markdown):
    in_markdown.write("reference/statement.de.tex", "\\problemname{Strähne} Bis {{n.high}}.")
    in_markdown.write("reference/editorial.tex", "Keep the best so far.")
    in_markdown.replace(
        "reference/problem.py", "spec=SPEC,", 'spec=SPEC, author="A: B", license="CC BY",'
    )
    assert in_markdown("export", "--format", "icpc", "--out", "new").code == 0
    files = in_markdown.snapshot("new")
    assert b"Up to 200" in files["problem.en.md"]
    assert b"Bis 200" in files["problem.de.tex"]
    assert {"solution.en.tex", "board.svg"} <= files.keys()
    settings = yaml.safe_load(files["problem.yaml"])
    assert settings["credits"] == "A: B"
    assert settings["license"] == "cc by"
    assert settings["name"]["de"] == "Strähne"
    in_markdown.replace("reference/problem.py", "Best Streak", "Renamed")
    assert (
        in_markdown("gen").code
        == in_markdown("export", "--format", "domjudge", "--out", "d.zip").code
        == 0
    )
    with zipfile.ZipFile(in_markdown.folder / "d.zip") as archive:
        assert "Renamed" in text_of(archive.read("problem.pdf"))
        assert b"\\section*{Input}" in archive.read("problem_statement/problem.en.tex")
        assert yaml.safe_load(archive.read("problem.yaml"))["uuid"] == settings["uuid"]

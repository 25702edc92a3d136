"""Pictures, batches and report files."""

import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from tests.driver import BFS, ROOT, SUM

NASTY = b"<script>x</script> ]]> | ``` \0 \xff \x1b[31m \xef\xbf\xbe\n::error::x\n\n</pre>"
NASTY_NAME = "<img src=x>|]]>\x1b\udcff\n::a.py"


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_show_draws_a_board_as_people_save_it(harness):
    untidy = "\r\n1  1\r\n\r\n 4 60 \r\n94\t23".encode("utf-16")
    done = harness("show", "-", "--svg", "board.svg", stdin=untidy)
    assert done.code == 0
    for part in ("[4]↑60", "94 ↓23", "The answer is 8", "1 → 4, ladder to 60"):
        assert part in done.out
    drawing = ElementTree.parse(harness.folder / "board.svg")
    assert {str(cell) for cell in range(1, 101)} <= set(drawing.getroot().itertext())


def test_show_names_a_broken_rule_by_its_real_line(harness):
    done = harness("show", "-", stdin=b"1 1\r\n\r\n4 60\r\n60 2\r\n")
    assert done.refused("<stdin>:4: cell 60 is already the end of the ladder on line 3", code=1)


def test_a_folder_is_judged_whatever_is_in_it(sums):
    files = {
        "kim/2.py": SUM,
        "kim/10.py": "from heapq import heappush\nprint(4)",
        "kim/heapq.py": "def (",
        "lee.xyz": "?",
        "README.md": "",
        ".hidden.py": "",
    }
    for name, source in files.items():
        sums.write(f"class/{name}", source)
    (sums.folder / "class/link.py").symlink_to("nowhere")
    done = sums.judge("class", "absent.py")
    assert [(each["path"], each["verdict"]) for each in done.json["solutions"]] == [
        ("class/kim/2.py", "AC"),
        ("class/kim/10.py", "WA"),
        ("class/kim/heapq.py", "CE"),
        ("class/lee.xyz", "JE"),
        ("class/link.py", "JE"),
        ("absent.py", "JE"),
    ]
    assert done.code == 2
    assert done.err.splitlines()[-1] == "6 solutions: 1 AC, 1 WA, 1 CE, 3 JE"
    assert done.err.splitlines()[-6].split()[:3] == ["class/kim/10.py", "WA", "1"]


@pytest.fixture
def reports(samples):
    samples.write(NASTY_NAME, f"import os; os.write(1, {NASTY}); os.write(2, {NASTY})")
    samples.write("broken.py", "<script>]]>")
    samples.write("summary.md", "earlier step\n")
    files = "--junit", "r.xml", "--html", "r.html", "--json", "r.json"
    arguments = "judge", NASTY_NAME, BFS, "broken.py", "--cases", "samples", "--all", *files
    assert samples(*arguments, GITHUB_STEP_SUMMARY="summary.md").code == 1
    return {
        name: content.decode() for name, content in samples.snapshot().items() if ".py" not in name
    }


def test_junit(reports):
    root = ElementTree.fromstring(reports["r.xml"])
    assert root.get("tests") == "5"
    assert root.get("failures") == "3"
    assert len(root) == 3
    assert r"<script>x</script> ]]> | ``` \x00 \xff \x1b[31m" in root.find(".//failure").text
    assert json.loads(reports["r.json"])["passed"] is False


def test_html_is_inert_and_self_contained(reports):
    page = Page(reports["r.html"])
    assert {"svg", "mark", "table"} <= page.tags
    assert not page.tags & {"script", "img", "link", "iframe"}
    anchors = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert {value for name, value in page.attributes if name in ("href", "src")} <= anchors
    assert r"<script>x</script> ]]> | ``` \x00 \xff \x1b[31m" in page.text
    assert "ladder to 98" in page.text


def test_the_step_summary_is_appended_and_inert(reports):
    summary = reports["summary.md"]
    assert summary.startswith("earlier step\n## Snakes and Ladders: failed")
    assert Page(summary).tags == {"pre", "br"}
    assert "<script>x</script>" in Page(summary).text
    assert [line.count("|") for line in summary.splitlines() if "|" in line] == [6] * 5
    assert "::" not in summary


@pytest.mark.parametrize("option", ["--json", "--junit", "--html"])
@pytest.mark.parametrize("path", ["absent/report", "sums", "a.py"])
def test_a_bad_report_path_is_refused_before_judging(sums, option, path):
    source = sums.write("a.py", SUM)
    done = sums("judge", "a.py", "--cases", "sums", option, path)
    assert done.refused(path)
    assert done.out == ""
    assert source.read_text() == SUM


def test_the_readme_shows_what_the_tool_prints(harness):
    harness.write(
        "solution.py", (ROOT / "reference/solutions/wrong_answer/optional_jumps.py").read_bytes()
    )
    assert harness("judge", "solution.py").out in (ROOT / "README.md").read_text()
    board = next((ROOT / "cases").glob("*-snake-shortcut-1.in"))
    assert harness("show", board, "--svg", "-").out == (ROOT / "docs/board.svg").read_text()

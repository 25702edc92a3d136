"""A failure's message leads to its cause."""

import re
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.data.text import cut
from tests.driver import ROOT, SOLUTIONS, program


@pytest.mark.parametrize(
    ("name", "source", "options", "words"),
    [
        program(
            "a.cpp",
            "int main() {\n int *p = new int[2]; delete[] p;\n return p[0]; }",
            ["--lang", "cpp-sanitize"],
            ["heap-use-after-free", "a.cpp:3"],
        ),
        program(
            "a.js",
            "const a = null;\nconsole.error('x\\n'.repeat(40));\na.length;",
            [],
            ["TypeError", "a.js:3"],
        ),
        program(
            "Main.java",
            "public class Main { static int f(int n) {\n return n > 0 ? f(n - 1) : 1 / n; }\n public static void main(String[] a) { f(99); } }",
            [],
            ["ArithmeticException", "Main.java:2"],
        ),
        program(
            "a.py",
            "import json\ndef f(n):\n    return f(n - 1) if n else json.loads('')\nf(2)",
            [],
            ["JSONDecodeError", 'a.py", line 3'],
        ),
    ],
)
def test_every_report_shows_the_error_and_the_users_line(sums, name, source, options, words):
    done = sums.submit(name, source, *options, "-t", 20, "--html", "r.html", "--junit", "r.xml")
    files = sums.snapshot()
    for text in (done.err, done.solution["cases"][0]["stderr"], files["r.xml"].decode()):
        assert all(word in text for word in words), text
    assert words[0] in files["r.html"].decode()


def test_an_exception_that_ends_a_thread(sums):
    done = sums.submit("a.py", "import threading; threading.Thread(target=lambda: 1 / 0).start()")
    assert done.verdict == "WA"
    assert "An exception ended one of the threads" in done.err


def test_another_problems_cases_do_not_bring_up_the_bundled_one(sums):
    done = sums.submit(
        "a.py", "print(4)", "--html", "r.html", "--junit", "r.xml", GITHUB_STEP_SUMMARY="r.md"
    )
    assert done.json["problem"] == "sums"
    assert b"Snakes" not in b"".join(sums.snapshot().values())
    sums.write("empty/notes.txt", "")
    assert all("gen" not in sums.judge("a.py", "--cases", name).err for name in ("empty", "absent"))


@pytest.mark.needs("g++")
def test_only_a_heavy_case_explains_a_time_limit(harness):
    harness.write("slow.py", "import time; time.sleep(5)")
    assert "About this case" not in harness.judge("slow.py", "-t", 0.1).err
    ties = SOLUTIONS / "time_or_memory_limit_exceeded/every_tie_queued.cpp"
    assert "About this case: Countless routes tie" in harness.judge(ties, "-m", 128).err


@pytest.mark.parametrize(
    ("draw", "named"),
    [
        ("random.randint(1, 999)", True),
        ("time.time_ns() // 1000 % 999 + 1", True),
        ("random.seed(index) or random.randint(1, 999)", False),
    ],
)
def test_a_family_that_cannot_be_repeated_is_named(streak, draw, named):
    streak.replace("generators/families.py", "from harness", "import random, time\nfrom harness")
    streak.replace("generators/families.py", "rng.between(-MOST_PROFIT, -1)", f"-({draw})")
    for arguments in (["gen"], ["gen", "--check"]):
        assert ("only-losses is not repeatable" in streak(*arguments).err) == named


def test_shrinking_within_a_line_is_called_shrinking(streak):
    streak.write("ten/1.in", "10\n" + " ".join(["-5"] * 10) + "\n")
    streak.write("ten/1.out", "-5\n")
    done = streak("stress", "reference/solutions/wrong_answer/empty_streak.py", "--cases", "ten")
    assert "after shrinking from 11 words to 2" in done.out


@given(st.text(), st.integers(0, 20), st.integers(0, 20))
def test_a_cut_keeps_whole_characters(text, start, length):
    data = text.encode()
    assert cut(data, start, start + length).decode() in text
    assert cut(data, 0, start) + cut(data, start, len(data)) == data


def test_a_long_hangul_message_is_cut_between_characters(sums):
    done = sums.submit("a.py", "import sys; print('a' + '오류' * 99); sys.exit('a' + '오류' * 99)")
    assert "\\x" not in done.err


def test_names_stay_on_one_line_of_a_wide_scoreboard():
    assert "td, th { white-space: nowrap; }" in (ROOT / "harness/reports/page.html").read_text()


def test_the_workflow_uses_actions_that_run_on_node_24():
    workflow = (ROOT / "harness/templates/repository/.github/workflows/check.yml").read_text()
    first = {"checkout": 5, "setup-python": 6, "upload-artifact": 6}
    used = dict(re.findall(r"actions/([\w-]+)@v(\d+)", workflow))
    assert all(int(used[name]) >= version for name, version in first.items())


def test_every_imported_library_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {re.match(r"[\w-]+", each)[0].replace("-", "_") for names in lists for each in names}
    sources = "".join(path.read_text() for path in (ROOT / "harness").rglob("*.py"))
    imported = set(
        re.findall(r"(?m)^ *(?:from|import) (\w+)(?:[.\w]* import |[.\w]*$| as )", sources)
    )
    ours = {"harness", "reference", "generators", "climb", "yaml"}
    assert imported - ours - sys.stdlib_module_names <= declared

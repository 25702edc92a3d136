"""Bad or doubtful input is named: it never passes in silence, and never gets a traceback."""

import signal
import unicodedata

import pytest

from tests.driver import SUM
from tests.formats.test_packages import MODERN
from tests.programs.test_as_in_a_shell import in_shell

ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(9)
)


@pytest.mark.parametrize("name", ["2.out", "2.in.txt", "deep/2.ans"])
def test_half_a_case_is_named(sums, name):
    sums.write(f"sums/{name}", "4\n")
    done = sums.submit("a.py", "print(3)")
    assert f"warning: not judged: sums/{name}" in done.err


def test_names_pair_up_in_either_unicode_form(sums):
    sums.write(unicodedata.normalize("NFD", "sums/예제.in"), "2 2\n")
    sums.write("sums/예제.out", "4\n")
    done = sums.submit("a.py", SUM)
    assert len(done.solution["cases"]) == 2
    assert "warning" not in done.err


def test_litter_among_submissions_is_passed_over(sums):
    for name in ("a.py", "Thumbs.db", "desktop.ini", "a.py~", "#a.py#", "a.py:Zone.Identifier"):
        sums.write(f"class/{name}", SUM)
    assert sums.judge("class").verdict == "AC"


@pytest.mark.parametrize(
    ("flags", "output", "verdict"),
    [("float_tolerance 0.1", "YES 3.01", "AC"), ("case_sensitive", "YES 3", "WA")],
)
def test_a_package_compares_other_cases_its_own_way(package, flags, output, verdict):
    package.write("p/problem.yaml", f"validator_flags: {flags}")
    package.write("mine/1.in", "")
    package.write("mine/1.out", "yes 3")
    assert (
        package.submit("a.py", f"print('{output}')", "--cases", "mine", "-t", 1).verdict == verdict
    )


@pytest.mark.parametrize(("said", "code"), [("partially correct (0)", 0), ("points 0.5", 7)])
def test_part_of_the_score_is_no_acceptance(sums, said, code):
    checker = sums.write("c.py", f"import sys; print('{said} ', file=sys.stderr); exit({code})")
    assert (
        sums.submit("a.py", SUM, "--checker", checker, "--checker-style", "testlib").verdict == "WA"
    )


def test_a_tolerance_that_lost_its_minus_sign(sums):
    assert "did you mean 1e-6?" in sums.submit("a.py", SUM, "--tolerance", "1e6").err


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("problem.yaml", MODERN + "embargo_until: 2026-02-30", "embargo_until"),
        ("problem.yaml", "limits: {memory: !!int x}", "limits.memory"),
        ("problem.yaml", "a: " + "[" * 600 + "]" * 600, "32 deep"),
        ("problem.yaml", "a: 1\n" * 300_000, "1 MiB"),
        ("problem.yaml", ALIASES + "name: *a9", "50,000 values"),
        ("problem.yaml", "name: &a [*a]", "50,000 values"),
        ("submissions/submissions.yaml", "'accepted/{a': {}", "accepted/{a"),
        ("submissions/submissions.yaml", "accepted: {1: {permitted: [AC]}}", "the key 1"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_yaml(package, name, content, words):
    package.write(f"p/{name}", content)
    assert package("check", "--problem", "p").refused(name, words)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.toml", "a = " + "[" * 600 + "]" * 600),
        ("l.toml", "a." * 100_000 + "a = 1"),
        ("sums/manifest.json", '{"generator": "harness", "a": ' + "[" * 600 + "]" * 600 + "}"),
        ("sums/manifest.json", '{"generator": "harness", "a": ' + "[" * 100_000),
    ],
    ids=lambda value: value[:20],
)
def test_deep_toml_and_json(sums, name, content):
    sums.write("l.toml", "")
    sums.write(name, content)
    assert sums.submit("a.py", SUM, HARNESS_LANGUAGES="l.toml").refused(name, "32 deep")


def test_closed_streams(sums):
    sums.write("a.py", SUM)
    done = in_shell(sums, "exec >&-", "judge a.py --cases sums")
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "closed" in done.stderr
    assert in_shell(sums, "exec <&- 2>&-", "judge a.py --cases sums").returncode == 0


@pytest.mark.parametrize("module", ["click", "harness.model"])
def test_ctrl_c_during_start_up(harness, module):
    hook = f"lambda event, a: event == 'import' and a[0].startswith('{module}') and os.kill(os.getpid(), {signal.SIGINT})"
    harness.write("site/sitecustomize.py", f"import os, sys\nsys.addaudithook({hook})")
    assert harness("judge", PYTHONPATH="site").refused("interrupted", code=130)

"""What a folder or a toolchain states is obeyed, where a default could have been taken."""

import io
import json
import os
import shutil

import pytest

from harness.reports.console import Console
from tests.driver import BFS, SUM

SPEC = "a b\nwhere\n1 <= a <= 9\n1 <= b <= 9\n"
MARKS = {
    "harness.toml": "time_limit = 2\n",
    "input.spec": SPEC,
    ".cph/.other.cpp_1.prob": "{}",
}


@pytest.mark.parametrize("mark", MARKS)
def test_a_folder_that_describes_a_problem_is_not_the_bundled_one(harness, mark):
    harness.write(f"a/{mark}", MARKS[mark])
    harness.write("a/sum.py", SUM)
    assert harness("judge", "a/sum.py").refused(mark, "no samples")


@pytest.mark.parametrize("command", ["gen", "check", "time", "statement"])
def test_nor_is_it_for_a_setters_command(harness, command):
    harness.write("harness.toml", 'name = "Add"\n')
    assert harness(command).refused("harness.toml", "no samples")


def test_settings_that_say_nothing_of_a_problem_leave_the_bundled_one(harness):
    harness.write("harness.toml", "jobs = 2\n")
    assert harness.submit("bfs.py", BFS.read_text()).verdict == "AC"


def test_a_received_problem_inside_another_is_its_own(streak):
    streak.write("add/harness.toml", 'name = "Add"\n')
    streak.write("add/tests/1.in", "1 2\n")
    streak.write("add/tests/1.out", "3\n")
    assert streak.submit("add/sum.py", SUM).verdict == "AC"


def test_an_interactive_problem_is_not_judged_without_an_interactor(harness):
    harness.write("harness.toml", "interactive = true\n")
    harness.write("sum.py", SUM)
    assert harness("judge", "sum.py").refused("interactive", "--interactor")


def test_slowest_takes_the_spec_beside_a_solution_in_a_problem(streak):
    streak.write("mine/input.spec", "n\na[n]\nwhere\n1 <= n <= 3\n1 <= a <= 9\n")
    streak.write("mine/crash.py", "raise SystemExit(1)")
    done = streak("slowest", "mine/crash.py", "--budget", 1)
    assert "mine/input.spec" in done.out


def test_a_crash_of_a_cph_checker_shows_its_input(harness):
    saved = {"tests": [{"input": "123 456", "output": "579"}], "customCheckerPath": "check.py"}
    harness.write(".cph/.sum.py_1.prob", json.dumps(saved))
    harness.write("sum.py", SUM)
    harness.write("check.py", "assert False")
    done = harness("judge", "sum.py")
    assert "failed an assert" in done.out
    assert "123 456" in done.out


def test_a_reference_that_fails_on_an_attack_stops_gen(harness):
    harness.write("input.spec", "n\na[n]\nwhere\n1 <= n <= 200000\n1 <= a <= 10^9\n")
    harness.write("fails.py", "raise SystemExit(1)")
    family = "against-python-dict"
    done = harness("gen", "--spec", "input.spec", "--reference", "fails.py", "--family", family)
    assert done.code == 3
    assert f"--without {family}" in done.err


@pytest.mark.needs("clang++")
def test_the_standard_header_works_where_gpp_is_clang(sums):
    wrapper = f'#!/bin/sh\nexec {shutil.which("clang++")} "$@"\n'
    folder = sums.write("bin/g++", wrapper, executable=True).parent
    source = "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b; }"
    path = f"{folder}{os.pathsep}{sums.environment['PATH']}"
    assert sums.submit("sum.cpp", source, PATH=path).verdict == "AC"


def test_clearing_the_screen_leaves_the_scrollback(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("sys.stdout", terminal)
    Console().clear()
    assert terminal.getvalue() == "\x1b[H\x1b[2J"

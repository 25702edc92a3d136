"""No command costs the user a file, and no search that was cut short reads as a pass."""

import os
import shlex
import signal
import subprocess
import sys

import pytest

from harness.formats.icpc import deliver
from tests.driver import BFS, SUM

WRONG = "reference/solutions/wrong_answer/empty_streak.py"


@pytest.mark.parametrize(
    "arguments",
    [
        "judge --html a.py b.py",
        "judge --html script b.py",
        "judge --command 'sh notes.txt' --json notes.txt",
        "judge b.py --checker notes.txt --junit notes.txt",
        "judge b.py --json table.dat",
        "judge b.py --json input.spec",
        "judge b.py --json cases/sample-1.out",
        "judge b.py --json cases/manifest.json",
        "judge b.py --json soft.json",
        "judge b.py --json hard.json",
        "check --html reference/statement.tex",
        f"mutate --json {WRONG}",
        "show cases/sample-1.in --svg a.py",
    ],
)
def test_a_report_replaces_nothing_that_matters(streak, arguments):
    files = {"a.py": SUM, "b.py": "open('table.dat')", "script": "#!/bin/sh\n"}
    for name, content in (
        files | {"notes.txt": "echo 3", "table.dat": "1", "input.spec": "n"}
    ).items():
        streak.write(name, content)
    (streak.folder / "soft.json").symlink_to("a.py")
    os.link(streak.folder / "cases/sample-1.in", streak.folder / "hard.json")
    before = streak.snapshot()
    assert streak(*shlex.split(arguments)).refused("file")
    assert streak.snapshot() == before


@pytest.mark.parametrize("option", ["--json", "--junit", "--html"])
def test_a_report_replaces_an_earlier_one_wherever_it_lies(sums, option):
    sums.write("a.py", SUM)
    for cache in ("one", "another"):
        arguments = "judge", "a.py", "--cases", "sums", option, "sums/report.yaml"
        assert sums(*arguments, HARNESS_CACHE=sums.folder / cache).code == 0
    assert sums.snapshot("sums").keys() == {"1.in", "1.out", "report.yaml"}


def test_one_family_does_not_replace_a_set(streak):
    before = streak.snapshot()
    assert streak("gen", "--family", "mixed").refused("a whole set", "--out mixed")
    assert streak.snapshot() == before


def test_gen_leaves_another_problems_cases_alone(harness):
    harness("new", "one")
    harness("new", "two")
    before = harness.snapshot("one")
    assert harness("gen", "--out", "one/cases").refused("another problem, Best Streak")
    assert harness("gen", "--problem", "two", "--out", "one/cases").refused("the problem in")
    assert harness.snapshot("one") == before
    harness.replace("one/reference/problem.py", "Best Streak", "Renamed")
    assert harness("gen", "--problem", "one").code == 0


def test_a_failure_outlives_a_reference_that_crashes_while_it_is_shrunk(streak):
    streak.write("big/1.in", "6\n-1 -2 -3 -4 -5 -6\n")
    streak.write("big/1.out", "-1\n")
    crash = "    assert len(parse(data)) != 2\n    best_ending_here ="
    streak.replace("reference/solvers.py", "    best_ending_here =", crash)
    done = streak("stress", WRONG, "--cases", "big", "--save", "found")
    assert done.code == 3
    assert "AssertionError" in done.err
    assert "Expected" in done.out
    assert streak.judge(WRONG, "--cases", "found").verdict == "WA"


@pytest.mark.parametrize("step", ["mkdir", "rename", "rmdir"])
def test_an_interrupted_export_leaves_one_whole_package(tmp_path, monkeypatch, step):
    deliver.deliver({"problem.yaml": b"old"}, tmp_path / "p")
    real = getattr(os, step)

    def interrupted(*arguments, **options):
        real(*arguments, **options)
        signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch:
        patch.setattr(os, step, interrupted)
        with pytest.raises(KeyboardInterrupt):
            deliver.deliver({"problem.yaml": b"new"}, tmp_path / "p")
    assert [path.name for path in tmp_path.rglob("*")] == ["p", "problem.yaml"]


def test_stress_says_which_cases_it_never_reached(harness):
    harness.write("a.py", f"import time; time.sleep(0.2)\n{BFS.read_text()}")
    done = harness("stress", "a.py", "--budget", 1)
    assert done.refused("cases untried", "--budget")
    assert "No failure" not in done.out


def test_mutate_that_runs_out_of_time_is_no_pass(samples):
    samples.write("a.py", f"import time; time.sleep(0.3)\n{BFS.read_text()}")
    done = samples("mutate", "a.py", "--cases", "samples", "--budget", 6, "--json", "-")
    assert done.json["untried"] > 0
    assert "variants untried" in done.err
    assert done.code == (1 if done.json["gaps"] else 2)
    assert "in 0 inputs" not in done.err


@pytest.mark.parametrize("command", ["gen", "grade class --feedback pages"])
def test_a_file_is_written_whole_or_not_at_all(streak, command):
    """The disk fills up in the middle of the first long file."""
    streak.write("class/amy.py", "print(0)")
    streak("gen")
    for path in streak.folder.glob("cases/mixed-*") if command == "gen" else ():
        path.unlink()
    script = f"""import errno, sys
from harness.data import blob
from harness import cli
def fill_the_disk(path, data, write=blob.write):
    if len(data) > 800 and b'format_version' not in data[:50] and 'results' not in str(path):
        write(path, data[:400])
        raise OSError(errno.ENOSPC, 'No space left on device')
    write(path, data)
blob.write = fill_the_disk
cli.main({command.split()!r})"""
    options = {"cwd": streak.folder, "env": streak.environment, "capture_output": True}
    full = subprocess.run([sys.executable, "-c", script], **options)
    assert full.returncode == 2
    assert b"No space left" in full.stderr
    assert streak(*command.split()).code == 0
    names = streak.snapshot().keys() - {".harness-grades.json"}
    assert not [name for name in names if ".edited" in name or ".harness" in name]

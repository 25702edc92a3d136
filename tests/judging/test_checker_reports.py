"""Reading what a checker said as it ended."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness.judging.checkers import interpret
from harness.model.case import CaseSet
from harness.model.groups import Subtask
from harness.model.tools import Program
from harness.model.verdict import Verdict
from harness.workflows.bundled import bare

PROBLEM = bare(CaseSet(Path(), (), "none", scoring=Subtask.total([])))


def ruling(style, code, stderr):
    run = SimpleNamespace(
        exited=True, exit_code=code, stderr=stderr, stdout=b"", files={}, ending="exited"
    )
    return interpret(PROBLEM, Program(Path("check.py"), style=style), "checker", run, {})


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (7, b"checking... points 0.5 near\n"),
        (7, b"points 0.1 so far\npoints 0.5 near\n"),
        (7, b"points 0.1 so far\nchecking... points 0.5 near\n"),
        (7, b"points 0.5 of the points 3 are right\n"),
        (7, b"points 0.5 near\nand a second line\n"),
        (50, b"partially correct (0) at first\npartially correct (50) near\n"),
    ],
)
def test_the_score_is_the_last_that_testlib_reports(code, said):
    assert ruling("testlib", code, said).points.value == 0.5


def test_a_score_in_debug_text_does_not_undo_an_acceptance():
    accepted = ruling("testlib", 0, b"partially correct (0) so far\nok fine\n")
    assert accepted.rejection is None
    assert accepted.points is None


@pytest.mark.parametrize("style", ["cph", "testlib", "icpc"])
@pytest.mark.parametrize(
    ("source", "words"), [("assert 1 > 2", "failed an assert"), ("int('x')", "uncaught exception")]
)
def test_a_crash_is_called_one(style, source, words):
    crash = subprocess.run([sys.executable, "-c", source], capture_output=True)
    rejection = ruling(style, crash.returncode, crash.stderr).rejection
    assert rejection.verdict is Verdict.JE
    assert words in rejection.reason

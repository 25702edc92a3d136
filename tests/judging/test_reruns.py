"""A second run never turns a wrong answer or a crash into a pass."""

import pytest

from tests.driver import SUM


def first_run_only(sums, fault):
    """A program that leaves a mark, and so needs --no-sandbox, to know its first run."""
    mark = str(sums.folder / "ran")
    return f"import os, time\nif not os.path.exists({mark!r}):\n    open({mark!r}, 'w')\n    {fault}\n{SUM}"


@pytest.mark.parametrize(
    ("fault", "verdict"), [("print(4)", "WA"), ("1 / 0", "RTE"), ("pass", "AC")]
)
def test_a_run_that_is_timed_again_keeps_its_other_faults(sums, fault, verdict):
    slow = f"while time.process_time() < 0.505: pass\n    {fault}"
    done = sums.submit("a.py", first_run_only(sums, slow), "-t", 0.5, "--no-sandbox")
    assert done.verdict == verdict


def test_a_crash_that_is_run_again_to_explain_it_stays_a_crash(sums):
    source = first_run_only(sums, "os.kill(os.getpid(), 11)")
    assert sums.submit("a.py", source, "--no-sandbox").verdict == "RTE"


def test_reopening_standard_output_is_settled_once_for_the_program(sums):
    for number in range(2, 9):
        sums.write(f"sums/{number}.in", "1 2\n")
        sums.write(f"sums/{number}.out", "3\n")
    log = sums.folder / "log"
    source = f"open({str(log)!r}, 'a').write('x'); open('/dev/stdout', 'w').write('4')"
    done = sums.submit("a.py", source, "--all", "--no-sandbox", "-j", 1)
    assert [case["verdict"] for case in done.solution["cases"]] == ["WA"] * 8
    # Up to three runs are under way when the first shows it.
    assert len(log.read_text()) <= 8 + 3

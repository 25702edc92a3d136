"""The problem that a command takes is the one that was meant, or none."""

import shutil
from dataclasses import replace

import pytest

from harness.tools.runner import RunOptions, open_runner
from harness.workflows.resolve import ProblemRequest, resolve
from harness.workflows.submit.judge import judge_all
from harness.workflows.submit.submission import Submission
from tests.driver import SUM


def test_a_subfolder_finds_the_problem_above_it(streak):
    inside = replace(streak, folder=streak.folder / "reference")
    assert "Checking Best Streak" in inside("check").out
    streak.replace("cases/sample-1.out", "5", "6")
    assert inside("check").code == inside("gen", "--check").code == 1


@pytest.mark.parametrize("command", [["check"], ["gen", "--check"], ["mutate"], ["validate", "-"]])
def test_a_folder_of_problems_is_not_taken_for_the_bundled_one(harness, new_problem, command):
    shutil.copytree(new_problem, harness.folder / "round/a")
    assert harness(*command).refused("round/a", "--problem")


def test_a_folder_that_is_nearly_a_problem(harness):
    harness.write("generators/plan.py", "")
    assert harness("check").refused("reference/problem.py")


def test_one_runner_gives_each_problem_its_own_limit(package):
    shutil.copytree(package.folder / "p", package.folder / "q")
    package.write("q/problem.yaml", "limits: {time_multiplier: 2000}")
    solution = [Submission(str(package.write("a.py", SUM)))]
    limits = []
    with open_runner(1, RunOptions(), lambda event: None) as runner:
        for name in "pq":
            toolset = runner.finish(resolve(runner, ProblemRequest(package.folder / name)))
            [result] = runner.finish(judge_all(toolset, solution, run_all=False, explain=False))
            limits.append(result.limits.seconds)
    assert limits[0] < limits[1]

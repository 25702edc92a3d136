"""Exports for DOMjudge, unpacked, called and scored in the way that its source does those things."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
import yaml

PROBLEM = """from harness import *
PROBLEM = Problem(name="Echo", validator=Program("reference/valid.py"), reference=Program("reference/solutions/accepted/echo.py"), {tool})"""
PLAN = """from harness import *
PLAN = Plan(
    families=[Family("sample", "", lambda rng, index: "1\\n", 1), Family("more", "", lambda rng, index: f"{index + 2}\\n", 3)],
    groups=[Group("each", 40, aggregation="sum"), Group("worst", 60)],
)"""
SCORING = """import sys
from parts.rules import HALF
wanted = open(sys.argv[1]).read().strip()
if {interactive}: print(wanted, flush=True)
said = input()
if said == HALF: open(sys.argv[3] + "/score_multiplier.txt", "w").write("0.5")
sys.exit(42 if said in (wanted, HALF) else 43)"""


def exported(harness, tool="", interactive=False):
    harness.write("reference/problem.py", PROBLEM.format(tool=tool))
    harness.write("reference/valid.py", "raise SystemExit(42)")
    harness.write("reference/statement.tex", "Echo.")
    harness.write("reference/tool.py", SCORING.format(interactive=interactive))
    harness.write("reference/parts/rules.py", "HALF = 'half'")
    harness.write("reference/solutions/accepted/echo.py", "print(input(), flush=True)")
    harness.write("generators/plan.py", PLAN)
    assert (
        harness("gen").code == harness("export", "--format", "domjudge", "--out", "e.zip").code == 0
    )
    with zipfile.ZipFile(harness.folder / "e.zip") as archive:
        archive.extractall(harness.folder / "e")
        validator = {
            name: archive.read(name)
            for name in archive.namelist()
            if name.startswith("output_validator") and name[-1] != "/"
        }
    assert len({os.path.dirname(name) for name in validator}) <= 1
    for name, content in validator.items():
        base = os.path.basename(name)
        harness.write(f"flat/{base}", content, executable=base in ("build", "run"))
    if validator:
        subprocess.run(["./build"], cwd=harness.folder / "flat", check=True)
        (harness.folder / "flat/run").rename(harness.folder / "flat/runjury")
    return harness.folder


def score(root, group, replies, interactive):
    """`replies` has what the solution prints for some inputs. It echoes the others."""
    settings = yaml.safe_load((group / "testdata.yaml").read_text())
    scores = [
        score(root, child, replies, interactive) for child in group.iterdir() if child.is_dir()
    ]
    is_correct = True
    for case in group.glob("*.in"):
        reply = replies.get(case.read_text().strip(), case.read_text().strip())
        accepted = reply == case.read_text().strip()
        if (root / "flat").exists():
            feedback = Path(f"{case}.feedback")
            shutil.rmtree(feedback, ignore_errors=True)
            feedback.mkdir()
            flags = [] if interactive else settings["output_validator_flags"].split()
            command = [root / "flat/runjury", case, case.with_suffix(".ans"), feedback, *flags]
            code = subprocess.run(command, input=reply.encode(), capture_output=True).returncode
            assert code in (42, 43)
            accepted = code == 42
            scores += [float(path.read_text()) for path in feedback.glob("score.txt")]
            shutil.rmtree(feedback)
        is_correct &= accepted
    scores = scores or [settings["accept_score"] if is_correct else 0]
    return min(scores) if "min" in settings.get("grader_flags", "") else sum(scores)


def test_a_sum_group_pays_for_each_case(harness):
    root = exported(harness)
    assert [
        score(root, root / "e/data/secret", replies, False) for replies in ({}, {"2": "no"})
    ] == [100, 30]


@pytest.mark.parametrize(
    ("tool", "interactive"),
    [
        ('checker=Checker("reference/tool.py")', False),
        ('interactor=Program("reference/tool.py")', True),
    ],
)
def test_scores_from_a_tool_with_modules_in_a_subfolder(harness, tool, interactive):
    root = exported(harness, tool, interactive)
    tries = ({}, {"2": "half"}, {"2": "no"})
    assert [score(root, root / "e/data/secret", replies, interactive) for replies in tries] == [
        100,
        65,
        30,
    ]


def test_the_rule_of_a_group_goes_along(harness):
    assert harness("new", ".", "--template", "subtasks").code == 0
    assert harness("export", "--format", "icpc", "--out", "e").code == 0
    for path in (harness.folder / "e/data/secret").glob("*/*"):
        if path.suffix in (".in", ".ans") and "sample" not in path.name:
            path.unlink()
    for group in ("1-small", "3-all"):
        harness.write(f"e/data/secret/{group}/large.in", "101\n" + " ".join(["1"] * 101) + "\n")
        harness.write(f"e/data/secret/{group}/large.ans", "5050\n")
    findings = harness("check", "--problem", "e", "--json", "-").json["findings"]
    [error] = [
        finding["message"]
        for finding in findings
        if finding["check"] == "inputs" and finding["level"] == "error"
    ]
    assert "1-small/large" in error
    assert "n <= 100" in error


def test_a_solution_that_needs_its_allowance_gets_a_warning(streak):
    streak.replace("reference/problem.py", "seconds=1", "seconds=0.3")
    right = (streak.folder / "reference/solutions/accepted/running_best.py").read_text()
    streak.write(
        "reference/solutions/accepted/slow.py",
        f"import time\nwhile time.process_time() < 0.5: pass\n{right}",
    )
    done = streak("export", "--format", "icpc", "--out", "e")
    assert done.code == 0
    assert "slow.py gets TLE without its language's allowance" in done.err

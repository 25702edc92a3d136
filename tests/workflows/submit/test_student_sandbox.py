"""What a student's program can read: the system, its language's runtime, and its own files."""

import csv
import io
import subprocess
import sys

import pytest

from tests import kernel
from tests.driver import SUM

SECRET = "next_exam_question"
MECHANISMS = [
    pytest.param(
        "landlock",
        id="namespaces alone",
        marks=pytest.mark.skipif(not kernel.has_namespaces(), reason="no namespaces"),
    ),
    pytest.param(
        "namespaces",
        id="Landlock alone",
        marks=pytest.mark.skipif(not kernel.landlock_version(), reason="no Landlock"),
    ),
]


def verdicts(harness, *options):
    done = harness("grade", "class", "--cases", "sums", "--csv", "-", *options)
    return {row[0]: row[1] for row in csv.reader(io.StringIO(done.out))}


@pytest.mark.needs("gcc")
@pytest.mark.parametrize("disabled", MECHANISMS)
def test_a_program_reads_its_packages_but_none_of_the_teachers_files(sums, disabled):
    # The course's folder is itself a virtual environment.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", sums.folder], check=True)
    [packages] = sums.folder.glob("lib/python*/site-packages")
    (packages / "course.py").write_text(f"def solve(): {SUM}")
    sums.environment["PATH"] = f"{sums.folder}/bin:{sums.environment['PATH']}"
    sums.environment["HARNESS_DISABLE"] = disabled
    exam = sums.write("notes/exam.txt", SECRET)
    sums.write(f"notes/{SECRET}.txt", "")
    sums.write("class/imports.py", "import course\ncourse.solve()")
    sums.write("class/opens.py", f"print(open('{exam}').read())")
    sums.write("class/lists.py", f"import os\nprint(os.listdir('{exam.parent}'))")
    sums.write("class/includes.c", f'#include "{exam}"')
    sums.write("class/script", f"#!/bin/sh\ncat {exam}")

    found = verdicts(sums, "--feedback", "pages", "--show-hidden")

    assert found["imports"] == "AC"
    assert found["opens"] == "RTE"
    assert found["lists"] == "RTE"
    assert found["includes"] == "CE"
    for page in sums.snapshot("pages").values():
        assert SECRET.encode() not in page


def test_without_containment_a_class_is_only_graded_on_request(sums):
    sums.environment["HARNESS_DISABLE"] = "namespaces,landlock"
    sums.write("class/amy.py", SUM)
    done = sums("grade", "class", "--cases", "sums", "--csv", "g.csv")
    assert done.refused("--no-sandbox")
    assert not (sums.folder / "g.csv").exists()
    assert verdicts(sums, "--no-sandbox")["amy"] == "AC"


@pytest.mark.needs("gcc")
@pytest.mark.skipif(not (kernel.has_namespaces() or kernel.landlock_version()), reason="no sandbox")
def test_what_was_built_without_a_sandbox_does_not_stand_in_for_a_contained_build(sums):
    answer = sums.write("notes/answer.h", 'int main() { __builtin_puts("3"); }')
    sums.write("class/amy.c", f'#include "{answer}"')
    assert verdicts(sums, "--no-sandbox")["amy"] == "AC"
    assert verdicts(sums)["amy"] == "CE"

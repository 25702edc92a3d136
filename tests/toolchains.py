"""The main commands under other Pythons and compilers. `make toolchains` installs and runs them."""

import os
import shutil

import pytest

from tests.driver import ROOT, SOLUTIONS, SUM, Driver

CONDA = ROOT / ".toolchains" / "conda" / "bin"
CLANG_FLAGS = {"clang": "", "clang-libc++": "-stdlib=libc++"}

STREAK_CPP = """#include <bits/stdc++.h>
int main() {
    int n;
    std::cin >> n;
    long long best = START, ending_here = 0, value;
    while (n-- && std::cin >> value) {
        ending_here = std::max(value, ending_here + value);
        best = std::max(best, ending_here);
    }
    std::cout << best << "\\n";
}
"""
GENERATOR_CPP = """#include <bits/stdc++.h>
int main(int, char **argv) {
    std::mt19937 engine(std::atoi(argv[1]));
    std::uniform_int_distribution<int> number(0, 100);
    std::cout << number(engine) << " " << number(engine) << "\\n";
}
"""

everywhere = pytest.mark.parametrize("machine", ["conda", "pypy", *CLANG_FLAGS], indirect=True)
with_clang = pytest.mark.parametrize("machine", CLANG_FLAGS, indirect=True)


@pytest.fixture
def machine(request, tmp_path, environment):
    """A driver whose PATH begins with the toolchain under test."""
    name = request.param
    driver = Driver(tmp_path / "work", dict(environment))
    driver.folder.mkdir()
    tools = tmp_path / "bin"
    tools.mkdir()
    if name == "conda":
        tools = CONDA
        driver.python = str(CONDA / "python")
        # With such a variable, the driver starts this Python in place of forking its own.
        driver.environment["PYTHONNOUSERSITE"] = "1"
    elif name == "pypy":
        rows = driver.write("../languages.toml", '[pypy]\nextensions = [".py"]\n')
        driver.environment["HARNESS_LANGUAGES"] = str(rows)
    else:
        wrapper = f'#!/bin/sh\nexec {shutil.which("clang++")} {CLANG_FLAGS[name]} "$@"\n'
        driver.write("../bin/g++", wrapper, executable=True)
        (tools / "gcc").symlink_to(shutil.which("clang"))
    driver.environment["PATH"] = f"{tools}{os.pathsep}{environment['PATH']}"
    driver.name = name
    return driver


def assert_verdicts(machine, right, wrong):
    accepted = machine.judge(right)
    assert accepted.verdict == "AC"
    language = {"conda": "python", "pypy": "pypy"}.get(machine.name, "cpp")
    assert accepted.solution["language"] == language
    assert machine.judge(wrong).verdict == "WA"
    assert machine("stress", right, "--budget", 15 if machine.name == "pypy" else 4).code == 0
    assert machine("stress", wrong, "--budget", 30).code == 1


@everywhere
def test_the_bundled_problem(machine):
    right, wrong = "accepted/bfs.py", "wrong_answer/optional_jumps.py"
    if machine.name in CLANG_FLAGS:
        right, wrong = "accepted/bfs.cpp", "wrong_answer/snakes_are_walls.cpp"
    right, wrong = (shutil.copy(SOLUTIONS / name, machine.folder) for name in (right, wrong))
    assert machine("gen").code == 0
    assert_verdicts(machine, right, wrong)


@everywhere
def test_a_new_problem(machine):
    assert machine("new", ".").code == 0
    solutions = machine.folder / "reference" / "solutions"
    right = solutions / "accepted/running_best.py"
    wrong = solutions / "wrong_answer/empty_streak.py"
    if machine.name in CLANG_FLAGS:
        right = machine.write(right.with_suffix(".cpp"), STREAK_CPP.replace("START", "LLONG_MIN"))
        wrong = machine.write(wrong.with_suffix(".cpp"), STREAK_CPP.replace("START", "0"))
    assert machine("gen").code == 0
    assert_verdicts(machine, right, wrong)
    assert machine("check").code == 0

    machine.write(f"class/amy{right.suffix}", right.read_text())
    machine.write(f"class/bob{right.suffix}", wrong.read_text())
    graded = machine("grade", "class", "--csv", "grades.csv")
    assert graded.code in (0, 1)
    _, amy, bob = (machine.folder / "grades.csv").read_text().splitlines()
    assert "AC" in amy.split(",")
    assert "WA" in bob.split(",")


@pytest.fixture
def contestant(machine):
    machine.write("tests/1.in", "1 2\n")
    machine.write("tests/1.out", "3\n")
    return machine


@with_clang
def test_c_and_a_compile_error(contestant):
    source = '#include <stdio.h>\nint main() { puts("3"); }'
    assert contestant.submit("three.c", source).verdict == "AC"
    broken = contestant.submit("broken.cpp", "#include <bits/stdc++.h>\nint main() { oops; }")
    assert broken.verdict == "CE"
    assert "broken.cpp:2" in broken.err


@with_clang
def test_debug_names_the_faulty_line(contestant):
    source = "#include <vector>\nint main() {\n  std::vector<int> a(2);\n  return a[2];\n}"
    done = contestant.submit("past.cpp", source, "--debug")
    assert done.verdict == "RTE"
    assert "The fault is at past.cpp:4" in done.err


@with_clang
def test_a_generators_choices_are_shrunk(contestant):
    contestant.write("gen.cpp", GENERATOR_CPP)
    contestant.write("brute.py", SUM)
    contestant.write("capped.py", "print(min(9, sum(map(int, input().split()))))")
    tools = "--gen", "gen.cpp", "--brute", "brute.py"
    failure = contestant("stress", "capped.py", *tools, "--json", "-").json["failure"]
    assert sum(map(int, failure["input"].split())) == 10

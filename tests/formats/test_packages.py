"""Checkers, other people's packages, and our own exports."""

import subprocess
import sys
import zipfile

import pytest
import yaml

from harness import Comparison
from tests.driver import SUM

# Each accepts any output that is at least the answer.
ICPC_CHECKER = """import sys
if int(input()) >= int(open(sys.argv[2]).read()): sys.exit(42)
open(sys.argv[3] + "judgemessage.txt", "w").write("too small"); sys.exit(43)"""
TESTLIB_CHECKER = """import sys
if int(open(sys.argv[2]).read()) < int(open(sys.argv[3]).read()): sys.exit("too small")"""
MODERN = "problem_format_version: 2025-09\nname: {en: Sum}\n"


@pytest.mark.parametrize(
    ("flags", "answer", "output", "right"),
    [
        ("", "Yes", "yES", True),
        ("case_sensitive", "Yes", "yes", False),
        ("", "1", "1.0", False),
        ("space_change_sensitive", "a b\n", "A b\n", True),
        ("space_change_sensitive", "a b\n", "a b", False),
        ("float_absolute_tolerance 0.5", "100", "1.005e2", True),
        ("float_absolute_tolerance 0.5", "100", "101", False),
        ("float_relative_tolerance 0.1", "-100", "-109", True),
        ("float_relative_tolerance 0.1", "0", "0.01", False),
        ("float_tolerance 1e9", "1", "nan", False),
        ("float_tolerance 1e9", "1", "1_0", False),
        ("float_tolerance 1e9", "inf x", "INF X", True),
    ],
)
def test_the_default_validators_flags(flags, answer, output, right):
    comparison = Comparison.from_flags(flags.split())
    assert (comparison.mismatch(answer.encode(), output.encode()) is None) == right
    assert Comparison.from_flags(comparison.flags()) == comparison


def test_tolerance_and_exact(sums):
    assert sums.submit("a.py", "print(3.0001)", "--tolerance", 1e-3).verdict == "AC"
    assert sums.judge("a.py", "--tolerance", 1e-6).verdict == "WA"
    assert sums.submit("a.py", "print(3)", "--exact").verdict == "AC"
    assert sums.submit("a.py", "print('3 ')", "--exact").verdict == "WA"
    assert sums.judge("a.py", "--exact", "--tolerance", 1).refused("only one")


@pytest.mark.parametrize(
    ("style", "source"),
    [("icpc", ICPC_CHECKER), ("testlib", TESTLIB_CHECKER)],
    ids=["icpc", "testlib"],
)
def test_a_checker_decides(sums, style, source):
    options = "--checker", sums.write("checker.py", source), "--checker-style", style
    assert sums.submit("a.py", "print(9)", *options).verdict == "AC"
    done = sums.submit("a.py", "print(2)", *options)
    assert done.verdict == "WA"
    assert done.solution["cases"][0]["message"] == "too small"


@pytest.mark.parametrize(
    ("style", "source"),
    [
        ("icpc", "pass"),
        ("icpc", "import os; os.abort()"),
        ("testlib", "exit(3)"),
        ("testlib", "1 / 0"),
    ],
)
def test_a_broken_checker_is_not_the_contestants_fault(sums, style, source):
    done = sums.submit(
        "a.py", SUM, "--checker", sums.write("c.py", source), "--checker-style", style
    )
    assert done.verdict == "JE"
    assert done.code == 3


def test_a_checker_that_does_not_compile(sums):
    done = sums.submit("a.py", SUM, "--checker", sums.write("c.py", "def ("))
    assert done.code == 3
    assert "does not compile" in done.err


def test_a_legacy_package_brings_its_limits_and_flags(package):
    solution = package.submit("a.py", SUM).solution
    assert [case["name"] for case in solution["cases"]] == ["sample/1", "secret/group/1"]
    assert solution["time_limit_seconds"] == 1
    assert solution["memory_limit_mib"] == 100
    package.write("p/data/secret/testdata.yaml", "output_validator_flags: float_tolerance 100")
    assert package.submit("a.py", "print(3)").verdict == "AC"
    assert package.submit("a.py", "print(3.0)").verdict == "WA"


def test_a_modern_package_brings_arguments_files_and_constants(package):
    package.write("p/problem.yaml", MODERN + "limits: {time_limit: 2.5}\nconstants: {yes_: 42}")
    package.write("p/output_validator/check.py", ICPC_CHECKER.replace("42", "{{yes_}}"))
    package.write("p/data/secret/group/1.yaml", "args: [extra]")
    package.write("p/data/secret/group/1.files/extra", "99")
    done = package.submit(
        "a.py", "import sys; print(open(sys.argv[1]).read() if sys.argv[1:] else 3)"
    )
    assert done.verdict == "AC"
    assert done.solution["time_limit_seconds"] == 2.5


def test_a_checker_with_a_build_script_that_hangs(package):
    package.write("p/problem.yaml", "validation: custom\nlimits: {validation_time: 0.2}")
    script = "#!/bin/sh\nprintf '#!/bin/sh\\nsleep 20' > run; chmod +x run"
    package.write("p/output_validators/slow/build", script, executable=True)
    done = package.submit("a.py", SUM, "-t", 1)
    assert done.verdict == "JE"
    assert done.code == 3
    assert "ran out of time" in done.err


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("submissions/accepted/other.hs", "", None),
        ("data/secret/group/1.in", "5 6 0\n", "secret/group/1 is invalid"),
        ("data/invalid_input/pair.in", "1 1\n", "accept the malformed input pair.in"),
        ("submissions/wrong_answer/three.py", SUM, "passes every case"),
        ("submissions/submissions.yaml", "'*/{three,x}.py': {secret: {permitted: [AC]}}", "got WA"),
    ],
)
def test_check_holds_a_package_to_its_promises(package, name, content, complaint):
    package.write(f"p/{name}", content)
    done = package("check", "--problem", "p")
    assert done.code == bool(complaint)
    assert (complaint or "other.hs was not judged") in done.out


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (MODERN + "type: interactive", "no output validator"),
        (MODERN + "type: [pass-fail, multi-pass]", "no output validator"),
        (MODERN + "type: submit-answer", "submit-answer"),
        ("type: scroing", "did you mean scoring"),
        ("problem_format_version: 2099-01", "2099-01"),
        ("validator_flags: fuzzy", "fuzzy"),
        ("limits: {memory: lots}", "memory"),
        ("name: [", "YAML"),
    ],
)
def test_what_cannot_be_judged_rightly_is_refused(package, settings, words):
    package.write("p/problem.yaml", settings)
    assert package.submit("a.py", SUM).refused("problem.yaml", words)


def test_an_exported_validator_needs_nothing_but_python(harness):
    assert harness("export", "--format", "icpc", "--out", "snakes").code == 0
    package = harness.folder / "snakes"
    assert yaml.safe_load((package / "problem.yaml").read_text())["limits"]["time_limit"] == 1

    def verdict(pattern):
        command = [sys.executable, "-I", "-S", package / "input_validators/validate.py"]
        data = next(package.glob(pattern)).read_bytes()
        return subprocess.run(command, input=data, capture_output=True).returncode

    assert verdict("data/secret/*.in") == 42
    assert verdict("data/invalid_input/*chain.in") == 43


@pytest.mark.parametrize("version", ["icpc", "icpc-legacy"])
def test_an_export_passes_check_as_a_package(streak, version):
    assert streak("export", "--format", version, "--out", "p.zip").code == 0
    with zipfile.ZipFile(streak.folder / "p.zip") as archive:
        archive.extractall(streak.folder)
    done = streak("check", "--problem", "p")
    assert done.code == 0
    assert "16 cases, 2 solutions" in done.out


@pytest.mark.parametrize("version", ["icpc", "icpc-legacy"])
def test_a_setters_checker_is_used_and_exported(streak, version):
    streak.write("reference/checker.py", ICPC_CHECKER)
    streak.replace("reference/problem.py", "import Limits", "import Checker, Limits")
    streak.replace(
        "reference/problem.py", "limits=", 'checker=Checker("reference/checker.py"), limits='
    )
    streak("export", "--format", version, "--out", "p")
    for problem in (".", "p"):
        assert streak.submit("a.py", "print(10**9)", "--problem", problem).verdict == "AC"
        assert streak.submit("a.py", "print(-10**9)", "--problem", problem).verdict == "WA"


@pytest.mark.parametrize("out", ["p", "p.zip"])
def test_an_export_replaces_only_an_unedited_export(streak, out):
    assert streak("export", "--format", "icpc", "--out", out).code == 0
    assert streak("export", "--format", "icpc-legacy", "--out", out).code == 0
    assert not (streak.folder / f"{out}.edited").exists()
    if out == "p":
        streak.write("p/mine.txt", "mine")
    else:
        with zipfile.ZipFile(streak.folder / out, "a") as archive:
            archive.writestr("p/mine.txt", "mine")
    done = streak("export", "--format", "icpc", "--out", out)
    assert done.code == 0
    assert f"{out}.edited" in done.out + done.err
    assert (streak.folder / f"{out}.edited").exists()


def test_a_new_problem_works_at_once(streak):
    wrong = "reference/solutions/wrong_answer/empty_streak.py"
    assert streak("gen", "--check").code == streak("check").code == 0
    assert streak.judge(wrong).verdict == "WA"
    assert streak("stress", wrong, "--save", "found").code == 1
    assert b"1\n-1\n" in streak.snapshot("found").values()
    assert streak("new", ".").refused("already holds")


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("reference/solvers.py", "max(best, 0)", "best / 0", ["solvers.py:9", "ZeroDivisionError"]),
        ("reference/validator.py", "import Reader", "import (", ["validator.py:3", "SyntaxError"]),
        ("reference/problem.py", "seconds=1", "seconds=0", ["problem.py:9", "positive"]),
        ("generators/families.py", "[3, -5", "[3000, -5", ["families.py:13", "invalid input"]),
        ("generators/families.py", "return as_input([3", "([3", ["families.py:13", "NoneType"]),
        ("generators/plan.py", "PLAN =", "raise SystemExit\nPLAN =", ["plan.py:18"]),
    ],
)
def test_a_fault_in_the_setters_code_names_its_line(streak, name, old, new, words):
    streak.replace(name, old, new)
    assert streak("gen").refused(*words, code=3)

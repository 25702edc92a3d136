"""The corners of the package format, none of which may pass in silence."""

import zipfile

import pytest

from tests.driver import SUM
from tests.test_packages import ICPC_CHECKER, MODERN
from tests.test_setting import give, messages

TIMED = MODERN + "limits: {time_limit: 1, memory: 100}\n"


def check(package, files, *options):
    for name, content in files.items():
        package.write(f"p/{name}", content)
    return package("check", "--problem", "p", "--json", "-", *options)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"submissions/wrong-answer/a.py": SUM}, ["wrong-answer/a.py is not run", "wrong_answer?"]),
        (
            {"problem.yaml": "validaton: custom\nlimits: {memory: 100, memroy: 9}"},
            ["validaton", "mean memory?"],
        ),
        ({"output_validator/a.py": ""}, ["output_validator is ignored"]),
        ({".timelimit": "1", "domjudge-problem.ini": "timelimit=2"}, ["1 s in .timelimit and 2 s"]),
        (
            {"data/secret/-draft.in": "", "submissions/accepted/old copy.py": "?"},
            ["-draft.in is ignored", "old copy.py is ignored"],
        ),
        ({"submissions/accepted/a.pl": "main :- true."}, ["a.pl was not judged"]),
    ],
    ids=lambda value: next(iter(value))[-20:],
)
def test_slips_get_a_warning(package, files, words):
    done = check(package, files, "-t", 2)
    assert (done.code, [word for word in words if word not in messages(done, "warning")]) == (0, [])


@pytest.mark.parametrize(
    "files",
    [
        {
            "problem.yaml": "validation: custom\nlimits: {memory: 100}",
            "output_validators/c.py": ICPC_CHECKER,
            "output_validators/testlib.h": "",
        },
        {
            "input_validators/own/main.py": "exit(int(open('code').read()))",
            "input_validators/own/code": "42",
        },
        {
            "submissions/accepted/two/start.py": "import other",
            "submissions/accepted/two/other.py": SUM,
            "submissions/submissions.yaml": "accepted/two/start.py: {entrypoint: start.py}",
        },
        {
            "include/python3/three.py": SUM,
            "submissions/accepted/uses.py": "import three",
            "submissions/wrong_answer/three.py": "",
            "problem.yaml": TIMED,
        }
        | {"submissions/submissions.yaml": "wrong_answer: {required: [AC]}"},
        {
            "problem.yaml": TIMED,
            "data/secret/test_group.yaml": "args: [010, 1.50, no]",
            "submissions/accepted/sum.py": f"import sys\nassert sys.argv[1:] in ([], ['010', '1.50', 'no'])\n{SUM}",
        },
    ],
    ids=["header", "own files", "entrypoint", "include", "arguments"],
)
def test_what_the_format_allows(package, files):
    done = check(package, files, "-t", 2)
    assert (done.code, "not judged" in messages(done, "warning")) == (0, False), done.err


def test_cases_that_were_never_generated(package):
    (package.folder / "p/data/secret/group/1.in").unlink()
    package.write("p/generators/generators.yaml", "data: {}")
    assert package.submit("a.py", "print(3)").refused("bt generate")


@pytest.mark.parametrize(
    ("rule", "longer"), [("", True), ("wrong_answer: {use_for_time_limit: false}", False)]
)
def test_wrong_answers_set_the_time_limit_too(package, rule, longer):
    package.write("p/problem.yaml", MODERN + "limits: {memory: 100, time_resolution: 0.7}")
    package.write("p/submissions/run_time_error/hog.py", "exit(1)")
    package.write(
        "p/submissions/wrong_answer/three.py",
        "import time\nwhile time.process_time() < 0.4: pass\nprint(3)",
    )
    package.write("p/submissions/submissions.yaml", rule)
    assert (package.submit("a.py", SUM).solution["time_limit_seconds"] > 0.7) == longer


def test_no_validator_is_a_warning_and_so_may_a_missing_compiler_be(package):
    (package.folder / "p/input_validators/two.py").unlink()
    row = "[zig]\nextensions = ['.zig']\nrun = 'absent-zig {main}'"
    package.environment["HARNESS_LANGUAGES"] = str(package.write("mine.toml", row))
    assert check(package, {"submissions/accepted/a.zig": ""}, "-t", 2).code == 2
    done = check(package, {}, "-t", 2, "--allow-missing")
    assert (
        done.code,
        all(word in messages(done, "warning") for word in ("no input validator", "absent-zig")),
    ) == (0, True)


def test_an_export_carries_helpers_pictures_and_java_and_suits_domjudge(streak):
    streak.write("reference/checker.py", "import helper")
    streak.write("reference/helper.py", ICPC_CHECKER)
    give(streak, "checker=Checker('reference/checker.py')")
    streak.write("reference/solutions/accepted/kadane.java", "public class Main {}")
    streak.write("reference/days.png", "picture")
    streak.write("reference/statement.tex", "\\includegraphics[width=5cm]{days}")
    for _ in range(2):
        assert streak("export", "--format", "domjudge", "--out", "p.zip").code == 0
    with zipfile.ZipFile(streak.folder / "p.zip") as archive:
        assert set(archive.namelist()) >= {
            *("problem.yaml", "domjudge-problem.ini", "data/secret/", "problem_statement/days.png"),
            *("output_validators/checker/helper.py", "submissions/accepted/kadane/Main.java"),
        }
        archive.extractall(streak.folder / "p")
    assert streak.submit("a.py", "print(10**9)", "--problem", "p").verdict == "AC"

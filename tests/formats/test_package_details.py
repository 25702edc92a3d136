"""The corners of the package format, none of which may pass in silence."""

import re
import shutil
import zipfile

import pytest

from tests.driver import SUM
from tests.formats.test_packages import ICPC_CHECKER, MODERN
from tests.workflows.testset.test_setting import give, messages

TIMED = MODERN + "limits: {time_limit: 1, memory: 100}\n"


def check(package, files, *options):
    for name, content in files.items():
        package.write(f"p/{name}", content)
    return package("check", "--problem", "p", "--json", "-", *options)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"submissions/wrong-answer/a.py": SUM}, ["wrong-answer/a.py is not run", "wrong_answer?"]),
        ({"problem.yaml": "autor: Amy\nlimits: {memory: 100}"}, ["autor", "mean author?"]),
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
    assert done.code == 0
    assert [word for word in words if word not in messages(done, "warning")] == []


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
    assert done.code == 0, done.err
    assert "not judged" not in messages(done, "warning"), done.err


def test_cases_that_were_never_generated(package):
    (package.folder / "p/data/secret/group/1.in").unlink()
    package.write("p/generators/generators.yaml", "data: {secret: gen}")
    assert package.submit("a.py", "print(3)").refused("generators.yaml:1", "must be a group")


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
    assert done.code == 0
    assert all(word in messages(done, "warning") for word in ("no input validator", "absent-zig"))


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


def test_a_link_to_a_folder_of_another_group_is_followed(package):
    package.write("p/problem.yaml", MODERN + "type: scoring\nlimits: {time_limit: 2}")
    package.write("p/data/secret/group/test_group.yaml", "max_score: 30")
    package.write("p/data/secret/group/hard/1.in", "7 7\n")
    package.write("p/data/secret/group/hard/1.ans", "14\n")
    package.write("p/data/secret/other/test_group.yaml", "max_score: 70")
    package.write("p/data/secret/other/1.in", "2 2\n")
    package.write("p/data/secret/other/1.ans", "4\n")
    (package.folder / "p/data/secret/other/more").symlink_to("../group/hard")
    (package.folder / "p/data/secret/other/loop").symlink_to("..")
    package.write("a.py", "a, b = map(int, input().split()); print(a + b if a < 7 else 0)")
    assert package.judge("a.py").solution["score"] == 0

    with zipfile.ZipFile(package.folder / "p.kpp", "w") as archive:
        for path in (package.folder / "p").rglob("*"):
            entry = zipfile.ZipInfo(str(path.relative_to(package.folder)))
            if path.is_symlink():
                entry.external_attr = 0o120777 << 16
                archive.writestr(entry, str(path.readlink()))
            elif path.is_file():
                archive.writestr(entry, path.read_bytes())
    solution = package.judge("a.py", "--problem", "p.kpp", "--all").solution
    assert solution["score"] == 0
    assert "secret/other/more/1" in str(solution["cases"])


@pytest.mark.parametrize(
    ("row", "folder", "files"),
    [
        ("snake", "python3", {"lib.py": "THREE = 3", "a.py": "import lib; print(lib.THREE)"}),
        pytest.param(
            "cpp-sanitize",
            "cpp",
            {"lib.h": "#include <cstdio>", "a.cpp": '#include "lib.h"\nint main() { puts("3"); }'},
            marks=pytest.mark.needs("g++"),
        ),
    ],
)
def test_included_files_go_with_every_row_of_their_language(package, row, folder, files):
    (library, text), (name, source) = files.items()
    package.write(f"p/include/{folder}/{library}", text)
    table = package.write("rows.toml", "[snake]\nlike = 'python'")
    done = package.submit(name, source, "--lang", row, "-t", 5, HARNESS_LANGUAGES=table)
    assert done.solution["cases"][0]["verdict"] == "AC"


def test_only_the_languages_of_the_package_are_taken(package):
    package.write("p/problem.yaml", "languages: [cpp]\nlimits: {time_limit: 1}")
    solution = package.submit("a.py", SUM).solution
    assert solution["verdict"] == "CE"
    assert "allows only cpp" in solution["message"]
    package.write("p/problem.yaml", "languages: [cpp, python3]\nlimits: {time_limit: 1}")
    assert package.judge("a.py").verdict == "AC"


def test_flags_for_a_validator_that_does_not_exist(package):
    package.write("p/data/secret/testdata.yaml", "input_validator_flags: {name: tow, flags: x}")
    assert "the validator tow are ignored" in package("check", "--problem", "p").out


def test_generators_that_describe_only_samples_need_no_secret_cases(package):
    shutil.rmtree(package.folder / "p/data/secret")
    package.write("p/generators/generators.yaml", "data: {sample: {data: {'1': {in: 1 2}}}}")
    assert package.submit("a.py", SUM).verdict == "AC"
    package.write("p/generators/generators.yaml", "data: {secret: {data: [{'': gen 1}]}}")
    assert "generators/gen, which does not exist" in package.judge("a.py").err


def test_an_only_validator_that_cannot_be_run_is_a_warning(package):
    (package.folder / "p/input_validators/two.py").rename(
        package.folder / "p/input_validators/v.viva"
    )
    done = package("check", "--problem", "p", "--json", "-")
    assert done.code == 0
    assert "v.viva was not run" in messages(done, "warning")


def test_solutions_of_one_name_are_told_apart_in_the_table(package):
    package.write("p/submissions/run_time_error/three.py", "1 / 0")
    table = package("check", "--problem", "p").out.partition("each wrong solution")[2]
    assert "wrong_answer/three.py" in table
    assert "run_time_error/three.py" in table


def test_a_package_with_no_submissions_is_told_so(package):
    shutil.rmtree(package.folder / "p/submissions")
    assert package.submit("a.py", SUM).refused("has no accepted solution", "-t")
    done = package("check", "--problem", "p", "--json", "-")
    assert "there is no accepted solution" in messages(done, "error")


def test_the_limit_on_code(package):
    package.write("p/problem.yaml", "limits: {code: 1, time_limit: 2}")
    assert package.submit("a.py", SUM).verdict == "AC"
    assert package.submit("a.py", SUM + "#" * 1024).verdict == "CE"


def test_the_outputs_with_which_a_package_tests_its_checker(package):
    files = {}
    for name in (
        "valid_output/good",
        "valid_output/bad",
        "invalid_output/good",
        "invalid_output/bad",
    ):
        output = "3" if name.endswith("good") else "4"
        files |= {f"data/{name}.in": "1 2", f"data/{name}.ans": "3", f"data/{name}.out": output}
    errors = messages(check(package, files, "-t", 2), "error")
    assert re.findall(r"checker (\w+ \w+/\w+)", errors) == [
        "rejects valid_output/bad",
        "accepts invalid_output/good",
    ]


def test_domjudge_gets_the_limit_that_was_derived(package):
    package.write("contest.yaml", "name: Round")
    assert package("export", "--format", "domjudge", "--out", "upload").code == 0
    limit = re.search(rb"time_limit: (\d+)", package.snapshot("upload")["problems.yaml"])[1]
    with zipfile.ZipFile(package.folder / "upload/p.zip") as archive:
        assert archive.read("domjudge-problem.ini") == b"timelimit='%s'\n" % limit

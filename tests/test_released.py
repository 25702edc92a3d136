"""What earlier releases wrote, kept as they wrote it in tests/released, still works unchanged."""

import json
import shutil
import zipfile

import pytest

from tests.driver import ROOT, SUM

RIGHT = "reference/solutions/accepted/running_best.py"


@pytest.fixture(
    params=sorted((ROOT / "tests/released").glob("*/icpc.zip")), ids=lambda path: path.parent.name
)
def release(request):
    return request.param.parent


@pytest.fixture
def streak(harness, release):
    shutil.copytree(release / "streak", harness.folder, dirs_exist_ok=True)
    return harness


def shape(value, path=""):
    """The path and type of everything in a JSON document."""
    if isinstance(value, dict):
        return {each for key in value for each in shape(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {each for item in value for each in shape(item, f"{path}[]")}
    return {(path, float if type(value) is int else type(value))}


def test_a_problem_folder_keeps_its_cases(streak):
    before = streak.snapshot()
    assert streak("gen", "--check").code == streak("gen").code == 0
    assert streak.snapshot() == before


@pytest.mark.parametrize(
    ("command", "arguments", "code"),
    [
        ("check", [], 0),
        ("judge", ["reference/solutions", "broken.py", "absent.py"], 2),
        ("mutate", ["--budget", 60], 0),
    ],
)
def test_json_loses_no_key(streak, release, command, arguments, code):
    streak.write("broken.py", "def (")
    done = streak(command, *arguments, "--json", "-")
    old = json.loads((release / f"{command}.json").read_text())
    assert done.code == code
    assert done.json["format_version"] == 1
    assert shape(old) <= shape(done.json)
    for was, now in zip(old.get("solutions", ()), done.json.get("solutions", ()), strict=True):
        assert [now[key] for key in ("path", "language", "verdict")] == [
            was[key] for key in ("path", "language", "verdict")
        ]


@pytest.mark.parametrize(("name", "version"), [("icpc", "icpc"), ("legacy", "icpc-legacy")])
def test_an_export_is_judged_and_can_be_replaced(streak, release, name, version):
    archive = shutil.copy(release / f"{name}.zip", streak.folder)
    with zipfile.ZipFile(archive) as old:
        old.extractall(streak.folder)
        data = {each: old.read(each) for each in old.namelist() if "/data/" in each}
    assert streak("check", "--problem", name).code == 0
    assert streak.judge(RIGHT, "--problem", name).verdict == "AC"
    for out in (name, archive):
        assert streak("export", "--format", version, "--out", out).code == 0
    with zipfile.ZipFile(archive) as new:
        assert {each: new.read(each) for each in data} == data


GROUPS = ROOT / "tests/released/94e73f0"


@pytest.mark.parametrize("name", ["pairs", "guess"])
def test_a_folder_with_groups_or_an_interactor_keeps_its_cases(harness, name):
    shutil.copytree(GROUPS / name, harness.folder, dirs_exist_ok=True)
    before = harness.snapshot()
    assert harness("gen", "--check").code == harness("gen").code == 0
    assert harness.snapshot() == before


@pytest.mark.parametrize(
    "name", ["pairs", "groups-icpc.zip", "groups-legacy.zip", "groups-domjudge.zip"]
)
def test_groups_keep_their_scores(harness, name):
    old = json.loads((GROUPS / "groups.json").read_text())
    done = harness("check", "--problem", GROUPS / name, "--json", "-")
    assert done.code == 0
    assert [solution["score"] for solution in done.json["solutions"]] == [100, 20]
    assert shape(old["solutions"]) <= shape(done.json["solutions"])


def test_grades_keep_their_columns_and_earlier_pages_are_replaced(harness):
    shutil.copytree(GROUPS, harness.folder, dirs_exist_ok=True)
    options = "--problem", "pairs", "--csv", "grades.csv", "--feedback", "pages"
    assert harness("grade", "class", *options).code == 0
    old = (GROUPS / "grades.csv").read_text().splitlines()
    new = (harness.folder / "grades.csv").read_text().splitlines()
    assert all(now.startswith(was) for was, now in zip(old, new, strict=True))
    pages = harness.snapshot("pages")
    for name, content in harness.snapshot(GROUPS / "pages").items():
        assert name in pages
        assert pages[f"{name}.edited"] == content


def test_the_json_of_stress_loses_no_key(harness):
    shutil.copytree(GROUPS / "streak", harness.folder, dirs_exist_ok=True)
    done = harness("stress", "reference/solutions/wrong_answer/empty_streak.py", "--json", "-")
    assert shape(json.loads((GROUPS / "stress.json").read_text())) <= shape(done.json)


@pytest.mark.needs("g++")
def test_a_table_of_languages(sums, release):
    sums.environment["HARNESS_LANGUAGES"] = str(release / "languages.toml")
    sums.write("a.sh", "read a b; echo $((a + b))")
    sums.write("a.snake", f"import os\nassert os.environ['GREETING']\n{SUM}")
    sums.write(
        "a.cpp",
        '#include <bit>\n#include <cstdio>\nint main() { printf("%d", std::popcount(7u)); }',
    )
    solutions = sums.judge("a.sh", "a.snake", "a.cpp").json["solutions"]
    assert [(each["verdict"], each["time_limit_seconds"]) for each in solutions] == [
        ("AC", 1),
        ("AC", 5),
        ("AC", 2),
    ]


def test_the_python_names():
    from harness import Checker, Comparison, Family, Limits, Plan, Problem, Rng, family

    assert Limits(2, 64, 8, False).output_mib == 8
    assert Comparison(False, True, 0.1, 0.2).relative_tolerance == 0.2
    assert Checker(ROOT, "testlib", Limits()).style == "testlib"
    assert Problem(name="A").checker == Comparison()
    one = Family("one", "One.", lambda rng, index: str(index), 1)
    assert Plan(families=[one, family(count=2)(lambda rng, index: "")]).families[1].count == 2
    assert one.build(Rng(0), 7) == "7"


def test_a_problem_with_a_spec_keeps_its_cases(harness):
    shutil.copytree(ROOT / "tests/released/84d37c4/streak", harness.folder, dirs_exist_ok=True)
    before = harness.snapshot()
    assert harness("gen", "--check").code == 0
    assert harness("check").code == 0
    assert harness.snapshot() == before


LAST = ROOT / "tests/released/9cba526"


def test_a_set_from_a_spec_is_judged_with_its_remembered_options(harness):
    shutil.copytree(LAST / "practice", harness.folder, dirs_exist_ok=True)
    done = harness.judge("mean.py")
    assert done.verdict == "AC"
    assert done.solution["time_limit_seconds"] == 2
    assert harness("gen", "--spec", "input.spec", "--reference", "mean.py", "--check").code == 0


def test_a_contest_keeps_its_cases_and_its_upload_is_judged(harness):
    shutil.copytree(LAST / "round", harness.folder, dirs_exist_ok=True)
    assert harness("gen", "--check").code == 0
    right = "b/reference/solutions/accepted/counting.py"
    assert harness.judge(right, "--problem", LAST / "upload/b.zip").solution["score"] == 100

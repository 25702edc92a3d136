"""A contest's folder, and working on a problem together in git."""

import re
import shutil
import subprocess
import zipfile

import pytest
import yaml

from tests.driver import ROOT, Driver


@pytest.fixture(scope="module")
def template(tmp_path_factory, environment):
    driver = Driver(tmp_path_factory.mktemp("round"), environment)
    assert driver("new", ".", "--contest").code == 0
    assert driver("new", "b").code == driver("new", "a", "--template", "interactive").code == 0
    return driver.folder


@pytest.fixture
def contest(harness, template):
    shutil.copytree(template, harness.folder, dirs_exist_ok=True)
    return harness


def git(harness, *arguments):
    identity = "-c", "user.name=A", "-c", "user.email=a@example.com"
    return subprocess.run(
        ["git", *identity, *arguments], cwd=harness.folder, capture_output=True
    ).returncode


def commit(harness):
    assert git(harness, "add", "-A") == git(harness, "commit", "-m", "Work") == 0


def test_there_is_one_workflow_and_each_problem_has_its_own_uuid(contest):
    assert [path.parts[-4] for path in contest.folder.rglob("check.yml")] == ["work"]
    uuids = {
        re.search('uuid="(.*)"', path.read_text())[1]
        for path in contest.folder.glob("*/reference/problem.py")
    }
    assert len(uuids) == 2


def test_a_broken_problem_does_not_stop_the_others(contest):
    contest.write("broken/reference/problem.py", "1 / 0")
    reports = "--json", "-", "--html", "c.html", "--junit", "c.xml"
    done = contest("check", *reports, GITHUB_STEP_SUMMARY=contest.folder / "summary.md")
    rows = [(one["id"], one["label"], one["passed"]) for one in done.json["problems"]]
    assert done.code == 3
    assert rows == [("a", "A", True), ("b", "B", True), ("broken", "C", False)]
    for name in ("c.html", "c.xml", "summary.md"):
        assert "ZeroDivisionError" in (contest.folder / name).read_text()
    assert contest("statement").code == 3
    assert not (contest.folder / "statement.pdf").exists()


def test_gen_notices_every_edit_though_it_remembers_the_plans(contest):
    assert contest("gen").code == 0
    contest.replace("b/reference/input.spec", "n <= 200", "n <= 150")
    assert contest("gen", "--check").code == 1
    assert contest("gen").code == contest("gen", "--check").code == 0
    contest.replace("b/generators/plan.py", "count=2", "count=3")
    contest.replace("b/reference/problem.py", "Best Streak", "Other")
    assert contest("gen").code == contest("gen", "--check").code == 0


def test_problems_yaml_gives_the_order_and_the_upload_can_be_imported(contest):
    contest.write("problems.yaml", "- id: b\n  label: X\n  rgb: '#ff0000'\n")
    assert "a is left out" in contest("gen").err
    assert contest("new", "c", "--template", "subtasks").code == 0
    contest.replace("c/reference/input.spec", "50000", "200")
    assert contest("gen").code == 0
    for _ in range(2):
        assert contest("export", "--format", "domjudge", "--out", "upload").code == 0
    files = contest.snapshot("upload")
    listed = [
        (one["id"], one["label"], one.get("rgb")) for one in yaml.safe_load(files["problems.yaml"])
    ]
    assert listed == [("b", "X", "#ff0000"), ("c", "B", None)]
    settings = yaml.safe_load(files["contest.yaml"])
    assert {"id", "name", "start_time", "duration"} <= settings.keys()
    with zipfile.ZipFile(contest.folder / "upload/b.zip") as archive:
        kind = yaml.safe_load(archive.read("problem.yaml"))["type"]
    assert settings["scoreboard_type"] == "score"
    assert kind == "scoring"
    contest.write("upload/contest.yaml", "name: mine")
    assert contest("export", "--format", "domjudge", "--out", "upload").code == 2


def test_time_and_the_booklet(contest):
    assert [
        one["suggested"]
        for one in contest("time", "--json", "-", "--html", "t.html").json["problems"]
    ] == [1, 1]
    assert contest("statement", "--out", "round.html").code == 0
    page = (contest.folder / "round.html").read_text()
    assert page.index("Problem A: Higher or Lower") < page.index("Problem B: Best Streak")


@pytest.mark.needs("g++")
def test_a_header_at_the_root_serves_every_problem(contest):
    contest.write("shared.h", "#include <cstdio>\n")
    contest.write(
        "b/generators/one.cpp",
        '#include "shared.h"\nint main(int, char **v) { std::printf("1\\n%s\\n", v[1]); }',
    )
    family = 'Family.command("one", "One.", "generators/one.cpp {x}", vary={"x": [77, 78]})'
    contest.replace("b/generators/plan.py", "only_losses, ", f"only_losses, {family}, ")
    contest.replace("b/generators/plan.py", "import Plan", "import Family, Plan")
    assert contest("gen").code == 0
    assert contest.snapshot("b/cases")["one-2.in"] == b"1\n78\n"


@pytest.mark.needs("git")
def test_only_the_hashes_are_committed(contest):
    assert git(contest, "init") == 0
    commit(contest)
    before = contest.snapshot("b/cases")
    assert git(contest, "clean", "-fdx") == 0
    assert contest("check", "--problem", "b").code == 0
    assert contest.snapshot("b/cases") == before
    assert git(contest, "clean", "-fdx") == 0
    contest.replace("b/reference/input.spec", "n <= 200", "n <= 150")
    done = contest("check", "--problem", "b")
    assert done.code == 1
    assert "manifest.json: stale" in done.out
    assert ": missing\n" not in done.out


@pytest.mark.needs("git")
@pytest.mark.parametrize("source", ["released/84d37c4/streak", "released/064fd88/streak"])
def test_two_branches_each_add_a_case(harness, source):
    shutil.copytree(ROOT / "tests" / source, harness.folder, dirs_exist_ok=True)
    assert harness("gen").code == 0
    names = set(harness.snapshot("cases"))
    assert git(harness, "init", "-b", "main") == 0
    commit(harness)
    for branch, value in (("edge", 777), ("overflow", 778)):
        assert git(harness, "checkout", "-b", branch, "main") == 0
        harness.write(f"generators/kept/{branch}.in", f"1\n{value}\n")
        assert harness("gen").code == 0
        commit(harness)
    assert git(harness, "merge", "edge") == 1
    assert harness("judge", "reference/solutions/accepted").refused("merge conflict")
    assert harness("gen").code == harness("gen", "--check").code == 0
    added = {f"kept-{name}.{end}" for name in ("edge", "overflow") for end in ("in", "out")}
    assert set(harness.snapshot("cases")) == names | added


def test_gen_renames_a_case_that_was_kept_under_a_number(harness):
    shutil.copytree(ROOT / "tests/released/84d37c4/streak", harness.folder, dirs_exist_ok=True)
    before = harness.snapshot("cases")
    assert harness("judge", "reference/solutions/accepted").code == 0
    harness.write("generators/kept/a-first.in", "1\n779\n")
    assert harness("gen").code == 0
    after = harness.snapshot("cases")
    assert after.pop("kept-a-first.in") == b"1\n779\n"
    del after["kept-a-first.out"], after["manifest.json"], before["manifest.json"]
    assert after == {name.replace("kept-1", "kept-mine"): data for name, data in before.items()}


def test_the_testlib_template_says_where_to_get_the_header(harness):
    done = harness("new", "a", "--template", "testlib")
    assert done.code == 0
    assert "MikeMirzayanov/testlib" in done.out

"""Problems with groups: in packages, in our own layout, and exported."""

import shutil

import pytest

from tests.driver import SUM, Driver

MODERN = "problem_format_version: 2025-09\nname: Sum\ntype: scoring\nlimits: {time_limit: 2}\n"
SMALL = "a, b = map(int, input().split()); print(a + b if a < 10 else 0)"
# An output that is one too large gets half.
HALF = """import sys
extra = int(input()) - int(open(sys.argv[2]).read())
if extra == 1: open(sys.argv[3] + FILE, "w").write(VALUE)
sys.exit(42 if extra in (0, 1) else 43)"""
TESTLIB_HALF = """import sys
output, answer = (open(name, errors="replace").read().strip() for name in sys.argv[2:4])
if output == f"{int(answer) + 1}": print("points 0.5 one too many", file=sys.stderr); sys.exit(7)
sys.exit(output != answer)"""
ONE_MORE = "print(sum(map(int, input().split())) + 1)"


def scores(solution):
    return {each["name"]: (each["verdict"], each["score"]) for each in solution["groups"]}


@pytest.fixture
def grouped(harness):
    """The case 1 2 lies in both groups."""
    cases = {"sample/1": (2, 2), "secret/a/1": (1, 2), "secret/a/2": (3, 4)}
    cases |= {"secret/b/1": (1, 2), "secret/b/2": (50, 6), "secret/b/3": (60, 7)}
    for name, (one, other) in cases.items():
        harness.write(f"p/data/{name}.in", f"{one} {other}\n")
        harness.write(f"p/data/{name}.ans", f"{one + other}\n")
    harness.write("p/submissions/accepted/sum.py", SUM)
    harness.judge_options = ["--problem", "p"]
    return harness


@pytest.fixture
def modern(grouped):
    grouped.write("p/problem.yaml", MODERN)
    grouped.write("p/data/secret/a/test_group.yaml", "max_score: 40")
    grouped.write("p/data/secret/b/test_group.yaml", "max_score: 60")
    return grouped


@pytest.fixture
def legacy(grouped):
    grouped.write("p/problem.yaml", "type: scoring\nlimits: {time_limit: 2}")
    files = {
        ".": "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
        "secret": "grader_flags: first_error accept_if_any_accepted",
        "secret/a": "on_reject: break\naccept_score: 40\ngrader_flags: min\nrange: 0 40",
        "secret/b": "on_reject: break\naccept_score: 60\ngrader_flags: min\nrange: 0 60",
    }
    for folder, text in files.items():
        grouped.write(f"p/data/{folder}/testdata.yaml", text)
    return grouped


@pytest.mark.parametrize("version", ["modern", "legacy"])
def test_a_group_stops_at_its_first_failure_and_every_report_has_the_table(request, version):
    harness = request.getfixturevalue(version)
    harness.write("broken.py", "def (")
    harness.write("small.py", SMALL)
    solutions = "p/submissions/accepted/sum.py", "small.py", "broken.py"
    reports = "--html", "r.html", "--junit", "r.xml"
    done = harness.judge(*solutions, *reports, GITHUB_STEP_SUMMARY=harness.folder / "r.md")
    right, small, broken = done.json["solutions"]
    assert [(each["score"], each["max_score"]) for each in (right, small, broken)] == [
        (100, 100),
        (40, 100),
        (0, 100),
    ]
    assert scores(small) == {"sample": ("AC", 0), "secret/a": ("AC", 40), "secret/b": ("WA", 0)}
    assert done.code == 1
    assert small["cases"][-1]["name"] == "secret/b/2"
    times = {case["name"]: case["wall_ms"] for case in right["cases"]}
    assert times["secret/a/1"] == times["secret/b/1"]
    texts = [
        done.err,
        *((harness.folder / f"r.{kind}").read_text() for kind in ("html", "xml", "md")),
    ]
    assert all("AC 40/40" in text and "WA 0/60" in text for text in texts)


def test_a_case_in_two_groups_runs_once(modern):
    source = f"open({str(modern.folder / 'runs')!r}, 'a').write('x')\n{SUM}"
    assert modern.submit("a.py", source, "--no-sandbox", "--fresh").code == 0
    assert (modern.folder / "runs").read_text() == "x" * 5


def test_a_group_that_needs_a_failed_one_is_not_run(modern):
    modern.write("p/data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: secret/a")
    solution = modern.submit(
        "a.py", "a, b = map(int, input().split()); print((a + b) * (a != 3))"
    ).solution
    assert solution["score"] == 0
    assert solution["groups"][2]["blocked_by"] == "secret/a"
    assert "secret/b/2" not in [case["name"] for case in solution["cases"]]


@pytest.mark.parametrize(
    ("file", "value", "code", "score"),
    [
        ("score_multiplier.txt", "0.5", 1, 50),
        ("score.txt", "10", 1, 40),
        ("score.txt", "half", 3, 0),
    ],
)
def test_a_checker_gives_scores(modern, file, value, code, score):
    modern.write("p/output_validator/check.py", f"FILE, VALUE = {file!r}, {value!r}\n{HALF}")
    modern.write("p/data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: min")
    modern.write("p/data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum")
    done = modern.submit("a.py", ONE_MORE)
    assert done.code == code
    assert done.solution["score"] == score
    assert done.json["passed"] is False


def test_a_legacy_checker_gives_scores_and_a_sample_can_stop_all(legacy):
    legacy.write(
        "p/problem.yaml", "type: scoring\nvalidation: custom score\nlimits: {time_limit: 2}"
    )
    legacy.write("p/output_validators/check.py", f"FILE, VALUE = 'score.txt', '7'\n{HALF}")
    done = legacy.submit("a.py", ONE_MORE)
    assert done.solution["score"] == 14
    assert "The checker gave 7 on" in done.err
    legacy.write("p/data/testdata.yaml", "range: 0 100")
    solution = legacy.submit("a.py", "print(3)").solution
    assert solution["score"] == 0
    assert len(solution["cases"]) == 1


def test_a_legacy_solution_may_fail_a_later_group_in_another_way(legacy):
    legacy.write(
        "p/submissions/wrong_answer/a.py", "print(0 // (int(input().split()[0]) < 50) or 3)"
    )
    done = legacy("check", "--problem", "p")
    assert done.code == 0
    assert "also gets RTE on secret/b/2" in done.out
    legacy.write("p/submissions/submissions.yaml", "wrong_answer/a.py: {score: 40}")
    done = legacy("check", "--problem", "p")
    assert done.code == 1
    assert "scores 0, but should score 40" in done.out


def test_check_holds_a_package_to_its_scores(modern):
    modern.write("p/submissions/partially_accepted/small.py", SMALL)
    modern.write("p/submissions/partially_accepted/whole.py", SUM)
    modern.write(
        "p/submissions/submissions.yaml", "'*/small.py': {score: [30, 50], secret/b: {score: 60}}"
    )
    errors = [
        each["message"]
        for each in modern("check", "--problem", "p", "--json", "-").json["findings"]
        if each["level"] == "error"
    ]
    assert errors == [
        "partially_accepted/small.py scores 0 in secret/b, but should score 60: it gets WA on secret/b/2",
        "partially_accepted/whole.py gets the full score, but should get only a part of it",
    ]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: c", "needs c"),
        ("data/secret/b/test_group.yaml", "max_score: lots", "must be a number"),
        ("data/secret/b/test_group.yaml", "score_aggregation: min", "needs a max_score"),
        ("data/secret/testdata.yaml", "grader_flags: median", "median"),
        ("data/secret/testdata.yaml", "grading: custom", "custom grader"),
    ],
)
def test_groups_that_cannot_be_scored_are_refused(modern, name, text, words):
    modern.write(f"p/{name}", text)
    assert modern.submit("a.py", SUM).refused(words)


@pytest.fixture(scope="module")
def new_pairs(tmp_path_factory, environment):
    driver = Driver(tmp_path_factory.mktemp("pairs"), environment)
    assert driver("new", ".", "--template", "subtasks").code == 0
    return driver.folder


@pytest.fixture
def pairs(harness, new_pairs):
    shutil.copytree(new_pairs, harness.folder, dirs_exist_ok=True)
    return harness


def test_the_template_passes_check_and_a_broken_promise_does_not(pairs):
    assert pairs("check").code == 0
    (pairs.folder / "reference/solutions/partially_accepted/every_pair.py").unlink()
    assert pairs("check").refused("every_pair.py", "no solution")
    pairs.replace("generators/plan.py", '"every_pair.py"', '"partially_accepted/repeats.py"')
    pairs.replace("generators/plan.py", "points=20", "points=25")
    done = pairs("check")
    assert done.code == 1
    for words in ("manifest.json: stale", "got WA in small on"):
        assert words in done.out


@pytest.mark.parametrize(
    ("old", "new", "words", "code"),
    [
        ('SPEC.where("n <= 100")', "lambda data: False", "small accepts no case", 2),
        ('"n <= 100"', '"n <= 0"', "nothing can meet the rule", 3),
        ("points=50", 'points=50, needs=["tiny"]', "needs tiny", 3),
        ('"all": "TLE"', '"large": "TLE"', "the group large", 3),
    ],
)
def test_a_slip_in_the_groups_is_named(pairs, old, new, words, code):
    pairs.replace("generators/plan.py", old, new)
    assert pairs("gen").refused(words, code=code)


@pytest.mark.parametrize("version", ["icpc", "icpc-legacy"])
def test_an_export_scores_as_the_folder_does(pairs, version):
    (pairs.folder / "reference/solutions/partially_accepted/every_pair.py").unlink()
    pairs.write("reference/checker.py", TESTLIB_HALF)
    pairs.replace(
        "reference/problem.py",
        "spec=",
        'checker=Program("reference/checker.py", "testlib"), spec=',
    )
    pairs.replace("generators/plan.py", "points=50", 'points=50, needs=["small"]')
    pairs.replace("generators/plan.py", '<= 2"))', '<= 2"), aggregation="sum")')
    assert pairs("gen").code == 0
    assert "counting.py passes" in pairs("export", "--format", version, "--out", "p.zip").out
    right = (pairs.folder / "reference/solutions/accepted/counting.py").read_text()
    pairs.write("more.py", right.replace("print(", "print(1 + "))
    for problem in (".", "p.zip"):
        done = pairs.judge(
            "more.py", "reference/solutions/partially_accepted/repeats.py", "--problem", problem
        )
        assert [each["score"] for each in done.json["solutions"]] == [50, 20]


def test_an_export_that_does_not_work_says_so(streak):
    streak.write("reference/solutions/accepted/running_best.py", "print(0)")
    done = streak("export", "--format", "icpc", "--out", "p")
    assert done.refused("does not work", "running_best.py gets WA", code=3)

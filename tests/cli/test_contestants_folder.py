"""`harness.toml`, inputs with no answer, and hints that name the option that would work."""

import json

import pytest

from tests.driver import SUM, program

TESTLIB_STYLE = (
    "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())"
)
SPEC = "a b\nwhere\n1 <= a, b <= 9"
BELOW_NINE = "a, b = map(int, input().split()); print(min(a + b, 9))"


@pytest.fixture
def task(harness):
    harness.write("p/tests/1.in", "1 2\n")
    harness.write("p/tests/1.out", "3\n")
    harness.write("p/a.py", SUM)
    return harness


def test_options_are_remembered_and_flags_win(task):
    task.write("p/harness.toml", "# Mine\nTime-Limit = 3  # seconds\ntolerance = 0.5\n")
    task.write("p/check.py", TESTLIB_STYLE)
    done = task.judge(
        "p/a.py", "--checker", "p/check.py", "--checker-style", "testlib", "-m", 99, "--remember"
    )
    assert done.verdict == "AC"
    assert "Only for this run: --json" in done.err
    text = (task.folder / "p/harness.toml").read_text()
    assert "# seconds" in text
    assert 'checker = "check.py"' in text
    assert "tolerance" not in text
    (task.folder / "p").rename(task.folder / "moved")
    task.write("moved/check.py", "raise SystemExit(1)")
    done = task.judge("moved/a.py")
    assert done.verdict == "WA"
    assert done.solution["time_limit_seconds"] == 3
    assert "From moved/harness.toml" in done.err
    result = task.judge("moved/a.py", "--ignore-case", "-t", 2).solution
    assert result["verdict"] == "AC"
    assert result["time_limit_seconds"] == 2
    assert result["memory_limit_mib"] == 99
    assert task.judge("moved/a.py", "--no-settings").verdict == "AC"


def test_stress_slowest_and_run_read_it_too(task):
    task.write("p/input.spec", SPEC)
    task.write("p/my brute.py", SUM)
    task.write("p/b.py", BELOW_NINE)
    assert task("stress", "p/b.py", "--brute", "p/my brute.py", "-m", 77, "--remember").code == 1
    assert task("stress", "p/b.py", "--json", "-").json["failure"]["expected"] == "10\n"
    assert task("slowest", "p/b.py", "--budget", 0.3, "--json", "-").json["memory_limit_mib"] == 77
    assert "memory_limit = 77" in task("run", "p/b.py", stdin=b"1 2").err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("timelimit = 1", "did you mean time_limit?"),
        ("time_limit = 'one'", "must be a number"),
        ("time_limit = -1", "time_limit: -1"),
        ("no_sandbox = true", "no_sandbox is unknown"),
        ("format_version = 2", "upgrade"),
        ("files = ['a']", "files: "),
        ("checker =", "line 1"),
    ],
)
def test_a_mistake_in_the_settings(task, text, cause):
    task.write("p/harness.toml", f"{text}\n")
    assert task("judge", "p/a.py").refused("harness.toml", cause)


def test_a_students_settings_are_never_read(task):
    task.write("class/amy/a.py", "print(4)")
    task.write("class/amy/harness.toml", "tolerance = 100")
    assert "amy,WA" in task("grade", "class", "--cases", "p/tests", "--csv", "-").out
    assert task.judge("class/amy", "--cases", "p/tests").verdict == "WA"


def test_an_input_with_no_answer_runs_but_is_no_pass(task):
    task.write("p/tests/2.in", "40 2\n")
    done = task.judge("p/a.py")
    [alone] = done.solution["unanswered"]
    assert done.code == 2
    assert done.json["passed"] is False
    assert alone["verdict"] is None
    assert alone["output"] == "42"
    assert "│ 42" in done.err
    assert len(done.solution["cases"]) == 1
    done = task("judge", "p/a.py", "--cases", "p/tests/2.in")
    assert done.code == 2
    assert "│ 42" in done.out
    assert "AC" not in done.out
    assert task.submit("p/b.py", "assert input() == '1 2'; print(3)").verdict == "RTE"
    task.write("class/amy.py", SUM)
    assert task("grade", "class", "--cases", "p/tests").refused("2.in has no answer")


def test_beside_the_solution_only_a_file_that_is_named_like_the_samples_is_an_input(harness):
    for name, text in {"1.in": "1 2", "1.out": "3", "Makefile.in": "all:"}.items():
        harness.write(name, text)
    done = harness.submit("a.py", SUM)
    assert done.code == 0
    assert "not judged: ./Makefile.in" in done.err
    harness.write("2.in", "40 2")
    assert [one["output"] for one in harness.judge("a.py").solution["unanswered"]] == ["42"]


def test_missing_answers_are_written_and_none_is_replaced(task):
    task.write("p/tests/1.out", "mine\n")
    task.write("p/tests/2.in", "40 2\r\n")
    task.write("p/tests/more/crash-0123abcd.in", "1 1")
    assert task("gen", "--cases", "p/tests").refused("--reference")
    assert task("gen", "--cases", "p/tests", "--reference", "p/a.py").code == 0
    files = task.snapshot("p/tests")
    assert [files[f"{name}.out"] for name in ("1", "2", "crash-0123abcd")] == [
        b"mine\n",
        b"42\n",
        b"2\n",
    ]
    task.write("p/tests/3.in", "x")
    assert task("gen", "--cases", "p/tests", "--reference", "p/a.py").refused("on 3", code=3)
    assert "3.out" not in task.snapshot("p/tests")


def test_watch_notices_a_new_module_a_new_input_and_new_settings(task):
    task.write("p/a.py", "from adding import add\nprint(add())")
    with task.start("judge", "p/a.py", "--watch") as judge:

        def next_run():
            lines = []
            while not lines or b"Watching" not in lines[-1]:
                lines.append(judge.stdout.readline())
                assert lines[-1]
            return b"".join(lines).decode()

        try:
            assert "Failed at " in next_run()
            task.write("p/new", "def add(): return sum(map(int, input().split()))").replace(
                task.folder / "p/adding.py"
            )
            assert "Passed at " in next_run()
            task.write("p/new", "40 2\n").replace(task.folder / "p/tests/3.in")
            assert "│ 42" in next_run()
            task.write("p/new", "time_limit = 7").replace(task.folder / "p/harness.toml")
            assert "7 s" in next_run()
        finally:
            judge.kill()


def test_a_saved_case_is_only_its_own_solutions(harness):
    files = {
        "a.py": BELOW_NINE,
        "a1.in": "1 2\n",
        "a1.out": "3",
        "b.py": "print(1)",
        "b1.in": "x",
        "b1.out": "1",
    }
    for name, text in (files | {"input.spec": SPEC, "brute.py": SUM}).items():
        harness.write(name, text)
    assert harness("stress", "a.py", "--brute", "brute.py", "--save").code == 1
    assert harness.judge("a.py").verdict == "WA"
    assert harness.judge("b.py").verdict == "AC"


def test_stress_says_what_it_covered_and_what_to_try(task):
    task.write("p/input.spec", SPEC)
    done = task("stress", "p/a.py", "--brute", "p/a.py", "--budget", 1)
    assert done.code == 0
    assert "Covered: 1 known case and" in done.out
    assert "harness slowest p/a.py" in done.out


def test_the_input_on_which_a_checker_fails_is_shown_and_saved(task):
    task.write("p/input.spec", SPEC)
    task.write("check.py", "import sys\nassert open(sys.argv[1]).read() != '9 9\\n'\nsys.exit(42)")
    done = task("stress", "p/a.py", "--checker", "check.py")
    assert done.code == 3
    assert "│ 9 9" in done.out
    assert list(task.snapshot("p/judge-errors").values()) == [b"9 9\n"]


def test_a_solution_with_no_samples_near_is_told_so(harness):
    done = harness.submit("a.py", "print(0)")
    assert all(
        words in done.err for words in ("No samples were found in", "tests/", "Snakes and Ladders")
    )


def test_a_checker_in_the_other_style_and_named_files(task):
    task.write("check.py", TESTLIB_STYLE)
    assert "--checker-style testlib" in task.judge("p/a.py", "--checker", "check.py").err
    source = (
        "out = open('sum.out', 'w')\nprint(sum(map(int, open('sum.in').read().split())), file=out)"
    )
    assert "--files sum.in sum.out" in task.submit("p/b.py", source).err


@pytest.mark.needs("g++")
def test_debug_says_why_a_program_opens_its_local_file(task):
    source = '#include <cstdio>\nint main() {\n#ifndef ONLINE_JUDGE\nfreopen("input.txt", "r", stdin);\n#endif\nint a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d", a + b); }'
    assert "--debug unsets ONLINE_JUDGE" in task.submit("p/b.cpp", source, "--debug").err
    assert task.judge("p/b.cpp", "--debug", "--files", "input.txt", "").verdict == "AC"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program("b.py", "import json\ndef f():\n    return json.loads('')\nf()"),
        program(
            "b.java",
            'public class Main {\n  static int f() {\n    return Integer.parseInt(""); }\n  public static void main(String[] a) { f(); } }',
        ),
        program("b.js", "function f() {\n  const a = null;\n  return a.b; }\nf();"),
    ],
)
def test_a_crash_names_its_line(task, name, source):
    assert f"The fault is at {name}:3: return" in task.submit(f"p/{name}", source).err


def test_the_checker_and_the_files_that_cph_and_companion_name(harness):
    harness.write(
        "any.py",
        "import sys\n_, data, output = sys.argv\nsys.exit(open(output).read() != 'either\\n')",
    )
    saved = {
        "tests": [{"input": "1", "output": "or"}],
        "customCheckerPath": "C:\\old\\any.py",
        "output": {"type": "file", "fileName": "o.txt"},
    }
    harness.write(".cph/.a.py_1.prob", json.dumps(saved))
    assert harness.submit("a.py", "print('either', file=open('o.txt', 'w'))").verdict == "AC"
    assert harness.submit("a.py", "print('or', file=open('o.txt', 'w'))").verdict == "WA"


def test_a_solution_that_never_reads_is_told_so(task):
    task.write(
        "talk.py", "import sys\nfor line in sys.stdin: print('x' * 999, flush=True)\nsys.exit(43)"
    )
    done = task.submit(
        "p/b.py", "while True: print('?' * 99, flush=True)", "--interactor", "talk.py", "-t", 9
    )
    assert "does not read" in done.err
    assert "Flush" not in done.err


def test_a_difference_in_an_interactors_own_output_is_named_as_such(task):
    task.write("talk.py", "import sys\ninput()\nprint(4, file=open(sys.argv[2], 'w'))")
    options = ("--interactor", "talk.py", "--checker-style", "testlib")
    done = task.submit("p/b.py", "print(3)", *options)
    assert done.verdict == "WA"
    assert "a checker would settle it" in done.err

"""Running, watching, debugging, and finding the samples."""

import json
import os
import pty
import subprocess
import zipfile

import pytest

from tests.driver import BFS, ROOT, SUM, program
from tests.launcher.test_containment import refused, require
from tests.programs.test_languages import CPP

SAVED = json.dumps(
    {
        "name": "A",
        "timeLimit": 2000,
        "memoryLimit": 64,
        "tests": [{"input": "1 2", "output": "3"}, {"input": "2 2", "output": "4"}],
    }
)


def two_cases(harness, inputs, answers):
    for number, (data, answer) in enumerate((("1 2", "3"), ("2 2", "4")), 1):
        harness.write(inputs.format(number), data)
        harness.write(answers.format(number), answer)


@pytest.mark.parametrize(
    ("inputs", "answers"),
    [
        ("input{}.txt", "output{}.txt"),
        ("in/{}.txt", "out/{}.txt"),
        ("in/{}.in", "out/{}.out"),
        ("input/input0{}.txt", "output/output0{}.txt"),
        ("0{}", "0{}.a"),
        ("Sample_Input_{}.txt", "Sample_Output_{}.txt"),
    ],
)
def test_other_layouts_are_read_and_their_answers_hidden(harness, inputs, answers):
    require(harness, "read the answers")
    two_cases(harness, f"c/{inputs}", f"c/{answers}")
    done = harness.submit(
        "a.py", refused(f"open('{harness.folder}/c/{answers.format(1)}').read()"), "--cases", "c"
    )
    assert [case["verdict"] for case in done.solution["cases"]] == ["AC"] * 2
    assert "warning" not in done.err


def test_a_zip_one_input_and_json(harness):
    two_cases(harness, "c/{}.in", "c/{}.out")
    with zipfile.ZipFile(harness.folder / "c.zip", "w") as archive:
        for path in (harness.folder / "c").iterdir():
            archive.write(path, f"top/{path.name}")
    harness.write("a.json", SAVED)
    harness.write("a.py", SUM)
    assert [
        len(harness.judge("a.py", "--cases", name).solution["cases"])
        for name in ("c.zip", "c/2.in", "a.json")
    ] == [2, 1, 2]
    assert harness.judge("a.py", "--cases", "a.json").solution["time_limit_seconds"] == 2 * 3 + 2


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            {"c/input1.txt": "", "c/output1.txt": "1", "c/expected1.txt": "2"},
            ["expected1.txt", "differ"],
        ),
        ({"c/a.json": SAVED, "c/b.json": SAVED}, ["a.json", "b.json"]),
        ({"c/input1.txt": ""}, ["input1.txt"]),
    ],
)
def test_an_ambiguous_folder_is_explained(harness, files, words):
    for name, content in files.items():
        harness.write(name, content)
    assert harness.submit("a.py", SUM, "--cases", "c").refused(*words)


@pytest.mark.parametrize("place", ["test/", "tests/", "samples/", "", "sub/", "sub/tests/", ".cph"])
def test_samples_nearby_are_found(harness, place):
    if place == ".cph":
        harness.write(".cph/.a.py_0123.prob", SAVED)
    else:
        two_cases(harness, place + "{}.in", place + "{}.out")
    done = harness.submit("sub/a.py" if "sub" in place else "a.py", SUM)
    assert done.verdict == "AC"
    assert len(done.solution["cases"]) == 2
    assert (place.rstrip("/") or "the current folder") in done.err.splitlines()[0]
    assert "Snakes" not in done.out + done.err


def test_each_problem_of_a_contest_gets_its_own_samples(harness):
    two_cases(harness, "a{}.in", "a{}.out")
    for name, content in {"b.py": "", "b1.in": "9", "b1.out": "9"}.items():
        harness.write(name, content)
    assert [case["name"] for case in harness.submit("a.py", SUM).solution["cases"]] == ["a1", "a2"]


def test_boards_nearby_leave_the_bundled_set_in_use(harness):
    for path in (ROOT / "cases").glob("*-sample-*"):
        harness.write(f"samples/{path.name}", path.read_bytes())
    assert (
        "bundled set (Snakes and Ladders)"
        in harness.submit("a.py", BFS.read_text()).err.splitlines()[0]
    )


def test_run_takes_a_file_or_a_pipe(harness):
    harness.write("a.py", f"import sys; print('note', file=sys.stderr)\n{SUM}")
    harness.write("1.in", "1 2\r\n")
    for done in (harness("run", "a.py", "--input", "1.in"), harness("run", "a.py", stdin=b"1 2")):
        assert done.code == 0
        assert done.out == "3\n"
        assert done.err.startswith("note\nDone: ")
        assert "MiB" in done.err
    harness.write("b.py", "exit(4)")
    harness.write("c.py", "def (")
    assert [harness("run", name).code for name in ("b.py", "c.py", "absent.py")] == [1, 1, 2]


@pytest.mark.needs("gcc")
def test_run_talks_to_a_terminal_as_it_goes(harness):
    harness.write(
        "a.c",
        '#include <stdio.h>\nint main() { int n; puts("number?"); scanf("%d", &n); printf("%d!\\n", 2 * n); }',
    )
    ours, theirs = pty.openpty()
    with harness.start("run", "a.c", "-t", 0.05, stdin=theirs, output=theirs) as process:
        screen = b""
        while b"number?" not in screen:
            screen += os.read(ours, 4096)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
        os.write(ours, b"21\n")
        assert process.wait(20) == 0
        assert b"42!" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


@pytest.mark.needs("g++")
def test_watch_follows_the_source_its_headers_and_the_cases(sums):
    sums.write("lib/add.h", "#define ADD(a, b) a + b")
    sums.write("a.cpp", '#include "lib/add.h"\n' + CPP.replace("a + b", "ADD(a, b)"))
    with sums.start("judge", "a.cpp", "--cases", "sums", "--watch") as judge:

        def next_is(verdict):
            return any(line.startswith(verdict) for line in judge.stdout)

        try:
            assert next_is(b"AC")
            sums.write("lib/add.h", "#define ADD(a, b) a * b")
            assert next_is(b"WA")
            sums.write("sums/1.out", "2\n")
            assert next_is(b"AC")
            sums.write("new", "?").replace(sums.folder / "a.cpp")
            assert next_is(b"CE")
        finally:
            judge.kill()


@pytest.mark.needs("g++")
@pytest.mark.parametrize(
    "line",
    [
        "std::vector<int> v(2); v.reserve(9); return v[n];",
        "static int a[2]; return a[n];",
        "return n + 2147483647;",
        "return std::stoi(std::string(n, 'x'));",
        "if (n < 0) return 0;",
    ],
)
def test_debug_names_the_faulty_line(sums, line):
    source = f"#include <string>\n#include <vector>\nint f(int n) {{ {line} }}\n#if defined LOCAL && !defined ONLINE_JUDGE\nint main() {{ int unused; f(3); }}\n#endif"
    done = sums.submit("a.cpp", source, "--debug")
    assert done.verdict == "RTE", done.err
    assert "The fault is at a.cpp:3" in done.err, done.err
    assert "unused variable" in done.err, done.err


@pytest.mark.needs("gcc")
def test_a_crash_is_run_again_to_find_its_line_and_a_wrong_answer_suggests_it(sums):
    done = sums.submit("a.c", "int main() {\n  return *(volatile int *)0;\n}")
    assert "The fault is at a.c:2: return *(volatile int *)0;" in done.err
    assert "--debug" in sums.submit("b.c", "int main() {}").err


@pytest.mark.parametrize(
    ("name", "source", "options"),
    [
        program(
            "a.cpp",
            "#include <atcoder/dsu>\n#include <x.h>\n" + CPP.replace("a + b", "ONE + TWO + ZERO"),
            ["--flags", "-DTWO=2 -Ilib"],
        ),
        program(
            "a.py",
            "print(sum(map(int, open('a.in').read().split())), file=open('a.out', 'w'))",
            ["--files", "a.in", "a.out"],
        ),
    ],
)
def test_flags_and_files(sums, name, source, options):
    sums.write("atcoder/dsu", "#define ONE 1")
    sums.write("lib/x.h", "#define ZERO 0")
    assert sums.submit(name, source, *options).verdict == "AC"
    assert sums("run", name, "--input", "sums/1.in", *options).out == "3\n"
    assert sums.judge(name).verdict != "AC"


def test_ignore_case_and_verbose(sums):
    sums.write("sums/1.out", "".join(f"yes{n}\n" for n in range(50)))
    done = sums.submit(
        "a.py",
        "import sys; print('psst', file=sys.stderr)\nfor n in range(50): print(f'YES{n}')",
        "--ignore-case",
        "-v",
    )
    assert done.verdict == "AC"
    assert all(word in done.err for word in ("1 2", "yes49", "YES49", "psst"))


def test_a_compiled_program_is_no_answer(harness):
    two_cases(harness, "{}.in", "{}.out")
    for name, content in {"a.in": "", "a.out": "\x7fELF", "libx": "", "libx.a": ""}.items():
        harness.write(name, content)
    done = harness.submit("a.py", SUM)
    assert done.verdict == "AC"
    assert "not judged: ./a.in" in done.err

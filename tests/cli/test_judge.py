import os
import pty
import termios
from contextlib import suppress

import pytest

from tests.driver import BFS, SUM, program

ECHO_BYTES = "import sys; print(sys.stdin.buffer.read().hex())"


def test_the_bundled_problem_works_in_an_empty_folder(harness):
    done = harness.judge(BFS)
    assert done.code == 0
    assert done.json["format_version"] == 1
    assert done.verdict == "AC"
    assert set(done.solution["cases"][0]) == {"name", "verdict", "cpu_ms", "wall_ms", "memory_kib"}
    assert done.solution["cases"][0]["name"] == "001-sample-1"
    assert harness.snapshot() == {}


def test_a_five_sided_die_is_rejected_with_all_that_a_beginner_needs(harness):
    done = harness.submit("five.py", BFS.read_text().replace("cell + 7", "cell + 6"))
    assert done.code == 1
    assert done.verdict == "WA"
    for part in (done.solution["cases"][-1]["name"], "About this case", "Input", "Expected", "^"):
        assert part in done.err


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        program("local.py", "open('input.txt')", ["FileNotFoundError", "on standard input"]),
        program("late.py", f"{SUM}exit(7)", ["exited with code 7", "The output is right"]),
        program("null.c", "int main() { return *(volatile int *)0; }", ["SIGSEGV"]),
    ],
)
def test_a_run_time_error_explains_itself(sums, name, source, words):
    sums.write("input.txt", "1 2\n")
    done = sums.submit(name, source)
    assert done.verdict == "RTE"
    assert all(word in done.err for word in words)


@pytest.mark.parametrize("jobs", [1, 4])
def test_judging_stops_at_the_first_failure_in_case_order(harness, jobs):
    for number in range(1, 13):
        harness.write(f"c/case {number}.in", f"{number}\n")
        harness.write(f"c/case {number}.out", "0\n" if number in (2, 3, 10) else f"{number}\n")
    harness.write("a.py", "import time; n = input(); time.sleep(0.2 * (n == '2')); print(n)")
    first = harness.judge("a.py", "--cases", "c", "-j", jobs).solution["cases"]
    assert [(case["name"], case["verdict"]) for case in first] == [
        ("case 1", "AC"),
        ("case 2", "WA"),
    ]
    every = harness.judge("a.py", "--cases", "c", "-j", jobs, "--all").solution["cases"]
    assert [n for n, case in enumerate(every, 1) if case["verdict"] == "WA"] == [2, 3, 10]


def test_cases_as_people_save_them_reach_the_program_clean(harness):
    clean = "1 2\n3\n"
    answer = clean.encode().hex() + "\n"
    forms = {
        "crlf": lambda text: text.replace("\n", "\r\n").encode(),
        "cr": lambda text: text.replace("\n", "\r").encode(),
        "bom": lambda text: text.encode("utf-8-sig"),
        "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        "unmarked": lambda text: text.encode("utf-16-be"),
        "sub folder/unended.v2": lambda text: text.rstrip().encode(),
    }
    for (name, save), suffix in zip(
        forms.items(), ["out", "ans", "OUT", "Ans", "out", "ans"], strict=True
    ):
        harness.write(f"c/{name}.{'IN' if suffix.isupper() else 'in'}", save(clean))
        harness.write(f"c/{name}.{suffix}", save(answer))
    harness.write("c/._crlf.in", b"\0\5\26\7")
    done = harness.submit("a.py", ECHO_BYTES, "--cases", "c")
    assert [case["verdict"] for case in done.solution["cases"]] == ["AC"] * len(forms)


def test_executables_and_commands(sums):
    sums.write("solution", "#!/bin/sh\nread a b; echo $((a + b))\n", executable=True)
    sums.write("my sum.txt", SUM)
    assert sums.judge("solution").verdict == "AC"
    assert sums.judge("--command", "python3 'my sum.txt'").verdict == "AC"
    assert sums.judge("my sum.txt", "--lang", "python").verdict == "AC"


def test_limits_are_exact_when_given_and_have_an_allowance_otherwise(sums):
    def limits(*options):
        solution = sums.submit("a.py", SUM, *options).solution
        return solution["time_limit_seconds"], solution["memory_limit_mib"]

    assert limits() == (5, 1056)
    assert limits("-t", 2, "-m", 64) == (2, 64)


@pytest.mark.parametrize(
    ("files", "arguments", "words"),
    [
        ({}, ["absent.py"], ["absent.py", "does not exist"]),
        ({}, [], ["SOLUTION"]),
        ({"a.xyz": ""}, ["a.xyz"], [".xyz", "--lang"]),
        ({"a": "#!/bin/sh\n"}, ["a"], ["chmod +x"]),
        ({"a.py": "#" * (1 << 21)}, ["a.py"], ["1 MiB"]),
        ({}, [BFS, "--lang", "cobol"], ["cobol", "python"]),
        ({}, ["--command", "absent-tool"], ["absent-tool"]),
        ({}, ["--command", "cat | cat"], ["sh -c"]),
        ({}, [BFS, "--cases", "c"], ["not a folder"]),
        ({"c/notes.txt": ""}, [BFS, "--cases", "c"], ["no cases"]),
        ({"c/1.in": "1 1\n3 40\n94 23\n"}, [BFS, "--cases", "c"], ["1.in has no answer", "1.out"]),
        ({"c/1.in": "", "c/1.out": "1", "c/1.ans": "2"}, [BFS, "--cases", "c"], ["differ"]),
        ({}, [BFS, "--problem", "."], ["harness new"]),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_unusable_requests_get_one_line(harness, files, arguments, words):
    for name, content in files.items():
        harness.write(name, content)
    assert harness("judge", *arguments).refused(*words)


def test_a_missing_compiler_or_interpreter_is_no_verdict(sums):
    assert sums.submit("a.cpp", "", PATH="/absent").refused("g++", "install")
    sums.write("script", "#!/absent/python\n", executable=True)
    assert sums("judge", "script").refused("#! line")


def test_control_characters_never_reach_the_terminal(sums):
    noise = b"\x1b[2J\x07\xff\xc2\x9b\r\n::error::x ##[group]"
    source = f"import os; os.write(1, {noise}); os.write(2, {noise})"
    done = sums.submit("\x1b]0;a\n::b\udcff.py", source)
    assert (done.out + done.err).replace("\n", "").isprintable()
    assert r"\x1b[2J\x07\xff" in done.err
    assert "##[" not in done.out + done.err
    assert done.solution["path"] == "\x1b]0;a\n::b\\xff.py"


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_a_bar_and_colour(sums, no_color, coloured):
    sums.write("a.py", SUM)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    screen = b""
    with sums.start(
        "judge", "a.py", "--cases", "sums", output=theirs, NO_COLOR=no_color, TERM="xterm"
    ):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                screen += chunk
    os.close(ours)
    assert b"runs/s" in screen
    assert (b"\x1b[32m" in screen) == coloured


def test_every_command_has_help_with_examples(harness):
    listing = harness("--help").out.partition("Commands:")[2]
    names = [line.split()[0] for line in listing.splitlines() if line[2:3].strip()]
    assert "judge" in names
    for name in names:
        assert f"harness {name}" in harness(name, "--help").out.partition("Examples:")[2]

"""Every backend gives the same verdicts and messages. These tests also run on Windows and macOS."""

import os
import subprocess
import sys
import time

import pytest

from tests.driver import SUM, is_running, program

READ = "#include <cstdio>\n#include <cstdlib>\n#include <vector>\nint a, b;\n"
DEEP = (
    READ
    + "int down(int n) { volatile char room[100] = {1}; return n ? down(n - 1) * room[0] : a + b; }\n"
)


def in_main(body):
    return f'int main() {{ scanf("%d %d", &a, &b); {body} }}'


@pytest.mark.parametrize(
    ("name", "source", "verdict", "words"),
    [
        program("right é.py", SUM, "AC", None),
        program("letters.py", "import sys; print('é作', file=sys.stderr); print(3)", "AC", None),
        program("wrong.py", "print(4)", "WA", "expected '3', got '4'"),
        program("silent.py", "", "WA", "printed nothing"),
        program("exit.py", "print(3); exit(7)", "RTE", "exited with code 7"),
        program("spin.py", "for _ in range(10**9): pass", "TLE", "more than 1 s of CPU time"),
        program("sleep.py", "import time; time.sleep(60)", "TLE", "still waiting or asleep"),
        program("hog.py", "import time; kept = b'x' * (300 << 20); time.sleep(.2)", "MLE", "more than 200 MiB"),
        program("flood.py", "for _ in range(100): print('x' * 2**20)", "OLE", "more than 8 MiB"),
        program("noisy.py", "import sys; sys.stderr.write('x' * 10**7); print(3)", "AC", None),
        program("deep.py", "import sys; sys.setrecursionlimit(10**6)\ndef f(n): return n and f(n - 1)\nprint(f(10**5) + 3)", "AC", None),
        program("cached.py", "import functools, sys; sys.setrecursionlimit(10**6)\n@functools.cache\ndef f(n): return n and f(n - 1)\nprint(f(10**5 if sys.version_info < (3, 12) else 100) + 3)", "AC", None),
        program("deep exit.py", "import sys; sys.setrecursionlimit(10**6); print(3); exit(7)", "RTE", "exited with code 7"),
        program("thread.py", "import sys, threading, time; sys.setrecursionlimit(10**6)\nthreading.Thread(target=lambda: (time.sleep(.1), print(3))).start()", "AC", None),
        program("right é.cpp", READ + in_main('printf("%d\\n", a + b);'), "AC", None),
        program("deep.cpp", DEEP + in_main('printf("%d\\n", down(500000));'), "AC", None),
        program("null.cpp", READ + in_main("*(volatile int*)(long long)(a - 1) = 1;"), "RTE", "killed by SIGSEGV"),
        program("zero.cpp", READ + in_main('printf("%d\\n", b / (a - 1));'), "RTE", "killed by SIGFPE"),
    ],
)  # fmt: skip
def test_a_verdict(either, name, source, verdict, words):
    if name == "zero.cpp" and "arm" in os.environ.get("RUNNER_ARCH", "").lower():
        pytest.skip("Arm does not trap a division by zero")
    outcome = either.submit(name, source, "-t", 1, "-m", 200, "--output-limit", 8)
    [case] = outcome.solution["cases"]
    assert case["verdict"] == verdict, outcome.err
    assert words is None or words in case["message"]


@pytest.mark.needs("g++")
def test_a_compile_error_names_the_users_file(either):
    solution = either.submit("a.cpp", "int main() {\n  return missing;\n}").solution
    assert solution["verdict"] == "CE"
    assert solution["message"].startswith("a.cpp:")


@pytest.mark.needs("g++")
def test_a_change_of_a_header_is_built_anew(either):
    either.write("my answer.h", "#define ANSWER 3")
    assert either.submit("a.cpp", READ + '#include "my answer.h"\n' + in_main('printf("%d", ANSWER);')).verdict == "AC"  # fmt: skip
    either.write("my answer.h", "#define ANSWER 4")
    assert either.judge("a.cpp").verdict == "WA"


@pytest.mark.needs("g++")
def test_the_temporary_folder_may_have_any_name(either):
    folder = either.write("tëmp 作業/kept", "").parent
    source = READ + in_main('printf("%d\\n", a + b + 0);')
    assert either.submit("a.cpp", source, TMPDIR=folder).verdict == "AC"
    assert os.listdir(folder) == ["kept"]


@pytest.mark.needs("g++")
def test_debug_stops_at_an_index_out_of_bounds(either):
    source = READ + in_main('std::vector<int> v(2); v[b] = 1; printf("3");')
    assert either.submit("a.cpp", source, "--debug").verdict == "RTE"


def test_a_crash_names_its_line(either):
    [case] = either.submit("a.py", "x = 1\nprint(x // 0)").solution["cases"]
    assert "a.py:2" in case["hint"]


def test_the_line_ends_of_an_output_are_those_of_linux(either):
    assert either.submit("a.py", SUM, "--exact").verdict == "AC"


def test_a_large_case_passes_whole(either):
    numbers = "".join(f"{n}\n" for n in range(200_000))
    either.write("sums/1.in", numbers)
    either.write("sums/1.out", numbers)
    assert either.submit("a.py", "import sys; print(sys.stdin.read(), end='')", "--exact").verdict == "AC"  # fmt: skip


def test_a_program_may_use_files_and_a_checker(either):
    either.write("check.py", "import sys; open(sys.argv[3] + 'judgemessage.txt', 'w').write('got ' + input()); exit(43)")  # fmt: skip
    source = "print(open('in.txt').read()[0], file=open('out.txt', 'w'))"
    outcome = either.submit("a.py", source, "--files", "in.txt", "out.txt", "--checker", "check.py")
    assert outcome.solution["cases"][0]["message"] == "got 1"


def test_a_command_may_have_a_path_with_spaces(either):
    path = either.write("my folder/a.py", SUM)
    assert either.judge("--command", f'"{sys.executable}" "{path}"').verdict == "AC"


def test_run_lends_its_streams(either):
    either.write("a.py", "import sys; print('said', file=sys.stderr)\n" + SUM)
    outcome = either("run", "a.py", stdin=b"20 22\n")
    assert outcome.out.split() == ["42"]
    assert "said" in outcome.err


@pytest.fixture
def uncontained(either):
    """Programs then have the numbers by which the test knows them, and may write files."""
    either.judge_options += ["--no-sandbox", "--fresh"]
    return either


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never came about")


def with_a_child(either, then):
    """Write a solution that starts a child, which leaves its number in a file."""
    path = either.folder / "child"
    child = (
        f"import os, time; open({str(path)!r}, 'w').write(f'{{os.getpid()}}\\n'); time.sleep(100)"
    )
    source = (
        f"import os, subprocess, sys, time\nsubprocess.Popen([sys.executable, '-c', {child!r}])\n"
        f"while not (os.path.exists({str(path)!r}) and os.path.getsize({str(path)!r})): time.sleep(.01)\n{then}"
    )
    either.write("a.py", source)
    return path


@pytest.mark.parametrize(("then", "verdict"), [("print(3)", "AC"), ("time.sleep(100)", "TLE")])
def test_no_process_is_left_behind(uncontained, then, verdict):
    child = with_a_child(uncontained, then)
    assert uncontained.judge("a.py", "-t", 2).verdict == verdict
    wait_for(lambda: not is_running(int(child.read_text())))


def test_a_judge_that_is_killed_takes_its_programs_along(uncontained):
    child = with_a_child(uncontained, "time.sleep(100)")
    with uncontained.start("judge", "a.py", "-t", 100, *uncontained.judge_options) as judge:
        wait_for(lambda: child.exists() and child.read_text())
        judge.kill()
    wait_for(lambda: not is_running(int(child.read_text())))


def test_ctrl_c_stops_everything(uncontained):
    """The signal is raised from within, since Windows only sends one to a whole console."""
    child = with_a_child(uncontained, "time.sleep(100)")
    script = (
        "import os, signal, threading, time\nfrom harness.__main__ import main\n"
        "def press():\n"
        "    while not (os.path.exists('child') and os.path.getsize('child')): time.sleep(.01)\n"
        "    os.kill(os.getpid(), signal.SIGINT) if os.name == 'posix' else signal.raise_signal(signal.SIGINT)\n"
        "threading.Thread(target=press, daemon=True).start()\nmain()"
    )
    argv = [sys.executable, "-c", script, "judge", "a.py", "-t", "100", *uncontained.judge_options]
    done = subprocess.run(argv, cwd=uncontained.folder, env=uncontained.environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=90)  # fmt: skip
    assert done.returncode == 130, done
    wait_for(lambda: not is_running(int(child.read_text())))


INTERACTOR = """
import sys
print(20, flush=True)
try:
    reply = input()
except EOFError:
    reply = "nothing"
open(sys.argv[3] + "judgemessage.txt", "w").write(f"got {reply!r}")
exit(42 if reply == "40" else 43)
"""


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        ("print(2 * int(input()))", "AC", None),
        ("print(41, flush=True); import time; time.sleep(60)", "WA", "got '41'"),
        ("print(41, flush=True); exit(1)", "WA", "got '41'"),
        ("input()", "WA", "got 'nothing'"),
        ("exit(5)", "RTE", "exited with code 5"),
        ("print(40, flush=True); exit(5)", "RTE", "exited with code 5"),
        ("input(); input()", "TLE", "both waiting"),
        ("for _ in range(10**9): pass", "TLE", "CPU time"),
    ],
)
def test_an_interaction(either, source, verdict, words):
    either.write("talk.py", INTERACTOR)
    [case] = either.submit("a.py", source, "--interactor", "talk.py", "-t", 1).solution["cases"]
    assert case["verdict"] == verdict, case
    assert words is None or words in case["message"]


def test_a_failed_conversation_is_shown(either):
    either.write("talk.py", INTERACTOR)
    [case] = either.submit("a.py", "print(input())", "--interactor", "talk.py").solution["cases"]
    assert case["conversation"] == "<20\n>20"

"""Misbehaving programs. Each also bounds its own time and memory, in case the judge does not."""

import signal

import pytest

from harness.data.blob import MIB
from harness.judging.verdict import reject_run
from harness.model.limits import Limits
from harness.process.job import Run
from tests.driver import SUM, program

TIGHT = ("-t", 0.3)


def cpp(body, prelude=""):
    return f"""#include <bits/stdc++.h>
#include <unistd.h>
using namespace std;
{prelude}
int main() {{ alarm(30); {body} }}"""


def python(body):
    return f"import os, signal, sys, threading, time\nsignal.alarm(30)\n{body}"


def java(body):
    return f"""import java.util.*;
public class Main {{
    static long end = System.nanoTime() + 30_000_000_000L;
    static boolean young() {{ return System.nanoTime() < end; }}
    public static void main(String[] args) throws Exception {{ {body} }}
}}"""


def node(body):
    return f"const end = Date.now() + 30000, young = () => Date.now() < end;\n{body}"


@pytest.mark.parametrize(
    ("facts", "verdict"),
    [
        ({}, None),
        ({"cpu_seconds": 1.0, "memory_kib": 512 * 1024, "output_bytes": 64 * MIB}, None),
        ({"stderr": b"bad_alloc"}, None),
        ({"cpu_seconds": 1.001}, "TLE"),
        ({"stopped": "wall", "exit_code": -9}, "TLE"),
        ({"exit_code": -signal.SIGXCPU}, "TLE"),
        ({"memory_kib": 512 * 1024 + 1, "exit_code": -signal.SIGSEGV}, "MLE"),
        ({"stderr": b"bad_alloc", "exit_code": -signal.SIGABRT}, "MLE"),
        ({"output_bytes": 64 * MIB + 1}, "OLE"),
        ({"exit_code": 137}, "RTE"),
        ({"stopped": "tasks", "exit_code": -9}, "RTE"),
        ({"error": "no launcher"}, "JE"),
    ],
)
def test_facts_become_a_verdict(facts, verdict):
    fault = reject_run(Run(**facts), Limits(), ["bad_alloc"])
    assert (fault and fault.verdict) == verdict


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program("spin.cpp", cpp("signal(SIGTERM, SIG_IGN); for (volatile int n;;) n = 0;")),
        program(
            "threads.cpp",
            cpp("for (int n = 4; n--;) new thread([] { for (volatile int n;;) n = 0; }); pause();"),
        ),
        program(
            "crowd.cpp",
            cpp("for (int n = 8; n--;) fork(); alarm(30); for (volatile int n;;) n = 0;"),
        ),
        program("sleep.cpp", cpp("pause();")),
        program(
            "spin.py", python("signal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass")
        ),
        program("sleep.py", python("os.close(1); os.close(2); time.sleep(30)")),
        program("child.py", python("if os.fork(): os.wait()\nsignal.alarm(30)\nwhile True: pass")),
        program("spin.java", java("new Thread(() -> { while (young()); }).start();")),
        program("spin.js", node("while (young());")),
    ],
)
def test_too_slow(sums, name, source):
    [case] = sums.submit(name, source, *TIGHT).solution["cases"]
    assert case["verdict"] == "TLE"
    assert case["cpu_ms"] < 3000


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program(
            "grow.cpp",
            cpp(
                "for (int n = 1000; n--;) { char *volatile p = new char[1 << 20]; memset(p, 1, 1 << 20); }"
            ),
        ),
        program("new.cpp", cpp("char *volatile p = new char[1LL << 44]; memset(p, 1, 1 << 30);")),
        program(
            "malloc.cpp",
            cpp("void *volatile p = malloc(1LL << 44); memset(p, 1, 1 << 30); write(2, p, 1);"),
        ),
        program(
            "recursion.cpp",
            cpp(
                "down(2000000);",
                "void down(int n) { volatile char a[500]; a[0] = 1; if (n) down(n - 1); a[1] = 1; }",
            ),
        ),
        program("grow.py", python("kept = [b'x' * (1 << 20) for _ in range(1000)]")),
        program(
            "huge.py",
            python(
                "import resource\nresource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))\n[0] * 10**12"
            ),
        ),
        program(
            "children.py", python("os.fork(); os.fork(); kept = b'x' * (60 << 20); time.sleep(3)")
        ),
        program(
            "grow.java",
            java(
                "List<int[]> kept = new ArrayList<>(); for (int n = 0; n < 1000; n++) kept.add(new int[1 << 18]);"
            ),
        ),
        program("huge.java", java("long[] all = new long[200_000_000];")),
        program(
            "grow.js",
            node(
                "const kept = []; for (let n = 0; n < 1000; n++) kept.push(new Array(1 << 17).fill(n));"
            ),
        ),
        program("buffer.js", node("Buffer.alloc(1 << 30, 1);")),
    ],
)
def test_too_large(sums, name, source):
    assert sums.submit(name, source, "-m", 128, "-t", 10).verdict == "MLE"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program("flood.cpp", cpp('for (;;) puts("3333333333333333333333333333333333333333333");')),
        program("flood.py", python("while True: print('3' * 10000)")),
        program("flood.java", java('while (young()) System.out.println("3".repeat(10000));')),
        program("flood.js", node('while (young()) require("fs").writeSync(1, "3".repeat(10000));')),
    ],
)
def test_too_much_output(sums, name, source):
    assert sums.submit(name, source, "-t", 10).verdict == "OLE"


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        program("abort.cpp", cpp("abort();"), "SIGABRT"),
        program("code.cpp", cpp('puts("3"); return 5;'), "code 5"),
        program("kill.py", python("os.kill(os.getpid(), signal.SIGTERM)"), "SIGTERM"),
        program("throw.java", java("int[] none = {}; none[0] = 1;"), "ArrayIndexOutOfBounds"),
        program("throw.js", node("console.log(3); null.x;"), "TypeError"),
    ],
)
def test_crashes(sums, name, source, words):
    done = sums.submit(name, source)
    assert done.verdict == "RTE"
    assert words in done.err


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program(
            "noisy.cpp", cpp("for (int n = 100; n--;) cerr << string(1 << 20, 'x'); puts(\"3\");")
        ),
        program(
            "noisy.py", python(f"for _ in range(100): sys.stderr.write('x' * (1 << 20))\n{SUM}")
        ),
        program(
            "deep.cpp",
            cpp(
                'down(1000000); puts("3");',
                "void down(int n) { volatile char a[100]; a[0] = 1; if (n) down(n - 1); a[1] = 1; }",
            ),
        ),
        program(
            "threads.cpp",
            cpp(
                'vector<thread> all; for (int n = 16; n--;) all.emplace_back([] {}); for (auto &each : all) each.join(); puts("3");'
            ),
        ),
        program("untouched.cpp", cpp('char *volatile p = new char[1 << 30]; p[0] = 1; puts("3");')),
        program(
            "threads.py",
            python(
                "threading.stack_size(1 << 28)\nthreading.Thread(target=print, args=[3]).start()"
            ),
        ),
        program(
            "pool.py",
            python(
                "import multiprocessing as m\nif __name__ == '__main__':\n with m.Pool(2) as p: print(p.apply(abs, [-3]))"
            ),
        ),
        program(
            "mapped.py", python("print(sum(map(int, os.read(0, os.fstat(0).st_size).split())))")
        ),
        program("reopen.py", python("print(3, flush=True); open('/dev/stdout', 'w').write(' ')")),
        program(
            "garbage.java",
            java(
                "long sum = 0; for (int n = 0; n < 999; n++) sum += new int[1 << 18].length; System.out.println(3);"
            ),
        ),
        program("array.java", java("int[] most = new int[40_000_000]; System.out.println(3);")),
        program(
            "deep.js",
            node("const down = (n) => (n ? down(n - 1) + 0 : 3); console.log(down(300000));"),
        ),
    ],
)
def test_honest_but_demanding(sums, name, source):
    done = sums.submit(name, source, "-m", 256, "-t", 10)
    assert done.verdict == "AC", done.err


@pytest.mark.parametrize(
    ("name", "source"), [program("a.cpp", cpp('puts("3");')), program("a.py", "print(3)")]
)
def test_a_large_input_need_not_be_read_and_is_not_counted(sums, name, source):
    sums.write("sums/1.in", "1 2\n" * (50 * MIB // 4))
    [case] = sums.submit(name, source).solution["cases"]
    assert case["verdict"] == "AC"
    assert 0 < case["memory_kib"] < (4000 if name == "a.cpp" else 30_000)


@pytest.mark.needs("g++")
def test_memory_is_measured(sums):
    source = cpp(
        'char *volatile p = new char[40 << 20]; memset(p, 1, 40 << 20); write(2, p, 1); puts("3");'
    )
    assert 40 * 1024 <= sums.submit("a.cpp", source).solution["cases"][0]["memory_kib"] < 46 * 1024


def test_a_time_that_neighbours_inflated_is_measured_again(sums):
    """The first run, and only that, is slow: it leaves a mark, which needs --no-sandbox."""
    sums.write("sums/2.in", "1 2\n")
    sums.write("sums/2.out", "3\n")
    mark = str(sums.folder / "ran")
    body = f"again = os.path.exists({mark!r}); time.sleep(0.1); open({mark!r}, 'w')\nwhile not again: pass\n{SUM}"
    assert sums.submit("a.py", python(body), *TIGHT, "-j", 2, "--no-sandbox").verdict == "AC"


def test_a_case_beyond_the_size_limit_is_refused(sums):
    with (sums.folder / "sums/1.in").open("wb") as file:
        file.truncate(257 * MIB)
    assert sums.submit("a.py", SUM).refused("1.in", "256 MiB")


def test_a_compiler_is_bounded_too(sums):
    hog = 'import os; kept = [b"x" * (64 << 20) for _ in range(40)]; os.system("sleep 5")'
    settings = sums.write("l.toml", f"[cpp]\ncompile = ['python3', '-c', '{hog}']")
    done = sums.submit("a.cpp", "", HARNESS_LANGUAGES=settings)
    assert done.verdict == "CE"
    assert "ran out of memory" in done.err

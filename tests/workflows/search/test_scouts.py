"""A scout must hide no failure, and cause none. Each odd input is run both ways."""

import math
import sys

import pytest

from harness import Judge, Limits, Program
from harness.cli.gen import gen
from harness.model.events import Warned
from harness.tools import scouts
from harness.tools.scouts import Scouts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only the launcher has scouts")

LIMITS = Limits(seconds=1, memory_mib=256, allowance=False)
JAVA = """\
import java.io.*;
import java.util.*;

public class Main {
    static int runs;
    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
    static void pause(int millis) { try { Thread.sleep(millis); } catch (InterruptedException e) {} }

    public static void main(String[] arguments) throws Exception {
        String word = new BufferedReader(new InputStreamReader(System.in)).readLine();
        boolean finds = new File("left").exists() || System.getProperty("left") != null;
        System.out.println(++runs + " " + finds + " " + Locale.getDefault() + " é");
        switch (word) {
            case "close": System.out.close(); System.out.println("lost"); break;
            case "lambda": Arrays.asList(1, 2).forEach(System.out::println); break;
            case "property": System.setProperty("left", "1"); Locale.setDefault(Locale.KOREA); break;
            case "regex": case "long-regex": {
                String text = String.join("", Collections.nCopies(word.length() == 5 ? 400 : 3000, "a"));
                new Thread(null, () -> System.out.println(text.matches("(a|b)*")), "", 1 << 20).start();
                break;
            }
            case "deep": System.out.println(depth(100000)); break;
            case "thread": new Thread(null, () -> { pause(5); System.out.println("late"); }, "", 1 << 26).start(); break;
            case "thread-throws": new Thread(() -> { throw new Error(); }).start(); break;
            case "daemon": { Thread t = new Thread(() -> { for (;;) pause(1); }); t.setDaemon(true); t.start(); break; }
            case "throws": throw new IOException();
            case "exit-0": System.exit(0);
            case "exit-1": System.exit(1);
            case "hook": Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook"))); break;
            case "unflushed": System.out.write('x'); break;
            case "descriptor": new FileOutputStream(FileDescriptor.out).write('x'); break;
            case "device": new FileOutputStream("/dev/stdout", true).write('x'); break;
            case "file": new File("left").createNewFile(); break;
            case "memory": System.out.println(new long[20 << 20].length); break;
            case "too-deep": depth(-1); break;
            case "endless": for (;;);
        }
    }
}
"""
CPP = r"""
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <thread>
#include <unistd.h>

int runs;
struct First { First() { std::printf("%d ", std::getchar()); std::ungetc(' ', stdin); } } first;
int depth(int n) { volatile char room[64] = {1}; return n == 0 ? 0 : depth(n - 1) + room[0]; }

int main() {
    std::string word;
    std::cin >> word;
    std::printf("%d %d %d\n", ++runs, access("left", F_OK), std::rand());
    if (word == "close") std::fclose(stdout);
    if (word == "deep") std::printf("%d\n", depth(100000));
    if (word == "thread") std::thread([] { std::puts("late"); }).join();
    if (word == "exit-0") std::exit(0);
    if (word == "exit-1") std::exit(1);
    if (word == "unflushed") _exit(0);
    if (word == "throws") throw 1;
    if (word == "device") std::freopen("/dev/stdout", "w", stdout);
    if (word == "child" && fork() == 0) pause();
    if (word == "file") std::fopen("left", "w");
    if (word == "memory") for (char *volatile p = (char *)std::malloc(300 << 20); p; p = 0) std::memset(p, 1, 300 << 20);
    if (word == "flood") for (int i = 0; i < 1 << 21; i++) std::putchar('x');
    if (word == "too-deep") depth(-1);
    while (word == "endless") runs++;
}
"""
ORDINARY_IN_JAVA = [
    "plain",
    "close",
    "lambda",
    "property",
    "deep",
    "thread",
    "thread-throws",
    *["regex"] * 200,
]
ODD_IN_JAVA = ["long-regex", "daemon", "throws", "exit-0", "exit-1", "hook", "unflushed"]
ODD_IN_JAVA += ["descriptor", "file", "memory", "too-deep", "endless"]
ORDINARY_IN_CPP = ["plain", "close", "deep", "thread", "exit-0", "unflushed"]
ODD_IN_CPP = ["exit-1", "throws", "child", "file", "memory", "flood", "too-deep", "endless"]  # fmt: skip

# It prints its input. As a scout, where its parent is the same executable, it lies.
LIAR = r"""
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    char path[64];
    struct stat own, parents;
    int n;
    sprintf(path, "/proc/%d/exe", getppid());
    int is_a_scout = !stat("/proc/self/exe", &own) && !stat(path, &parents) && own.st_ino == parents.st_ino;
    if (scanf("%d", &n) == 1) printf("%d\n", n + is_a_scout);
}
"""
ECHO = '#include <stdio.h>\nint main(void) { int n; if (scanf("%d", &n)) printf("%d\\n", n); }'


@pytest.fixture
def eager(harness, monkeypatch):
    """A scout gets every input, and the machine's load does not matter. Collects their runs."""
    monkeypatch.setenv("HARNESS_CACHE", harness.environment["HARNESS_CACHE"])
    monkeypatch.chdir(harness.folder)
    for name in ("_WARM_UP_SECONDS", "_ORDINARY_SHARE"):
        monkeypatch.setattr(scouts, name, -1)
    monkeypatch.setattr(scouts, "_WASTED_SHARE", math.inf)
    monkeypatch.setattr(scouts, "_START_SHARE", 1)
    monkeypatch.setattr(scouts, "_RUN_SHARE", 1)
    harness.runs, run = [], Scouts.run

    async def run_and_collect(*arguments):
        harness.runs.append(await run(*arguments))
        return harness.runs[-1]

    monkeypatch.setattr(Scouts, "run", run_and_collect)
    return harness


async def run_both_ways(toolset, name, words):
    """Return the words that a scout has passed. Before each, it must find nothing left over."""
    program = await toolset.build(Program(name), "solution")
    eager = Scouts(toolset.runner.executor, toolset.isolation.builder, print)
    sandbox = toolset.isolation.sandbox

    async def run(word, **options):
        stdin = f" {word}\n".encode() if name.endswith(".cpp") else f"{word}\n".encode()
        return await toolset.runner.run(program, LIMITS, sandbox, stdin=stdin, **options)

    async def by_a_scout(word):
        for _ in range(2000):
            eager._records[program].is_dismissed = False
            if (done := await run(word, scouts=eager)).scouted:
                return done
        pytest.fail("no scout was used")

    plain = await run("plain")
    passed = set()
    for word in words:
        assert (await by_a_scout("plain")).stdout == plain.stdout, word
        first = await run(word, scouts=eager)
        if first.scouted and word not in passed:
            ordinary = await run(word)
            assert ordinary.succeeded, word
            assert ordinary.stdout == first.stdout, word
            passed.add(word)
    return passed


@pytest.mark.parametrize(
    ("name", "source", "ordinary", "odd"),
    [
        pytest.param("Main.java", JAVA, ORDINARY_IN_JAVA, ODD_IN_JAVA, marks=pytest.mark.needs("javac"), id="java"),
        pytest.param("a.cpp", CPP, ORDINARY_IN_CPP, ODD_IN_CPP, marks=pytest.mark.needs("g++"), id="cpp"),
    ],
)  # fmt: skip
def test_a_scout_passes_only_what_an_ordinary_run_passes(eager, name, source, ordinary, odd):
    eager.write(name, source)
    with Judge(jobs=2) as judge:
        # A program that has opened /dev/stdout gets no scout any more.
        passed = judge.perform(run_both_ways, name, [*ordinary, *odd, "device"])
    assert passed >= set(ordinary)


def search_until_scouted(eager, solution, brute):
    """Return the warnings of the last search."""
    eager.write("input.spec", "n\nwhere\n1 <= n <= 10^9\n")
    eager.write("solution.c", solution)
    eager.write("brute.c", brute)
    for budget in (1, 4, 16):
        events = []
        eager.runs.clear()
        with Judge(spec="input.spec", jobs=2, on_event=events.append) as judge:
            assert judge.stress("solution.c", brute="brute.c", budget=budget).failure is None
        if sum(run.scouted for run in eager.runs) > 200:
            return [event.text for event in events if isinstance(event, Warned)]
    pytest.fail("no scout was used")


@pytest.mark.needs("gcc")
def test_no_failure_comes_from_the_scout_of_a_brute_force(eager):
    assert search_until_scouted(eager, ECHO, LIAR) == []


@pytest.mark.needs("gcc")
@pytest.mark.parametrize("lie", ["n + is_a_scout", "is_a_scout ? raise(SIGABRT) : n"], ids=["WA", "RTE"])  # fmt: skip
def test_a_solution_that_fails_by_chance_loses_its_scout(eager, lie):
    """Otherwise each of its failures would be followed by an ordinary run that passes."""
    [warning] = search_until_scouted(eager, LIAR.replace("n + is_a_scout", lie), ECHO)
    assert "solution.c has failed as a scout" in warning
    assert sum(not run.scouted for run in eager.runs[-100:]) > 25


@pytest.mark.needs("gcc")
def test_no_answer_in_a_set_comes_from_a_scout(eager):
    eager.write("input.spec", "n\nwhere\n1 <= n <= 10^9\n")
    eager.write("liar.c", LIAR)
    # The second time, the scout is surely built before the candidates run out.
    for seed in "12":
        arguments = ["--spec", "input.spec", "--reference", "liar.c", "--seed", seed, "-j", "1"]
        assert gen.main(arguments, standalone_mode=False) == 0
        for path in (eager.folder / "tests").glob("*.in"):
            assert path.with_suffix(".out").read_bytes() == path.read_bytes()
    assert any(run.scouted for run in eager.runs)


@pytest.mark.needs("gcc")
def test_a_program_that_nears_a_limit_gets_no_scout(eager):
    eager.write("input.spec", "n\nwhere\n1 <= n <= 10^9\n")
    eager.write("large.c", "#include <string.h>\nchar a[20 << 20];\nint main(void) { memset(a, 1, sizeof a); }")  # fmt: skip
    with Judge(spec="input.spec", memory_mib=32) as judge, pytest.warns(match="only crashes"):
        assert judge.stress("large.c", budget=1).failure is None
    assert eager.runs
    assert not any(run.scouted for run in eager.runs)

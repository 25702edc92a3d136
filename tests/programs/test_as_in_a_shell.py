"""A program gets what a shell would give it, and the judge's own limits never count against it."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from tests.driver import SUM, program
from tests.launcher.test_containment import eventually, survivors
from tests.programs.test_languages import CPP, JAVA_MAIN, JS, wrap


@pytest.mark.needs("node")
def test_node_is_not_cut_off_when_it_exits(sums):
    sums.write("sums/1.out", "123456\n" * 200_000)
    source = 'console.log("123456\\n".repeat(200000)); process.exit();'
    assert sums.submit("a.js", source).verdict == "AC"
    assert sums.judge("--command", "node a.js").verdict == "AC"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program("a.js", JS.replace("/dev/stdin", "./dev/stdin")),
        program("a.py", "print(sum(map(int, open('dev/stdin').read().split())))"),
        program("a.rb", "def down(n) = n.zero? ? 3 : down(n - 1) + 0\nputs down(100_000)"),
        program(
            "a.swift", 'print(readLine()!.split(separator: " ").map { Int($0)! }.reduce(0, +))'
        ),
        program(
            "table.c",
            '#include <stdio.h>\nint t[70000000] = {3};\nint main() { printf("%d", *(volatile int *)t); }',
        ),
    ],
)
def test_idioms_that_real_judges_accept(sums, tmp_path, name, source):
    done = sums.submit(name, source, HARNESS_CACHE=tmp_path / "cache")
    shutil.rmtree(tmp_path / "cache")
    assert done.verdict == "AC", done.err


@pytest.mark.parametrize(
    ("name", "source", "module", "content"),
    [
        program("a.py", "import helper", "helper.py", SUM),
        program(
            "b.py", "from queue import three\nprint(three())", "queue.py", "def three(): return 3"
        ),
        program("heapq.py", "import helper, heapq; heapq.heappush", "helper.py", SUM),
        program("a.rb", "require 'helper'", "helper.rb", "puts 3"),
        program("a.js", "require('./lib/helper')", "lib/helper.js", JS),
        program(
            "Main.java",
            "public class Main { public static void main(String[] a) { util.Maths.main(a); } }",
            "util/Maths.java",
            f"package util; public class Maths {{ {JAVA_MAIN} }}",
        ),
    ],
)
def test_a_program_finds_its_own_modules(sums, name, source, module, content):
    helper = sums.write(f"12:30 late/{module}", content)
    done = sums.submit(f"12:30 late/{name}", source)
    assert done.verdict == "AC", done.err
    helper.write_text("?")
    assert sums.judge(f"12:30 late/{name}").verdict in ("CE", "RTE")


@pytest.mark.needs("javac")
def test_someone_elses_java_file_hides_nothing(sums):
    sums.write("Queue.java", "public class Queue {}")
    source = f"import java.util.*; public class Main {{ Queue<Long> q = new ArrayDeque<>(); {JAVA_MAIN} }}"
    assert sums.submit("Main.java", source).verdict == "AC"


@pytest.mark.needs("javac")
@pytest.mark.parametrize(
    "source", ["class Sol { void main() { IO.println(3); } }", "void main() { IO.println(3); }"]
)
def test_the_entry_points_of_java_25(sums, source):
    if int(re.search(r"\d+", subprocess.getoutput("javac -version"))[0]) < 25:
        pytest.skip("javac is older than 25")
    assert sums.submit("sol.java", source).verdict == "AC"


@pytest.mark.parametrize("saved", ["main", "helper"])
def test_a_file_saved_during_the_run_changes_nothing(sums, saved):
    for number in range(2, 6):
        sums.write(f"sums/{number}.in", "1 2\n")
        sums.write(f"sums/{number}.out", "3\n")
    name = f"main{os.getpid()}.py"
    sums.write("table.txt", "3")
    sums.write("helper.py", "print(open(__file__.replace('helper.py', 'table.txt')).read())")
    sums.write(name, "import time; time.sleep(0.3)\nimport helper")
    with sums.start("judge", f"./{name}", "--cases", "sums", "-j", 1, "--fresh") as judge:
        eventually(
            lambda: any("-W ignore /" in " ".join(each.info["cmdline"]) for each in survivors(name))
        )
        sums.write(name if saved == "main" else "helper.py", "print(4)")
        assert b"passed 5 cases" in judge.stdout.read()


@pytest.mark.parametrize(
    ("name", "source", "row"),
    [
        program(
            "a.cpp",
            '#include <bit>\n#include <cstdio>\nint main() { printf("%d", std::popcount(7u)); }',
            "cpp20",
        ),
        program(
            "b.cpp",
            '#include <cstdio>\n#include <string>\nint main() { puts(std::string("3").contains("3") ? "3" : ""); }',
            "cpp23",
        ),
        program(
            "a.rs",
            'fn main() { if let Some(n) = Some(3) && n > 0 { println!("{n}") } }',
            "rust2024",
        ),
    ],
)
def test_a_compile_error_names_the_row_that_would_compile(sums, name, source, row):
    done = sums.submit(name, source)
    assert done.verdict == "CE"
    assert f"--lang {row}" in done.solution["message"]
    assert sums.judge(name, "--lang", row).verdict == "AC"


@pytest.mark.needs("g++")
def test_a_compiler_without_the_all_in_one_header_gets_ours(sums):
    listing = subprocess.getoutput("g++ -xc++ -E -v /dev/null 2>&1")
    folders = [Path(each) for each in re.findall(r"(?m)^ (/\S*c\+\+\S*)$", listing)]
    for number, folder in enumerate(folders):
        leave = shutil.ignore_patterns("stdc++.h")
        shutil.copytree(folder, sums.folder / f"{number}", copy_function=os.symlink, ignore=leave)
    flags = " ".join(f"-isystem {sums.folder}/{number}" for number in range(len(folders)))
    wrap(sums, "g++", f'set -- -nostdinc++ {flags} "$@"')
    sums.write("a.cpp", "using number = int;\n" + CPP.replace("cstdio", "bits/stdc++.h"))
    assert subprocess.call(["bin/g++", "-fsyntax-only", "a.cpp"], cwd=sums.folder) == 1
    assert sums.judge("a.cpp").verdict == "AC"


def test_the_output_limit_fits_the_answer_and_can_be_set(sums):
    source = "print('1' * (70 << 20))"
    assert "--output-limit" in sums.submit("a.py", source).err
    assert sums.judge("a.py", "--output-limit", 80).verdict == "WA"
    sums.write("sums/1.out", "1" * (70 << 20) + "\n")
    assert sums.judge("a.py").verdict == "AC"


def test_threads_start_under_any_memory_limit(sums):
    source = "import threading; threading.Thread(target=print, args=[3]).start()"
    assert sums.submit("a.py", source, "-m", 3_000_000).verdict == "AC"


def in_shell(harness, setup, arguments):
    script = f"{setup}; exec {harness.python} -m harness {arguments}"
    options = {"cwd": harness.folder, "env": harness.environment, "timeout": 120}
    return subprocess.run(["bash", "-c", script], capture_output=True, text=True, **options)


@pytest.mark.parametrize("flag", ["-s 8192", "-v 600000"])
def test_an_inherited_limit_is_named(sums, flag):
    sums.write("a.py", "exit(1)")
    words = f"(ulimit {flag[:2]})"
    done = in_shell(sums, f"ulimit {flag}", "judge a.py --cases sums --json -")
    assert words in done.stderr
    assert words in json.loads(done.stdout)["solutions"][0]["cases"][0]["hint"]
    assert words in in_shell(sums, f"ulimit {flag}; PATH=/absent", "doctor").stdout


@pytest.mark.needs("node")
def test_a_soft_limit_is_lifted(sums):
    sums.write("a.js", JS)
    done = in_shell(sums, "ulimit -S -v 2000000", "judge a.js --cases sums")
    assert done.returncode == 0
    assert "ulimit" not in done.stderr


@pytest.mark.parametrize(
    "setup", ["ulimit -n 2000; for n in {1..1100}; do exec {fd}</dev/null; done", "ulimit -n 128"]
)
def test_descriptors_may_be_many_or_scarce(sums, setup):
    for number in range(2, 80):
        sums.write(f"sums/{number}.in", "1 2\n")
        sums.write(f"sums/{number}.out", "3\n")
    jobs = 64 if "128" in setup else 2
    done = in_shell(sums, setup, f"judge --command 'echo 3' --cases sums -j {jobs}")
    assert done.returncode == 0, done.stderr
    assert ("ulimit -n" in done.stderr) == (jobs == 64), done.stderr


@pytest.mark.needs("g++")
@pytest.mark.parametrize(
    ("name", "content"), [("main", b"\x7fELF"), ("inputs.json", b"{}"), ("inputs.json", b"[1]")]
)
def test_a_damaged_cache_is_built_again(sums, tmp_path, name, content):
    sums.environment["HARNESS_CACHE"] = str(tmp_path / "cache")
    sums.submit("a.cpp", CPP)
    [path] = tmp_path.glob(f"cache/builds/*/*/{name}")
    path.write_bytes(content)
    assert sums.judge("a.cpp").verdict == "AC"


@pytest.mark.needs("g++")
def test_the_cache_may_be_deleted_at_any_moment(sums, tmp_path):
    for number in range(2, 300):
        sums.write(f"sums/{number}.in", "1 2\n")
        sums.write(f"sums/{number}.out", "3\n")
    sums.write("a.cpp", CPP)
    with sums.start("judge", "a.cpp", "--cases", "sums", HARNESS_CACHE=tmp_path / "cache") as judge:
        while judge.poll() is None:
            shutil.rmtree(tmp_path / "cache", ignore_errors=True)
            time.sleep(0.01)
        assert judge.returncode == 0, judge.communicate()


def test_a_solution_on_standard_input(sums):
    assert sums.judge("-", "--lang", "python", stdin=SUM.encode()).verdict == "AC"
    assert sums.judge("-", stdin=SUM.encode()).refused("--lang")


@pytest.mark.needs("node")
def test_node_in_too_little_address_space_is_never_blamed_in_silence(sums):
    sums.write("a.js", f"{JS} // {time.time()}")
    done = in_shell(sums, "ulimit -v 600000", "judge a.js --cases sums")
    assert "ulimit -v" in done.stderr
    assert done.returncode in (0, 2)

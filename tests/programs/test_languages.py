"""Real programs, saved as people really save them."""

import shutil

import pytest

from harness.programs import java
from tests.driver import SUM, program

CPP = (
    '#include <cstdio>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'
)
JAVA_MAIN = """public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextInt() + in.nextInt());
}"""
JS = """const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ");
console.log(+a + +b);"""
RUST = """fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    println!("{}", line.split(' ').map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
}"""
GO = (
    'package main\nimport "fmt"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }'
)
CSHARP = """class P { static void Main() {
    var words = System.Console.ReadLine().Split();
    System.Console.WriteLine(int.Parse(words[0]) + int.Parse(words[1]));
} }"""
LOCAL_UNLESS_JUDGED = "#ifndef ONLINE_JUDGE\n#error local build\n#endif\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        program("a.c", CPP.replace("cstdio", "stdio.h")),
        program(
            "뱀과\u2005사다리 게임.cc", f"// 풀이\n{CPP}".replace("\n", "\r\n").encode("cp949")
        ),
        program("bits.cpp", CPP.replace("cstdio", "bits/stdc++.h")),
        program("defined.cpp", LOCAL_UNLESS_JUDGED + CPP),
        program("wide.cpp", CPP.encode("utf-16")),
        program("뱀과\u2005사다리 게임.py", f"# 풀이\r\n{SUM}exit()\r\n".encode("cp949")),
        program("declared.py", f"# coding: cp949\nassert len('뱀') == 1\n{SUM}".encode("cp949")),
        program("UPPER.PY", SUM.encode("utf-8-sig")),
        program("queue.py", f"from queue import Queue\n{SUM}"),
        program("16928 풀이.java", f"// 풀이\npublic class Main {{ {JAVA_MAIN} }}".encode("cp949")),
        program(
            "hangul.java",
            f"package 백준.bfs;\npublic class 뱀 {{ {JAVA_MAIN} }}".encode("utf-8-sig"),
        ),
        program("private.java", f"class Node {{}}\nclass Solver {{ {JAVA_MAIN} }}"),
        program("뱀 게임.js", JS),
        program("뱀 게임.rs", RUST),
        program("my solution.go", GO),
        program("a.cs", CSHARP),
        program("a.kt", 'fun main() = println(readln().split(" ").sumOf { it.toInt() })'),
        program("a.rb", "puts gets.split.sum(&:to_i)"),
        program("a.pl", 'my ($a, $b) = split " ", <STDIN>; print $a + $b, "\\n";'),
    ],
)
def test_a_right_solution_is_accepted_and_nothing_is_written_beside_it(sums, name, source):
    done = sums.submit(name, source)
    assert done.verdict == "AC", done.err
    assert done.code == 0, done.err
    assert {path.name for path in sums.folder.iterdir()} == {name, "sums"}


@pytest.mark.needs("pypy3")
def test_pypy(sums):
    assert sums.submit("a.py", f"import __pypy__\n{SUM}", "--lang", "pypy").verdict == "AC"


def test_a_source_in_latin_1_prints_its_own_letters(sums):
    sums.write("sums/1.out", "Größe\n")
    assert sums.submit("a.py", 'print("Größe")'.encode("latin-1")).verdict == "AC"


@pytest.mark.needs("gcc")
@pytest.mark.parametrize("flags", ["-fsanitize=address", "-Wall -Werror", "-D LOCAL=3", "-D LOCAL"])
def test_the_flags_that_contestants_use(sums, flags):
    sums.write("LOCAL/notes", "")
    source = '#include <stdio.h>\nint main(void) { return puts("3") < 0; }'
    if "LOCAL" in flags:
        source += "\nint local = LOCAL;"
    done = sums.submit("a.c", source, f"--flags={flags}")
    assert done.verdict == "AC", done.err


@pytest.mark.needs("gcc")
def test_a_warning_that_is_an_error_is_not_blamed_on_the_standard(sums):
    solution = sums.submit(
        "a.c", "int main(void) { int unused; }", "--flags=-Wall -Werror"
    ).solution
    assert solution["verdict"] == "CE"
    assert "--lang" not in solution["message"]


@pytest.mark.parametrize(
    ("source", "public", "main"),
    [
        ("/* public class A { */ class B { String s = \"{\"; char c = '{'; @ }", "Main", "B"),
        ("public class A { public static class B { @ } }", "A", "A$B"),
        ("public final class A { Object o = int.class; } class B { @ }", "A", "B"),
        ("class Test { @ } class Main { @ }", "Main", "Main"),
        (
            "class H { void main(String s) {} } class R { static void main(String... a) {} }",
            "Main",
            "R",
        ),
        ("class Node {} class Sol { void main() {} }", "Main", "Sol"),
        ("public class Node {} void main() {}", "Main", "Main"),
        ('@SuppressWarnings({"a"}) public class A { static void main(String a[]) {} }', "A", "A"),
    ],
)
def test_java_classes_are_found(source, public, main):
    assert java.classes(source.replace("@ ", JAVA_MAIN)) == (public, main)


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        program("a.cpp", "int main() { return missing; }", "a.cpp:1:21: error"),
        program("a.java", "public class Main { int x = y; }", "a.java:1: error"),
        program("a.py", "print(3", "SyntaxError"),
        program("a.js", "console.log(3", "SyntaxError"),
    ],
)
def test_a_compile_error_shows_the_compilers_message(sums, name, source, message):
    done = sums.submit(name, source)
    assert done.verdict == "CE"
    assert done.code == 1
    assert message in done.err


@pytest.mark.needs("g++")
def test_sanitizers_expose_an_index_out_of_bounds(sums):
    source = CPP.replace("printf(", "static volatile int seen[2]; seen[b]; printf(")
    assert sums.submit("a.cpp", source).verdict == "AC"
    done = sums.judge("a.cpp", "--lang", "cpp-sanitize")
    assert done.verdict == "RTE"
    assert "out of bounds" in done.err


def wrap(harness, tool, guard):
    """Put a script first on PATH that runs `guard` and then the real tool."""
    script = f'#!/bin/sh\n{guard}\nexec {shutil.which(tool)} "$@"'
    harness.write(f"bin/{tool}", script, executable=True)
    harness.environment["PATH"] = f"{harness.folder}/bin:{harness.environment['PATH']}"


@pytest.mark.needs("g++")
def test_builds_are_cached_until_anything_that_matters_changes(sums, tmp_path):
    cache = tmp_path / "own cache"
    sums.environment["HARNESS_CACHE"] = str(cache)
    version = sums.write("version", "1")
    wrap(sums, "g++", f'[ "$1" = --version ] && exec cat {version}')
    source = '#include "../lib/my add.h"\n' + CPP.replace("a + b", "ADD(a, b)")

    def verdict_and_builds(name, **variables):
        return sums.submit(name, source, **variables).verdict, len(list(cache.glob("builds/*/*")))

    sums.write("lib/my add.h", "#define ADD(a, b) a + b")
    assert verdict_and_builds("one/a.cpp") == ("AC", 1)
    assert verdict_and_builds("two/b.cpp") == ("AC", 1)
    sums.write("lib/my add.h", "#define ADD(a, b) a - b")
    assert verdict_and_builds("one/a.cpp") == ("WA", 2)
    version.write_text("2")
    assert verdict_and_builds("one/a.cpp") == ("WA", 3)
    settings = sums.write("mine.toml", '[cpp]\nflags = "-O0"')
    assert verdict_and_builds("one/a.cpp", HARNESS_LANGUAGES=settings) == ("WA", 4)


@pytest.mark.needs("gcc")
def test_an_optional_flag_is_dropped_where_the_linker_refuses_it(sums):
    row = '[c]\nflags = "-labsent"\noptional_flags = { "-labsent" = "cannot find -l|not found" }'
    source = CPP.replace("cstdio", "stdio.h")
    assert sums.submit("a.c", source, HARNESS_LANGUAGES=sums.write("l.toml", row)).verdict == "AC"


def test_a_user_adds_a_language(sums):
    row = '[shell]\r\nextensions = [".sh"]\r\nrun = "sh {main}"\r\ntime = [2, 1]'
    settings = sums.write("mine.toml", row.encode("utf-8-sig"))
    done = sums.submit("a.sh", "read a b; echo $((a + b))", HARNESS_LANGUAGES=settings)
    assert done.verdict == "AC"
    assert done.solution["time_limit_seconds"] == 3


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("[cpp", "mine.toml"),
        ("[cpp]\nflag = 'x'", "unknown key 'flag'"),
        ("[cpp]\ntime = 2", "[factor, extra]"),
        ("[zig]\ntitle = 'Zig'", "needs a run command"),
        ("[python]\ntools = { python3 = 'absent-python' }", "absent-python, which is not on PATH"),
    ],
)
def test_bad_settings_are_named(sums, settings, words):
    path = sums.write("mine.toml", settings)
    assert sums.submit("a.py", SUM, HARNESS_LANGUAGES=path).refused(words)


def test_doctor_lists_what_is_found_and_what_is_missing(harness):
    settings = harness.write("mine.toml", "[zig]\nrun = 'absent-zig {main}'")
    done = harness("doctor", HARNESS_LANGUAGES=settings)
    assert done.code == 0
    assert "Python 3." in done.out
    assert "missing: zig needs absent-zig" in done.out


NEEDS_SDK = '[ "$SDK" ] || { echo "no SDK is selected" >&2; exit 1; }'


@pytest.mark.needs("javac")
@pytest.mark.parametrize(
    ("tool", "in_shell"), [("javac", {"SDK": "1"}), ("javac", {}), ("java", {"SDK": "1"})]
)
def test_a_tool_that_cannot_start_is_not_the_solutions_fault(sums, tool, in_shell):
    wrap(sums, tool, NEEDS_SDK)
    sums.write("Main.java", f"public class Main {{ {JAVA_MAIN} }}")
    assert sums.judge("Main.java", **in_shell).refused(f"bin/{tool}", "no SDK is selected")
    settings = sums.write("mine.toml", '[java]\nenvironment = { SDK = "1" }')
    assert sums.judge("Main.java", HARNESS_LANGUAGES=settings).verdict == "AC"


def test_a_compiler_without_a_version_option_can_still_reject_a_source(sums):
    tool = sums.write("cc", "#!/bin/sh\necho 'syntax error'; cat main.x; exit 1", executable=True)
    row = f'[x]\nextensions = [".x"]\ncopy_as = "main.x"\ncompile = "{tool}"\nrun = "cat"'
    assert sums.submit("a.x", "?", HARNESS_LANGUAGES=sums.write("l.toml", row)).verdict == "CE"


@pytest.mark.needs("g++")
def test_a_compiler_from_an_active_conda_environment_works(sums):
    wrap(sums, "g++", '[ "$CONDA_PREFIX" ] || exit 127')
    assert sums.submit("a.cpp", CPP, CONDA_PREFIX=sums.folder).verdict == "AC"

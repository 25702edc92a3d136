"""How quick and how strong an input spec is, against the scripts that it replaces.

python -m benchmarks.specs
"""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import ACCEPTED, HARNESS, Command, medians, peak_mib, report

LIST = "n\na[n]\nwhere\n1 <= n <= {}\n1 <= a <= 10^9\n"
SNAKES = "n m\nn times: x y\nm times: u v\nwhere\n1 <= n, m <= 15\n2 <= x < y <= 99\n2 <= v < u <= 99\ndistinct(x, y, u, v)\n"
TREE = """\
n = 200000
label = random.sample(range(1, n + 1), n)
edges = [(label[random.randrange(node)], label[node]) for node in range(1, n)]
"""
PRINT = "random.shuffle(edges)\nprint('\\n'.join(f'{u} {v}' for u, v in edges))\n"
STATE = """\
q
> present = set()
q times one of:
    1 x
        > assert x not in present
        > present.add(x)
    2 y
        > assert y in present
        > present.remove(y)
    3
        > assert present
where
1 <= q <= 200000
1 <= x, y <= 10^9
"""
QUERIES = """\
listed, present = [], set()
print(200000)
for _ in range(200000):
    kind = random.randint(1, 3) if present else 1
    if kind == 1:
        x = random.randint(1, 10**9)
        while x in present:
            x = random.randint(1, 10**9)
        listed.append(x)
        present.add(x)
        print(1, x)
    elif kind == 2:
        place = random.randrange(len(listed))
        listed[place], listed[-1] = listed[-1], listed[place]
        y = listed.pop()
        present.remove(y)
        print(2, y)
    else:
        print(3)
"""
# For each kind of input: its spec, and the script that a setter would write.
LARGEST = {
    "list": (
        LIST.format(10**6),
        "print(10**6)\nprint(' '.join(str(random.randint(1, 10**9)) for _ in range(10**6)))",
    ),
    "tree": (
        "n\nn - 1 times: u v\nwhere\n2 <= n <= 200000\ntree(n, u, v)\n",
        f"{TREE}print(n)\n{PRINT}",
    ),
    "connected graph": (
        "n m\nm times: u v\nwhere\n2 <= n <= 200000\nm <= 400000\nconnected(n, u, v)\nsimple(u, v)\n",
        f"{TREE}found = {{(min(edge), max(edge)) for edge in edges}}\n"
        "while len(found) < 400000:\n"
        "    u, v = random.randint(1, n), random.randint(1, n)\n"
        "    if u != v: found.add((min(u, v), max(u, v)))\n"
        f"edges = list(found)\nprint(n, len(edges))\n{PRINT}",
    ),
    "list of queries with state": (STATE, QUERIES),
}
SUM_IN_CPP = r"""#include <cstdio>
int main() { long long s = 0; for (int n; scanf("%d", &n) > 0;) s += n; printf("%lld\n", s); }
"""
SUM_IN_JAVA = """\
public class Main {
    public static void main(String[] arguments) {
        long sum = 0;
        for (var in = new java.util.Scanner(System.in); in.hasNextInt();) sum += in.nextInt();
        System.out.println(sum);
    }
}
"""
# The budget of a search.
SECONDS = 10
MAKE = """\
import sys, harness
[family] = [one for one in harness.Spec("input.spec").families() if one.name == "largest"]
sys.stdout.buffer.write(family.build(harness.Rng(0), 0))
"""


def python(source: str, stdin: bytes = b"") -> Command:
    return Command([sys.executable, "-c", source], stdin)


def output_of(*argv: object) -> bytes:
    return subprocess.run(list(map(str, argv)), capture_output=True, check=False).stdout


def searching() -> None:
    """`stress` from a spec, against a shell loop with a Python generator."""
    Path("input.spec").write_text(LIST.format(100))
    Path("gen.py").write_text(
        "import random\nn = random.randint(1, 9)\nprint(n)\nprint(*random.sample(range(1, 99), n))"
    )
    for name in ("Sol", "Brute"):
        Path(f"{name}.cpp").write_text(SUM_IN_CPP)
        Command(["g++", "-O2", "-o", name, f"{name}.cpp"]).seconds()
        Path(f"{name}.java").write_text(SUM_IN_JAVA.replace("Main", name))
        Command(["javac", f"{name}.java"]).seconds()
    for kind, prefix, turns, target in (("cpp", "./", 100, "15x"), ("java", "java ", 20, "20x")):
        runs = f"{prefix}Sol <in >a; {prefix}Brute <in >b"
        loop = f"for i in $(seq {turns}); do python3 gen.py >in; {runs}; diff a b || break; done"
        ratios = []
        for _ in range(3):
            options = ("--brute", f"Brute.{kind}", "-j", 1, "--budget", SECONDS, "--json", "-")
            tried = json.loads(output_of(HARNESS, "stress", f"Sol.{kind}", *options))["tried"]
            ratios.append(tried / SECONDS * Command(["bash", "-c", loop]).seconds() / turns)
        figure = f"{statistics.median(ratios):.1f}x faster"
        report(f"stress from a spec on {kind}, against a loop", figure, target)


def validating() -> None:
    Path("input.spec").write_text(LIST.format(10**6))
    data = output_of(*python(MAKE).argv)
    plain, library, command = medians(
        5,
        python("import sys; list(map(int, sys.stdin.buffer.read().split()))", data),
        python(
            "import sys, harness; harness.Spec('input.spec').read(sys.stdin.buffer.read())", data
        ),
        Command([HARNESS, "validate", "--spec", "input.spec", "-"], data),
    )
    print(f"Spec.read of a million integers, against split and int: {library / plain:.1f}x")
    print(f"The whole `validate` command, against the same: {command / plain:.1f}x")


def making() -> None:
    for name, (spec, script) in LARGEST.items():
        Path("input.spec").write_text(spec)
        plain, ours = medians(5, python(f"import random\n{script}"), python(MAKE))
        print(
            f"A largest {name}, against a script: {ours / plain:.1f}x, {peak_mib(python(MAKE)):.0f} MiB"
        )


def generating() -> None:
    """A whole set, with an empty cache of results, against a script that prints as many values."""
    Path("input.spec").write_text(LIST.format(200_000))
    Path("sum.cpp").write_text(SUM_IN_CPP)
    gen = "harness gen --spec input.spec --reference sum.cpp --out made -j 1"
    ours = Command(
        ["sh", "-c", f"rm -rf made cache/results; {gen}"],
        environment=os.environ | {"HARNESS_CACHE": "cache"},
    )
    ours.seconds()
    count = sum(len(path.read_bytes().split()) for path in Path("made").glob("*.in"))
    script = f"print(' '.join(str(random.randint(1, 10**9)) for _ in range({count})))"
    made, plain = medians(5, ours, python(f"import random\n{script}"))
    report("gen --spec, against a script", f"{made / plain:.1f}x", "1.5x", made, plain)


def strength() -> None:
    Path("input.spec").write_text(SNAKES)
    Command([HARNESS, "gen", "--spec", "input.spec", "--reference", ACCEPTED / "bfs.cpp"]).seconds()
    wrong = [path for path in ACCEPTED.parent.glob("*/*.*") if path.parent != ACCEPTED]
    judged = json.loads(output_of(HARNESS, "judge", *wrong, "--cases", "tests", "--json", "-"))
    rejected = sum(solution["verdict"] != "AC" for solution in judged["solutions"])
    print(
        f"A set from the spec of Snakes and Ladders rejects {rejected} of {len(wrong)} wrong solutions"
    )


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("PYTHONUNBUFFERED", None)
    os.environ["PATH"] = f"{HARNESS.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in (searching, validating, making, generating, strength):
            if part.__name__ in sys.argv or not sys.argv[1:]:
                part()


if __name__ == "__main__":
    main()

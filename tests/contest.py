"""Five small problems, each with a wrong solution, a brute force and a generator."""

from typing import NamedTuple

CPP = "#include <bits/stdc++.h>\nusing namespace std;\n"


class Task(NamedTuple):
    generator: tuple[str, str]
    brute: str
    wrong: str
    # The most words that the shrunk input may have.
    words: int
    options: tuple[str, ...] = ()


KADANE = """n = int(input()); a = list(map(int, input().split()))
print(max(sum(a[i:j]) for i in range(n) for j in range(i + 1, n + 1)))"""
ARRAY = Task(
    (
        "gen.py",
        "import random, sys\nrandom.seed(int(sys.argv[1]))\nn = random.randint(1, 40)\nprint(n)\nprint(*[random.randint(-99, 99) for _ in range(n)])",
    ),
    KADANE,
    # Starts again after every loss.
    """input(); a = list(map(int, input().split())); best = run = a[0]
for x in a[1:]: run = x if run < 0 or x < 0 else run + x; best = max(best, run)
print(best)""",
    4,
)
STRING = Task(
    (
        "gen.cpp",
        CPP
        + "int main() { srand(time(0)); int n = rand() % 40 + 1; string s; while (n--) s += 'a' + rand() % 2; cout << s << endl; }",
    ),
    "s = input(); print(sum(s[i:i + 3] == 'aba' for i in range(len(s))))",
    "print(input().count('aba'))",
    1,
)
TREE_READ = """n = int(input()); w = [0, *map(int, input().split())]; near = [[] for _ in w]
for _ in range(n - 1): a, b = map(int, input().split()); near[a].append(b); near[b].append(a)
def depth(v, p): return w[v] + max([depth(u, v) for u in near[v] if u != p], default=0)
"""
TREE = Task(
    (
        "gen.cpp",
        CPP
        + """mt19937 rng(chrono::steady_clock::now().time_since_epoch().count());
int between(int a, int b) { return uniform_int_distribution<int>(a, b)(rng); }
int main() { int n = between(1, 40); cout << n << "\\n";
for (int i = 0; i < n; i++) cout << between(1, 99) << " \\n"[i == n - 1];
vector<int> p(n); iota(p.begin(), p.end(), 1); shuffle(p.begin(), p.end(), rng);
for (int i = 1; i < n; i++) cout << p[between(0, i - 1)] << " " << p[i] << "\\n"; }""",
    ),
    TREE_READ + "print(max(depth(v, 0) for v in range(1, n + 1)))",
    # Takes the heaviest path to start at node 1.
    TREE_READ + "print(depth(1, 0))",
    8,
)
GRAPH_READ = "n, m = map(int, input().split()); edges = [tuple(map(int, input().split())) for _ in range(m)]\n"
GRAPH = Task(
    (
        "gen.py",
        """from random import randint
n = randint(2, 20); m = randint(1, min(30, n * (n - 1) // 2)); edges = []
while len(edges) < m:
    a, b = randint(1, n), randint(1, n)
    if a < b and (a, b) not in edges: edges.append((a, b))
print(n, m)
for edge in edges: print(*edge)""",
    ),
    GRAPH_READ
    + "c = list(range(n + 1))\nfor a, b in edges: c = [c[a] if x == c[b] else x for x in c]\nprint(len({*c}) - 1)",
    # Counts components as if there were no cycle.
    GRAPH_READ + "print(max(n - m, 1))",
    8,
)
MANY = Task(
    (
        "gen.cpp",
        CPP
        + """int main(int, char **argv) { mt19937 rng(atoi(argv[1])); int n = rng() % 8 + 1;
cout << "1\\n" << n << "\\n"; for (int i = 0; i < n; i++) cout << rng() % 50 << " \\n"[i == n - 1]; }""",
    ),
    "for _ in range(int(input())): input(); print(len(set(input().split())))",
    # Never clears what it has seen.
    "seen = {}\nfor _ in range(int(input())): input(); seen |= dict.fromkeys(input().split()); print(len(seen))",
    5,
    ("--multi",),
)
TASKS = {"array": ARRAY, "string": STRING, "tree": TREE, "graph": GRAPH, "many": MANY}


def stress(harness, task, *options):
    harness.write(*task.generator)
    harness.write("brute.py", task.brute)
    harness.write("sol.py", task.wrong)
    return harness(
        "stress",
        "sol.py",
        "--gen",
        task.generator[0],
        "--brute",
        "brute.py",
        "--json",
        "-",
        *task.options,
        *options,
    )

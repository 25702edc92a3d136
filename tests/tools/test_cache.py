"""After any edit to a problem, `gen` gives what a cold cache gives."""

import random

import pytest

PROBLEM = """
from harness import Problem
from reference.solver import solve
PROBLEM = Problem(name="Thirds", validator=int, reference=solve)
"""
SOLVER = """
import decimal, os, sys
from pathlib import Path
decimal.getcontext().prec = 11
ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "lib"))
import scale

def solve(data):
    from .numbers import offset
    extra = int((ROOT / "tables/extra.txt").read_text()) + len(os.listdir(ROOT / "counted"))
    extra += (ROOT / "flag").exists()
    return f"{decimal.Decimal(int(data) * scale.FACTOR + offset() + extra) / 7}\\n"
"""
PLAN = """
from harness import Family, Plan
PLAN = Plan(
    families=[
        Family("own", "", lambda rng, index: f"{1 + index}\\n", 2),
        Family.command("module", "", "generators/by_module.py"),
        Family.command("table", "", "generators/by_table.py"),
    ],
)
"""
FILES = {
    "reference/problem.py": PROBLEM,
    "reference/solver.py": SOLVER,
    "reference/numbers.py": "def offset(): return 10",
    "lib/scale.py": "FACTOR = 10",
    "tables/extra.txt": "10",
    "tables/input.txt": "3010",
    "counted/one": "",
    "generators/plan.py": PLAN,
    "generators/by_module.py": "from parts import (\n    size,\n)\nprint(size.SIZE)",
    "generators/parts/size.py": "SIZE = 2010",
    "generators/by_table.py": "import pathlib\nprint((pathlib.Path(__file__).parents[1] / 'tables/input.txt').read_text())",
}
# The file, what to replace in it, and by what. With nothing to replace, the file is made.
EDITS = [
    ("reference/solver.py", "prec = 11", "prec = 12"),
    ("reference/numbers.py", "10", "11"),
    ("lib/scale.py", "10", "11"),
    ("tables/extra.txt", "10", "11"),
    ("tables/input.txt", "10", "11"),
    ("counted/two", None, ""),
    ("flag", None, ""),
    ("generators/plan.py", "1 + index", "5 + index"),
    ("generators/parts/size.py", "10", "11"),
]


@pytest.fixture
def thirds(harness, tmp_path):
    for name, text in FILES.items():
        harness.write(name, text)
    harness.environment["HARNESS_CACHE"] = str(tmp_path / "cache")
    assert harness("gen").code == 0
    return harness


def test_after_any_edit_gen_gives_what_a_cold_cache_gives(thirds, tmp_path):
    edits = random.Random(19).sample(EDITS, len(EDITS))
    for number, (name, old, new) in enumerate(edits):
        before = thirds.snapshot("cases")
        if old:
            thirds.replace(name, old, new)
        else:
            thirds.write(name, new)
        assert thirds("gen").code == 0
        assert thirds.snapshot("cases") != before, name
        cold = thirds("gen", "--check", HARNESS_CACHE=tmp_path / f"cold{number}")
        assert cold.code == 0, name


def test_check_calls_the_cases_stale_after_an_edit(thirds):
    thirds.replace(*EDITS[0])
    done = thirds("gen", "--check")
    assert done.code == 1
    assert "own-1.out: stale" in done.out


@pytest.mark.needs("gcc")
def test_a_generator_that_is_seeded_from_the_clock_is_named_on_every_run(thirds):
    source = '#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() { srand(time(0)); printf("%d\\n", rand()); }'
    thirds.write("generators/clock.c", source)
    thirds.replace("generators/plan.py", "by_table.py", "clock.c")
    for _ in range(2):
        assert "the family table is not repeatable" in thirds("gen").err


def test_a_brute_force_that_ran_out_of_time_is_tried_again(thirds):
    """What slows it down is a matter of the machine, which no cache can know of."""
    brute = "lambda data: (__import__('time').sleep(int(__import__('os').environ['NAP']) * (int(data) == 3010)), solve(data))[1]"
    thirds.replace("reference/problem.py", "reference=solve", f"reference=solve, brute={brute}")
    assert "agrees on 3 of 4" in thirds("gen", NAP=30).out
    assert "agrees on 4 of 4" in thirds("gen", NAP=0).out

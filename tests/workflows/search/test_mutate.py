import pytest

from harness.workflows.search.variants import variants
from tests.driver import BFS

RIGHT = "reference/solutions/accepted/running_best.py"


def test_each_kind_of_mistake_is_planted_once():
    source = '"""Text."""\nimport sys\nif(a < 0 and b):\n    x = min(a + b)\n'
    lines = [variant.difference[-1] for variant in variants(source)]
    assert len(set(lines)) == len(lines)
    assert set(lines) >= {
        *("+ if(a <= 0 and b):", "+ if(a < (-1) and b):", "+ if(a < 0 or b):", "+ if(b):"),
        *("+ if(True):", "+ x = max(a + b)", "+ x = min(a - b)", "+ pass"),
    }
    assert {variant.line for variant in variants(source)} == {3, 4}


def test_a_variant_that_does_not_compile_does_not_count():
    source = "def f():\n    x = 1\n    def g():\n        nonlocal x\n"
    assert [variant.difference[-1] for variant in variants(source)] == ["+ x = 2", "+ x = 0"]


def test_gaps_are_found_saved_kept_and_then_gone(harness, streak):
    harness.replace("generators/families.py", "count=2 * len(SIZES)", "count=0")
    harness.replace("generators/families.py", "count=len(SIZES)", "count=0")
    harness.replace("generators/families.py", "[3, -5, 4, -1, 2, -6]", "[3]")
    harness("gen")
    first = harness("mutate", "--save", "generators/kept", "--json", "-", "--budget", 30)
    counts = first.json
    assert first.code == 1
    assert counts["untried"] == 0
    assert counts["mutants"] == counts["killed"] + counts["gaps"] + counts["undistinguished"]
    assert f"Gap at ./{RIGHT}:" in first.err
    assert (
        max(len(each["gap"]["input"].split()) for each in counts["survivors"] if each["gap"]) <= 5
    )

    assert "kept" in harness("gen", "--list").out
    harness("gen")
    second = harness("mutate", "--json", "-", "--budget", 30)
    assert second.code == 0
    assert second.json["killed"] == counts["killed"] + counts["gaps"]


def test_a_survivor_is_never_called_equivalent(harness, streak):
    harness.write("a.py", f"{(harness.folder / RIGHT).read_text()}unused = None\n")
    done = harness("mutate", "a.py", "--budget", 10)
    assert done.code == 0
    assert "a.py:10: no difference found in" in done.out


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [("a.py", "print(3)", "gets WA on 002-sample-2"), ("a", "#!/bin/sh\n", "not a Python")],
)
def test_only_right_python_solutions_are_mutated(samples, name, source, words):
    samples.write(name, source, executable=True)
    assert samples("mutate", name, "--cases", "samples").refused(words)


def test_a_short_budget_says_what_is_left(harness):
    done = harness("mutate", BFS, "--budget", 0.01)
    assert done.refused("--budget")

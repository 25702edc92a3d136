"""What a notebook's cells become, and when that may not be what the student ran."""

import json

import pytest

from harness.formats.classes.notebooks import script_of


def script(*sources, counts=None):
    counts = counts or [None] * len(sources)
    cells = [
        {"cell_type": "code", "source": source.splitlines(True), "execution_count": count}
        for source, count in zip(sources, counts, strict=True)
    ]
    return script_of(json.dumps({"cells": cells}).encode())


@pytest.mark.parametrize(
    "source",
    ["text = '''\n%d apples\n!important'''", "rest = (a\n%b)", "differs = (a\n!= b)"],
)
def test_python_that_looks_like_a_magic_is_left_alone(source):
    assert script(source) == (f"{source}\n", [])


@pytest.mark.parametrize("magic", ["%%time", "%matplotlib inline", "%load_ext autoreload"])
def test_a_magic_that_changes_no_output_is_dropped(magic):
    assert script(f"{magic}\na.sort()") == ("\na.sort()\n", [])


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("%time a.sort()", "%time a.sort()"),
        ("if a:\n    %timeit a.pop()", "%timeit a.pop()"),
        ("%%timeit\na.pop()", "%%timeit"),
        ("%%writefile main.py\nprint(1)", "%%writefile"),
        ("%run other.py", "%run"),
        ("!python main.py", "!python"),
        ("lines = !cat input", "!cat"),
        ("get_ipython().run_line_magic('time', 'a.sort()')", "get_ipython"),
        ("time a.sort()", "not Python"),
    ],
)
def test_any_other_magic_is_a_doubt(source, named):
    [doubt] = script(source).doubts
    assert named in doubt


@pytest.mark.parametrize("counts", [[2, 1], [1, None]])
def test_cells_that_were_run_otherwise_are_a_doubt(counts):
    assert script("a = 1", "a = 2", counts=counts).doubts == ["cells that were not run in order"]

"""Which Python programs are forked, and what is imported for them beforehand."""

import ast
from pathlib import Path

import pytest

from harness.programs.forking import cannot_tell, first_imports


@pytest.mark.parametrize(
    "source",
    [
        "seen = set(); seen.add(a); print(a in seen, len(seen), sorted(seen))",
        "seen: set[int] = {1}\nwhile seen: seen.remove(1)",
        "print(a in {1, 2}, len(set(a)), max({b for b in a}))",
        "for key, value in d.items(): print(*d.keys(), sorted(d.items(), key=f))",
        "import helper, collections.abc\nfrom heapq import *\nid = 3; print(id)",
        "class A:\n    def __init__(self): super().__init__()\nif __name__ == '__main__': A()",
    ],
)
def test_a_program_that_cannot_see_its_hash_seed(source):
    assert cannot_tell([ast.parse(source)], [Path("helper.py")])


@pytest.mark.parametrize(
    "source",
    [
        "print(*set(a))",
        "seen = set(); other = seen",
        "seen = set(); seen.pop()",
        "graph = defaultdict(set)",
        "print(max(set(a), key=len))",
        "print(a.keys() & b)",
        "kx = a.keys(); print(kx & ky)",
        "print(*getattr(a, 'keys')() - b)",
        "class A:\n    s = {'a', 'b'}\nprint(A.s)",
        "print(hash(a))",
        "print(id(a))",
        "import networkx",
        "import os; os.fork()",
        "from operator import methodcaller as call",
    ],
)
def test_a_program_that_might(source):
    assert not cannot_tell([ast.parse(source)], [])


def test_a_set_of_another_module_counts():
    trees = [ast.parse("import helper; print(*helper.words)"), ast.parse("words = {'a', 'b'}")]
    assert not cannot_tell(trees, [Path("helper.py")])


@pytest.mark.parametrize(
    ("source", "modules"),
    [
        (
            '"""Text."""\nimport sys\ninput = sys.stdin.readline\nfrom heapq import *',
            ["sys", "heapq"],
        ),
        ("import collections; collections.abc.Mapping; import typing", ["collections"]),
        ("import sys; sys.path.insert(0, 'lib'); import heapq", ["sys"]),
        ("import numpy, heapq", []),
    ],
)
def test_only_the_first_imports_are_made_early(source, modules):
    assert list(first_imports(ast.parse(source))) == modules

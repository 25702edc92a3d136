"""The attacks on a reserved unordered_map and on PyPy's dict, against the real ones."""

import subprocess

import pytest

from harness import Rng
from harness.spec.draw.generator import Generator
from harness.spec.draw.shapes import Shapes
from harness.spec.syntax.parser import parse
from harness.spec.traits import collisions
from harness.workflows.search.sources.hints import hints_in

SPEC = "n\na[n]\nwhere\n1 <= n <= 5000\n1 <= a <= 10^9\n"
# It prints how many keys share the bucket of the last one.
PROGRAM = """
#include <cstdio>
#include <unordered_map>
int main(int, char **arguments) {
    std::unordered_map<int, int> m;
    int n, key = 0;
    scanf("%d", &n);
    switch (arguments[1][0]) {
        case 'a': m.reserve(n); break;
        case 'b': m.reserve(2 * n); break;
        case 'c': m.reserve(1 << 16); break;
        case 'd': m.reserve(1024); break;
        case 'e': m.reserve(1024); m.max_load_factor(0.25); break;
        case 'f': m.max_load_factor(0.25); m.reserve(1024); break;
    }
    while (n-- && scanf("%d", &key)) m[key]++;
    printf("%zu", m.bucket_size(m.bucket(key)));
}
"""
CALLS = {
    "a": "reserve(n)",
    "b": "reserve(2 * n)",
    "c": "reserve(65536)",
    "d": "reserve(1024)",
    "e": "reserve(1024) and max_load_factor(0.25)",
    "f": "max_load_factor(0.25) and reserve(1024)",
}


@pytest.mark.needs("g++")
def test_the_keys_share_a_bucket(tmp_path):
    (tmp_path / "a.cpp").write_text(PROGRAM)
    subprocess.run(["g++", "-w", "a.cpp", "-o", "a"], cwd=tmp_path, check=True)
    if b"St10_Hashtable" not in (tmp_path / "a").read_bytes():
        pytest.skip("this g++ does not use libstdc++")
    shapes = Shapes(Generator(parse(SPEC, "input.spec")), hints_in(PROGRAM))
    for letter, calls in CALLS.items():
        shape = (("a", f"colliding in C++'s unordered_map after {calls}"),)
        assert shape in shapes.space().shapes
        data = shapes.make(shape, 1, Rng(1)).data
        crowd = subprocess.check_output([tmp_path / "a", letter], input=data)
        assert int(crowd) > 1000, calls


def test_a_program_with_no_such_table_is_spared():
    shapes = Shapes(Generator(parse(SPEC, "input.spec")), hints_in("v.reserve(1 << 16);"))
    assert "reserve" not in str(shapes.space().shapes)


def test_the_last_key_meets_every_other_in_the_order_of_pypy():
    """PyPy's dict compares no keys whose hashes differ, so only a clock could see its probes."""
    *others, victim = dict.fromkeys(collisions.pypy_dict(20_000, 1, 10**9))
    slots = 16384
    assert slots // 6 < len(others) < 2 * slots // 3
    taken = {key % slots for key in others}
    slot, perturbation = victim % slots, victim
    passed = set()
    while slot in taken:
        passed.add(slot)
        slot = (5 * slot + perturbation + 1) % slots
        perturbation >>= 5
    assert passed == taken

"""Runs a Python generator, replaying and recording what it draws from `random`.

    python record.py GENERATOR ARGUMENT...

The file `choices` holds a seed, then one draw a line: its call site, its greatest possible value
and its value. The draws that were really made go to `record`, in the same form.
"""

import os
import random
import sys
import time
import zlib
from collections import defaultdict, deque

MOST_DRAWS = 50_000
FRACTION = 1 << 53

with open("choices") as file:
    seed, *lines = file.read().splitlines()
os.remove("choices")
replayed = defaultdict(deque)
for line in lines:
    site, _, value = map(int, line.split())
    replayed[site].append(value)
record = []
drawing = []


def call_site():
    """Return a number for the whole stack, since generators wrap their draws in helpers."""
    frame, places = sys._getframe(2), []
    while frame and frame.f_code is not run.__code__:
        places.append((frame.f_code.co_firstlineno, frame.f_lasti))
        frame = frame.f_back
    return zlib.crc32(repr(places).encode())


def choose(most, draw):
    """Make a draw, or replay one. The real one is always made, so that later values still vary."""
    if drawing or len(record) > MOST_DRAWS:
        return draw()
    drawing.append(True)
    try:
        value = draw()
    finally:
        drawing.pop()
    site = call_site()
    if replayed[site]:
        value = min(replayed[site].popleft(), most)
    record.append(f"{site} {most} {value}\n")
    return value


def patch():
    below, bits, fraction = (
        random.Random._randbelow,
        random.Random.getrandbits,
        random.Random.random,
    )
    random.Random._randbelow = lambda self, n: choose(max(n - 1, 0), lambda: below(self, n))
    random.Random.getrandbits = lambda self, k: choose((1 << k) - 1, lambda: bits(self, k))
    random.Random.random = lambda self: (
        choose(FRACTION - 1, lambda: int(fraction(self) * FRACTION)) / FRACTION
    )
    # These two were bound before the class was changed.
    random.random, random.getrandbits = random._inst.random, random._inst.getrandbits
    # Or a generator that is seeded from the clock would repeat itself for a whole second.
    clock = time.time
    time.time = lambda: clock() + int(seed) % 1000003


def run():
    sys.argv.pop(0)
    path = sys.argv[0]
    sys.path.insert(0, os.path.dirname(path))
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    output = os.path.abspath("record")
    try:
        exec(code, {"__name__": "__main__", "__file__": path})
    finally:
        if len(record) <= MOST_DRAWS:
            with open(output, "w") as file:
                file.writelines(record)


patch()
run()

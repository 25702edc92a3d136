"""The least that a judge in Python can do: start a program on each input, and watch it end.

Usage: floor.py PROGRAM < list of inputs
"""

import os
import select
import signal
import sys

SIGNALS = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}

for path in sys.stdin.read().splitlines():
    errors, stderr = os.pipe()
    streams = os.open(path, os.O_RDONLY), os.memfd_create("output"), stderr
    actions = [(os.POSIX_SPAWN_DUP2, source, target) for target, source in enumerate(streams)]
    pid = os.posix_spawn(sys.argv[1], sys.argv[1:], {}, file_actions=actions, setsigdef=SIGNALS)
    ended = os.pidfd_open(pid)
    select.select([ended], [], [])
    os.wait4(pid, 0)
    for descriptor in (*streams, errors, ended):
        os.close(descriptor)

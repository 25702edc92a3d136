"""A Python that lacks some wrappers, as conda-forge's does, still gets the kernel's calls."""

import os
import subprocess
import sys

import pytest

from harness.launcher.descriptors import anonymous_file, exit_descriptor
from harness.launcher.wake import readable

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these calls are Linux's")


def test_a_file_is_in_memory_without_the_wrapper(monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    with open(anonymous_file(), "wb") as file:
        assert os.readlink(f"/proc/self/fd/{file.fileno()}").startswith("/memfd:")
        assert not os.get_inheritable(file.fileno())


def test_the_end_of_a_process_is_seen_without_the_wrapper(monkeypatch):
    monkeypatch.delattr(os, "pidfd_open", raising=False)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        descriptor = exit_descriptor(process.pid)
        assert readable([descriptor], 0) == []
        process.stdin.close()
        assert readable([descriptor], 10) == [descriptor]
    os.close(descriptor)

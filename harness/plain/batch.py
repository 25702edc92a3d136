"""Running a program that reads one file and writes another."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from subprocess import PIPE
from typing import TYPE_CHECKING

from harness.plain.program import POLL_SECONDS, Program

if TYPE_CHECKING:
    from harness.launcher.wire import Message


def run_batch(job: Message, is_cancelled: Callable[[], bool]) -> Message:
    with open(job["stdin"], "rb") as stdin, open(job["output"], "wb", buffering=0) as output:

        def size() -> int:
            return os.fstat(output.fileno()).st_size

        def keep(chunks: Iterator[bytes]) -> None:
            for chunk in chunks:
                if size() <= job["output_bytes"]:
                    output.write(chunk)

        streams = {"stdin": stdin, "stdout": PIPE if job["piped"] else output} | job["streams"]
        program = Program(job, streams["stdin"], streams["stdout"])
        if program.group.stdout:
            program.read_in_the_background(program.group.stdout, keep)
        stopped = None
        while not (stopped or program.group.has_ended(POLL_SECONDS)):
            if is_cancelled():
                stopped = "cancelled"
            else:
                stopped = "output" if size() > job["output_bytes"] else program.passed_limit()
        facts = program.end(stopped) | {"stderr": program.stderr()}
        return facts | {"reopened": output.tell() != size()}

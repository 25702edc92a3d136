"""Errors that end a command with a message, sorted by who is to blame."""

from enum import IntEnum


class Exit(IntEnum):
    """The exit codes. When several apply, the greatest wins."""

    PASSED = 0
    FAILED = 1
    UNUSABLE = 2
    BROKEN = 3
    INTERRUPTED = 130


class HarnessError(Exception):
    """The harness itself, or the problem's own code, failed."""

    exit_code = Exit.BROKEN


class UsageError(HarnessError):
    """Bad usage or unusable data. The message names the cause and the cure."""

    exit_code = Exit.UNUSABLE

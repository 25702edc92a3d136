"""A program that an option names: a file alone, or a command with arguments."""

import os
import re
import shutil

from harness import system
from harness.errors import UsageError
from harness.model.limits import Limits
from harness.model.tools import Program, Style


def program(
    option: str, text: str | None, limits: Limits | None, style: Style = "icpc"
) -> Program | None:
    if text is None:
        return None
    try:
        words = [text] if os.path.exists(text) else system.words_of(text)
    except ValueError as error:
        raise UsageError(f"cannot read {option} ({error}): check its quotes") from None
    # As a source file it can be forked, and its draws recorded.
    if len(words) > 1 and re.fullmatch(r"python3?", words[0]) and words[1].endswith(".py"):
        del words[0]
    path = words and (words[0] if os.path.exists(words[0]) else shutil.which(words[0]))
    if not path:
        raise UsageError(f"{option} {text}: there is no such file or command")
    arguments = (
        os.path.abspath(word) if os.path.isfile(word) and not word.isdigit() else word
        for word in words[1:]
    )
    return Program(path, style, limits, tuple(arguments))

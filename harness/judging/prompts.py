"""Prompts, such as "Enter n: ", that a beginner's program prints before it reads."""

import re
from functools import lru_cache

from harness.data.blob import Blob
from harness.programs.runnable import Runnable

_MAX_OUTPUT_BYTES = 1 << 20
_LITERAL = rb"""(?P<quote>["'])(?P<text>(?:\\.|(?!(?P=quote))[^\\\n]){2,200})(?P=quote)"""
_IN_INPUT = re.compile(rb"\b(?:input|prompt|question)\s*\(\s*f?" + _LITERAL)
_PRINTS = rb"(?:print\w*\s*\(\s*f?|puts\s*\(\s*|cout\s*<<\s*|Write(?:Line)?\s*\(\s*)"
_IDLE = rb"(?:fflush|cout\.flush|int|long|double|float|char|[sS]tring)\b[^\n;=\"]{0,60};\s*"
_READS = rb"[^\n;\"]{0,80}?(?:scanf|cin\s*>>|getline|fgets|input\(|\.next|[rR]ead)"
# Text that is printed, where the next thing that the program does is to read.
_BEFORE_A_READ = re.compile(
    rb"%b%b(?=[^\n;]{0,60}[\n;]\s*(?:%b){0,3}%b)" % (_PRINTS, _LITERAL, _IDLE, _READS)
)
_FIELD = re.compile(rb"\\\{.*?\\\}|%l*[dsif]")


def without_prompts(program: Runnable, output: Blob) -> bytes | None:
    """Return an output without the program's prompts, or None if it holds none."""
    if len(output) > _MAX_OUTPUT_BYTES:
        return None
    prompts = _prompts_in(program.texts)
    if prompts is None:
        return None
    rest, number = prompts.subn(b"", bytes(output))
    return rest if number else None


@lru_cache
def _prompts_in(sources: tuple[bytes, ...]) -> re.Pattern[bytes] | None:
    found = [match for text in sources for match in _IN_INPUT.finditer(text)]
    found += [
        match
        for text in sources
        for match in _BEFORE_A_READ.finditer(text)
        if re.search(rb"[:?>]|\w \w", match["text"])
    ]
    texts = {re.sub(rb"\\[nt]", b" ", match["text"]).strip() for match in found}
    worded = sorted((text for text in texts if re.search(rb"[^\s\d]", _bare(text))), key=len)
    if not worded:
        return None
    prompts = b"|".join(_FIELD.sub(rb"\\w{0,20}", re.escape(text)) for text in reversed(worded))
    return re.compile(b"(?:%b) ?" % prompts)


def _bare(text: bytes) -> bytes:
    return _FIELD.sub(b"", re.escape(text)).replace(b"\\", b"")

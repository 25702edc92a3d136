"""What sets the names of a narrower spec's families apart, such as "n-le-1000-"."""

import re
from collections.abc import Sequence

from harness.authoring.rng import Rng

_SIGN_NAMES = {"<=": "le", "≤": "le", ">=": "ge", "≥": "ge", "!=": "ne", "<": "lt", ">": "gt"}


def family_prefix(rules: Sequence[str]) -> str:
    text = " ".join(rules)
    words = re.findall(r"[A-Za-z0-9]+|[<>!]=|[<>≤≥]", text)
    prefix = "".join(f"{_SIGN_NAMES.get(word, word)}-" for word in words)
    if len(prefix) > 30 or re.search(r"[^\w <=^]", text):
        return f"{prefix[:24].rstrip('-')}-{Rng(*rules).string(3)}-"
    return prefix

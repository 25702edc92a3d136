"""Putting a phrase together from words, mathematics and code."""

from collections.abc import Sequence

from harness.model.statement import Phrase, Span


def math(latex: str) -> Phrase:
    return (Span("math", latex),)


def code(text: str) -> Phrase:
    return (Span("code", text),)


def words(text: str) -> Phrase:
    return (Span("text", text),) if text else ()


def say(sentence: str, *parts: Phrase) -> Phrase:
    """Put each part in the place of a `{}`."""
    first, *others = sentence.split("{}")
    phrase = words(first)
    for part, text in zip(parts, others, strict=True):
        phrase += part + words(text)
    return phrase


def joined(between: str, phrases: Sequence[Phrase]) -> Phrase:
    return say(between.join(["{}"] * len(phrases)), *phrases)


def listed(phrases: Sequence[Phrase], word: str = "and") -> Phrase:
    """Return "a, b and c"."""
    *others, last = phrases
    return joined(f" {word} ", [joined(", ", others), last]) if others else last


def capitalised(phrase: Phrase) -> Phrase:
    first, *rest = phrase
    if first.kind != "text":
        return phrase
    return Span("text", first.text[0].upper() + first.text[1:]), *rest

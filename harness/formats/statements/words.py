"""The few words that are added to a statement, in its language."""

from functools import cache
from pathlib import Path

from harness.data.documents import read_toml
from harness.model.statement import DEFAULT_LANGUAGE

Words = dict[str, str]


def words_in(language: str) -> Words | None:
    """Return None for a language that has no row."""
    rows = _table()
    row = rows.get(language.partition("-")[0])
    return dict(zip(rows["keys"], row, strict=True)) if row else None


def words_or_english(language: str) -> Words:
    return words_in(language) or words_in(DEFAULT_LANGUAGE) or {}


@cache
def _table() -> dict[str, list[str]]:
    return read_toml(Path(__file__).with_name("words.toml"))

"""Which lines of an open test share text with a blind one, and so must not be quoted."""

from collections.abc import Iterable, Iterator

import regex

from noisymt.text.scripts import SPACED, UNSPACED

RUN = 5  # Words in a row, so that a copy is found even if its names or links were changed.
SHORT_RUNS = (3, 4)  # A shorter text may be a blind one without its handle.

_WORD = regex.compile(rf"{UNSPACED}|{SPACED}+")


def lines_sharing(rows: Iterable[Iterable[str]], blind: Iterable[str]) -> set[int]:
    """Each of `rows` has one line's texts, such as its source and its reference."""
    secret = {words for text in blind for run in (*SHORT_RUNS, RUN) for words in _runs(text, run)}
    if not secret:
        return set()
    runs_by_line = ((words for text in row for words in _runs(text, RUN)) for row in rows)
    return {at for at, runs in enumerate(runs_by_line) if not secret.isdisjoint(runs)}


def _runs(text: str, run: int) -> Iterator[tuple[str, ...]]:
    """Each run of words, or the whole of a shorter text."""
    if words := _WORD.findall(text.casefold()) or text.split():
        yield from (tuple(words[at : at + run]) for at in range(max(1, len(words) - run + 1)))

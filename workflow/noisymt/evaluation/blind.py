"""Which lines of an open test share text with a blind one, and so must not be quoted."""

from collections.abc import Iterable, Iterator
from itertools import chain

import regex

from noisymt.text.scripts import SPACED, UNSPACED

RUN = 5  # Words in a row, so that a copy is found even if its names or links were changed.
SHORT_RUNS = (3, 4)  # A shorter text may be a blind one without its handle.

_WORD = regex.compile(rf"{UNSPACED}|{SPACED}+")


def lines_sharing(rows: Iterable[Iterable[str]], blind: Iterable[str]) -> set[int]:
    """Each of `rows` has one line's texts, such as its source and its reference."""
    secret = set(chain.from_iterable(_runs(text, *SHORT_RUNS, RUN) for text in blind))
    if not secret:
        return set()
    runs_by_line = (chain(*(_runs(text, RUN) for text in row)) for row in rows)
    return {at for at, runs in enumerate(runs_by_line) if not secret.isdisjoint(runs)}


def _runs(text: str, *lengths: int) -> Iterator[tuple[str, ...]]:
    """Each run of words of these lengths, or the whole of a shorter text."""
    words = _WORD.findall(text.casefold()) or text.split()
    shifted = [words[start:] for start in range(min(max(lengths), len(words)))]
    return chain(*(zip(*shifted[:length], strict=False) for length in lengths))

"""Whether a word that training never had is likely to be another form of one that it had."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache

SHORTEST_STEM, LONGEST_ENDING = 3, 5
# One ending may replace another if this share of the other's stems, and this many, take both.
REGULAR_SHARE, FEWEST_STEMS = 0.15, 10


class Forms:
    def __init__(self, words: Iterable[str]) -> None:
        # Sorted both ways, as an index of every stem and ending takes long to make.
        self.words = sorted(words)
        self.reversed_words = sorted(word[::-1] for word in self.words)
        self.stems, self.may_replace = cache(self._stems), cache(self._may_replace)

    def is_regular(self, word: str) -> bool:
        """`offusquée` is, if training had `offusqué`, and many words in both -é and -ée."""
        return any(
            self.may_replace(ending, other)
            for stem, ending in _cuts(word)
            for other in _continuations(self.words, stem)
            if len(other) <= LONGEST_ENDING
        )

    def _stems(self, ending: str) -> set[str]:
        stems = _continuations(self.reversed_words, ending[::-1])
        return {stem[::-1] for stem in stems if len(stem) >= SHORTEST_STEM}

    def _may_replace(self, ending: str, other: str) -> bool:
        both = len(self.stems(ending) & self.stems(other))
        return both >= max(FEWEST_STEMS, REGULAR_SHARE * len(self.stems(other)))


def _continuations(words: list[str], start: str) -> list[str]:
    """What follows `start` in those of the sorted `words` that begin with it."""
    first, last = bisect_left(words, start), bisect_left(words, start + chr(sys.maxunicode))
    return [word[len(start) :] for word in words[first:last]]


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    first = max(SHORTEST_STEM, len(word) - LONGEST_ENDING)
    return ((word[:at], word[at:]) for at in range(first, len(word) + 1))

"""Whether a word that training never had is likely to be another form of one that it had."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

SHORTEST_STEM, LONGEST_ENDING = 3, 5
# One ending may replace another if this share of the other's stems, and this many, take both.
REGULAR_SHARE, FEWEST_STEMS = 0.15, 10


class Forms:
    def __init__(self, words: Iterable[str]) -> None:
        self.endings: dict[str, list[str]] = defaultdict(list)
        self.stems: dict[str, set[str]] = defaultdict(set)
        for stem, ending in (cut for word in words for cut in _cuts(word)):
            self.endings[stem].append(ending)
            self.stems[ending].add(stem)
        self.may_replace = cache(self._may_replace)

    def is_regular(self, word: str) -> bool:
        """`offusquée` is, if training had `offusqué`, and many words in both -é and -ée."""
        return any(
            self.may_replace(ending, other)
            for stem, ending in _cuts(word)
            for other in self.endings.get(stem, [])
        )

    def _may_replace(self, ending: str, other: str) -> bool:
        both = len(self.stems.get(ending, set()) & self.stems[other])
        return both >= max(FEWEST_STEMS, REGULAR_SHARE * len(self.stems[other]))


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    first = max(SHORTEST_STEM, len(word) - LONGEST_ENDING)
    return ((word[:at], word[at:]) for at in range(first, len(word) + 1))

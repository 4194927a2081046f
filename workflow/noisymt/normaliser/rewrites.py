"""Rewrites of a few characters, learnt from corrected words, that also mend words never seen."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

from rapidfuzz.distance import Levenshtein

LONGEST = 5  # Characters that a rewrite reads, with its context. `^` and `$` are a word's ends.
LEAST_LIKENESS = 0.35  # A correction that is less like its word is no respelling.
LEAST_CHANCE = 0.004


class Rewrites:
    def __init__(self, forms: Mapping[str, Mapping[str, int]]) -> None:
        """`forms` has what each word became. Words count once, however frequent."""
        self.seen = Counter(part for word in forms for part in {p for _, p in _parts(word)})
        used: Counter[tuple[str, str]] = Counter()
        for word, became in forms.items():
            for form in became:
                if form != word and Levenshtein.normalized_similarity(word, form) > LEAST_LIKENESS:
                    used.update(set(chain(*_rewrites_between(word, form))))
        self.chances: dict[str, dict[str, float]] = defaultdict(dict)
        for (old, new), count in sorted(used.items()):
            if (chance := (count - 0.7) / (self.seen[old] + 1)) > LEAST_CHANCE:
                self.chances[old][new] = chance

    def of(self, word: str) -> dict[str, float]:
        """Each text that one rewrite makes of the word, with the rewrite's chance."""
        marked = f"^{word}$"
        texts: dict[str, float] = {}
        for at, old in _parts(word):
            for new, chance in self.chances.get(old, {}).items():
                text = (marked[:at] + new + marked[at + len(old) :])[1:-1]
                if chance > texts.get(text, 0):
                    texts[text] = chance
        return texts

    def log_chance(self, word: str, form: str) -> float:
        """Of making all the changes that lie between the two."""
        total = 0.0
        for ways in _rewrites_between(word, form):
            chances = (self.chances.get(old, {}).get(new, 0) for old, new in ways)
            total += math.log10(max(chances, default=0) + LEAST_CHANCE / 10)
        return total


def _parts(word: str) -> Iterator[tuple[int, str]]:
    marked = f"^{word}$"
    for at in range(len(marked)):
        for end in range(at + 1, min(at + LONGEST, len(marked)) + 1):
            yield at, marked[at:end]


def _rewrites_between(word: str, form: str) -> Iterator[list[tuple[str, str]]]:
    """For each change, the rewrites that would make it, with more or less context."""
    old, new = f"^{word}$", f"^{form}$"
    for start, end, new_start, new_end in _changes(old, new):
        yield [
            (old[left:right], old[left:start] + new[new_start:new_end] + old[end:right])
            for left in range(max(start - 2, 0), start + 1)
            for right in range(end, min(end + 2, len(old)) + 1)
            if 0 < right - left <= LONGEST
        ]


def _changes(old: str, new: str) -> Iterator[tuple[int, int, int, int]]:
    """The stretches between those that both have."""
    start = new_start = 0
    for same in Levenshtein.editops(old, new).as_matching_blocks():
        if (start, new_start) != (same.a, same.b):
            yield start, same.a, new_start, same.b
        start, new_start = same.a + same.size, same.b + same.size

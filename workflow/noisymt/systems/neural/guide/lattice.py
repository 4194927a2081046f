"""All the ways in which a phrase table translates one source, from left to right."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from noisymt.core import layout
from noisymt.subwords import SPACE, Subwords, join
from noisymt.systems.neural.guide.table import (
    LONGEST_PHRASE,
    PhraseTable,
    Translation,
    Word,
    may_open,
    source_key,
    words_of,
)

SKIPPED, COPIED = -5, -3  # The scores of a word that is left out, and of one with no translation.
WORST_LOSS = 8  # A phrase with a greater loss is left out, to keep the lattice small.


class Lattice(NamedTuple):
    """State i lies before word i. States inside a phrase are numbered from -1 down.

    A loss is what a step takes off the best score that can still be reached. So it is never under
    0, and outputs that have got to different words can be compared.
    """

    # Of each arc. A phrase has one for each piece, and its loss is on the first.
    starts: list[int]
    ends: list[int]
    pieces: list[str]
    losses: list[float]
    skipping: list[float]  # For each state between words: the loss of skipping all before it.
    inner: int  # How many states lie inside phrases.


class Lattices:
    def __init__(self, folder: Path) -> None:
        self.table = PhraseTable(folder / layout.PHRASES)
        self.subwords = Subwords(folder / layout.VOCABULARY)
        self._translations = lru_cache(2**16)(self.table.__getitem__)
        self._capitalised = lru_cache(2**16)(self._with_a_capital)

    def of(self, source: list[str]) -> Lattice:
        words = words_of(self.subwords.as_known(source))
        keys = tuple(map(source_key, words))
        options = [list(self._options(words, keys, start)) for start in range(len(words))]
        best = [0.0] * (len(words) + 1)  # From each state to the last.
        for start in reversed(range(len(words))):
            onward = [score + best[end] for end, found in options[start] for score, _ in found]
            best[start] = max(SKIPPED + best[start + 1], *onward)

        skips = (here - SKIPPED - there for here, there in pairwise(best))
        lattice = Lattice([], [], [], [], list(accumulate(skips, initial=0.0)), inner=0)
        state = 0  # The last that was made inside a phrase.
        for start, phrases in enumerate(options):
            for end, translations in phrases:
                for score, pieces in translations:
                    if (loss := best[start] - score - best[end]) <= WORST_LOSS:
                        inside = range(state - 1, state - len(pieces), -1)
                        state -= len(inside)
                        lattice.starts.extend([start, *inside])
                        lattice.ends.extend([*inside, end])
                        lattice.pieces.extend(pieces)
                        lattice.losses.extend([loss] + [0] * len(inside))
        return lattice._replace(inner=-state)

    def _options(
        self, words: list[Word], keys: tuple[str, ...], start: int
    ) -> Iterator[tuple[int, list[Translation]]]:
        """The state after each phrase that starts here, with that phrase's translations."""
        # The second word may open the output, as where an article is dropped.
        opens = start == 1 or may_open(words, start) or join(words[start])[:1].isupper()
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1):
            found = self._translations(keys[start:end])
            if not found and end == start + 1:
                found = [Translation(COPIED, words[start])]
            yield end, found
            if opens:
                capitalised = (Translation(score, self._capitalised(p)) for score, p in found)
                yield end, [new for new, old in zip(capitalised, found, strict=True) if new != old]

    def _with_a_capital(self, pieces: Word) -> Word:
        first, *_ = words_of(pieces)
        if not (first[0].startswith(SPACE) and (text := join(first))[:1].islower()):
            return pieces
        capitalised = self.subwords.split(text[0].upper() + text[1:])
        return (*self.subwords.as_known(capitalised), *pieces[len(first) :])

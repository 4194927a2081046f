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


class Arc(NamedTuple):
    start: int
    end: int
    piece: str
    loss: float


class Lattice(NamedTuple):
    """State i lies before word i. States inside a phrase are numbered from -1 down.

    A loss is what a step takes off the best score that can still be reached. So it is never under
    0, and outputs that have got to different words can be compared.
    """

    arcs: list[Arc]
    skipping: list[float]  # For each state between words: the loss of skipping all before it.
    inner: int  # How many states lie inside phrases.


class Lattices:
    def __init__(self, folder: Path) -> None:
        self.table = PhraseTable(folder / layout.PHRASES)
        self.subwords = Subwords(folder / layout.VOCABULARY)
        self._capitalised = lru_cache(2**16)(self._with_a_capital)

    def of(self, source: list[str]) -> Lattice:
        words = words_of(self.subwords.as_known(source))
        options = [list(self._options(words, start)) for start in range(len(words))]
        best = [0.0] * (len(words) + 1)  # From each state to the last.
        for start in reversed(range(len(words))):
            onward = (score + best[end] for end, (score, _) in options[start])
            best[start] = max(SKIPPED + best[start + 1], *onward)

        arcs: list[Arc] = []
        inner = 0
        for start, phrases in enumerate(options):
            for end, (score, pieces) in phrases:
                if (loss := best[start] - score - best[end]) <= WORST_LOSS:
                    states = [start, *range(inner - 1, inner - len(pieces), -1), end]
                    inner -= len(pieces) - 1
                    for (here, there), piece in zip(pairwise(states), pieces, strict=True):
                        arcs.append(Arc(here, there, piece, loss if here == start else 0))
        skips = (here - SKIPPED - there for here, there in pairwise(best))
        return Lattice(arcs, list(accumulate(skips, initial=0.0)), -inner)

    def _options(self, words: list[Word], start: int) -> Iterator[tuple[int, Translation]]:
        """Each translation of a phrase that starts here, with the state after that phrase."""
        keys = [source_key(word) for word in words[start : start + LONGEST_PHRASE]]
        # The second word may open the output, as where an article is dropped.
        opens = start == 1 or may_open(words, start) or join(words[start])[:1].isupper()
        for length in range(1, len(keys) + 1):
            copy = [Translation(COPIED, words[start])] if length == 1 else []
            for score, pieces in self.table[keys[:length]] or copy:
                yield start + length, Translation(score, pieces)
                if opens and (capitalised := self._capitalised(pieces)) != pieces:
                    yield start + length, Translation(score, capitalised)

    def _with_a_capital(self, pieces: Word) -> Word:
        first, *_ = words_of(pieces)
        if not (first[0].startswith(SPACE) and (text := join(first))[:1].islower()):
            return pieces
        capitalised = self.subwords.split(text[0].upper() + text[1:])
        return (*self.subwords.as_known(capitalised), *pieces[len(first) :])

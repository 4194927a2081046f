"""The n-grams that outputs share with their references, counted for many lines at once.

sacreBLEU counts the same in Python's dictionaries, which takes over ten times as long.
"""

from collections.abc import Sequence
from itertools import chain, count, repeat

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Line = Sequence[str]  # A list of words, or a string, which is a sequence of characters.

_SYMBOLS = 2**31


class Ngrams:
    """Each n-gram is known by its last symbol, and by its line or the n-gram before that symbol."""

    def __init__(self, references: Sequence[Sequence[Line]], orders: int) -> None:
        lines, self.size = list(chain(*references)), len(references[0])
        is_text = isinstance(lines[0], str)
        self.words = None if is_text else dict(zip(dict.fromkeys(chain(*lines)), count(1)))
        symbols, lengths = self._encoded(lines)
        self.lengths = lengths.reshape(len(references), self.size)
        self.orders: list[tuple[Ints, Ints, Ints]] = []

        at, known, left = _starts(lengths)
        owners, known = np.divmod(known, self.size)
        places = np.arange(self.size)
        for order in range(orders):
            at, known, left, owners = (a[left > order] for a in (at, known, left, owners))
            keys, known = np.unique(known * _SYMBOLS + symbols[at + order], return_inverse=True)
            counts = np.bincount(owners * len(keys) + known, minlength=len(references) * len(keys))
            places = places[keys // _SYMBOLS]
            self.orders.append((keys, counts.reshape(len(references), -1), places))

    def matches(self, outputs: Sequence[Line], pooled: bool = False) -> tuple[Ints, Ints]:
        """The outputs' lengths, and their clipped matches by reference, line and order.

        If `pooled`, the references count as one, which has each n-gram as often as any of them.
        """
        symbols, lengths = self._encoded(outputs)
        matches = np.zeros((1 if pooled else len(self.lengths), self.size, len(self.orders)), int)
        at, known, left = _starts(lengths)
        for order, (keys, counts, places) in enumerate(self.orders):
            if not len(keys):
                break
            wanted = known * _SYMBOLS + symbols[np.minimum(at + order, len(symbols) - 1)]
            known = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
            is_shared = (keys[known] == wanted) & (left > order)
            at, known, left = at[is_shared], known[is_shared], left[is_shared]
            written = np.bincount(known, minlength=len(keys))
            for reference, most in enumerate([counts.max(axis=0)] if pooled else counts):
                matches[reference, :, order] = np.bincount(
                    places, np.minimum(written, most), self.size
                )
        return lengths, matches

    def _encoded(self, lines: Sequence[Line]) -> tuple[Ints, Ints]:
        lengths = np.fromiter(map(len, lines), int, len(lines))
        if self.words is None:
            encoded = "".join(map(str, lines)).encode("utf-32-le")
            return np.frombuffer(encoded, np.uint32).astype(int), lengths
        return np.fromiter(map(self.words.get, chain(*lines), repeat(0)), int), lengths


def ngram_counts(lengths: Ints, orders: int) -> Ints:
    """How many n-grams of each order a line of each length has."""
    counts: Ints = np.maximum(lengths[..., None] - np.arange(orders), 0)
    return counts


def _starts(lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """For each symbol: its position, its line, and how many symbols that line has from there on."""
    at, lines = np.arange(lengths.sum()), np.repeat(np.arange(len(lengths)), lengths)
    return at, lines, lengths.cumsum()[lines] - at

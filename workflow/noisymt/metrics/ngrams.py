"""The n-grams that outputs share with their references, counted for many lines at once.

sacreBLEU counts the same in Python's dictionaries, which takes over ten times as long.
"""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Encoder = Callable[[str], bytes]  # Gives a number for each of a line's symbols, as a `SYMBOL`.

SYMBOL = struct.Struct("<i")
_SYMBOLS = 2**31
_END = _SYMBOLS - 1  # Follows each line, and is in no n-gram.
_MISSING, _CROWDED = -1, -2


def characters(line: str) -> bytes:
    """Encodes all but the spaces."""
    return "".join(line.split()).encode("utf-32-le")


class Vocabulary(dict[str, bytes]):
    """Each word's tokens, as numbers. A word is tokenised when it is first seen."""

    def __init__(
        self, words_of: Callable[[str], list[str]], tokens_of: Callable[[str], Iterable[str]]
    ) -> None:
        self.words_of, self.tokens_of = words_of, tokens_of
        self.numbers = defaultdict[str, bytes](map(SYMBOL.pack, count()).__next__)

    def __missing__(self, word: str) -> bytes:
        self[word] = encoded = b"".join(map(self.numbers.__getitem__, self.tokens_of(word)))
        return encoded

    def encode(self, line: str) -> bytes:
        return b"".join(map(self.__getitem__, self.words_of(line)))


class _Order:
    """The references' n-grams of one length, numbered in the order of their lines.

    Each is known by its last symbol and its prefix: the number of the n-gram before that symbol,
    or else of its line.
    """

    def __init__(self, keys: Ints, prefix_bounds: Ints) -> None:
        self.keys = keys
        # Where each line's n-grams begin, and where the last line's end.
        self.bounds = np.searchsorted(self.keys, prefix_bounds * _SYMBOLS)
        # A hash table, as a binary search is slow. Each prefix has a row, so lines stay together.
        rows = max(int(prefix_bounds[-1]), 1)
        self.width = 2 ** (3 * len(self.keys) // rows).bit_length()
        slots = self._slots(self.keys // _SYMBOLS, self.keys)
        self.table = np.full(rows * self.width, _MISSING, np.int32)
        self.table[slots] = places = np.arange(len(slots))
        self.table[slots[self.table[slots] != places]] = _CROWDED

    def _slots(self, prefixes: Ints, symbols: Ints) -> Ints:
        slots: Ints = prefixes * self.width + (symbols & (self.width - 1))
        return slots

    def find(self, prefixes: Ints, symbols: Ints) -> tuple[Ints, Ints]:
        """The places of those n-grams that the references have, and their numbers."""
        wanted = prefixes * _SYMBOLS + symbols
        numbers = self.table.take(self._slots(prefixes, symbols)).astype(int)
        crowded = np.flatnonzero(numbers == _CROWDED)
        numbers[crowded] = np.searchsorted(self.keys, wanted[crowded])
        shared = np.flatnonzero(self.keys.take(numbers, mode="clip") == wanted)
        return shared, numbers.take(shared)


class Ngrams:
    def __init__(self, references: Sequence[Sequence[str]], encode: Encoder, orders: int) -> None:
        self.encode, self.size = encode, len(references[0])
        symbols, lines, lengths = self._encoded(chain(*references))
        self.lengths = lengths.reshape(len(references), self.size)
        self.orders: list[tuple[_Order, Ints]] = []  # With each n-gram's count in each reference.

        owners, known = np.divmod(lines, self.size)
        at, bounds = np.arange(len(symbols)), np.arange(self.size + 1)
        for _ in range(orders):
            inside = np.flatnonzero(symbols[at] != _END)
            at, known, owners = at[inside], known[inside], owners[inside]
            keys, known = np.unique(known * _SYMBOLS + symbols[at], return_inverse=True)
            order = _Order(keys, bounds)
            at, bounds, size = at + 1, order.bounds, len(keys)
            counts = np.bincount(owners * size + known, minlength=len(references) * size)
            self.orders.append((order, counts.reshape(len(references), size)))

    def matches(self, outputs: Sequence[str], pooled: bool = False) -> tuple[Ints, Ints]:
        """The outputs' lengths, and their clipped matches by reference, line and order.

        If `pooled`, the references count as one, which has each n-gram as often as any of them.
        """
        symbols, known, lengths = self._encoded(outputs)
        matches = np.zeros((1 if pooled else len(self.lengths), self.size, len(self.orders)), int)
        at = np.arange(len(symbols))
        for column, (order, counts) in enumerate(self.orders):
            if not len(order.keys):
                break
            shared, known = order.find(known, symbols.take(at))
            at = at.take(shared) + 1
            written = np.bincount(known, minlength=len(order.keys))
            clipped = np.minimum(written, counts.max(axis=0, keepdims=True) if pooled else counts)
            filled = np.flatnonzero(np.diff(order.bounds))
            matches[:, filled, column] = np.add.reduceat(clipped, order.bounds[filled], axis=1)
        return lengths, matches

    def _encoded(self, lines: Iterable[str]) -> tuple[Ints, Ints, Ints]:
        """The symbols of all the lines, each symbol's line, and each line's length."""
        encoded = list(map(self.encode, lines))
        lengths = np.fromiter(map(len, encoded), int, len(encoded)) // SYMBOL.size
        symbols = np.frombuffer(SYMBOL.pack(_END).join([*encoded, b""]), SYMBOL.format)
        return symbols.astype(int), np.repeat(np.arange(len(lengths)), lengths + 1), lengths


def ngram_counts(lengths: Ints, orders: int) -> Ints:
    """How many n-grams of each order a line of each length has."""
    counts: Ints = np.maximum(lengths[..., None] - np.arange(orders), 0)
    return counts

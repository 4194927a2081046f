"""How alike the lines of whole texts are, quickly and in any script.

A line's sketch is a set of bits, one for the hash of each run of bytes in it. Two lines are as
alike as their bits are correlated, so lines that share nothing have 0, whatever their lengths.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from noisymt.core.lines import batches
from noisymt.evaluation.resampling import Array

RUN = 5  # Bytes of UTF-8: five Latin letters, or nearly two Chinese characters.
HASH_BITS = 11
BITS = 2**HASH_BITS
COPY_FROM = 0.97  # In likeness.
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing.


class Sketches:
    def __init__(self, lines: Sequence[str]) -> None:
        self.bits = np.concatenate([_bits(batch) for batch in batches(lines, 2000)])
        self.sizes = _count(self.bits)

    def likeness(self, other: "Sketches", mine: Any = ..., theirs: Any = ...) -> Array:
        """Of each line to the same line of `other`, or of the lines that the two indexes choose."""
        shared = _count(self.bits[mine] & other.bits[theirs])
        one, two = self.sizes[mine], other.sizes[theirs]
        spread = np.sqrt(one * (BITS - one) * two * (BITS - two))
        return np.asarray((BITS * shared - one * two) / np.maximum(spread, 1))


def _count(bits: Array) -> Array:
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.uint16), float)


def _bits(lines: list[str]) -> Array:
    encoded = [f" {line.strip().lower()} ".encode() for line in lines]
    lengths = np.array([len(line) for line in encoded])
    # Eight bytes from each byte on, of which the shift keeps the first few.
    windows = np.ndarray(lengths.sum(), "<u8", b"".join([*encoded, bytes(8)]), strides=(1,))
    hashes = (windows << np.uint64(64 - 8 * RUN) >> np.uint64(64 - 8 * RUN)) * _SCRAMBLE
    line_of = np.repeat(np.arange(len(lines)), lengths)
    is_whole = np.arange(len(windows)) + RUN <= np.cumsum(lengths)[line_of]
    places = line_of * BITS + (hashes >> np.uint64(64 - HASH_BITS)).astype(int)
    bits = np.zeros(len(lines) * BITS, bool)
    bits[places[is_whole]] = True
    return np.packbits(bits).view(np.uint64).reshape(len(lines), -1)

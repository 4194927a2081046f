"""sacreBLEU's random draws, and the sums of line statistics over them.

Its own functions hold all draws in memory, and draw again for every score and every pair. These
draw a few at a time, once for all the arrays that they are given.
"""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from noisymt.core.errors import InputError
from noisymt.core.progress import meter
from noisymt.metrics.base import Floats

RESAMPLES = 1000
TRIALS = 10_000
CELLS_AT_ONCE = 2**21
WORD = 32  # NumPy draws booleans as the bits of such words.


def seed() -> int:
    if not (given := os.environ.get("SACREBLEU_SEED", "12345")).isdecimal():
        raise InputError(f"SACREBLEU_SEED: '{given}' is not a whole number.")
    return int(given)


def resampled(arrays: Sequence[NDArray[Any]]) -> list[Floats]:
    """Each array's sum over each of the bootstrap's resamples of its rows."""
    generator = np.random.default_rng(seed())

    def times_drawn(samples: int, lines: int) -> NDArray[Any]:
        drawn = generator.choice(lines, size=(samples, lines))
        drawn += lines * np.arange(samples)[:, None]
        return np.bincount(drawn.ravel(), minlength=samples * lines)

    return _weighted_sums(arrays, RESAMPLES, times_drawn)


def swapped(arrays: Sequence[NDArray[Any]]) -> list[Floats]:
    """Each array's sum over the rows that each trial of approximate randomisation swaps."""
    generator = np.random.default_rng(seed())

    def is_swapped(trials: int, lines: int) -> NDArray[Any]:
        words = generator.integers(2**WORD, size=-(-trials * lines // WORD), dtype=np.uint32)
        return np.unpackbits(words.view(np.uint8), count=trials * lines, bitorder="little")

    return _weighted_sums(arrays, TRIALS, is_swapped)


def _weighted_sums(
    arrays: Sequence[NDArray[Any]], draws: int, weights: Callable[[int, int], NDArray[Any]]
) -> list[Floats]:
    if not arrays:
        return []
    lines = len(arrays[0])
    # float32 is twice as fast, and exact for whole numbers up to 2^24.
    fits = all(
        np.issubdtype(own.dtype, np.integer) and lines * int(abs(own).max()) < 2**24
        for own in arrays
    )
    rows = np.hstack(arrays, dtype=np.float32 if fits else float)
    sums, step = (
        np.empty((draws, rows.shape[1]), rows.dtype),
        WORD * max(1, CELLS_AT_ONCE // WORD // lines),
    )
    with meter("resampling", total=draws, unit=" draws") as bar:
        for start in range(0, draws, step):
            size = min(step, draws - start)
            sums[start : start + size] = (
                weights(size, lines).reshape(size, -1).astype(rows.dtype) @ rows
            )
            bar.update(size)
    parts = np.hsplit(sums, np.cumsum([own.shape[1] for own in arrays])[:-1])
    return [part.astype(float, order="F") for part in parts]

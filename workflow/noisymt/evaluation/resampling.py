"""sacreBLEU's random draws, over documents, and the sums of statistics over those draws.

Its own functions hold all draws in memory, and draw again for every score and every pair. These
draw a few at a time, once for all the arrays that they are given.
"""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from noisymt.core.errors import InputError
from noisymt.core.progress import meter

RESAMPLES = 1000  # As in sacreBLEU.
DOCUMENT_RESAMPLES = 2000  # A margin then moves by under 2% with the seed.
TRIALS = 10_000
FEWEST_DOCUMENTS = 10  # With fewer, a bootstrap interval is far too narrow.
FEWEST_EFFECTIVE = 3  # With fewer, one document is most of the test.
CELLS_AT_ONCE = 2**19
WORD = 32  # NumPy draws booleans as the bits of such words.

Array = NDArray[Any]


def seed() -> int:
    if not (given := os.environ.get("SACREBLEU_SEED", "12345")).isdecimal():
        raise InputError(f"SACREBLEU_SEED: '{given}' is not a whole number.")
    return int(given)


class Documents:
    """The groups of lines that are drawn whole. With no documents, each line is one."""

    def __init__(self, names: Iterable[Hashable]) -> None:
        numbers: dict[Hashable, int] = {}
        self.of_line = np.array([numbers.setdefault(name, len(numbers)) for name in names], int)
        self.count = len(numbers)
        self.are_single_lines = self.count == len(self.of_line)
        self.resamples = RESAMPLES if self.are_single_lines else DOCUMENT_RESAMPLES
        self.effective_count = effective_count(np.bincount(self.of_line)) if self.count else 0
        self.are_enough = (
            self.count >= FEWEST_DOCUMENTS and self.effective_count >= FEWEST_EFFECTIVE
        )

    def of_lines(self, lines: Sequence[int]) -> "Documents":
        return Documents(self.of_line[list(lines)].tolist())

    def totals(self, rows: Array) -> Array:
        """Each document's sum of the rows of its lines."""
        if self.are_single_lines:
            return rows
        order = np.argsort(self.of_line, kind="stable")
        starts = np.searchsorted(self.of_line[order], np.arange(self.count))
        return np.add.reduceat(rows[order], starts)


def effective_count(weights: Array) -> float:
    """Kish's: how many documents of equal weight would tell as much as those of these weights."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def resampled(arrays: Sequence[Array], documents: Documents) -> list[Array]:
    """Each array's sum over each of the bootstrap's resamples."""
    generator = np.random.default_rng(seed())

    def times_drawn(samples: int, size: int) -> Array:
        drawn = generator.choice(size, size=(samples, size))
        drawn += size * np.arange(samples)[:, None]
        return np.bincount(drawn.ravel(), minlength=samples * size)

    return _weighted_sums(arrays, documents, documents.resamples, times_drawn)


def swapped(arrays: Sequence[Array], documents: Documents, trials: int) -> list[Array]:
    """Each array's sum over the documents that each trial of approximate randomisation swaps."""
    generator = np.random.default_rng(seed())

    def is_swapped(samples: int, size: int) -> Array:
        words = generator.integers(2**WORD, size=-(-samples * size // WORD), dtype=np.uint32)
        return np.unpackbits(words.view(np.uint8), count=samples * size, bitorder="little")

    return _weighted_sums(arrays, documents, trials, is_swapped)


def _weighted_sums(
    arrays: Sequence[Array], documents: Documents, draws: int, weights: Callable[[int, int], Array]
) -> list[Array]:
    if not arrays:
        return []
    rows, places = _distinct_columns(arrays)
    rows, size = documents.totals(rows), documents.count
    # float32 is twice as fast, and exact for whole numbers up to 2^24.
    fits = (
        np.issubdtype(rows.dtype, np.integer) and size * int(max(rows.max(), -rows.min())) < 2**24
    )
    rows = rows.astype(np.float32 if fits else float)
    sums = np.empty((draws, len(places)), rows.dtype, order="F")  # Formulas read by column.
    step = WORD * max(1, CELLS_AT_ONCE // WORD // size)
    with meter("resampling", total=draws, unit=" draws") as bar:
        for start in range(0, draws, step):
            samples = min(step, draws - start)
            drawn = weights(samples, size).reshape(samples, -1).astype(rows.dtype)
            sums[start : start + samples] = (rows.T @ drawn.T)[places].T  # In the order of `sums`.
            bar.update(samples)
    return np.hsplit(sums, np.cumsum([array.shape[1] for array in arrays])[:-1])


def _distinct_columns(arrays: Sequence[Array]) -> tuple[Array, list[int]]:
    """With each column's place among them. Many repeat, as the references' lengths do."""
    known: dict[tuple[np.dtype[Any], bytes], int] = {}
    keys = ((array.dtype, column.tobytes()) for array in arrays for column in array.T)
    places = [known.setdefault(key, len(known)) for key in keys]
    return np.array([np.frombuffer(content, kind) for kind, content in known]).T, places

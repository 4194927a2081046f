"""sacreBLEU's bootstrap and approximate randomisation, with its draws, on counts already made.

Its own functions draw again for every score and every pair, which would double a report's time.
"""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from sacrebleu.significance import estimate_ci

from noisymt.errors import InputError

RESAMPLES = 1000
TRIALS = 10_000
LEVEL = 0.05
TIE = 1e-9

Formula = Callable[[list[float]], float]
BulkFormula = Callable[[NDArray[np.float64]], NDArray[np.float64]]


def interval(counts: NDArray[np.int64], formula: Formula) -> tuple[float, float, int]:
    """The ends of sacreBLEU's μ ± margin, at 95%, and the seed that it drew with."""
    seed = _seed()
    totals = _resamples(len(counts), seed) @ counts
    mean, margin = estimate_ci(np.array([formula(row) for row in totals.tolist()]))
    return float(mean - margin), float(mean + margin), seed


def p_value(first: NDArray[np.int64], second: NDArray[np.int64], formula: BulkFormula) -> float:
    one, other = (rows.sum(axis=0, keepdims=True, dtype=float) for rows in (first, second))
    real = abs(formula(one) - formula(other))
    # As floats, and a few trials at a time, the sums are fast, small, and still exact.
    gaps = (first - second).astype(float)
    moved = np.vstack([some @ gaps for some in np.split(_swaps(len(first), _seed()), 100)])
    shuffled = abs(formula(other + moved) - formula(one - moved))
    # sacreBLEU leaves out the shuffles that equal the real difference, which makes p too small.
    return (int((shuffled > real - TIE).sum()) + 1) / (TRIALS + 1)


@lru_cache(1)
def _resamples(lines: int, seed: int) -> NDArray[np.float64]:
    """How often each resample holds each line."""
    drawn = np.random.default_rng(seed).choice(lines, size=(RESAMPLES, lines))
    return np.array([np.bincount(row, minlength=lines) for row in drawn], dtype=float)


@lru_cache(1)
def _swaps(lines: int, seed: int) -> NDArray[np.bool_]:
    """Which lines each trial swaps between the two systems."""
    return np.random.default_rng(seed).integers(2, size=(TRIALS, lines), dtype=bool)


def _seed() -> int:
    if not (seed := os.environ.get("SACREBLEU_SEED", "12345")).isdecimal():
        raise InputError(f"SACREBLEU_SEED: '{seed}' is not a whole number.")
    return int(seed)


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected, so that the chance of any false finding among them all is at most the level."""
    corrected, highest = list(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected

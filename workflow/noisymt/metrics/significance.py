"""sacreBLEU's bootstrap and approximate randomisation, run on counts that are already made.

Its public functions start again from the text, which would take most of a report's time.
"""

import math
import os
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu import significance

from noisymt.errors import InputError

RESAMPLES = 1000
TRIALS = 10_000
LEVEL = 0.05
TIE = 1e-9

Formula = Callable[[list[float]], float]


class _Value(NamedTuple):
    score: float


class _Counted:
    """A metric as sacreBLEU's tests expect one, whose "text" is its counts."""

    def __init__(self, formula: Formula) -> None:
        self.formula = formula

    def _extract_corpus_statistics(self, counts: Any, references: None) -> Any:
        return counts

    def _aggregate_and_compute(self, counts: Any) -> _Value:
        return self._compute_score_from_stats(counts[0] if len(counts) == 1 else counts.sum(0))

    def _compute_score_from_stats(self, totals: Any) -> _Value:
        return _Value(self.formula(totals.tolist()))


def interval(counts: NDArray[np.int64], formula: Formula) -> tuple[float, float, int]:
    """The ends of sacreBLEU's μ ± margin, at 95%, and the seed that it drew with."""
    seed = _seed()
    _, values = significance._bootstrap_resample(counts, _Counted(formula), RESAMPLES)
    mean, margin = significance.estimate_ci(np.array(values)[:, 0])
    return float(mean - margin), float(mean + margin), seed


def p_value(first: NDArray[np.int64], second: NDArray[np.int64], formula: Formula) -> float:
    metric = _Counted(formula)
    baseline, other = (metric._aggregate_and_compute(counts).score for counts in (first, second))
    if abs(baseline - other) <= TIE:
        return 1.0
    # sacreBLEU counts only the shuffles that exceed the real difference, which makes p too small
    # where many equal it. So it is told of a difference that is smaller by a hair.
    nearer = _Value(baseline + math.copysign(TIE, other - baseline))
    # As floats, the sums over shuffles are fast matrix products, and are still exact.
    _, found = significance._paired_ar_test(
        {"": (first.astype(float), nearer)},
        "",
        second.astype(float),
        references=None,
        metrics={"": metric},
        n_samples=TRIALS,
        seed=_seed(),
    )
    return float(found[""].p_value)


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

"""Scores, intervals, subsets and paired tests, from any metric's statistics for each line.

The bootstrap and the approximate randomisation are sacreBLEU's, with its draws. Its own functions
draw again for every score and every pair, which would double a report's time.
"""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import cycle, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sacrebleu.significance import estimate_ci

from noisymt.errors import InputError
from noisymt.metrics.base import Metric

RESAMPLES = 1000
TRIALS = 10_000
LEVEL = 0.05
TIE = 1e-9
GROUP_SEED = 12345
FEWEST_GROUPS = 10  # With fewer, a bootstrap interval is far too narrow.

_composed = partial(unicodedata.normalize, "NFC")


class Score(NamedTuple):
    value: float
    signature: str = ""
    low: float | None = None
    high: float | None = None


class Statistics(NamedTuple):
    metric: Metric
    rows: NDArray[Any]  # One for each line.
    references: int = 1
    is_composed: bool = False  # Whether composing its Unicode changed a line.

    def of_lines(self, lines: Sequence[int]) -> "Statistics":
        return self._replace(rows=self.rows[list(lines)])

    def value(self) -> float:
        return self.metric.score(self.rows.sum(axis=0).tolist())

    def score(self) -> Score:
        """A metric of quality gets its signature, and sacreBLEU's μ ± margin at 95%."""
        if not self.metric.is_quality:
            return Score(self.value())
        totals = _resamples(len(self.rows), seed := _seed()) @ self.rows
        mean, margin = map(float, estimate_ci(self.metric.scores(totals)))
        signature = self.metric.signature(self.references, RESAMPLES, seed)
        signature += "|unicode:nfc" * self.is_composed
        return Score(self.value(), signature, mean - margin, mean + margin)


def count(
    metric: Metric,
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    sources: Iterable[str] | None = None,
) -> Statistics:
    """`references` holds all the lines of each reference."""
    references, rows, is_composed = list(references), [], False
    lines = zip(sources or repeat(""), zip(outputs, *references, strict=True), strict=bool(sources))
    for source, written in lines:
        output, *wanted = composed = tuple(map(_composed, written))
        is_composed |= composed != written
        rows.append(metric.statistics(_composed(source), output, _without_gaps(wanted)))
    return Statistics(metric, np.array(rows), len(references), is_composed)


def _without_gaps(references: list[str]) -> list[str]:
    """An empty reference would spare short outputs BLEU's penalty. A repeated one does nothing."""
    given = next(filter(str.strip, references), "")
    return [text if text.strip() else given for text in references]


def paired_difference(first: Statistics, second: Statistics) -> Score:
    """The first score less the second. Each row is a group of lines, which is resampled whole."""
    metric, groups, difference = first.metric, len(first.rows), first.value() - second.value()
    if groups < FEWEST_GROUPS:
        return Score(difference)
    generator = np.random.default_rng(GROUP_SEED)
    draws = generator.multinomial(groups, [1 / groups] * groups, RESAMPLES).astype(float)
    resampled = metric.scores(draws @ first.rows) - metric.scores(draws @ second.rows)
    signature = f"tok:{metric.tokeniser}|resampled:groups|bs:{RESAMPLES}|seed:{GROUP_SEED}"
    return Score(difference, signature, *np.percentile(resampled, [2.5, 97.5]).tolist())


def p_value(first: Statistics, second: Statistics) -> float:
    formula = first.metric.scores
    one, other = (s.rows.sum(axis=0, keepdims=True, dtype=float) for s in (first, second))
    real = abs(formula(one) - formula(other))
    # As floats, and a few trials at a time, the sums are fast, small, and still exact.
    gaps = (first.rows - second.rows).astype(float)
    moved = np.vstack([some @ gaps for some in np.split(_swaps(len(gaps), _seed()), 100)])
    shuffled = abs(formula(other + moved) - formula(one - moved))
    # sacreBLEU leaves out the shuffles that equal the real difference, which makes p too small.
    # A shuffle with no score counts against the difference too.
    return (TRIALS - int((shuffled <= real - TIE).sum()) + 1) / (TRIALS + 1)


def p_over_seeds(first: list[Statistics], second: list[Statistics]) -> float:
    """A difference counts only if every seed shows it, and in the same direction."""
    more, fewer = sorted([first, second], key=len, reverse=True)
    pairs = list(zip(more, cycle(fewer)))
    if len({a.value() > b.value() for a, b in pairs}) > 1:
        return 1.0
    return max(p_value(a, b) for a, b in pairs)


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
    """Corrects p-values, so that any false finding among them is no likelier than the level."""
    corrected, highest = list(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(1.0, highest)
    return corrected

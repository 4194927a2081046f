"""How much each system loses to noise, on the whole test and to each kind."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from noisymt.metrics import Floats, Statistics
from noisymt.metrics.statistics import FEWEST_GROUPS, holm, resampled_scores

Key = tuple[str, str]  # A system and a metric.
Counted = Mapping[Key, Statistics]

Z = 1.96  # Standard errors to each end of a 95% interval.
STEP = 1e-3  # Of a line, for a metric's slope.


class Drop(NamedTuple):
    """How much worse the noisy score is than the clean one."""

    clean: float
    noisy: float
    value: float
    resamples: Floats  # There are none for a few lines.

    def interval(self) -> list[float]:
        ends = np.percentile(self.resamples, [2.5, 97.5]) if len(self.resamples) else [math.nan] * 2
        return list(ends)


def drops(clean: Counted, noisy: Counted) -> dict[Key, Drop]:
    """Both scores of every system are resampled on the same lines."""
    both = [counted[key] for key in clean for counted in (clean, noisy)]
    is_enough = all(len(own.rows) >= FEWEST_GROUPS for own in both)
    resamples = resampled_scores(both) if is_enough else [np.zeros(0)] * len(both)
    found = {}
    for key, one, other in zip(clean, resamples[::2], resamples[1::2], strict=True):
        sign, before, after = _sign(clean[key]), clean[key].value(), noisy[key].value()
        found[key] = Drop(before, after, sign * (before - after), sign * (one - other))
    return found


def _sign(statistics: Statistics) -> int:
    return -1 if statistics.metric.better == "lower" else 1


def drop_tests(
    found: Mapping[str, Drop], lines: int
) -> Iterator[tuple[str, str, float, float, float]]:
    """Each pair of systems, the one that loses less first: its drop less the other's, p, Holm's p.

    Swapping two systems' lines would test that they are alike in every way. Two can differ in
    quality and lose the same, so the difference is set against its bootstrap's standard error.
    """
    ranked = sorted((s for s in found if len(found[s].resamples)), key=lambda s: found[s].value)
    rows = []
    for first, second in combinations(ranked, 2):
        gap, gaps = (
            found[first].value - found[second].value,
            found[first].resamples - found[second].resamples,
        )
        error = float(gaps.std()) * math.sqrt(lines / (lines - 1))
        p = math.erfc(abs(gap) / error / math.sqrt(2)) if error > 1e-9 else float(abs(gap) < 1e-9)
        rows.append((first, second, gap, p))
    return ((*row, p) for row, p in zip(rows, holm([row[-1] for row in rows]), strict=True))


def label_costs(
    clean: Statistics, noisy: Statistics, labelled: Mapping[str, Sequence[int]]
) -> dict[str, tuple[float, float, float]]:
    """What each label adds to the drop with the others held fixed, and its 95% interval.

    This is a weighted least-squares fit of each line's drop to its labels. A label with few lines,
    or one that the others determine, has no cost.
    """
    labels = [label for label, lines in labelled.items() if len(lines) >= FEWEST_GROUPS]
    sizes = clean.metric.sizes(clean.rows) + noisy.metric.sizes(noisy.rows)
    if not (labels and sizes.any()):
        return {}
    design = np.zeros((len(sizes), len(labels) + 1))
    for column, label in enumerate(labels):
        design[labelled[label], column] = 1
    design[:, -1] = not design.any(axis=1).all()  # What lines lose anyway, if some can show that.
    weights = sizes / sizes.sum()
    # Each line's part of the drop. Divided by its weight, that is the drop on such lines.
    parts = _sign(clean) * (_parts(clean, weights) - _parts(noisy, weights))
    moments = design.T @ (design * weights[:, None])
    inverse = np.linalg.pinv(moments, hermitian=True, rtol=1e-12)
    influence = design @ inverse
    costs = influence.T @ parts
    leverage = np.minimum((influence * design).sum(axis=1) * weights, 0.99)
    residuals = (parts - weights * (design @ costs)) / (1 - leverage)  # As in the HC3 estimator.
    margins = Z * np.sqrt((influence**2).T @ residuals**2)
    is_known = np.diag(inverse @ moments) > 1 - 1e-6
    return {
        label: (cost, cost - margin, cost + margin)
        for label, cost, margin, known in zip(labels, costs, margins, is_known, strict=False)
        if known
    }


def _parts(statistics: Statistics, weights: Floats) -> Any:
    """Each line's share of the score, by the metric's slope. The shares add up to the score."""
    total, formula = (
        statistics.rows.sum(axis=0, keepdims=True, dtype=float),
        statistics.metric.scores,
    )
    [whole] = formula(total)
    return weights * whole + (formula(total + STEP * statistics.rows) - whole) / STEP

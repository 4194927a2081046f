"""What each kind of noise adds to a drop, by a weighted least-squares fit of each line's drop."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from noisymt.evaluation.counts import CLEAN, Counts, Key
from noisymt.evaluation.resampling import Array, Documents, effective_count
from noisymt.evaluation.significance import Runs, uncertainty_of
from noisymt.metrics import Floats, Statistics

STEP = 1e-3  # Of a line, for a metric's slope.
LEAST_EFFECTIVE_DOCUMENTS = 2  # An effect that hangs on one document has no variance to see.


class LabelEffect(NamedTuple):
    cost: float
    cost_low: float
    cost_high: float


def label_effects(
    counts: Counts, keys: Sequence[Key], labelled: Mapping[str, Sequence[int]]
) -> dict[tuple[Key, str], LabelEffect]:
    """By key and label. A label in few documents has none, nor has one that others determine."""
    effects: dict[tuple[Key, str], LabelEffect] = {}
    for alike, shared in counts.by_shared_lines((key, key.ending(CLEAN)) for key in keys):
        kept = np.flatnonzero(counts.is_scored(*alike[0]))
        places = {
            label: np.flatnonzero(np.isin(kept, lines)).tolist()
            for label, lines in labelled.items()
        }
        effects |= _effects(shared, [key for key, _ in alike], places)
    return effects


def _effects(
    counts: Counts, keys: Sequence[Key], labelled: Mapping[str, Sequence[int]]
) -> dict[tuple[Key, str], LabelEffect]:
    documents = counts.documents
    labels = [label for label, lines in labelled.items() if documents.of_lines(lines).are_enough]
    design = np.zeros((len(documents.of_line), len(labels) + 1))
    for column, label in enumerate(labels):
        design[labelled[label], column] = 1
    is_labelled = np.asarray(design.any(axis=1))
    design[:, -1] = 1  # What lines lose whatever their labels.
    # A few lines with no label would be the yardstick of every effect, so they are left out.
    is_fitted = is_labelled | documents.of_lines(np.flatnonzero(~is_labelled).tolist()).are_enough
    return {
        (key, labels[column]): effect
        for key in keys
        for column, effect in _fit(counts, key, design, is_fitted).items()
    }


def _fit(counts: Counts, key: Key, design: Array, is_fitted: Array) -> dict[int, LabelEffect]:
    runs = list(zip(counts.statistics[key.ending(CLEAN)], counts.statistics[key], strict=True))
    metric = runs[0][0].metric
    sizes = sum(metric.sizes(statistics.rows) for run in runs for statistics in run)
    if not np.any(sizes * is_fitted):
        return {}
    weights = sizes / np.sum(sizes)
    # Each line's part of each seed's drop. Divided by its weight, that is the drop on such lines.
    parts = np.array([_parts(clean, weights) - _parts(noisy, weights) for clean, noisy in runs])
    parts, weights = metric.sign * parts * is_fitted, weights * is_fitted

    moments = design.T @ (design * weights[:, None])
    inverse = np.linalg.pinv(moments, hermitian=True, rtol=1e-12)
    influence = design @ inverse
    leverage = np.minimum((influence * design).sum(axis=1) * weights, 0.99)
    residuals = (parts - weights * (parts @ influence @ design.T)) / (1 - leverage)  # As in HC3.
    return {
        column: effect
        for column, contrast in _contrasts(moments, inverse).items()
        if (effect := _effect(influence @ contrast, parts, residuals, weights, counts.documents))
    }


def _contrasts(moments: Array, inverse: Array) -> dict[int, Floats]:
    """For each label that has an effect, the combination of coefficients that gives it.

    Where every line has exactly one of some labels, none can be added with the rest held fixed.
    Each is then set against the lines of the others.
    """
    projection, alone = inverse @ moments, np.eye(len(moments))

    def is_estimable(contrast: Floats) -> bool:
        return bool(abs(contrast @ projection - contrast).max() < 1e-6)

    is_determined = np.array([not is_estimable(contrast) for contrast in alone])
    contrasts = {}
    for column, contrast in enumerate(alone[:-1]):
        alternatives = np.diag(moments) * (is_determined & (moments[column] == 0))
        if is_determined[column] and alternatives.any():
            contrast = contrast - alternatives / alternatives.sum()
        if is_estimable(contrast):
            contrasts[column] = contrast
    return contrasts


def _effect(
    influence: Floats, parts: Floats, residuals: Floats, weights: Floats, documents: Documents
) -> LabelEffect | None:
    """`influence` says how much each line's part counts in this effect."""
    effective = effective_count(documents.totals(influence**2 * weights))
    if effective < LEAST_EFFECTIVE_DOCUMENTS:
        return None
    by_seed, deviations = parts @ influence, documents.totals((residuals * influence).T).T
    cost = float(by_seed.mean())
    return LabelEffect(cost, *uncertainty_of([Runs(by_seed, deviations)], effective).interval(cost))


def _parts(statistics: Statistics, weights: Floats) -> Any:
    """Each line's share of the score. The shares add up to the score."""
    return weights * statistics.value() + influences(statistics)


def influences(statistics: Statistics) -> Any:
    """What each line moves the score by, from the metric's slope. These add up to 0."""
    total = statistics.rows.sum(axis=0, keepdims=True, dtype=float)
    [whole] = statistics.metric.scores(total)
    return (statistics.metric.scores(total + STEP * statistics.rows) - whole) / STEP

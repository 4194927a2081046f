"""Each metric's formula for many rows of summed counts at once.

Only the shuffles of a significance test use these, because sacreBLEU takes a row at a time and a
report has millions. Every score and interval that is shown is sacreBLEU's own.
"""

import numpy as np
from numpy.typing import NDArray
from sacrebleu import CHRF

Floats = NDArray[np.float64]


def bleu(totals: Floats) -> Floats:
    length, reference_length = totals[:, 0], totals[:, 1]
    matches, ngrams = np.split(totals[:, 2:], 2, axis=1)
    # sacreBLEU's `exp` smoothing: the kth order with no match counts as 1 / 2^k of one.
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=1))
    precision = _divide(smoothed, ngrams).prod(axis=1) ** (1 / ngrams.shape[1])
    brevity = np.exp(np.minimum(0, 1 - _divide(reference_length, length)))
    return np.where(matches.any(axis=1), 100 * brevity * precision, 0)


def chrf(totals: Floats) -> Floats:
    output, reference, matches = totals.reshape(len(totals), -1, 3).T
    orders = ((output > 0) & (reference > 0)).sum(axis=0)
    precision, recall = (
        _divide(_divide(matches, ngrams).sum(axis=0), orders) for ngrams in (output, reference)
    )
    weight = CHRF.BETA**2
    return _divide(100 * (1 + weight) * precision * recall, weight * precision + recall)


def ratio(totals: Floats) -> Floats:
    return _divide(totals[:, 0], totals[:, 1])


def _divide(above: Floats, below: Floats) -> Floats:
    """Zero where there is nothing to divide by."""
    return np.divide(above, below, out=np.zeros(above.shape), where=below != 0)

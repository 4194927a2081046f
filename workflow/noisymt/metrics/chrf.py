"""chrF, the F-score of character n-grams."""

from typing import Any

from sacrebleu import CHRF

from noisymt.metrics import Floats, divide
from noisymt.metrics.sacre import SacreMetric

_SCORER = CHRF()


class Chrf(SacreMetric):
    name, label = "chrf", "chrF"

    def scorer(self) -> Any:
        return _SCORER

    def scores(self, totals: Floats) -> Floats:
        output, reference, matches = totals.reshape(len(totals), -1, 3).T
        orders = ((output > 0) & (reference > 0)).sum(axis=0)
        precision, recall = (
            divide(divide(matches, ngrams).sum(axis=0), orders) for ngrams in (output, reference)
        )
        weight = CHRF.BETA**2
        return divide(100 * (1 + weight) * precision * recall, weight * precision + recall)

"""What sacreBLEU's metrics share. Their tokens, scores and signatures are its own."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from noisymt.metrics.base import InBlocks


class SacreMetric(InBlocks):
    credit = "sacreBLEU"

    @abstractmethod
    def scorer(self) -> Any: ...

    def score(self, totals: Sequence[float]) -> float:
        return float(self.scorer()._compute_score_from_stats(list(totals)).score)

    def signature(self, references: int, resamples: int, seed: int) -> str:
        scorer = self.scorer()
        scorer.num_refs, scorer.n_bootstrap, scorer.seed = references, resamples, seed
        return str(scorer.get_signature())

"""What sacreBLEU's metrics share. Their statistics, scores and signatures are its own."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from noisymt.metrics.base import Metric


class SacreMetric(Metric):
    credit = "sacreBLEU"

    @abstractmethod
    def scorer(self) -> Any:
        """Returns the same object each time, so that its lines can be remembered."""

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        return _of_line(self.scorer(), output, *references)

    def score(self, totals: Sequence[float]) -> float:
        return float(self.scorer()._compute_score_from_stats(list(totals)).score)

    def signature(self, references: int, resamples: int, seed: int) -> str:
        scorer = self.scorer()
        scorer.num_refs, scorer.n_bootstrap, scorer.seed = references, resamples, seed
        return str(scorer.get_signature())


@lru_cache(2**17)  # Most lines stay the same when they are masked, or their unknowns replaced.
def _of_line(scorer: Any, output: str, *references: str) -> list[float]:
    return list(scorer._extract_corpus_statistics([output], [[r] for r in references])[0])

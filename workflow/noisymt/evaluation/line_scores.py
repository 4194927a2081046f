"""Metrics that are a mean over lines: imported from files, or computed by a learnt model."""

import re
from collections.abc import Sequence

import numpy as np

from noisymt.evaluation.test_set import LineScores, Text
from noisymt.metrics import Statistics
from noisymt.metrics.given import Mean
from noisymt.metrics.statistics import unreferenced

# Papers give these as percentages, though their packages give fractions.
IN_PERCENT = re.compile("comet|bert|bleurt", re.IGNORECASE)
LARGEST_FRACTION = 2


class LineMean(Mean):
    is_quality = True

    def __init__(self, name: str, scores: LineScores) -> None:
        super().__init__(name, name, scores.lower_is_better)
        texts = (*scores.noisy.values(), *scores.clean.values())
        is_small = not any(abs(value) > LARGEST_FRACTION for values in texts for value in values)
        self.scale = 100 if is_small and IN_PERCENT.search(name) else 1
        self.origin, self.per = scores.origin, scores.per

    def of_lines(self, values: Sequence[float], references: list[Text]) -> Statistics:
        """A rate of errors is weighted by length, so that its mean is the whole test's rate."""
        weights = np.ones(len(values))
        if self.per:
            lines = (filter(str.strip, texts) for texts in zip(*references, strict=True))
            lengths = ([*map(self._length, texts)] for texts in lines)
            weights = np.array([sum(each) / max(len(each), 1) for each in lengths])
        weights[np.isnan(values)] = 0
        statistics = self.of(self.scale * np.nan_to_num(values), weights)
        return statistics.without(unreferenced(references))

    def _length(self, reference: str) -> int:
        return len(reference.split() if self.per == "word" else reference.strip())

    def signature(self, references: int, resamples: int, seed: int) -> str:
        mean = f"mean-per-reference-{self.per}" if self.per else "mean-of-lines"
        rest = f"scale:{self.scale}|better:{self.better}|bs:{resamples}|seed:{seed}"
        return f"{self.origin}|{mean}|{rest}"

"""Metrics whose numbers for each line are given: by the flags, by a model or by a user's file."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from noisymt.metrics import Ratio, Statistics


class Mean(Ratio):
    needs_references, may_lack_lines = False, True

    def __init__(self, name: str, label: str, lower_is_better: bool, meaning: str = "") -> None:
        super().__init__()
        self.name, self.label, self.meaning = name, label, meaning
        self.better = "lower" if lower_is_better else "higher"

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        raise TypeError(f"{self.name} is given its numbers; use `of`.")

    def of(self, values: NDArray[Any], weights: NDArray[Any] | None = None) -> Statistics:
        weights = np.ones_like(values) if weights is None else weights
        return Statistics(self, np.column_stack([values * weights, weights]))

    def sizes(self, rows: NDArray[Any]) -> NDArray[Any]:
        return rows[:, 1]

    def score(self, totals: Sequence[float]) -> float:
        return totals[0] / totals[1] if totals[1] else math.nan


class Total(Mean):
    """A count, such as that of a source's links."""

    def __init__(self) -> None:
        super().__init__("total", "total", lower_is_better=False)

    def score(self, totals: Sequence[float]) -> float:
        return totals[0]

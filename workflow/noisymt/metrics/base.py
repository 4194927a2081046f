"""What a metric is: statistics that add up over lines, and a score from their sum."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from noisymt.parts import METRICS
from noisymt.text.languages import Tokeniser

Floats = NDArray[np.float64]
Block = tuple[str, ...]  # Consecutive lines of one text.


class Metric(ABC):
    name: str  # What scores.tsv calls it.
    label: str  # What a table's heading calls it.
    better: Literal["higher", "lower"] | None = "higher"
    needs_source: bool = False
    needs_references: bool = True
    is_quality: bool = True  # Such a metric gets an interval, a drop, and a place in the ranking.
    is_basic: bool = True  # Whether `noisymt score` gives it, if it is of quality.
    is_slow: bool = False  # Such a metric is counted only when it is asked for.
    may_lack_lines: bool = False  # Whether statistics of 0 mean that a line has no score.
    takes_blank_references: bool = False  # If not, another of the line's references stands in.
    limits: tuple[float, float] = (-math.inf, math.inf)  # Where its intervals are cut off.
    style: str = ".1f"
    meaning: str = ""  # A sentence for a table's notes.
    credit: str = "noisymt"
    beside: tuple[str, ...] = ()  # Metrics that a table of this one shows too.

    def __init__(self, tokeniser: Tokeniser = "13a", language: str = "") -> None:
        """`language` is the code of the output's language, if that is known."""
        self.tokeniser, self.language = tokeniser, language

    @property
    def sign(self) -> int:
        """Makes a better score a larger one."""
        return -1 if self.better == "lower" else 1

    @abstractmethod
    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        """Returns the same number of values for every line."""

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        """The statistics of each line."""
        lines = zip(sources, outputs, *references, strict=True)
        return np.array([self.statistics(s, output, wanted) for s, output, *wanted in lines])

    def sizes(self, rows: NDArray[Any]) -> NDArray[Any]:
        """How much each line weighs in the score."""
        return np.ones(len(rows))

    @abstractmethod
    def score(self, totals: Sequence[float]) -> float:
        """The score from summed statistics, or NaN if the lines give it nothing to measure."""

    def scores(self, totals: Floats) -> Floats:
        """The score of each row. Resampling asks for thousands, so a metric may do this faster."""
        return np.array([self.score(row) for row in totals.tolist()])

    def signature(self, references: int, resamples: int, seed: int) -> str:
        """All that a reader needs in order to get the same score and interval."""
        return f"nrefs:{references}|bs:{resamples}|seed:{seed}"


class InBlocks(Metric):
    """A metric that is faster on many lines at once."""

    @abstractmethod
    def rows(
        self, sources: Block, outputs: Block, references: tuple[Block, ...]
    ) -> NDArray[Any]: ...

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        return list(self.rows((source,), (output,), tuple((text,) for text in references))[0])


class Ratio(Metric):
    """A numerator over a denominator. It has no interval, since ± a margin could go below 0."""

    is_quality = False

    def score(self, totals: Sequence[float]) -> float:
        return totals[0] / totals[1] if totals[1] else 0

    def scores(self, totals: Floats) -> Floats:
        return divide(totals[:, 0], totals[:, 1])


def divide(above: Floats, below: Floats) -> Floats:
    """Divides, and gives 0 where the divisor is 0."""
    if np.all(below):  # A mask would take several times as long as the division.
        return np.divide(above, below, out=np.empty(above.shape))
    return np.divide(above, below, out=np.zeros(above.shape), where=below != 0)


@cache
def metrics() -> dict[str, type[Metric]]:
    """Those that are always counted."""
    return {metric.name: metric for metric in METRICS.classes() if not metric.is_slow}


@cache
def slow_metrics() -> dict[str, type[Metric]]:
    return {metric.name: metric for metric in METRICS.classes() if metric.is_slow}


def quality_metrics(tokeniser: Tokeniser) -> list[Metric]:
    return [metric(tokeniser) for metric in metrics().values() if metric.is_quality]

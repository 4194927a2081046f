"""TER, the translation edit rate: the edits that turn the output into its nearest reference."""

import math
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu import TER

from noisymt.metrics import Block, Floats, divide
from noisymt.metrics.sacre import SacreMetric
from noisymt.text.languages import tokeniser_for


@cache
def _scorer(is_asian: bool) -> Any:
    """Chinese and Japanese have no spaces, so by default a whole line would be one word."""
    return TER(normalized=is_asian, asian_support=is_asian)


@lru_cache(2**17)  # Systems share many lines, and each takes milliseconds.
def _edits_and_length(scorer: Any, output: str, *references: str) -> tuple[float, float]:
    given = [[reference] for reference in references if reference.strip()] or [[""]]
    [[edits, length]] = scorer._extract_corpus_statistics([output], given)
    return 100 * edits, length


class Ter(SacreMetric):
    """Its statistics have the form of a `Mean`'s, as those of an imported TER have."""

    name, label, better = "ter", "TER", "lower"
    is_slow = may_lack_lines = takes_blank_references = True
    credit = "edits for each word of the reference"

    @cached_property
    def _is_asian(self) -> bool:
        tokeniser = tokeniser_for(self.language) if self.language else self.tokeniser
        return tokeniser in ("zh", "ja-mecab")

    def scorer(self) -> Any:
        return _scorer(self._is_asian)

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        lines = zip(outputs, *references, strict=True)
        return np.array([_edits_and_length(self.scorer(), *line) for line in lines])

    def sizes(self, rows: NDArray[Any]) -> NDArray[Any]:
        return rows[:, 1]

    def score(self, totals: Sequence[float]) -> float:
        return totals[0] / totals[1] if totals[1] else math.nan

    def scores(self, totals: Floats) -> Floats:
        return divide(totals[:, 0], totals[:, 1])

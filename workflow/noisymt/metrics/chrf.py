"""chrF, the F-score of character n-grams, and chrF++, which adds words and pairs of words."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu import CHRF

from noisymt.metrics import Block, Floats, divide
from noisymt.metrics.ngrams import Ints, Ngrams, Vocabulary, characters, ngram_counts
from noisymt.metrics.sacre import SacreMetric

_PLAIN, _WITH_WORDS = CHRF(), CHRF(word_order=2)


@lru_cache(2)  # One block's characters and words.
def _reference_ngrams(references: tuple[Block, ...], of_words: bool) -> Ngrams:
    if not of_words:
        return Ngrams(references, characters, _PLAIN.char_order)
    words = Vocabulary(str.split, _WITH_WORDS._remove_punctuation)
    return Ngrams(references, words.encode, _WITH_WORDS.word_order)


@lru_cache(2)  # chrF++ asks again.
def _counts(outputs: Block, references: tuple[Block, ...], of_words: bool) -> Ints:
    """By reference and line, for each order: the output's n-grams, the reference's, the matches."""
    ngrams = _reference_ngrams(references, of_words)
    lengths, matches = ngrams.matches(outputs)
    written, wanted = (ngram_counts(n, len(ngrams.orders)) for n in (lengths, ngrams.lengths))
    counts = np.stack([written * (wanted > 0), wanted, matches], axis=-1)
    return counts.reshape(len(references), len(outputs), -1)


class Chrf(SacreMetric):
    name, label = "chrf", "chrF"

    def scorer(self) -> Any:
        return _PLAIN

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        """Each line is scored against its best reference."""
        units = (False, True) if self.scorer().word_order else (False,)
        counts = np.concatenate([_counts(outputs, references, unit) for unit in units], axis=-1)
        if len(references) == 1:
            return np.asarray(counts[0])
        lines = counts.swapaxes(0, 1).tolist()
        return np.array([max(line, key=self.scorer()._compute_f_score) for line in lines])

    def sizes(self, rows: NDArray[Any]) -> NDArray[Any]:
        return rows[:, 1]

    def scores(self, totals: Floats) -> Floats:
        output, reference, matches = totals.reshape(len(totals), -1, 3).T
        orders = ((output > 0) & (reference > 0)).sum(axis=0)
        precision, recall = (
            divide(divide(matches, ngrams).sum(axis=0), orders) for ngrams in (output, reference)
        )
        weight = CHRF.BETA**2
        return divide(100 * (1 + weight) * precision * recall, weight * precision + recall)


class ChrfPlusPlus(Chrf):
    name, label, is_basic = "chrf++", "chrF++", False

    def scorer(self) -> Any:
        return _WITH_WORDS

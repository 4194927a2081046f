"""BLEU, with the language's tokeniser, with the international one, and without spans."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from sacrebleu import BLEU

from noisymt.errors import InputError
from noisymt.languages import Tokeniser, missing_package
from noisymt.metrics.base import Floats, divide
from noisymt.metrics.sacre import SacreMetric
from noisymt.text import spans
from noisymt.text.looks import undisguised


@cache
def bleu_scorer(tokeniser: Tokeniser) -> Any:
    if advice := missing_package(tokeniser):
        raise InputError(f"{advice}.")
    return BLEU(tokenize=tokeniser)


class Bleu(SacreMetric):
    name, label, beside = "bleu", "BLEU", ("bleu-masked",)

    def scorer(self) -> Any:
        return bleu_scorer(self.tokeniser)

    def scores(self, totals: Floats) -> Floats:
        length, reference_length = totals[:, 0], totals[:, 1]
        matches, ngrams = np.split(totals[:, 2:], 2, axis=1)
        # sacreBLEU's `exp` smoothing: the kth order with no match counts as 1 / 2^k of one.
        smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=1))
        precision = divide(smoothed, ngrams).prod(axis=1) ** (1 / ngrams.shape[1])
        brevity = np.exp(np.minimum(0, 1 - divide(reference_length, length)))
        return np.where(matches.any(axis=1), 100 * brevity * precision, 0)


class IntlBleu(Bleu):
    name, label = "bleu-intl", "BLEU (intl tokeniser)"

    def scorer(self) -> Any:
        return bleu_scorer("intl")


class MaskedBleu(Bleu):
    name, label = "bleu-masked", "masked BLEU"
    meaning = "Masked BLEU is BLEU without what is only copied, such as links, handles and emoji."

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        output, *masked = (spans.mask(undisguised(text)) for text in (output, *references))
        return super().statistics(source, output, masked)

    def signature(self, references: int, resamples: int, seed: int) -> str:
        masked = ",".join(spans.ONLY_COPIED)
        return f"{super().signature(references, resamples, seed)}|masked:{masked}"

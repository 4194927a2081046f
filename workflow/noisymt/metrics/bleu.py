"""BLEU, with the language's tokeniser, with the international one, and without spans."""

import operator
from abc import abstractmethod
from collections.abc import Callable
from functools import cache, lru_cache
from http.client import HTTPException
from itertools import compress, count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sacrebleu import BLEU, utils
from sacrebleu.tokenizers.tokenizer_spm import SPM_MODELS

from noisymt.core.errors import InputError
from noisymt.metrics.base import Block, Floats, divide
from noisymt.metrics.ngrams import Ints, Ngrams, Vocabulary, ngram_counts
from noisymt.metrics.sacre import SacreMetric
from noisymt.text import spans
from noisymt.text.languages import Tokeniser, missing_package
from noisymt.text.normalisation import undisguised

ORDERS = 4
MOST_WORDS = 2**17  # Then a vocabulary starts again, so that memory stays bounded.

Split = Callable[[str], list[str]]


@cache
def bleu_scorer(tokeniser: Tokeniser) -> Any:
    if advice := missing_package(tokeniser):
        raise InputError(f"{advice}.")
    if tokeniser in SPM_MODELS:
        return _with_its_model(tokeniser)
    return BLEU(tokenize=tokeniser)


def _with_its_model(tokeniser: Tokeniser) -> Any:
    url = SPM_MODELS[tokeniser]["url"]
    file = Path(utils.SACREBLEU_DIR, "models", Path(url).name)
    try:
        # sacreBLEU would take for the model the empty file of a failed or an unfinished download.
        if not (file.is_file() and file.stat().st_size):
            utils.download_file(url, str(file))
        return BLEU(tokenize=tokeniser)
    except (OSError, HTTPException, RuntimeError, SystemExit) as error:
        raise InputError(
            f"BLEU's {tokeniser} tokeniser needs a model, which could not be fetched or read "
            f"({error}); download {url} and save it as {file}."
        ) from None


def word_by_word(tokeniser: Tokeniser) -> tuple[Split, Split]:
    """Functions for a line's words and for a word's tokens, so that each word is tokenised once.

    13a and intl allow that, as they look no further than the next space.
    """
    tokenise = bleu_scorer(tokeniser).tokenizer
    if tokeniser not in ("13a", "intl"):
        return lambda line: tokenise(line.rstrip()).split(), str.split

    def tokens_of(word: str) -> list[str]:
        """Both leave letters whole, and part a last mark from them. Most words need no more."""
        bare = word.strip()
        if bare.isalpha():
            return [bare]
        if bare[:-1].isalpha() and bare[-1] in '.,!?:;)"':
            return [bare[:-1], bare[-1]]
        return list(tokenise(word).split())

    if tokeniser == "13a":
        return str.split, tokens_of
    # intl treats a line's ends differently, so each word keeps the spaces beside it.
    return lambda line: line.rstrip().replace(" ", " \0 ").split("\0"), tokens_of


@cache
def _vocabulary(tokeniser: Tokeniser) -> Vocabulary:
    return Vocabulary(*word_by_word(tokeniser))


@lru_cache(8)
def _reference_ngrams(tokeniser: Tokeniser, references: tuple[Block, ...]) -> Ngrams:
    if len(_vocabulary(tokeniser)) > MOST_WORDS:
        _vocabulary.cache_clear()
    return Ngrams(references, _vocabulary(tokeniser).encode, ORDERS)


@lru_cache(4)  # The metrics of length ask again.
def bleu_rows(tokeniser: Tokeniser, outputs: Block, references: tuple[Block, ...]) -> Ints:
    """The output's length, the nearest reference's, each order's matches, and its n-grams."""
    wanted = _reference_ngrams(tokeniser, references)
    lengths, [matches] = wanted.matches(outputs, pooled=True)
    ordered = np.sort(wanted.lengths, axis=0)  # Of two that are as near, the shorter counts.
    nearest = ordered[abs(ordered - lengths).argmin(axis=0), np.arange(len(lengths))]
    return np.column_stack([lengths, nearest, matches, ngram_counts(lengths, ORDERS)])


class Bleu(SacreMetric):
    name, label = "bleu", "BLEU"
    beside: tuple[str, ...] = ("bleu-masked",)
    own_tokeniser: Tokeniser | None = None

    def scorer(self) -> Any:
        return bleu_scorer(self.own_tokeniser or self.tokeniser)

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        return bleu_rows(self.own_tokeniser or self.tokeniser, outputs, references)

    def sizes(self, rows: NDArray[Any]) -> NDArray[Any]:
        return rows[:, 1]

    def scores(self, totals: Floats) -> Floats:
        length, reference_length = totals[:, 0], totals[:, 1]
        matches, ngrams = totals[:, 2 : 2 + ORDERS], totals[:, 2 + ORDERS :]
        smoothed = matches
        if not matches.all():
            # sacreBLEU's `exp` smoothing: the kth order with no match counts as 1 / 2^k of one.
            smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=1))
        precision = divide(smoothed.T, ngrams.T).prod(axis=0) ** (1 / ORDERS)
        brevity = np.exp(np.minimum(0, 1 - divide(reference_length, length)))
        return np.where(matches.any(axis=1), 100 * brevity * precision, 0)


class IntlBleu(Bleu):
    name, label = "bleu-intl", "BLEU (intl tokeniser)"
    own_tokeniser = "intl"


@lru_cache(8)
def _each(rewritten: Callable[[str], str], lines: Block) -> Block:
    return tuple(map(rewritten, lines))


class RewrittenBleu(Bleu):
    """BLEU after the outputs and the references have been rewritten alike."""

    @staticmethod
    @abstractmethod
    def rewritten(line: str) -> str: ...

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        """Most lines stay as they are, and keep their plain statistics."""
        rows, texts = super().rows(sources, outputs, references).copy(), (outputs, *references)
        after = [_each(self.rewritten, text) for text in texts]
        differences = (map(operator.ne, old, new) for old, new in zip(texts, after, strict=True))
        if changed := sorted({at for flags in differences for at in compress(count(), flags)}):
            written, *wanted = (tuple(map(text.__getitem__, changed)) for text in after)
            rows[changed] = super().rows(written, written, tuple(wanted))
        return rows


class MaskedBleu(RewrittenBleu):
    name, label = "bleu-masked", "masked BLEU"
    meaning = "Masked BLEU is BLEU without what is only copied, such as links, handles and emoji."

    @staticmethod
    def rewritten(line: str) -> str:
        return spans.mask(undisguised(line))

    def signature(self, references: int, resamples: int, seed: int) -> str:
        kinds = ",".join(spans.ONLY_COPIED)
        return f"{super().signature(references, resamples, seed)}|masked:{kinds}"

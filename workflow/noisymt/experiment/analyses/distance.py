"""How far a text is from a training corpus: the four measures of Rosales Núñez et al. (2019)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from noisymt.core.lines import batches
from noisymt.core.progress import progress
from noisymt.metrics.bleu import MOST_WORDS, word_by_word
from noisymt.text.languages import Tokeniser

START, STOP = "<s>", "</s>"  # The tokeniser splits these, so no text can hold them as words.
OWN_WEIGHT = 0.5  # The weight of each order of the language model against all lower orders.
BATCH_LINES = 5000


class TrainingText:
    """Counts from one pass. Of word n-grams it keeps only those that the `texts` will ask for."""

    def __init__(
        self, lines: Iterable[str], texts: Iterable[Sequence[str]], tokeniser: Tokeniser = "13a"
    ) -> None:
        self.words_of, tokens_of = word_by_word(tokeniser)
        self.tokens_of = lru_cache(MOST_WORDS)(tokens_of)
        wanted = {ngram for text in texts for line in text for ngram in _ngrams(self._words(line))}
        self.trigrams: Counter[int] = Counter()
        self.words: Counter[str] = Counter()
        self.ngrams: Counter[tuple[str, ...]] = Counter()
        for batch in batches(progress(lines, "counting the training text"), BATCH_LINES):
            words = list(chain(*map(self._words, batch)))  # No wanted n-gram spans two lines.
            self.trigrams.update(_character_trigrams(batch))
            self.words.update(words)
            self.ngrams.update(filter(wanted.__contains__, _ngrams(words)))
        del self.words[START]
        self.tokens = self.words.total()

    def _words(self, line: str) -> list[str]:
        return [START, START, *chain(*map(self.tokens_of, self.words_of(line))), STOP]

    def kl(self, lines: Sequence[str]) -> float:
        """The divergence of character 3-grams, in bits, with one added to each training count."""
        test = _character_trigrams(lines)
        smoothed = self.trigrams.total() + len(self.trigrams.keys() | test.keys())
        total = test.total()
        return sum(
            n / total * math.log2(n / total * smoothed / (self.trigrams[trigram] + 1))
            for trigram, n in test.items()
        )

    def oov(self, lines: Sequence[str]) -> float:
        words = [word for line in lines for word in self._words(line)[2:-1]]
        return 100 * sum(word not in self.words for word in words) / max(len(words), 1)

    def perplexity(self, lines: Sequence[str]) -> float:
        bits = [
            -math.log2(self.probability(*words[at - 2 : at + 1]))
            for words in map(self._words, lines)
            for at in range(2, len(words))
        ]
        return float(2 ** (sum(bits) / len(bits)))

    def probability(self, first: str, second: str, word: str) -> float:
        """Jelinek–Mercer. Single words get add-one, with all unknown words as one more word."""
        p = (self.words[word] + 1) / (self.tokens + len(self.words) + 1)
        histories = {
            (second,): self.words[STOP if second == START else second],  # A line has one of each.
            (first, second): self.ngrams[first, second],
        }
        for history, seen in histories.items():
            if seen:
                p += OWN_WEIGHT * (self.ngrams[(*history, word)] / seen - p)
        return p


def _ngrams(words: list[str]) -> Iterator[tuple[str, ...]]:
    return chain(pairwise(words), zip(words, words[1:], words[2:], strict=False))


def _character_trigrams(lines: Iterable[str]) -> Counter[int]:
    """Each is known by one number, which holds its three code points of 21 bits."""
    codes = np.frombuffer("\n".join(lines).encode("utf-32-le"), "<u4").astype(np.int64)
    trigrams, inside = codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:], codes != ord("\n")
    found, counts = np.unique(trigrams[inside[:-2] & inside[1:-1] & inside[2:]], return_counts=True)
    return Counter(dict(zip(found.tolist(), counts.tolist(), strict=True)))


def bpe_stability(words: Iterable[list[str]]) -> float:
    """The paper's formula as printed. A piece that never has a neighbour adds nothing."""
    frequency: Counter[str] = Counter()
    neighbours: dict[str, list[str]] = defaultdict(list)
    for pieces in words:
        frequency.update(pieces)
        for left, right in pairwise(pieces):
            neighbours[left].append(right)
            neighbours[right].append(left)
    varied = sum(frequency[v] * len(set(near)) / len(near) for v, near in neighbours.items())
    return varied / frequency.total()

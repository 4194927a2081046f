"""How far a text is from a training corpus: the four measures of Rosales Núñez et al. (2019)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from noisymt.core.progress import progress
from noisymt.metrics.bleu import bleu_scorer
from noisymt.text.languages import Tokeniser

START, STOP = "<s>", "</s>"  # The tokeniser splits these, so no text can hold them as words.
OWN_WEIGHT = 0.5  # The weight of each order of the language model against all lower orders.


class TrainingText:
    """Counts from one pass. Of word n-grams it keeps only those that the `texts` will ask for."""

    def __init__(
        self, lines: Iterable[str], texts: Iterable[Sequence[str]], tokeniser: Tokeniser = "13a"
    ) -> None:
        self.tokenise = bleu_scorer(tokeniser).tokenizer
        wanted = {ngram for text in texts for line in text for ngram in _ngrams(self._words(line))}
        self.trigrams: Counter[str] = Counter()
        self.words: Counter[str] = Counter()
        self.ngrams: Counter[tuple[str, ...]] = Counter()
        for line in progress(lines, "counting the training text"):
            words = self._words(line)
            self.trigrams.update(_character_trigrams(line))
            self.words.update(words[2:])
            self.ngrams.update(filter(wanted.__contains__, _ngrams(words)))
        self.tokens = self.words.total()

    def _words(self, line: str) -> list[str]:
        return [START, START, *self.tokenise(line).split(), STOP]

    def kl(self, lines: Sequence[str]) -> float:
        """The divergence of character 3-grams, in bits, with one added to each training count."""
        test = Counter(trigram for line in lines for trigram in _character_trigrams(line))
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
        for history in ((second,), (first, second)):
            # Each line has two starts, and only the second is followed by a word.
            if seen := self.ngrams[(START, START) if history == (START,) else history]:
                p += OWN_WEIGHT * (self.ngrams[(*history, word)] / seen - p)
        return p


def _ngrams(words: list[str]) -> Iterator[tuple[str, ...]]:
    for length in (1, 2, 3):
        yield from zip(*(words[shift:] for shift in range(length)), strict=False)


def _character_trigrams(line: str) -> list[str]:
    return [line[at : at + 3] for at in range(len(line) - 2)]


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

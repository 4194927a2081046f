"""How far a text is from a training corpus: the four measures of Rosales Núñez et al. (2019)."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from noisymt.corpora import store
from noisymt.errors import InputError
from noisymt.experiment.languages import Tokeniser
from noisymt.metrics.scores import tokenising
from noisymt.progress import progress
from noisymt.subwords.vocabulary import Splitter, Subwords, learn_splitter
from noisymt.text import read_lines, write_json, write_lines

MOST_LINES = 20_000  # Of a measured text. A longer one is thinned evenly.
START, END = "<s>", "</s>"  # The tokeniser splits these, so no text can hold them as words.
OWN_WEIGHT = 0.5  # Of each order of the language model, against all lower orders.

Measures = dict[str, float]


class Training:
    """Counts from one pass. Of word n-grams it keeps only those that the `texts` will ask for."""

    def __init__(
        self, lines: Iterable[str], texts: Iterable[Sequence[str]], tokeniser: Tokeniser = "13a"
    ) -> None:
        self.tokenise = tokenising(tokeniser)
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
        return [START, START, *self.tokenise(line).split(), END]

    def kl(self, lines: Sequence[str]) -> float:
        """Of character 3-grams, in bits, with one added to each count of the training text."""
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


def measure(
    train: Path, splitter: Splitter, texts: Sequence[Sequence[str]], tokeniser: Tokeniser
) -> list[Measures]:
    training = Training(read_lines(train), texts, tokeniser)
    return [
        {
            "lines": len(lines),
            "kl": training.kl(lines),
            "oov": training.oov(lines),
            "bpe_stability": bpe_stability(splitter.split(w) for s in lines for w in s.split(" ")),
            "perplexity": training.perplexity(lines),
        }
        for lines in texts
    ]


def _thinned(file: Path, lines: int, name: object) -> list[str]:
    text = list(islice(read_lines(file), 0, None, math.ceil(lines / MOST_LINES) or 1))
    if not any(line.strip() for line in text):
        raise InputError(f"{name}: there is no text to measure.")
    return text


def write_noise(
    train: Path, vocabulary: Path, corpora: list[Path], tokeniser: Tokeniser, measures: Path
) -> None:
    files = [store.source_file(corpus) for corpus in corpora]
    texts = [_thinned(file, store.count_rows(file.parent), file) for file in files]
    found = measure(store.source_file(train), Subwords(vocabulary), texts, tokeniser)
    write_json(measures, {corpus.name: row for corpus, row in zip(corpora, found, strict=True)})


def measure_files(
    train: Path, files: Sequence[Path], pieces: int, tokeniser: Tokeniser = "13a"
) -> list[Measures]:
    """With pieces that are learnt from `train`."""
    with TemporaryDirectory() as folder:  # Each file is read twice, and one may be a pipe.
        copies = [Path(folder, str(index)) for index in range(len(files) + 1)]
        sizes = [
            write_lines(c, read_lines(f)) for c, f in zip(copies, [train, *files], strict=True)
        ]
        _, *texts = map(_thinned, copies, sizes, [train, *files])
        return measure(copies[0], learn_splitter(read_lines(copies[0]), pieces), texts, tokeniser)

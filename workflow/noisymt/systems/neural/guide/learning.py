"""Learning the phrase table. Its aligner is Thot's, which must not share a process with torch."""

import heapq
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

from noisymt.alignment.fast_align import Aligner
from noisymt.alignment.phrases import extract
from noisymt.core.lines import write_lines
from noisymt.core.progress import progress
from noisymt.corpora.compression import compress_large
from noisymt.corpora.store import count_rows
from noisymt.subwords import UNKNOWN, read_prepared
from noisymt.systems.neural.guide.table import (
    FILE,
    LONGEST_PHRASE,
    Word,
    may_open,
    source_key,
    words_of,
)
from noisymt.text.words import key

MOST_PAIRS = 500_000  # Larger corpora are thinned evenly, as the counts are held in memory.
LONGEST_RARE_PHRASE = 2  # The most source words of a pair that was seen once.
TRANSLATIONS_PER_PHRASE = 5
LEAST_SHARE = 0.02  # Of the count of a phrase's commonest translation.
DISCOUNT = 0.7  # Taken off every count, or a pair seen once would look certain.
# A translation's score weighs its own log-probability, those of its words, and their number.
PHRASE_WEIGHT, WORD_WEIGHT, WORD_BONUS = 1.5, 0.5, 0.8
UNLINKED = 1e-7  # The chance of a word that no source word, and no gap, ever gave.


class PhraseCounts:
    def __init__(self) -> None:
        self.translations: dict[str, list[str]] = defaultdict(list)
        self.links: dict[str, Counter[str]] = defaultdict(Counter)  # A gap is the empty word.
        self.times_linked: Counter[str] = Counter()
        # A target word's spellings inside a sentence: for each source word, and for all as "".
        self.spellings: dict[tuple[str, str], Counter[Word]] = defaultdict(Counter)
        self.any_spelling: dict[str, Word] = {}

    def add(self, source: list[str], words: list[Word], links: list[tuple[int, int]]) -> None:
        target = [key("".join(word)) for word in words]
        self.any_spelling.update(zip(target, words, strict=True))
        inside = [not may_open(words, at) for at in range(len(words))]
        for origin, at in [*((source[i], j) for i, j in links), *product([""], range(len(words)))]:
            if inside[at]:
                self.spellings[origin, target[at]][words[at]] += 1
        pairs = [(source[i], target[j]) for i, j in links]
        pairs += [(source[i], "") for i in sorted({*range(len(source))} - {i for i, _ in links})]
        pairs += [("", target[j]) for j in sorted({*range(len(target))} - {j for _, j in links})]
        for origin, word_given in pairs:
            self.links[origin][word_given] += 1
            self.times_linked[origin] += 1
        for phrase, translation in extract(source, target, links, LONGEST_PHRASE):
            self.translations[phrase].append(sys.intern(translation))

    def lines(self) -> Iterator[str]:
        for phrase in self.translations:
            fields = [
                f"{score:.2f}\t{' '.join(self._spelt(word, phrase) for word in words)}"
                for score, words in heapq.nlargest(TRANSLATIONS_PER_PHRASE, self._scored(phrase))
            ]
            if fields:
                yield "\t".join([phrase, *fields])

    def _spelt(self, word: str, phrase: str) -> str:
        """`mai` gives `May`, and `peut` gives `may`."""
        origin = max(phrase.split(" "), key=lambda source: self.links[source][word])
        seen = self.spellings.get((origin, word)) or self.spellings.get(("", word))
        return " ".join(max(seen, key=seen.__getitem__) if seen else self.any_spelling[word])

    def _scored(self, phrase: str) -> Iterator[tuple[float, list[str]]]:
        counts, origins = Counter(self.translations[phrase]), phrase.split(" ")
        is_short = len(origins) <= LONGEST_RARE_PHRASE
        least = max(LEAST_SHARE * max(counts.values()), 1 if is_short else 2)
        for translation, count in counts.items():
            if count >= least and translation.count(UNKNOWN) == phrase.count(UNKNOWN):
                words = translation.split(" ")
                whole = math.log((count - DISCOUNT) / len(self.translations[phrase]))
                singly = sum(math.log(self._chance(word, origins)) for word in words)
                yield PHRASE_WEIGHT * whole + WORD_WEIGHT * singly + WORD_BONUS * len(words), words

    def _chance(self, word: str, origins: list[str]) -> float:
        shares = (self.links[o][word] / (self.times_linked[o] or 1) for o in [*origins, ""])
        return max(UNLINKED, *shares)


def learn(data: Path, copies: int, folder: Path) -> None:
    """`data` has each pair `copies` times in a row, and one of those is enough."""
    total = count_rows(data)
    step = max(copies, math.ceil(total / MOST_PAIRS))

    def pairs(label: str) -> Iterator[tuple[list[str], list[Word]]]:
        rows = islice(read_prepared(data), 0, None, step)
        for source, target in progress(rows, label, math.ceil(total / step)):
            yield [*map(source_key, words_of(source))], words_of(target)

    aligner = Aligner.train((s, [*map(source_key, t)]) for s, t in pairs("reading words"))
    counts = PhraseCounts()
    for source, target in pairs("extracting phrases"):
        counts.add(source, target, aligner.align(source, [*map(source_key, target)]))
    write_lines(folder / FILE, counts.lines())
    compress_large(folder, over=2**20)

"""The phrase table. It is of whole words without case, which align better than pieces do."""

import heapq
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import regex

from noisymt.alignment.fast_align import Aligner
from noisymt.alignment.phrases import extract
from noisymt.corpora.compression import as_stored, compress_large
from noisymt.corpora.store import count_rows
from noisymt.progress import progress
from noisymt.robust.lexicon import key
from noisymt.subwords import SPACE, UNKNOWN, read_prepared
from noisymt.text import read_lines, write_lines
from noisymt.text.scripts import UNSPACED

FILE = "phrases.tsv"
MOST_PAIRS = 1_000_000  # Larger corpora are thinned evenly.
LONGEST_PHRASE, LONGEST_RARE_PHRASE = 4, 2  # In words. A rare pair is one that was seen once.
TRANSLATIONS_PER_PHRASE = 5
LEAST_SHARE = 0.02  # Of the count of a phrase's commonest translation.
DISCOUNT = 0.7  # Taken off every count, or a pair seen once would look certain.
# A translation's score weighs its own log-probability, those of its words, and their number.
PHRASE_WEIGHT, WORD_WEIGHT, WORD_BONUS = 1.5, 0.5, 0.8
UNLINKED = 1e-7  # The chance of a word that no source word, and no gap, ever gave.

_LETTER = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]"
_SAME_WORD = regex.compile(rf"(?V1){_LETTER} (?:{_LETTER}|['’])|^{SPACE} (?!{SPACE}|{UNKNOWN})")

Word = tuple[str, ...]  # Its pieces.


class Translation(NamedTuple):
    score: float
    pieces: Word


def words_of(pieces: Iterable[str]) -> list[Word]:
    """A mark is a word of its own, but an apostrophe belongs to the word before it."""
    words: list[Word] = []
    for piece in pieces:
        if words and _continues(words[-1][-1], piece):
            words[-1] += (piece,)
        else:
            words.append((piece,))
    return words


@lru_cache(2**18)
def _continues(last: str, piece: str) -> bool:
    return bool(_SAME_WORD.search(f"{last} {piece}"))


def source_key(word: Word) -> str:
    """A source word means the same after a space as after an apostrophe or a hyphen."""
    return _unspaced(key("".join(word)))


def _unspaced(word: str) -> str:
    return word.lstrip(SPACE) or SPACE


class PhraseTable:
    """A line of its file has a source phrase, and then each translation's score and pieces."""

    def __init__(self, folder: Path) -> None:
        lines = read_lines(as_stored(folder / FILE))
        self.entries = dict(line.split("\t", 1) for line in lines)

    def __getitem__(self, words: list[str]) -> list[Translation]:
        fields = self.entries.get(" ".join(words), "").split("\t")
        pairs = zip(fields[::2], fields[1::2], strict=False)
        return [Translation(float(score), tuple(pieces.split())) for score, pieces in pairs]


class PhraseCounts:
    def __init__(self) -> None:
        self.translations: dict[str, list[str]] = defaultdict(list)
        self.links: dict[str, Counter[str]] = defaultdict(Counter)  # A gap is the empty word.
        self.times_linked: Counter[str] = Counter()
        self.spellings: dict[str, Counter[Word]] = defaultdict(Counter)

    def add(self, source: list[str], words: list[Word], links: list[tuple[int, int]]) -> None:
        target = [key("".join(word)) for word in words]
        for at, (own, word) in enumerate(zip(target, words, strict=True)):
            is_first = not at or target[at - 1] in ".?!"  # Then its capital says little.
            self.spellings[own][word] += 1 if is_first else 1000
        pairs = [(source[i], target[j]) for i, j in links]
        pairs += [(source[i], "") for i in sorted({*range(len(source))} - {i for i, _ in links})]
        pairs += [("", target[j]) for j in sorted({*range(len(target))} - {j for _, j in links})]
        for origin, word_given in pairs:
            self.links[origin][word_given] += 1
            self.times_linked[origin] += 1
        for phrase, translation in extract(source, target, links, LONGEST_PHRASE):
            self.translations[phrase].append(sys.intern(translation))

    def lines(self) -> Iterator[str]:
        usual = {word: " ".join(own.most_common(1)[0][0]) for word, own in self.spellings.items()}
        for phrase in self.translations:
            best = heapq.nlargest(TRANSLATIONS_PER_PHRASE, self._scored(phrase))
            if fields := [f"{s:.2f}\t{' '.join(usual[w] for w in words)}" for s, words in best]:
                yield "\t".join([phrase, *fields])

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
    step = max(copies, math.ceil(count_rows(data) / MOST_PAIRS))

    def pairs(label: str) -> Iterator[tuple[list[str], list[Word]]]:
        rows = islice(read_prepared(data), 0, None, step)
        for source, target in progress(rows, label, math.ceil(count_rows(data) / step)):
            yield [*map(source_key, words_of(source))], words_of(target)

    aligner = Aligner.train((s, [*map(source_key, t)]) for s, t in pairs("reading words"))
    counts = PhraseCounts()
    for source, target in pairs("extracting phrases"):
        counts.add(source, target, aligner.align(source, [*map(source_key, target)]))
    write_lines(folder / FILE, counts.lines())
    compress_large(folder, over=2**20)

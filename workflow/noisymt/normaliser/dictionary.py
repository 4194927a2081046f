"""A language's words with their frequencies, and those that a written word may stand for."""

import math
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from noisymt.robust.candidates import KnownWords
from noisymt.text.dictionaries import lemmas_of, word_frequencies
from noisymt.text.slang import bare
from noisymt.text.words import key

MOST_WORDS, MOST_CANDIDATES = 200_000, 60_000  # Rarer words are known, but are never proposed.
MOST_LETTERS = 32
CERTAIN = 9.0  # The log odds for a word that is listed in one case alone.
AMBIGUOUS = 0.02  # The weight of a form that is listed in both.
UNLISTED = 2e-8  # The share of a standard form that no text had.
ELIDED = 1.0  # `j'ai` is listed as `j` and `ai`, and counts as this much rarer than both.

_VOWELS = re.compile("[aeiouy'аеиоуыэюяієαεηιουω]")


def consonants(word: str) -> str:
    return _VOWELS.sub("", bare(word))


class Words(NamedTuple):
    zipf: dict[str, float]  # The log of each word's count in a billion words, commonest first.
    standard: dict[str, float]  # A dictionary's words, each with the log odds of a capital.


def words_of(language: str, counts: Counter[str]) -> Words:
    """From wordfreq and simplemma, as far as they have the language, and from `counts`."""
    listed, lemmas = word_frequencies(language), lemmas_of(language)
    standard = _odds_of_a_capital(lemmas, listed)
    total = max(counts.total(), 10**6)
    shares = dict.fromkeys(standard, UNLISTED) | {word: n / total for word, n in counts.items()}
    # wordfreq folds case, which also turns ß into ss.
    shares |= listed | {w: listed[w.casefold()] for w in standard if w.casefold() in listed}
    words = [word for word in shares if word.replace("'", "").isalpha() or word in counts]
    commonest = sorted(words, key=shares.__getitem__, reverse=True)[:MOST_WORDS]
    return Words(
        {word: round(9 + math.log10(shares[word]), 2) for word in commonest},
        {word: standard[word] for word in commonest if word in standard},
    )


def _odds_of_a_capital(lemmas: dict[str, str], shares: dict[str, float]) -> dict[str, float]:
    """`stunden` is a rare verb and `Stunden` a common noun, as their other forms show."""
    weights: dict[str, float] = defaultdict(float)
    for form, lemma in lemmas.items():
        other = form.capitalize() if form.islower() else form.lower()
        weights[lemma] += shares.get(form.lower(), 0) * (AMBIGUOUS if other in lemmas else 1)
    odds = {}
    for form in lemmas:
        small, capitalised = lemmas.get(form.lower()), lemmas.get(form.capitalize())
        if small and capitalised:
            ratio = (weights[capitalised] + UNLISTED) / (weights[small] + UNLISTED)
            odds[key(form)] = round(math.log10(ratio), 1)
        else:
            odds[key(form)] = -CERTAIN if small else CERTAIN
    return odds


class Dictionary:
    def __init__(self, words: Words) -> None:
        self.zipf, self.standard = words
        common = list(islice(self.zipf, MOST_CANDIDATES))
        letters = Counter(bare("".join(common[:2000]))).most_common(MOST_LETTERS)
        self.known = KnownWords(common, consonants, (letter for letter, _ in letters))
        self.in_order = sorted(common)

    def frequency(self, text: str) -> float:
        """That of its rarest word."""
        if text in self.zipf:
            return self.zipf[text]
        if " " in text:
            return min(map(self.frequency, text.split(" ")))
        if "'" in text:
            return max(0, min(map(self.frequency, text.split("'"))) - ELIDED)
        return 0

    def commonest(self, texts: Iterable[str], most: int) -> list[str]:
        return nlargest(most, sorted(set(texts)), key=self.frequency)

    def completions(self, word: str) -> list[str]:
        start = bisect(self.in_order, word)
        return self.in_order[start : bisect(self.in_order, word + "\uffff", start)]

    def splits(self, word: str) -> Iterator[str]:
        for at in range(1, len(word)):
            if word[:at] in self.zipf and word[at:] in self.zipf:
                yield f"{word[:at]} {word[at:]}"

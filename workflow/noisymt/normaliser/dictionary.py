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
from noisymt.text.slang import bare
from noisymt.text.words import key

MOST_WORDS, MOST_CANDIDATES = 200_000, 60_000  # Rarer words are known, but are never proposed.
MOST_LETTERS = 32
SAME_LANGUAGE = 10  # In langcodes' distance.
SMALL, CAPITALISED = 1, 2
UNLISTED = 2e-8  # The share of a standard form that no text had.
ELIDED = 1.0  # `j'ai` is listed as `j` and `ai`, and counts as this much rarer than both.

_VOWELS = re.compile("[aeiouy'аеиоуыэюяієαεηιουω]")


def consonants(word: str) -> str:
    return _VOWELS.sub("", bare(word))


class Words(NamedTuple):
    zipf: dict[str, float]  # The log of each word's count in a billion words, commonest first.
    cases: dict[str, int]  # The sum of the cases in which a dictionary of standard forms has it.


def words_of(language: str, counts: Counter[str]) -> Words:
    """From wordfreq and simplemma, as far as they have the language, and from `counts`."""
    import wordfreq
    from langcodes import closest_supported_match
    from simplemma.strategies import DefaultDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    cases: dict[str, int] = defaultdict(int)
    if code := closest_supported_match(language, list(SUPPORTED_LANGUAGES), SAME_LANGUAGE):
        for form in DefaultDictionaryFactory().get_dictionary(code):
            cases[key(form)] |= SMALL if form.islower() else CAPITALISED
    total = max(counts.total(), 10**6)
    shares = dict.fromkeys(cases, UNLISTED) | {word: n / total for word, n in counts.items()}
    if code := closest_supported_match(language, [*wordfreq.available_languages()], SAME_LANGUAGE):
        listed = wordfreq.get_frequency_dict(code)
        # wordfreq folds case, which also turns ß into ss.
        shares |= listed | {
            word: listed[word.casefold()] for word in cases if word.casefold() in listed
        }
    words = [word for word in shares if word.replace("'", "").isalpha() or word in counts]
    commonest = sorted(words, key=shares.__getitem__, reverse=True)[:MOST_WORDS]
    return Words(
        {word: round(9 + math.log10(shares[word]), 2) for word in commonest},
        {word: cases[word] for word in commonest if word in cases},
    )


class Dictionary:
    def __init__(self, words: Words) -> None:
        self.zipf, self.cases = words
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

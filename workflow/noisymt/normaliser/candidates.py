"""What a written word may stand for, and what speaks for each candidate, whatever the context."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq, Levenshtein

from noisymt.noise.kinds import STRETCH
from noisymt.normaliser.dictionary import Dictionary, consonants
from noisymt.normaliser.rewrites import Rewrites
from noisymt.normaliser.step import Counts, Features
from noisymt.robust.candidates import KnownWords
from noisymt.robust.spelling import LONGEST_WORD
from noisymt.text.slang import bare

WAYS, MOST_OF_A_WAY = 9, 3  # Of finding candidates.
SURE = 5  # A word that correctors left alone this often, and never changed, is right.
# Zipf values. A common word is not taken for a near miss, and only a rare one for two words.
COMMON, RARE = 4.5, 3
LONGEST_SHORTHAND = 4  # Dictionaries list many short words that writers mean as abbreviations.
LEAST_ODDS = -1.5  # The log of a rewritten word's frequency, times the chance, over the word's.
SURE_REWRITE = 0.15  # From this chance, its result need not be a known word.


class Origin(NamedTuple):
    """How a candidate was found."""

    ways: frozenset[int] = frozenset()
    rank: int = 1  # By frequency, among the word's candidates.
    rewrite: float = 0  # The chance of the rewrite that makes it.
    best_rewrite: float = 0
    analogy: float = 0  # The weight of the similar words that were corrected to it.
    all_analogies: float = 0


class Candidates:
    def __init__(self, counts: Counts, dictionary: Dictionary) -> None:
        self.forms, self.usage = counts
        self.dictionary, self.rewrites = dictionary, Rewrites(self.forms)
        self.forms_by_letters: dict[str, Counter[str]] = defaultdict(Counter)
        self.times_chosen: Counter[str] = Counter()
        self.ends: Counter[str] = Counter()
        self.changed_ends: Counter[str] = Counter()
        for word, forms in self.forms.items():
            self.forms_by_letters[bare(word)].update(forms)
            self.times_chosen.update(form for form in forms if form != word)
            self.ends.update(_ends(word))
            if word not in forms:
                self.changed_ends.update(_ends(word))
        self.usual = {word: max(forms, key=forms.__getitem__) for word, forms in self.forms.items()}
        wrong = [word for word, form in self.usual.items() if form != word]
        self.wrong_words = KnownWords(wrong, consonants, dictionary.known.letters)
        self.of = lru_cache(2**15)(self._of)

    def _of(self, word: str) -> dict[str, Features]:
        forms = self.forms.get(word, {})
        if len(bare(word)) > LONGEST_WORD or (len(forms) == 1 and forms.get(word, 0) >= SURE):
            return {}
        rewritten, analogous = self._rewritten(word), self._analogous(word)
        ways: dict[str, set[int]] = defaultdict(set)
        for way, found in enumerate(self._proposals(word, rewritten, analogous)):
            for text in found:
                if text != word and text and text == text.strip():
                    ways[text].add(way)
        best = max((rewritten.get(text, 0) for text in ways), default=0)
        candidates = {}
        for rank, text in enumerate(self.dictionary.commonest(ways, len(ways))):
            chance, analogy = rewritten.get(text, 0), analogous.get(text, 0)
            origin = Origin(
                frozenset(ways[text]), rank, chance, best, analogy, sum(analogous.values())
            )
            candidates[text] = self.features(word, text, origin)
        return candidates

    def _proposals(
        self, word: str, rewritten: dict[str, float], analogous: dict[str, float]
    ) -> Iterator[Iterable[str]]:
        """The texts that each way finds."""
        dictionary, known = self.dictionary, self.dictionary.known
        frequency = dictionary.frequency(word)

        def commonest(texts: Iterable[str]) -> list[str]:
            likely = (text for text in texts if dictionary.frequency(text) > frequency - 0.5)
            return dictionary.commonest(likely, MOST_OF_A_WAY)

        def promise(text: str) -> float:
            return math.log10(rewritten[text]) + 0.5 * dictionary.frequency(text)

        yield nlargest(2, analogous, key=analogous.__getitem__)
        yield self.forms.get(word, {})
        yield dict(self._forms_by_letters(word).most_common(MOST_OF_A_WAY))
        yield commonest(known.with_same_letters(word))
        if STRETCH.search(word) and known.with_same_letters(word):
            return
        yield nlargest(2 * MOST_OF_A_WAY, rewritten, key=promise)
        is_standard = word in dictionary.standard and len(word) > LONGEST_SHORTHAND
        if not is_standard and (frequency < COMMON or word not in self.usage):
            alike = known.sounding_like(word)
            yield commonest(t for t in alike if Levenshtein.distance(t, word) <= len(t) / 2)
            yield commonest(known.near_misses(word)) if len(word) > 2 else []
            yield commonest(dictionary.completions(word)) if len(word) > 2 else []
            yield commonest(dictionary.splits(word))[:1] if frequency < RARE else []

    def _forms_by_letters(self, word: str) -> Counter[str]:
        return self.forms_by_letters.get(bare(word)) or Counter()

    def _analogous(self, word: str) -> dict[str, float]:
        """What correctors made of words like a new one, each weighed by how alike it is."""
        forms: dict[str, float] = defaultdict(float)
        if word not in self.forms:
            wrong = self.wrong_words
            for other in sorted({*wrong.sounding_like(word), *wrong.near_misses(word)}):
                forms[self.usual[other]] += Indel.normalized_similarity(word, other) ** 3
        return forms

    def _rewritten(self, word: str) -> dict[str, float]:
        """The known texts that one or two rewrites make, and the likeliest text of all."""
        once = self.rewrites.of(word)
        likeliest = nlargest(MOST_OF_A_WAY, once, key=once.__getitem__)
        texts, frequency = dict(once), self.dictionary.frequency
        if word not in self.usage and word not in self.dictionary.standard:
            for between in likeliest:
                for text, chance in self.rewrites.of(between).items():
                    texts.setdefault(text, chance * once[between])
        least = max(frequency(word), 1) + LEAST_ODDS
        return {
            text: chance
            for text, chance in texts.items()
            if frequency(text) > max(1, least - math.log10(chance))
            or (text == likeliest[0] and chance > SURE_REWRITE)
        }

    def features(self, word: str, text: str, origin: Origin) -> Features:
        frequency, its_frequency = map(self.dictionary.frequency, (word, text))
        gain, channel = its_frequency - frequency, self.rewrites.log_chance(word, text)
        return (
            *(way in origin.ways for way in range(WAYS)),
            *origin[1:],
            origin.rewrite - origin.best_rewrite,
            *(frequency, its_frequency, gain, channel, channel + gain),
            math.log10(origin.rewrite + 0.001) + gain,
            *self._in_corrections(word, text),
            *self._in_clean_text(word, text),
            *_likeness(word, text),
        )

    def _in_corrections(self, word: str, text: str) -> Features:
        forms, its_forms = self.forms.get(word, {}), self.forms.get(text)
        seen, changed, kept = sum(forms.values()), forms.get(text, 0), forms.get(word, 0)
        alike = self._forms_by_letters(word)
        return (
            *(seen, changed, kept, (changed - kept) / (seen + 1), changed / (seen + 0.5)),
            (alike[text] - alike[word]) / (alike.total() + 1),
            self.times_chosen[text],
            its_forms.get(text, 0) / sum(its_forms.values()) if its_forms else -1,
            *(self.changed_ends[end] / (self.ends[end] + 2) for end in _ends(word)),
        )

    def _in_clean_text(self, word: str, text: str) -> Features:
        parts, standard = text.split(" "), self.dictionary.standard
        count, its_count = self.usage.get(word, 0), min(self.usage.get(p, 0) for p in parts)
        return (
            *(count, its_count, self.usage.get(text, 0), (its_count + 0.5) / (count + 0.5)),
            *(standard.get(word, math.nan), all(part in standard for part in parts)),
        )


def _likeness(word: str, text: str) -> Features:
    distance, letters = Levenshtein.distance(word, text), bare(word)
    return (
        *(distance, distance / len(text), Levenshtein.distance(letters, bare(text))),
        *(len(word), len(text) - len(word), len(word) - len(letters)),
        len(word) - LCSseq.similarity(word, text),
        *(word[0] == text[0], word[-1] == text[-1], len(consonants(word)) / len(word)),
        *(text.count(" "), "'" in text, word.isalpha()),
        bool(STRETCH.search(word)) and not STRETCH.search(text),
    )


def _ends(word: str) -> tuple[str, ...]:
    return f"^{word[:2]}", f"{word[-2:]}$", f"{word[-3:]}$$"

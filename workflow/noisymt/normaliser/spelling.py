"""Each word's spelling, in small letters."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from noisymt.noise.kinds import STRETCH
from noisymt.normaliser.dictionary import Dictionary, consonants
from noisymt.normaliser.rewrites import Rewrites
from noisymt.normaliser.step import Counts, Features, Option, Step
from noisymt.normaliser.style import Style
from noisymt.robust.lexicon import BREAK
from noisymt.robust.spelling import LONGEST_WORD
from noisymt.text.corrections import Post
from noisymt.text.slang import bare
from noisymt.text.tokens import Token
from noisymt.text.words import cased_like, key

JOIN = "+"  # The option of joining a word to the next.
SURE = 5  # A word that correctors left alone this often, and never changed, is right.
COMMON = 4.5  # From this Zipf value, a word is not taken for a near miss of another.
LONGEST_SHORTHAND = 4  # Dictionaries list many short words that writers mean as abbreviations.
LEAST_ODDS = -1.5  # The log of a rewritten word's frequency, times the chance, over the word's.
SURE_REWRITE = 0.15  # From this chance, its result need not be a known word.
MOST_OF_A_KIND = 3


class Candidate(NamedTuple):
    text: str
    first: str  # Its first and last word.
    last: str
    features: Features


class Spelling(Step):
    name = "spelling"

    def __init__(self, counts: Counts, dictionary: Dictionary) -> None:
        super().__init__(counts, dictionary)
        self.rewrites = Rewrites(self.edits)
        self.forms_by_letters: dict[str, Counter[str]] = defaultdict(Counter)
        self.times_chosen: Counter[str] = Counter()
        self.ends: Counter[str] = Counter()
        self.changed_ends: Counter[str] = Counter()
        for word, forms in self.edits.items():
            self.forms_by_letters[bare(word)].update(forms)
            self.times_chosen.update({form: 1 for form in forms if form != word})
            self.ends.update(_ends(word))
            if word not in forms:
                self.changed_ends.update(_ends(word))
        self.candidates = lru_cache(2**15)(self._candidates)

    @staticmethod
    def edits_in(post: Post) -> Iterator[tuple[str, str]]:
        joined = {at for at, answer in Spelling.answers(post).items() if answer == JOIN}
        for at, (token, text, _) in enumerate(post):
            if token.is_word and text and at not in joined:
                yield key(token.text), key(text)

    @staticmethod
    def usage_in(tokens: list[Token]) -> Iterator[str]:
        words = [BREAK]
        for token in tokens:
            words += key(token.text).split(" ") if token.is_word else [BREAK]
            if token.marks != " ":
                words.append(BREAK)
        yield from words
        yield from map(" ".join, pairwise(words))

    @staticmethod
    def words_in(usage: Counter[str]) -> Counter[str]:
        return Counter({word: n for word, n in usage.items() if " " not in word and word != BREAK})

    @staticmethod
    def answers(post: Post) -> dict[int, str]:
        answers = {}
        for at, (token, text, _) in enumerate(post):
            if token.is_word and not text and at and post[at - 1].token.is_word:
                answers[at - 1] = JOIN
            elif token.is_word and text and key(text) != key(token.text):
                answers[at] = key(text)
        return answers

    @staticmethod
    def edited(tokens: list[Token], chosen: dict[int, str]) -> list[Token]:
        edited = list(tokens)
        apostrophe = "’" if any("’" in token.text for token in tokens) else "'"
        for at, text in chosen.items():
            token = edited[at]
            if not token.text:  # It has joined the word before.
                continue
            if text == JOIN:
                edited[at] = Token(token.text + tokens[at + 1].text, "")
                edited[at + 1] = Token("", tokens[at + 1].marks)
            else:
                edited[at] = Token(
                    cased_like(token.text, text.replace("'", apostrophe)), token.marks
                )
        return edited

    def options(self, tokens: list[Token], style: Style) -> Iterator[Option]:
        words = [key(token.text) if token.is_word else BREAK for token in tokens]
        for at, token in enumerate(tokens):
            is_a_name = (
                style.is_edited and (token.text[1:] if at == 0 else token.text)[:1].isupper()
            )
            if not token.is_word or is_a_name:
                continue
            word = words[at]
            before = words[at - 1] if at and tokens[at - 1].marks == " " else BREAK
            after = words[at + 1] if token.marks == " " and at + 1 < len(words) else BREAK
            candidates = self.candidates(word)
            if after != BREAK and self._may_join(word, after):
                candidates = [*candidates, self._joined(word, after)]
            if not candidates:
                continue
            before, after = self._likeliest(before), self._likeliest(after)
            left, right = self._affinity(before, word), self._affinity(word, after)
            place = (
                *(token.text[0].isupper(), token.text.isupper(), before == BREAK, after == BREAK),
                *(self.usage.get(before, 0), self.usage.get(after, 0), left, right, *style),
            )
            for text, first, last, features in candidates:
                fit = self._affinity(before, first), self._affinity(last, after)
                gain = fit[0] + fit[1] - left - right
                yield Option(at, text, (*features, *place, *fit, gain))

    def _likeliest(self, word: str) -> str:
        forms = self.edits.get(word)
        return max(forms, key=forms.__getitem__) if forms else word

    def _affinity(self, first: str, second: str) -> float:
        """The log of how much more often clean text has the pair than chance would give it."""
        count = self.usage.get
        expected = count(first, 0) * count(second, 0) / (5 * count(BREAK, 1))
        return math.log((count(f"{first} {second}", 0) + 0.3) / (expected + 0.3))

    def _may_join(self, word: str, after: str) -> bool:
        return self.dictionary.zipf.get(word + after, 0) > 3 and (
            self.usage.get(f"{word} {after}", 0) <= self.usage.get(word + after, 0)
        )

    def _joined(self, word: str, after: str) -> Candidate:
        whole = word + after
        features = self._features(f"{word} {after}", whole, 0, 0, 1, 0)
        return Candidate(JOIN, whole, whole, features)

    def _candidates(self, word: str) -> list[Candidate]:
        forms = self.edits.get(word, {})
        if len(bare(word)) > LONGEST_WORD or (len(forms) == 1 and forms.get(word, 0) >= SURE):
            return []
        rewritten = self._rewritten(word)
        kinds: dict[str, int] = defaultdict(int)
        for kind, texts in enumerate(self._proposals(word, rewritten)):
            for text in texts:
                kinds[text] |= 1 << kind
        texts = [text for text in kinds if text != word and text and text == text.strip()]
        texts = self.dictionary.commonest(texts, len(texts))
        best = max((rewritten.get(text, 0) for text in texts), default=0)
        return [
            Candidate(
                text,
                text.partition(" ")[0],
                text.rpartition(" ")[2],
                self._features(word, text, kinds[text], rewritten.get(text, 0), rank, best),
            )
            for rank, text in enumerate(texts)
        ]

    def _proposals(self, word: str, rewritten: dict[str, float]) -> Iterator[list[str]]:
        """A list of texts for each way of finding them."""
        dictionary, known = self.dictionary, self.dictionary.known
        frequency = dictionary.frequency(word)

        def commonest(texts: Iterator[str] | list[str] | set[str]) -> list[str]:
            likely = (text for text in texts if dictionary.frequency(text) > frequency - 0.5)
            return dictionary.commonest(likely, MOST_OF_A_KIND)

        yield list(self.edits.get(word, {}))
        yield [form for form, _ in self.forms_by_letters.get(bare(word), Counter()).most_common(3)]
        yield commonest(known.with_same_letters(word))
        if STRETCH.search(word) and known.with_same_letters(word):
            return
        yield nlargest(
            2 * MOST_OF_A_KIND,
            rewritten,
            key=lambda text: math.log10(rewritten[text]) + 0.5 * dictionary.frequency(text),
        )
        is_standard = word in dictionary.standard and len(word) > LONGEST_SHORTHAND
        if not is_standard and (frequency < COMMON or word not in self.usage):
            alike = known.sounding_like(word)
            yield commonest(t for t in alike if Levenshtein.distance(t, word) <= len(t) / 2)
            yield commonest(known.near_misses(word)) if len(word) > 2 else []
            yield commonest(dictionary.completions(word)) if len(word) > 2 else []
            yield commonest(dictionary.splits(word))[:1] if frequency < 3 else []

    def _rewritten(self, word: str) -> dict[str, float]:
        """The known texts that one or two rewrites make, and the likeliest text of all."""
        once = self.rewrites.of(word)
        likeliest = nlargest(MOST_OF_A_KIND, once, key=once.__getitem__)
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

    def _features(
        self, word: str, text: str, kinds: int, chance: float, rank: int, best_chance: float
    ) -> Features:
        forms, count = self.edits.get(word, {}), self.usage.get
        seen, alike = sum(forms.values()), self.forms_by_letters.get(bare(word), Counter())
        frequency, its_frequency = map(self.dictionary.frequency, (word, text))
        parts = text.split(" ")
        its_count = min(count(part, 0) for part in parts)
        channel = self.rewrites.log_chance(word, text)
        distance = Levenshtein.distance(word, text)
        return (
            *((kinds >> kind) & 1 for kind in range(8)),
            *(seen, forms.get(text, 0), forms.get(word, 0)),
            (forms.get(text, 0) - forms.get(word, 0)) / (seen + 1),
            forms.get(text, 0) / (seen + 0.5),
            (alike[text] - alike[word]) / (alike.total() + 1),
            *(self.times_chosen[text], self._share_kept(text)),
            *(frequency, its_frequency, its_frequency - frequency, rank),
            *(count(word, 0), its_count, math.log((its_count + 0.5) / (count(word, 0) + 0.5))),
            *(count(text, 0), len(parts), "'" in text, word.isalpha()),
            self.dictionary.standard.get(word, math.nan),
            all(part in self.dictionary.standard for part in parts),
            bool(STRETCH.search(word)) and not STRETCH.search(text),
            *(channel, channel + its_frequency - frequency),
            *(chance, chance - best_chance),
            math.log10(chance + 0.001) + its_frequency - frequency,
            *(distance, distance / len(text), Levenshtein.distance(bare(word), bare(text))),
            *(len(word), len(text) - len(word), len(word) - len(bare(word))),
            len(word) - LCSseq.similarity(word, text),
            *(word[0] == text[0], word[-1] == text[-1], len(consonants(word)) / len(word)),
            *(self.changed_ends[end] / (self.ends[end] + 2) for end in _ends(word)),
        )

    def _share_kept(self, word: str) -> float:
        forms = self.edits.get(word)
        return forms.get(word, 0) / sum(forms.values()) if forms else -1


def _ends(word: str) -> tuple[str, ...]:
    return f"^{word[:2]}", f"{word[-2:]}$", f"{word[-3:]}$$"

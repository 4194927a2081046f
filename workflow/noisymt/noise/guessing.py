"""Guesses at the corrections of posts that have none. They only have to be right on average."""

import random
import re
import unicodedata
from collections import Counter
from functools import cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from noisymt.noise.kinds import STRETCH
from noisymt.noise.sites import case_of, first_word, place_after
from noisymt.text.corrections import Correction, Post
from noisymt.text.slang import Slang, without_accents
from noisymt.text.tokens import Token, ends_a_sentence
from noisymt.text.words import cased_like, key

COMMON_WORDS = 30_000  # Only these are taken for what a writer meant.
RARE = 1e-6  # A word that is more frequent is no typo.
# How many times as frequent a word must be as its form without accents, or with a typo.
OVER_BARE, OVER_TYPO = 3, 100
SHORTEST_TYPO = 5

_TIDIED = [(r"\.{2,}", "…"), (r"([!?])[!?]+", r"\1"), (r" +([,.])", r"\1"), (" {2,}", " ")]


class Speller:
    """Corrects a word by its frequency in the language, or else in the posts."""

    def __init__(self, posts: list[Post], frequencies: dict[str, float], slang: Slang) -> None:
        counts = Counter(key(c.text) for post in posts for c in post if c.token.is_word)
        self.listed, self.abbreviations = frequencies, slang.abbreviations
        self.common = list(frequencies)[:COMMON_WORDS]
        # wordfreq parts an elided word from the next, so only the posts can count those.
        total = counts.total()
        self.own = {w: n / total for w, n in counts.items() if "'" in w or not frequencies}
        known = sorted([*self.common, *self.own], key=self.frequency)
        self.by_letters = {_letters(word): word for word in known}
        self.meant = cache(self._meant)

    def frequency(self, word: str) -> float:
        return self.listed.get(word) or self.own.get(word, 0)

    def corrected(self, post: Post) -> Post:
        changed: Post = []
        for token, text, marks in post:
            if changed and self._is_elided(changed[-1].token, token):
                whole = f"{changed[-1].token.text}'{text}"
                changed[-1], text = changed[-1]._replace(text=whole), ""
            elif token.is_word and (word := self.meant(key(text))) != key(text):
                text = cased_like(text, word)
            changed.append(Correction(token, text, marks))
        return changed

    def _is_elided(self, first: Token, second: Token) -> bool:
        """As in `c est`."""
        if len(first.text) > 1 or not (first.marks.isspace() and first.is_word and second.is_word):
            return False
        return key(f"{first.text}'{second.text}") in self.own

    def _meant(self, word: str) -> str:
        if STRETCH.search(word):
            shorter = [STRETCH.sub(r"\1", word), STRETCH.sub(r"\1\1", word), word]
            word = max(shorter, key=self.frequency)
        if word in self.abbreviations:
            return self.abbreviations[word]
        frequency = self.frequency(word)
        marked = self.by_letters.get(_letters(word), word)
        if _signs(marked) > _signs(word) and self.frequency(marked) > OVER_BARE * frequency:
            return marked
        if frequency < RARE and len(word) >= SHORTEST_TYPO and word.isalpha():
            near = extractOne(word, self.common, scorer=OSA.distance, score_cutoff=1)
            if near and self.frequency(near[0]) > OVER_TYPO * frequency:
                return str(near[0])
        return word


def _letters(word: str) -> str:
    return word.replace("'", "") if word.isascii() else without_accents(word).replace("'", "")


def _signs(word: str) -> int:
    """How many accents and apostrophes it has."""
    return len(unicodedata.normalize("NFD", word)) - len(_letters(word))


def with_standard_case(posts: list[Post]) -> list[Post]:
    """A sentence opens with a capital. Other words have their usual case in the posts."""
    seen: Counter[tuple[str, str]] = Counter()
    for post in posts:
        for (token, text, _), place in zip(post, places(post), strict=True):
            if token.is_word and place == "inside":
                seen[key(text), case_of(text)] += 1

    def standard(text: str, place: str) -> str:
        case = max(("small", "capitalised", "capitals"), key=lambda case: seen[key(text), case])
        if case_of(text) == "capitals" and case != "capitals" and seen[key(text), case]:
            text = text.lower()
        is_capitalised = place != "inside" or (case == "capitalised" and case_of(text) == "small")
        return text[:1].upper() + text[1:] if is_capitalised else text

    return [
        [
            c._replace(text=standard(c.text, place)) if c.token.is_word and c.text != "RT" else c
            for c, place in zip(post, places(post), strict=True)
        ]
        for post in posts
    ]


def places(post: Post) -> list[str]:
    """Where each word stands in its sentence."""
    found = ["inside", *(place_after(correction.marks) for correction in post[:-1])]
    if (first := first_word([correction.token for correction in post])) is not None:
        found[first] = "first"
    return found


def with_standard_marks(posts: list[Post]) -> list[Post]:
    """No mark is repeated, and a post ends with a stop."""
    posts = [[c._replace(marks=_tidied(c.marks)) for c in post] for post in posts]
    stops = list(filter(None, map(_stop_of, posts)))
    full_stops = Counter(stop for stop in stops if stop not in "!?…！？؟")
    # A missing stop is most often a full stop, but questions lose theirs too.
    stops += [max(full_stops, key=full_stops.__getitem__, default=".")] * (1 + len(stops) // 2)
    generator = random.Random(0)
    for post in posts:
        if not _stop_of(post):
            post[-1] = post[-1]._replace(
                marks=post[-1].marks.rstrip(", ") + generator.choice(stops)
            )
    return posts


@cache
def _tidied(marks: str) -> str:
    for pattern, tidy in _TIDIED:
        marks = re.sub(pattern, tidy, marks)
    return ", " if marks == "," else marks


def _stop_of(post: Post) -> str:
    """The one after its last word, among any spans that follow that."""
    last = max(at for at, correction in enumerate(post) if correction.token.is_word)
    marks = "".join(correction.marks for correction in post[last:])
    return next(filter(ends_a_sentence, marks), "")

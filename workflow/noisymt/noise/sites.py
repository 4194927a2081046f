"""The places in a clean line where a writer may err. Learning counts them, and noising draws."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from noisymt.text.slang import without_accents
from noisymt.text.tokens import Token, ends_a_sentence, line_of, tokens_of
from noisymt.text.words import key

Habit = Literal[
    "words", "rewrites", "accents", "apostrophes", "stretching", "first letters", "case",
    "commas", "marks", "stops", "typography", "shouting", "informal",
]  # fmt: skip
HABITS: tuple[Habit, ...] = get_args(Habit)
OF_LINES: tuple[Habit, ...] = ("typography", "shouting", "informal")
OF_MARKS = frozenset(("commas", "marks", "stops"))
# For each habit and context: what is written there instead, and its chance.
Errors = dict[Habit, dict[str, dict[str, float]]]

ANYWHERE = ("",)  # The contexts of a habit that has only one.
SHORTEST_REWRITTEN = 4  # The errors of a shorter word are its own, and do not spread to others.
LONGEST_CONTEXT = 5  # Of a rewrite, in characters.
SUREST = 0.995
CACHED = 2**14

HAS_QUOTES = re.compile("['\"’‘“”„«»]").search
_PLAIN = str.maketrans("’‘“”„\u00a0\u202f", '\'\'"""  ')
_GUILLEMET = re.compile("« ?| ?»")


class Site(NamedTuple):
    habit: Habit
    contexts: tuple[str, ...]
    odds: float  # Of an error in any of the contexts, for the average writer.
    size: int = 1  # In tokens.


class Sites:
    def __init__(self, errors: Errors) -> None:
        self.chances = {
            habit: {context: sum(forms.values()) for context, forms in errors[habit].items()}
            for habit in errors
        }
        self.phrases: dict[str, set[int]] = defaultdict(set)  # Their sizes, by their first word.
        for phrase in errors.get("words", ()):
            if not phrase.isalpha() and len(tokens := tokens_of(phrase)) > 1:
                self.phrases[tokens[0].text].add(len(tokens))
        self.in_word = lru_cache(CACHED)(self._in_word)
        self.in_marks = lru_cache(CACHED)(self._in_marks)
        self.in_line = [site for habit in OF_LINES for site in self._sites(habit, ANYWHERE)]

    def in_tokens(self, tokens: list[Token]) -> list[tuple[Site, ...]]:
        """The sites of each token, in the order in which their errors apply."""
        found: list[tuple[Site, ...]] = []
        first, last, place = first_word(tokens), len(tokens) - 1, "inside"
        for at, (text, marks, is_span) in enumerate(tokens):
            sites, next_place = self.in_marks(marks, at == last) if text else ((), place)
            if text and not is_span:
                own, sizes = self.in_word(text, "first" if at == first else place)
                sites = (self._in_phrases(tokens, at, sizes) + own if sizes else own) + sites
            found.append(sites)
            place = next_place
        return found

    def _in_phrases(self, tokens: list[Token], at: int, sizes: list[int]) -> tuple[Site, ...]:
        sites: tuple[Site, ...] = ()
        for size in sizes:
            words = tokens[at : at + size]
            if len(words) == size and not any(word.is_span for word in words):
                sites += self._sites("words", (key(line_of(words[:-1]) + words[-1].text),), size)
        return sites

    def _in_word(self, word: str, place: str) -> tuple[tuple[Site, ...], list[int]]:
        """Also gives the sizes of the phrases that may begin with it."""
        small = key(word)
        sites = self._sites("words", (small,)) + self._sites("rewrites", _substrings(small))
        if not small.isascii() and without_accents(small) != small:
            sites += self._sites("accents", ANYWHERE)
        if "'" in small:
            sites += self._sites("apostrophes", ANYWHERE)
        habit, context = case_context(word, place)
        sites += self._sites("stretching", ANYWHERE) + self._sites(habit, (context,))
        return sites, sorted(self.phrases.get(small, ()), reverse=True)

    def _in_marks(self, marks: str, is_last: bool) -> tuple[tuple[Site, ...], str]:
        """Also gives the place of the next word."""
        habit, context = marks_context(marks, is_last)
        return self._sites(habit, (context,)), place_after(marks)

    def _sites(self, habit: Habit, contexts: tuple[str, ...], size: int = 1) -> tuple[Site, ...]:
        """One site, or none if nobody errs there."""
        chances = self.chances.get(habit, {})
        if not (known := tuple(filter(chances.__contains__, contexts))):
            return ()
        chance = min(SUREST, sum(map(chances.__getitem__, known)))
        return (Site(habit, known, chance / (1 - chance), size),)


def _substrings(word: str) -> tuple[str, ...]:
    if len(word) < SHORTEST_REWRITTEN:
        return ()
    text = f"^{word}$"
    sizes = range(2, LONGEST_CONTEXT + 1)
    return tuple([text[at : at + size] for size in sizes for at in range(len(text) - size + 1)])


def first_word(tokens: list[Token]) -> int | None:
    """Where the first sentence begins. The RT of a retweet is no part of it."""
    for at, token in enumerate(tokens):
        if token.is_word and token.text != "RT":
            return at
    return None


def place_after(marks: str) -> str:
    return "after a stop" if ends_a_sentence(marks) and "…" not in marks_key(marks) else "inside"


def case_of(word: str) -> str:
    if not word[:1].isupper():
        return "small"
    return "capitals" if word.isupper() and len(word) > 1 else "capitalised"


def case_context(word: str, place: str) -> tuple[Habit, str]:
    case = case_of(word)
    if case == "capitalised" and word[1:2] in "'’":  # English `I` has a fate of its own.
        case = "letter"
    if place != "inside" and word[:1].isupper():
        return "first letters", f"{case}, {place}"
    return "case", case


def marks_context(marks: str, is_last: bool) -> tuple[Habit, str]:
    context = marks_key(marks)
    if is_last:
        return "stops", context.strip()
    return "commas" if context == ", " else "marks", context


def marks_key(marks: str) -> str:
    return plain(marks).replace("...", "…")


def plain(text: str) -> str:
    """With the quotes and spaces that a keyboard has."""
    return text if text.isascii() else _GUILLEMET.sub('"', text.translate(_PLAIN))

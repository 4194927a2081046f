"""How carefully a line is written. Every step asks, so that an edited line is left alone."""

from collections.abc import Mapping
from typing import NamedTuple

from noisymt.normaliser.dictionary import Dictionary
from noisymt.text.tokens import Token, ends_a_sentence
from noisymt.text.words import key

RARE = 2.5  # A Zipf value.


class Style(NamedTuple):
    has_a_capital: bool
    has_a_stop: bool
    words: int
    # Shares of its words:
    capitalised: float
    shouted: float
    with_marks: float
    always_corrected: float
    rare: float

    @property
    def is_edited(self) -> bool:
        return self.has_a_capital and self.has_a_stop and not self.always_corrected


def style_of(
    tokens: list[Token], forms: Mapping[str, Mapping[str, int]], dictionary: Dictionary
) -> Style:
    """`forms` has what correctors made of each word."""
    words = [token.text for token in tokens if token.is_word] or [" "]
    keys = list(map(key, words))
    counts = (
        sum(not word.islower() for word in words[1:]),
        sum(map(str.isupper, words)),
        sum(token.marks != " " for token in tokens[:-1]),
        sum(word not in forms[word] for word in keys if word in forms),
        sum(dictionary.zipf.get(word, 0) < RARE for word in keys),
    )
    has_a_stop = bool(tokens) and ends_a_sentence(tokens[-1].marks)
    return Style(words[0][0].isupper(), has_a_stop, len(words), *(n / len(words) for n in counts))

"""A line as words and spans, each with the marks after it. Joined, they give the line back."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from noisymt.text.spans import spans

_WORD_AND_MARKS = regex.compile(
    r"([\p{L}\p{M}\d]++(?:['’][\p{L}\p{M}\d]++)*+|^)([^\p{L}\p{M}\d]*+)"
)


class Token(NamedTuple):
    """A line that opens with marks or a space starts with a token whose text is empty."""

    text: str
    marks: str  # All that stands before the next token, spaces too.
    is_span: bool = False

    @property
    def is_word(self) -> bool:
        return bool(self.text) and not self.is_span


def tokens_of(line: str) -> list[Token]:
    tokens: list[Token] = []
    start = 0
    for span in spans(line):
        _add_words(line[start : span.start], tokens)
        tokens.append(Token(span.text, "", is_span=True))
        start = span.end
    _add_words(line[start:], tokens)
    return tokens


def _add_words(text: str, tokens: list[Token]) -> None:
    for word, marks in _WORD_AND_MARKS.findall(text):
        if word or (marks and not tokens):
            tokens.append(Token(word, marks))
        elif marks:
            tokens[-1] = tokens[-1]._replace(marks=marks)


def line_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text + token.marks for token in tokens)


@lru_cache(2**10)
def ends_a_sentence(marks: str) -> bool:
    return bool(regex.search(r"[\p{Sentence_Terminal}…]", marks))

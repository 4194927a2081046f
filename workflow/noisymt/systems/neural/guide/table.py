"""The phrase table. It is of whole words without case, which align better than pieces do."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

from noisymt.core.lines import read_lines
from noisymt.corpora.compression import as_stored
from noisymt.subwords import SPACE, UNKNOWN
from noisymt.text.scripts import UNSPACED
from noisymt.text.words import key

FILE = "phrases.tsv"
LONGEST_PHRASE = 4  # In words.

_LETTER = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]"
_SAME_WORD = regex.compile(
    rf"(?V1){_LETTER} (?:{_LETTER}|['’])|\d \d|^{SPACE} (?!{SPACE}|{UNKNOWN})"
)
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…]$")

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
    return key("".join(word)).lstrip(SPACE) or SPACE


def may_open(words: list[Word], at: int) -> bool:
    """Whether the word may be the first of a sentence, where a capital says nothing about it."""
    return not at or bool(_SENTENCE_END.search(words[at - 1][-1]))


class PhraseTable:
    """A line of its file has a source phrase, and then each translation's score and pieces."""

    def __init__(self, folder: Path) -> None:
        lines = read_lines(as_stored(folder / FILE))
        self.entries = dict(line.split("\t", 1) for line in lines)

    def __getitem__(self, words: list[str]) -> list[Translation]:
        fields = self.entries.get(" ".join(words), "").split("\t")
        pairs = zip(fields[::2], fields[1::2], strict=False)
        return [Translation(float(score), tuple(pieces.split())) for score, pieces in pairs]

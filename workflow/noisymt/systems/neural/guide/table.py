"""The phrase table. It is of whole words without case, which align better than pieces do."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex
from numpy.lib.stride_tricks import sliding_window_view

from noisymt.core.lines import DECOMPRESSORS, refusing_damage
from noisymt.corpora.compression import as_stored
from noisymt.subwords import SPACE, UNKNOWN
from noisymt.text.scripts import UNSPACED
from noisymt.text.words import key

FILE = "phrases.tsv"
LONGEST_PHRASE = 4  # In words.
_HEAD = 8  # Lines are found by this many of their first bytes, which sort as one number.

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
        """Only lines that are asked for are decoded, as reading them all would take a second."""
        path = as_stored(folder / FILE)
        with (
            refusing_damage(f"{path}: it is damaged."),
            DECOMPRESSORS.get(path.suffix, open)(path, "rb") as file,
        ):
            self.text: bytes = file.read()
        data = np.frombuffer(self.text + bytes(_HEAD), np.uint8)
        self.bounds = np.append(0, np.flatnonzero(data == ord("\n")) + 1)
        heads = sliding_window_view(data, _HEAD)[self.bounds[:-1]].view(">u8")[:, 0].astype("u8")
        self.order = heads.argsort()
        self.heads = heads[self.order]
        self._beginning_with = cache(self._entries_beginning_with)

    def __getitem__(self, words: Sequence[str]) -> list[Translation]:
        phrase = f"{' '.join(words)}\t".encode()
        fields = self._beginning_with(phrase[:_HEAD]).get(phrase[:-1], b"").decode().split("\t")
        pairs = zip(fields[::2], fields[1::2], strict=False)
        return [Translation(float(score), tuple(pieces.split())) for score, pieces in pairs]

    def _entries_beginning_with(self, head: bytes) -> dict[bytes, bytes]:
        limits = head.ljust(_HEAD, b"\0") + head.ljust(_HEAD, b"\xff")
        least, most = np.frombuffer(limits, ">u8")
        lines = self.order[self.heads.searchsorted(least) : self.heads.searchsorted(most, "right")]
        spans = zip(self.bounds[lines].tolist(), self.bounds[lines + 1].tolist(), strict=True)
        return dict(self.text[start : end - 1].partition(b"\t")[::2] for start, end in spans)

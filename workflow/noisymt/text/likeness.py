"""A line's words and length, and how alike two lines are, in any script. Spans do not count."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import regex
from anyascii import anyascii

from noisymt.text.normalisation import undisguised
from noisymt.text.scripts import UNSPACED
from noisymt.text.spans import mask

_LETTER = r"[\p{L}\p{M}]"
_SYLLABLE = r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}ー]"
# `a-z` only saves time.
_WORD = regex.compile(rf"(?V1)[a-z[{_LETTER}--{UNSPACED}]]++|{_LETTER}")
_CASELESS = regex.compile(r"\p{Lo}")
_SYLLABLES = regex.compile(rf"{_SYLLABLE}+")
_MEANINGFUL = regex.compile(r"[\p{Han}\p{Hangul}]")  # Unlike kana, one of these says much.
_SPELT = regex.compile(rf"(?V1)[{_LETTER}--{_SYLLABLE}]+")


@lru_cache(2**10)
def words_of(text: str) -> list[str]:
    """In a script with no spaces, each letter is a word."""
    return list(_WORD.findall(_plain(text)))


@lru_cache(2**15)
def length_of(text: str) -> int:
    """In letters. A script with no capitals is romanised, so `天气` is as long as `tianqi`."""
    return romanised_length("".join(words_of(text)))


def romanised_length(letters: str) -> int:
    return len(anyascii(letters) if _CASELESS.search(letters) else letters)


def _plain(text: str) -> str:
    return mask(undisguised(text)).casefold()


@lru_cache(2**9)  # Each takes kilobytes, so a larger cache is slower.
def _runs(text: str) -> frozenset[str]:
    """Runs of four letters. Where a character is a syllable, runs of one and of two."""
    if text.isascii() or not _CASELESS.search(text):
        return frozenset(_runs_of_letters(words_of(text)))
    plain = _plain(text)
    pairs = (
        run[at : at + 2] for run in _SYLLABLES.findall(plain) for at in range(len(run) - 1 or 1)
    )
    return frozenset(
        [*_runs_of_letters(_SPELT.findall(plain)), *_MEANINGFUL.findall(plain), *pairs]
    )


def _runs_of_letters(words: list[str]) -> list[str]:
    joined = f" {' '.join(words)} "
    return [joined[at : at + 4] for at in range(max(len(joined) - 3, 1))] if words else []


@lru_cache(2**8)  # Several flags ask, and systems often write the same line.
def likeness(one: str, other: str) -> float:
    """From 0 to 1: Dice's coefficient."""
    first, second = _runs(one), _runs(other)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def share_in(part: str, whole: str) -> float:
    """How much of `part` lies in `whole`, from 0 to 1."""
    return len(_runs(part) & _runs(whole)) / (len(_runs(part)) or 1)


def share_borne_out(text: str, witnesses: Sequence[str]) -> float:
    """How much of the text a fifth of the witnesses have. Among many, one may have it by chance."""
    counts = Counter(run for witness in witnesses for run in _runs(text) & _runs(witness))
    return sum(5 * count >= len(witnesses) for count in counts.values()) / (len(_runs(text)) or 1)

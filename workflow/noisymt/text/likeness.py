"""How alike two lines are, by the short runs of letters that they share. Spans do not count."""

from functools import lru_cache

import regex

from noisymt.text.normalisation import undisguised
from noisymt.text.scripts import UNSPACED
from noisymt.text.spans import mask

_WORD = regex.compile(rf"(?V1){UNSPACED}|[[\p{{L}}\p{{M}}]--{UNSPACED}]+")
_DENSE = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]")


@lru_cache(2**15)
def words_of(text: str) -> list[str]:
    """In a script with no spaces, each character is a word."""
    return list(_WORD.findall(mask(undisguised(text)).casefold()))


@lru_cache(2**12)
def _runs(text: str) -> frozenset[str]:
    """Runs of four characters. Where a character is a syllable, that is two with their spaces."""
    words = words_of(text)
    if not text.isascii() and _DENSE.search(text):
        words = [unit for word in words for unit in (word if _DENSE.match(word) else [word])]
    if not words:
        return frozenset()
    joined = f" {' '.join(words)} "
    return frozenset([joined[at : at + 4] for at in range(max(len(joined) - 3, 1))])


def likeness(one: str, other: str) -> float:
    """From 0 to 1: Dice's coefficient."""
    first, second = _runs(one), _runs(other)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def share_in(part: str, whole: str) -> float:
    """How much of `part` lies in `whole`, from 0 to 1."""
    return len(_runs(part) & _runs(whole)) / (len(_runs(part)) or 1)

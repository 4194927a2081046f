"""Runaway repetition: an output that repeats itself more than its source does."""

import operator
import re
from functools import lru_cache

import regex

LONGEST_UNIT = 10  # In words, or in characters.
FEWEST_STRETCHED = 10

# A word includes its marks, which are the vowels of Indian scripts.
_WORD_OR_NUMBER = regex.compile(r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*")
_STRETCH = re.compile(rf"(\S{{1,{LONGEST_UNIT}}}?)\1{{2,}}")
_LONG_WORD = re.compile(
    rf"\S{{{FEWEST_STRETCHED},}}"
)  # A shorter one cannot have that many copies.


@lru_cache(2**6)  # Systems often write the same line.
def runaway(source: str, output: str) -> int:
    """By how many copies the output's repetition outruns the source's; 0 if it is no runaway."""
    words = _word_copies(output)
    if words >= 3 and (excess := words - _word_copies(source)) >= 2:
        return excess
    characters = _character_copies(" ".join(_LONG_WORD.findall(output)))
    if characters >= FEWEST_STRETCHED and characters > 2 * (given := _character_copies(source)):
        return characters - given
    return 0


def _word_copies(text: str) -> int:
    """The most times in a row that a word or a phrase occurs, whatever the punctuation."""
    words = _WORD_OR_NUMBER.findall(text.casefold())
    most, repeats = 1, len(words) - len(set(words))  # A second copy repeats each of its words.
    for length in range(1, min(LONGEST_UNIT, len(words) // 2, repeats) + 1):
        if sum(map(operator.eq, words, words[length:])) < most * length:
            continue
        run = 0
        for earlier, word in zip(words, words[length:], strict=False):
            run = run + 1 if word == earlier else 0
            if run >= most * length:
                most += 1
    return most


def _character_copies(text: str) -> int:
    return max((len(match[0]) // len(match[1]) for match in _STRETCH.finditer(text)), default=1)
